#include "tests/support/core.h"

Test(submit, takes_words_in_any_pieces)
{
    gen_source *source = gen_open(3, GEN_WINDOW, false);
    htx_context *whole = new_context((htx_desc){0});
    htx_context *pieces = new_context((htx_desc){0});
    builder dice = {0};
    for (uint64_t number = 0; number < 300; number++) {
        const gen_case *made = gen_make_case(source, number);
        if (gen_is_list(made))
            continue;
        gen_stage(made, whole);
        gen_stage(made, pieces);
        bool failed = false;
        for (size_t at = 0, count = 0; at < made->count; at += count) {
            count = at_most(below(&dice, number % 2 ? 3 : 60), (uint32_t)(made->count - at));
            failed |= htx_submit(pieces, made->words + at, count) != HTX_OK;
        }
        cr_assert_eq(failed, gen_draw(made, whole) != HTX_OK);
        assert_alike(whole, pieces);
    }
    ASSERT_OK(htx_submit(pieces, NULL, 0));
    htx_destroy(whole);
    htx_destroy(pieces);
    gen_close(source);
}

Test(submit, knows_the_length_of_each_command)
{
    static const size_t triangles[8] = {8, 12, 24, 28, 24, 28, 40, 44};
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t opcode = byte & 63;
        size_t length = opcode == 0x24 || opcode == 0x25 ? 4 : 2;
        cr_assert_eq(htx_command_length(byte << 24 | 0xABCDEF),
                     opcode / 8 == 1 ? triangles[opcode % 8] : length);
    }
}

enum { SIDE = 200 };

typedef struct sync_log {
    const uint16_t *pixels;
    unsigned calls, finished_pictures;
} sync_log;

static void on_full_sync(void *user)
{
    sync_log *log = user;
    uint16_t white_then_black = log->calls++ ? 0x0001 : 0xFFFF;
    size_t right = 0;
    for (size_t i = 0; i < SIDE * SIDE; i++)
        right += log->pixels[i] == white_then_black;
    log->finished_pictures += right == SIDE * SIDE;
}

Test(submit, calls_back_on_full_sync_with_all_before_it_drawn)
{
    builder b = begin_case();
    draw_to(&b, HTX_16BIT, 0, SIDE, SIDE);
    put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES, 0);
    combine(&b, (formula)JUST(PRIM), (formula)JUST(PRIM));
    for (uint32_t frame = 0; frame < 2; frame++) {
        put(&b, HTX_OP_SET_PRIM_COLOR, 0, frame ? 0xFF : 0xFFFFFFFF);
        put_gfx(&b, htx_dp_fill_rectangle(0, 0, SIDE, SIDE));
        put(&b, HTX_OP_SYNC_PIPE, 0, 0);
        put(&b, HTX_OP_SYNC_FULL, 0, 0);
    }
    for (unsigned threads = 1; threads <= 4; threads += 3) {
        sync_log log = {0};
        htx_context *context =
            new_context((htx_desc){.threads = threads, .on_full_sync = on_full_sync, .user = &log});
        log.pixels = htx_get_desc(context)->rdram;
        ASSERT_OK(htx_submit(context, b.made->words, b.made->count - 1));
        cr_assert_eq(log.calls, 1);
        ASSERT_OK(htx_submit(context, b.made->words + b.made->count - 1, 1));
        cr_assert_eq(log.calls, 2);
        cr_assert_eq(log.finished_pictures, 2);
        htx_destroy(context);
    }
}

typedef struct lock_up {
    htx_size color_size, texture_size;
    uint32_t modes, render;
    htx_opcode opcode;
    const char *name, *cause;
} lock_up;

static void try_lock_up(const lock_up *fault, htx_backend backend)
{
    builder b = begin_case();
    draw_to(&b, fault->color_size, 0, 16, 16);
    put(&b, HTX_OP_SET_OTHER_MODES, fault->modes, fault->render);
    put(&b, HTX_OP_SET_TEXTURE_IMAGE, fault->texture_size << 19 | 15, 0x2000);
    bool draws = fault->modes != 0;
    put(&b, fault->opcode, draws ? pair(32, 32) : 0, draws ? 0 : pair(32, 32));
    while (b.made->count < 8 + htx_command_length(fault->opcode << 24))
        put_word(&b, 0);
    draw_to(&b, HTX_16BIT, 0x1000, 16, 16);
    put(&b, HTX_OP_SET_OTHER_MODES, HTX_MODE_FILL, 0);
    put(&b, HTX_OP_SET_FILL_COLOR, 0, 0x12341234);
    put_gfx(&b, htx_dp_fill_rectangle(0, 0, 8, 8));

    htx_context *context = new_context((htx_desc){.backend = backend});
    gen_stage(b.made, context);
    cr_assert_eq(gen_draw(b.made, context), HTX_ERR_LOCKUP, "%s", fault->cause);
    ASSERT_SAYS(context, fault->name);
    ASSERT_SAYS(context, fault->cause);
    ASSERT_SAYS(context, "byte 0x20 ");

    static const uint8_t empty[HTX_TMEM_SIZE];
    uint8_t tmem[HTX_TMEM_SIZE];
    htx_get_tmem(context, tmem);
    cr_assert_eq(memcmp(tmem, empty, sizeof tmem), 0);
    cr_assert_eq(memcmp(htx_get_desc(context)->rdram, b.made->memory, 0x1000), 0);
    cr_assert_eq(halfword_at(context, 0x1000), 0x1234);
    htx_destroy(context);
}

Test(submit, skips_and_names_what_would_lock_up_and_runs_the_rest)
{
    const uint32_t fill = HTX_MODE_FILL;
    const lock_up faults[] = {
        {HTX_4BIT, HTX_16BIT, fill, 0, HTX_OP_FILL_RECTANGLE, "FillRectangle", "4-bit"},
        {HTX_16BIT, HTX_16BIT, fill, READ, HTX_OP_FILL_RECTANGLE, "FillRectangle", "image read"},
        {HTX_16BIT, HTX_16BIT, fill, TEST, HTX_OP_TEXTURE_RECTANGLE_FLIP, "Flip", "depth test"},
        {HTX_16BIT, HTX_16BIT, fill, UPDATE, HTX_OP_FILL_RECTANGLE, "Fill", "depth update"},
        {HTX_4BIT, HTX_16BIT, fill, 0, HTX_OP_TRIANGLE, "Triangle", "4-bit"},
        {HTX_32BIT, HTX_16BIT, HTX_MODE_COPY, 0, HTX_OP_TEXTURE_RECTANGLE, "Texture", "32-bit"},
        {HTX_16BIT, HTX_4BIT, 0, 0, HTX_OP_LOAD_TILE, "LoadTile", "4-bit"},
        {HTX_16BIT, HTX_4BIT, 0, 0, HTX_OP_LOAD_BLOCK, "LoadBlock", "4-bit"},
        {HTX_16BIT, HTX_16BIT, 0, 0, HTX_OP_LOAD_TLUT, "LoadTLUT", "more than one row"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        try_lock_up(&faults[i], HTX_BACKEND_REF);
        try_lock_up(&faults[i], HTX_BACKEND_AUTO);
    }
}
