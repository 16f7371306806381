/* What the tests of the core API share. */
#ifndef TESTS_SUPPORT_CORE_H
#define TESTS_SUPPORT_CORE_H

#include "tools/common/loaded.h"
#include "tools/generator/modes.h"

#include <criterion/criterion.h>
#include <string.h>

#define ASSERT_OK(call) cr_assert_eq(call, HTX_OK)
#define ASSERT_SAYS(context, text)                                                                 \
    cr_assert_not_null(strstr(htx_message(context), text), "%s", htx_message(context))

static inline htx_context *new_context(htx_desc desc)
{
    htx_context *context = NULL;
    desc.rdram_size = desc.rdram_size ? desc.rdram_size : GEN_WINDOW;
    desc.threads = GEN_HAS_THREADS ? desc.threads : 1;
    ASSERT_OK(htx_create(&desc, &context));
    return context;
}

typedef struct saved_state {
    uint8_t bytes[8 << 10];
    size_t size;
} saved_state;

static inline saved_state state_of(htx_context *context)
{
    saved_state state = {.size = htx_state_size(context)};
    ASSERT_OK(htx_save_state(context, state.bytes, sizeof state.bytes));
    return state;
}

static inline void assert_alike(htx_context *one, htx_context *other)
{
    saved_state states[2] = {state_of(one), state_of(other)};
    const char *difference = memory_difference(one, other);
    cr_assert_null(difference, "%s differs", difference);
    cr_assert_eq(memcmp(states[0].bytes, states[1].bytes, states[0].size), 0, "the states differ");
}

/* A builder of one case by hand, on noise. Each call starts the same case afresh. */
static inline builder begin_case(void)
{
    static gen_case made;
    memset(&made, 0, sizeof made);
    builder b = {.made = &made};
    for (size_t i = 0; i < COUNT_OF(made.memory); i++)
        made.memory[i] = any(&b);
    return b;
}

static inline void draw_to(builder *b, htx_size size, uint32_t address, uint32_t width,
                           uint32_t height)
{
    put_gfx(b, htx_dp_set_color_image(HTX_RGBA, size, width, address));
    put_gfx(b, htx_dp_set_scissor(0, 0, width, height));
}

static inline void combine(builder *b, formula color, formula alpha)
{
    put_combiner(b, color, alpha, color, alpha);
}

/* RGBA16 texels, into tile 0, which repeats them. */
static inline void load_32_by_32(builder *b, uint32_t address, uint32_t image_width)
{
    put(b, HTX_OP_SET_TEXTURE_IMAGE, HTX_16BIT << 19 | (image_width - 1), address);
    put(b, HTX_OP_SET_TILE, HTX_16BIT << 19 | 8 << 9, 5 << 14 | 5 << 4);
    put(b, HTX_OP_LOAD_TILE, 0, pair(4 * 31, 4 * 31));
}

static inline void texture_rectangle(builder *b, uint32_t width, uint32_t height)
{
    put(b, HTX_OP_TEXTURE_RECTANGLE, pair(4 * width, 4 * height), 0);
    put_gfx(b, (htx_gfx){0, 1024 << 16 | 1024});
}

enum {
    PLAIN_MODES = HTX_MODE_FILTER_0 | HTX_MODE_FILTER_1 | HTX_MODE_COLOR_DITHER_OFF |
                  HTX_MODE_ALPHA_DITHER_OFF
};

static inline uint32_t halfword_at(htx_context *context, uint32_t address)
{
    uint8_t bytes[2];
    ASSERT_OK(htx_read_rdram(context, address, bytes, sizeof bytes));
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

#endif
