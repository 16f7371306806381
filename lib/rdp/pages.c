#include "lib/rdp/decode.h"
#include "lib/rdp/rdp.h"

void htx_add_pages(htx_pages *pages, uint32_t address, uint32_t size)
{
    uint32_t count = size ? (address % HTX_PAGE_SIZE + size - 1) / HTX_PAGE_SIZE + 1 : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t page = ((address + i * HTX_PAGE_SIZE) & HTX_ADDRESS_MASK) / HTX_PAGE_SIZE;
        if (page < HTX_PAGE_COUNT)
            pages->bits[page / 64] |= UINT64_C(1) << page % 64;
    }
}

void htx_merge_pages(htx_pages *pages, const htx_pages *more)
{
    for (size_t i = 0; i < HTX_PAGE_COUNT / 64; i++)
        pages->bits[i] |= more->bits[i];
}

bool htx_take_page(htx_pages *pages, uint32_t *address)
{
    for (uint32_t i = *address / HTX_PAGE_SIZE / 64; i < HTX_PAGE_COUNT / 64; i++) {
        uint64_t bits = pages->bits[i];
        if (bits) {
            *address = (64 * i + (uint32_t)__builtin_ctzll(bits)) * HTX_PAGE_SIZE;
            pages->bits[i] = bits & (bits - 1);
            return true;
        }
    }
    return false;
}

static void add_image(htx_pages *pages, const htx_image *image, htx_rows rows)
{
    enum { WIDEST_SCISSOR_10_2 = 0xFFF };
    htx_range range = htx_spans_footprint(image, rows, WIDEST_SCISSOR_10_2);
    htx_add_pages(pages, range.start, range.end - range.start);
}

void htx_rdp_note_pages(htx_rdp *rdp)
{
    const htx_state *state = &rdp->unit->state;
    htx_drawn *drawn = &rdp->drawn;
    if (state->primitives == drawn->primitives_noted)
        return;
    drawn->primitives_noted = state->primitives;
    htx_rows rows = {0, (uint16_t)drawn->image.height};
    htx_image depth = depth_image(state);
    add_image(&drawn->pages, &drawn->image, rows);
    add_image(&drawn->pages, &depth, rows);
}
