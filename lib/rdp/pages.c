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

/* A span may run past its image's width up to the largest scissor, and copy mode moves whole 64-bit
 * words in either direction. */
htx_range htx_rows_reach(uint32_t address, uint32_t width, uint32_t size, htx_range rows)
{
    enum { WIDEST_SPAN = 1024, WORD = 8 };
    uint32_t pixel_bytes = ((1U << size) + 1) / 2;
    return (htx_range){address + rows.start * width * pixel_bytes - WORD,
                       address + ((rows.end - 1) * width + WIDEST_SPAN) * pixel_bytes + WORD};
}

void htx_rdp_note_pages(htx_rdp *rdp)
{
    const htx_state *state = &rdp->unit->state;
    const htx_image *drawn = &rdp->drawn;
    if (state->primitives == rdp->primitives_noted || !drawn->height)
        return;
    rdp->primitives_noted = state->primitives;
    htx_range rows = {0, drawn->height};
    htx_range color = htx_rows_reach(drawn->address, drawn->width, drawn->size, rows);
    htx_range depth = htx_rows_reach(state->depth_address, drawn->width, HTX_16BIT, rows);
    htx_add_pages(&rdp->drawn_pages, color.start, color.end - color.start);
    htx_add_pages(&rdp->drawn_pages, depth.start, depth.end - depth.start);
}
