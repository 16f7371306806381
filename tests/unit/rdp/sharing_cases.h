/* What the tests of threads share. */
#ifndef TESTS_UNIT_RDP_SHARING_CASES_H
#define TESTS_UNIT_RDP_SHARING_CASES_H

#include "tests/support/core.h"
#include "tests/unit/rdp/sharing.h"

enum { WIDTH = 128, HEIGHT = 144, COLOR = 0, DEPTH = 0xA000, OTHER = 0x14000, TEXELS = 0x1F000 };

static inline htx_context *new_shared_context(unsigned threads)
{
    htx_context *context = new_context((htx_desc){0});
    ASSERT_OK(give_threads(context, threads));
    return context;
}

/* Enough blended work that threads are drawing when it ends, and soon again after each stop. */
static inline builder begin_busy_case(void)
{
    builder b = begin_case();
    draw_to(&b, HTX_16BIT, COLOR, WIDTH, HEIGHT);
    put(&b, HTX_OP_SET_DEPTH_IMAGE, 0, DEPTH);
    put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES, OVER | FORCE | READ);
    put(&b, HTX_OP_SET_PRIM_COLOR, 0, 0xF0E0D080);
    combine(&b, (formula)TIMES(TEXEL0, PRIM), (formula)JUST(PRIM));
    load_32_by_32(&b, TEXELS, 32);
    for (int i = 0; i < 16; i++)
        texture_rectangle(&b, WIDTH, HEIGHT);
    return b;
}

#endif
