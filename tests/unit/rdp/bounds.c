/* Nothing is stored outside the image, not even what was there: the host's threads live there. */
#define _POSIX_C_SOURCE 200809L
#include "tests/support/core.h"
#include "tools/generator/guarded.h"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>

enum { HEIGHT = 8 };

static void put_corners(builder *b, uint32_t width, bool textured)
{
    static const uint32_t lengths[] = {1, 2, 3, 4, 8, 9, 15, 17, 31, 33, 48};
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        uint32_t length = lengths[i / 2] < width ? lengths[i / 2] : width;
        uint32_t left = i & 1 ? width - length : 0;
        /* In order, scaled, and turned on its side. */
        for (uint32_t way = 0; way < (textured ? 3 : 1); way++) {
            put(b, !textured ? HTX_OP_FILL_RECTANGLE : HTX_OP_TEXTURE_RECTANGLE + (way == 2),
                pair(4 * (left + length - 1), 4 * (HEIGHT - 1)), pair(4 * left, 0));
            if (textured)
                put_gfx(b, (htx_gfx){0, (way == 1 ? 2048U : 4096U) << 16 | 1024});
        }
    }
}

static void put_every_mode(builder *b, htx_size size, uint32_t address, uint32_t width)
{
    b->made->count = 0;
    draw_to(b, size, address, width, HEIGHT);
    load_32_by_32(b, 0, 32);
    put(b, HTX_OP_SET_TILE, HTX_16BIT << 19 | 8 << 9, 0);
    put(b, HTX_OP_SET_OTHER_MODES, HTX_MODE_FILL, 0);
    put_corners(b, width, false);
    put(b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES, 0);
    put_corners(b, width, true);
    for (uint32_t render = 0; render <= HTX_RENDER_ALPHA_COMPARE && size != HTX_32BIT; render++) {
        put(b, HTX_OP_SET_OTHER_MODES, HTX_MODE_COPY, render);
        put_corners(b, width, true);
    }
}

/* Triangles and rectangles in any state of one or two cycles. */
static void put_surfaces(builder *b, htx_size size, uint32_t color, uint32_t depth, uint32_t width)
{
    b->made->count = 0;
    b->last_primitive = 0;
    b->image = (htx_image){color, width, HEIGHT, .size = (uint8_t)size};
    draw_to(b, size, color, width, HEIGHT);
    put(b, HTX_OP_SET_DEPTH_IMAGE, 0, depth);
    for (unsigned i = 0; i < 64; i++) {
        if (i % 4 == 0) {
            gen_choose_modes(b, i % 8 ? HTX_1CYCLE : HTX_2CYCLE);
            gen_choose_combiner(b);
        }
        gen_draw_primitive(b);
    }
}

/* Spans that run on past the image's last pixel, where the alpha test lets none be written. */
static void put_overhangs(builder *b, htx_size size, uint32_t address, uint32_t width)
{
    b->made->count = 0;
    draw_to(b, size, address, width, HEIGHT);
    put(b, HTX_OP_SET_SCISSOR, 0, pair(4 * (width + 40), 4 * HEIGHT));
    put(b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES, HTX_RENDER_ALPHA_COMPARE);
    combine(b, (formula)JUST(NONE), (formula)JUST(NONE));
    put(b, HTX_OP_SET_BLEND_COLOR, 0, 255);
    for (uint32_t past = 1; past <= 40; past += 3)
        put(b, HTX_OP_FILL_RECTANGLE, pair(4 * (width + past), 4 * HEIGHT), 0);
}

/* Images that start on a boundary, or end on it, with the other side read-only. */
static void draw_beside(const htx_desc *desc, uint32_t boundary, bool after)
{
    static const uint32_t widths[] = {1, 2, 7, 8, 10, 16, 33, 34, 64};
    builder b = begin_case();
    htx_context *context = new_context(*desc);
    ASSERT_OK(htx_write_rdram(context, after ? boundary : 0, b.made->memory, 2048));
    uint8_t *rdram = (uint8_t *)desc->rdram + (after ? 0 : boundary);
    uint8_t *hidden = desc->hidden + (after ? 0 : boundary / 2);
    cr_assert_eq(mprotect(rdram, boundary, PROT_READ), 0);
    cr_assert_eq(mprotect(hidden, boundary / 2, PROT_READ), 0);
    for (htx_size size = HTX_8BIT; size <= HTX_32BIT; size++) {
        for (size_t i = 0; i < COUNT_OF(widths); i++) {
            uint32_t bytes = widths[i] * HEIGHT << (size - HTX_8BIT);
            put_every_mode(&b, size, after ? boundary : boundary - bytes, widths[i]);
            ASSERT_OK(htx_submit(context, b.made->words, b.made->count));
            put_overhangs(&b, size, after ? boundary : boundary - bytes, widths[i]);
            ASSERT_OK(htx_submit(context, b.made->words, b.made->count));

            /* The colour image by the boundary, and then the depth image. */
            uint32_t apart = after ? boundary + boundary / 2 : 0;
            put_surfaces(&b, size, after ? boundary : boundary - bytes, apart, widths[i]);
            ASSERT_OK(htx_submit(context, b.made->words, b.made->count));
            put_surfaces(&b, size, apart, after ? boundary : boundary - widths[i] * HEIGHT * 2,
                         widths[i]);
            ASSERT_OK(htx_submit(context, b.made->words, b.made->count));
        }
    }
    cr_assert_gt(htx_get_stats(context).pixels, 0);
    cr_assert_eq(mprotect(rdram, boundary, PROT_READ | PROT_WRITE), 0);
    cr_assert_eq(mprotect(hidden, boundary / 2, PROT_READ | PROT_WRITE), 0);
    htx_destroy(context);
}

Test(bounds, an_image_may_lie_beside_read_only_memory)
{
    uint32_t boundary = 2 * (uint32_t)sysconf(_SC_PAGESIZE);
    htx_desc desc = {.rdram = gen_map_guarded(2 * boundary),
                     .rdram_size = 2 * boundary,
                     .hidden = gen_map_guarded(boundary)};
    cr_assert(desc.rdram && desc.hidden);
    for (desc.backend = HTX_BACKEND_REF; desc.backend < HTX_BACKEND_COUNT; desc.backend++) {
        for (unsigned i = 0; i < 4 && htx_backend_available(desc.backend); i++) {
            desc.layout = i & 1 ? HTX_LAYOUT_CONSOLE : HTX_LAYOUT_WORDS;
            draw_beside(&desc, boundary, i & 2);
        }
    }
    gen_unmap_guarded(desc.rdram, 2 * boundary);
    gen_unmap_guarded(desc.hidden, boundary);
}
#endif
