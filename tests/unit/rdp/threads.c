/* Threads give the same bits, whatever one scanline does to another. */
#include "tests/unit/rdp/sharing_cases.h"

#if HTX_THREADS
#include <halftexel/s2dex.h>
#include <pthread.h>
#include <time.h>
#include <zlib.h>

static void assert_same_on_1_to_8_threads(const builder *b)
{
    htx_context *reference = new_context((htx_desc){.backend = HTX_BACKEND_REF});
    gen_stage(b->made, reference);
    htx_status status = gen_draw(b->made, reference);
    for (unsigned threads = 1; threads <= 8; threads++) {
        htx_context *context = new_shared_context(threads);
        gen_stage(b->made, context);
        cr_assert_eq(gen_draw(b->made, context), status);
        assert_alike(reference, context);
        cr_assert_eq(htx_get_stats(context).pixels, htx_get_stats(reference).pixels);
        htx_destroy(context);
    }
    htx_destroy(reference);
}

static void use_depth(builder *b, uint32_t depth)
{
    put(b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES,
        OVER | FORCE | READ | TEST | UPDATE | HTX_RENDER_PRIM_DEPTH);
    put(b, HTX_OP_SET_PRIM_DEPTH, 0, depth << 16 | 1);
}

Test(threads, load_from_rows_being_drawn)
{
    builder b = begin_busy_case();
    for (uint32_t row = 0; row < 100; row += 27) {
        load_32_by_32(&b, COLOR + row * 2 * WIDTH, WIDTH);
        texture_rectangle(&b, WIDTH, HEIGHT);
    }
    assert_same_on_1_to_8_threads(&b);
}

Test(threads, load_from_the_depth_image)
{
    builder b = begin_busy_case();
    for (uint32_t row = 0; row < 100; row += 33) {
        use_depth(&b, 0x7000 - 64 * row);
        texture_rectangle(&b, WIDTH, HEIGHT);
        load_32_by_32(&b, DEPTH + row * 2 * WIDTH, WIDTH);
    }
    assert_same_on_1_to_8_threads(&b);
}

Test(threads, draw_over_what_was_just_loaded)
{
    builder b = begin_busy_case();
    load_32_by_32(&b, OTHER, WIDTH);
    texture_rectangle(&b, WIDTH, HEIGHT);
    draw_to(&b, HTX_16BIT, OTHER, WIDTH, HEIGHT);
    texture_rectangle(&b, WIDTH, HEIGHT);
    assert_same_on_1_to_8_threads(&b);
}

Test(threads, fill_and_copy_join_in_while_they_stay_in_their_rows)
{
    builder b = begin_busy_case();
    for (uint32_t i = 0; i < 12; i++) {
        put(&b, HTX_OP_SET_FILL_COLOR, 0, 0x12345677 * i);
        put(&b, HTX_OP_SET_OTHER_MODES, HTX_MODE_FILL, 0);
        put(&b, HTX_OP_FILL_RECTANGLE, pair(4 * (WIDTH - 1), 4 * HEIGHT),
            pair(4 * (WIDTH - 1 - i), 8));
        put(&b, HTX_OP_SET_OTHER_MODES, HTX_MODE_COPY, i & 1);
        put(&b, HTX_OP_TEXTURE_RECTANGLE, pair(4 * (WIDTH - 1), 4 * (60 + 2 * i)),
            pair(4 * (WIDTH - 3 - i), 4 * 55));
        put_gfx(&b, (htx_gfx){0, (i & 2 ? 2048U : 4096U) << 16 | 1024});
        put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES, OVER | FORCE | READ);
        texture_rectangle(&b, WIDTH, HEIGHT);
    }
    htx_context *context = new_shared_context(2);
    ASSERT_OK(htx_submit(context, b.made->words, b.made->count - 6));
    cr_assert(is_sharing(context));
    htx_destroy(context);

    put(&b, HTX_OP_SET_OTHER_MODES, HTX_MODE_FILL, 0);
    put(&b, HTX_OP_FILL_RECTANGLE, pair(4 * WIDTH, 4 * HEIGHT),
        pair(4 * 100, 0)); /* one too wide */
    assert_same_on_1_to_8_threads(&b);
}

/* Workers that keep up get all the rows of the next queue, and a burst then sends some back. */
Test(threads, commands_that_trickle_in)
{
    const builder busy = begin_busy_case();
    enum { CONTEXTS = 3 };
    htx_context *contexts[CONTEXTS] = {new_context((htx_desc){.backend = HTX_BACKEND_REF}),
                                       new_shared_context(2), new_shared_context(3)};
    for (size_t n = 0; n < CONTEXTS; n++) {
        gen_stage(busy.made, contexts[n]);
        for (uint32_t queue = 0; queue < 5; queue++) {
            ASSERT_OK(htx_submit(contexts[n], busy.made->words, busy.made->count));
            for (uint32_t i = 0; i < 200; i++) {
                uint32_t y = (i * 37 + queue) % (HEIGHT - 8);
                const uint32_t words[] = {HTX_OP_SET_PRIM_COLOR << 24, i * 0x01234567,
                                          HTX_OP_FILL_RECTANGLE << 24 | pair(4 * WIDTH, 4 * y + 32),
                                          pair(i, 4 * y)};
                ASSERT_OK(htx_submit(contexts[n], words, COUNT_OF(words)));
                if (n && queue != 3 && i % 20 == 19)
                    (void)nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
            }
            cr_assert_eq(is_sharing(contexts[n]), n > 0);
            htx_finish(contexts[n]);
        }
        assert_alike(contexts[0], contexts[n]);
    }
    for (size_t n = 0; n < CONTEXTS; n++)
        htx_destroy(contexts[n]);
}

Test(threads, noise)
{
    builder b = begin_busy_case();
    put(&b, HTX_OP_SET_OTHER_MODES, HTX_MODE_COLOR_DITHER_NOISE | HTX_MODE_ALPHA_DITHER_NOISE,
        HTX_RENDER_ALPHA_COMPARE | HTX_RENDER_RANDOM_THRESHOLD);
    combine(&b, (formula)TIMES(NOISE, PRIM), (formula)JUST(PRIM));
    for (int i = 0; i < 2; i++)
        put_gfx(&b, htx_dp_fill_rectangle(0, 0, WIDTH, HEIGHT));
    assert_same_on_1_to_8_threads(&b);
}

Test(threads, colour_image_over_the_depth_image)
{
    static const uint32_t offsets[] = {0, 2, 2 * WIDTH * 17};
    builder b = begin_busy_case();
    for (uint32_t i = 0; i < COUNT_OF(offsets); i++) {
        use_depth(&b, 0x6000 >> i);
        put(&b, HTX_OP_SET_DEPTH_IMAGE, 0, COLOR + offsets[i]);
        texture_rectangle(&b, WIDTH, HEIGHT);
    }
    assert_same_on_1_to_8_threads(&b);
}

Test(threads, the_same_memory_as_other_scanlines)
{
    builder b = begin_busy_case();
    draw_to(&b, HTX_16BIT, COLOR, WIDTH + 24, HEIGHT);
    texture_rectangle(&b, WIDTH + 24, HEIGHT);
    draw_to(&b, HTX_16BIT, COLOR + 9 * 2 * WIDTH, WIDTH + 24, HEIGHT);
    texture_rectangle(&b, WIDTH + 24, HEIGHT);
    draw_to(&b, HTX_32BIT, COLOR, WIDTH, HEIGHT);
    texture_rectangle(&b, WIDTH, HEIGHT);
    put_gfx(&b, htx_dp_set_scissor(0, 0, 2 * WIDTH, HEIGHT)); /* spans run into the next row */
    texture_rectangle(&b, 2 * WIDTH, HEIGHT);
    assert_same_on_1_to_8_threads(&b);
}

Test(threads, values_left_by_another_threads_pixel)
{
    builder b = begin_busy_case();
    for (uint32_t height = HEIGHT; height > 90; height -= 19) {
        put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES | HTX_MODE_2CYCLE,
            OVER | PASS >> 2 | FORCE | READ);
        texture_rectangle(&b, WIDTH, height);
        put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES, OVER | FORCE | READ);
        texture_rectangle(&b, WIDTH, height);
    }
    combine(&b, (formula)JUST(COMBINED), (formula)JUST(COMBINED));
    texture_rectangle(&b, 8, 8);
    assert_same_on_1_to_8_threads(&b);
}

Test(threads, a_load_that_would_lock_up_still_sizes_its_tile)
{
    builder b = begin_busy_case();
    put(&b, HTX_OP_SET_TEXTURE_IMAGE, HTX_4BIT << 19, TEXELS);
    put(&b, HTX_OP_LOAD_TILE, pair(20, 12), pair(60, 60));
    texture_rectangle(&b, WIDTH, HEIGHT);
    assert_same_on_1_to_8_threads(&b);
}

Test(threads, depth_drawn_over_what_was_loaded_before_it_was_in_use)
{
    builder b = begin_busy_case();
    load_32_by_32(&b, DEPTH + 2 * WIDTH * 8, WIDTH);
    texture_rectangle(&b, WIDTH, HEIGHT);
    use_depth(&b, 0x10);
    texture_rectangle(&b, WIDTH, HEIGHT);
    assert_same_on_1_to_8_threads(&b);
}

Test(threads, work_in_one_threads_rows_is_handed_over)
{
    builder b = begin_busy_case();
    size_t busy_words = b.made->count;
    for (uint32_t i = 0; i < 150; i++) {
        put(&b, HTX_OP_SET_PRIM_COLOR, 0, 0x01030507 * i | 0x40);
        load_32_by_32(&b, TEXELS + 8 * i, 32);
        texture_rectangle(&b, WIDTH, 17 - i % 3);
    }
    combine(&b, (formula)JUST(COMBINED), (formula)JUST(COMBINED));
    texture_rectangle(&b, 8, 8);
    assert_same_on_1_to_8_threads(&b);

    /* All of it is in the caller's share, so a worker can only have drawn by a hand-over. */
    htx_context *contexts[2] = {new_context((htx_desc){0}), new_context((htx_desc){0})};
    ASSERT_OK(give_slow_threads(contexts[1], 2));
    for (size_t i = 0; i < 2; i++) {
        gen_stage(b.made, contexts[i]);
        ASSERT_OK(htx_submit(contexts[i], b.made->words, busy_words));
        htx_finish(contexts[i]);
    }
    unsigned before = draws_by_slow_workers();
    for (size_t i = 0; i < 2; i++)
        ASSERT_OK(htx_submit(contexts[i], b.made->words + busy_words, b.made->count - busy_words));
    assert_alike(contexts[0], contexts[1]);
    cr_assert(draws_by_slow_workers() > before);
    htx_destroy(contexts[0]);
    htx_destroy(contexts[1]);
}

Test(threads, more_threads_than_scanlines)
{
    builder b = begin_busy_case();
    draw_to(&b, HTX_16BIT, OTHER, 1024, 3);
    for (int i = 0; i < 100; i++)
        texture_rectangle(&b, 1023, 3);
    assert_same_on_1_to_8_threads(&b);
}

/* The host's part: more commands than the queue holds, and its own reads and writes between. */
static uint32_t use_as_a_host(htx_context *context, const gen_case *busy)
{
    static const uint32_t small[4] = {HTX_OP_TEXTURE_RECTANGLE << 24 | 8 << 12 | 4 * 34, 4 * 14, 0,
                                      1024 << 16 | 1024};
    gen_stage(busy, context);
    ASSERT_OK(htx_submit(context, busy->words, busy->count));
    for (int i = 0; i < 6000; i++)
        htx_submit(context, small, COUNT_OF(small));
    for (uint32_t i = 0; i < 40000; i++)
        htx_submit(context, (const uint32_t[]){HTX_OP_SET_PRIM_COLOR << 24, i << 8 | 0x80}, 2);
    htx_submit(context, small, COUNT_OF(small));
    uint32_t seen = halfword_at(context, COLOR + 2 * WIDTH * 20);

    ASSERT_OK(htx_submit(context, busy->words, busy->count));
    ASSERT_OK(htx_write_rdram(context, TEXELS, busy->memory, 2048));
    ASSERT_OK(htx_submit(context, busy->words, busy->count));
    htx_cpu_wrote(context, COLOR, 2 * WIDTH * HEIGHT);
    return seen;
}

Test(threads, the_hosts_reads_and_writes_wait_their_turn)
{
    builder b = begin_busy_case();
    htx_context *alone = new_context((htx_desc){0});
    htx_context *shared = new_shared_context(3);
    cr_assert_eq(use_as_a_host(shared, b.made), use_as_a_host(alone, b.made));
    assert_alike(alone, shared);

    /* Without this, the tests here could pass with no thread ever drawing. */
    ASSERT_OK(htx_submit(shared, b.made->words, b.made->count));
    cr_assert(is_sharing(shared));
    htx_destroy(alone);
    htx_destroy(shared);
}

/* More loads than the queue holds, from one buffer that is changed after each. */
static void load_from_the_host(htx_context *context, const gen_case *busy)
{
    static const uint32_t whole_image[4] = {
        HTX_OP_TEXTURE_RECTANGLE << 24 | 4 * WIDTH << 12 | 4 * HEIGHT, 0, 0, 256 << 16 | 256};
    gen_stage(busy, context);
    ASSERT_OK(htx_submit(context, busy->words, busy->count));
    uint8_t texels[2048];
    for (uint32_t i = 0; i < 150; i++) {
        memcpy(texels, (const uint8_t *)busy->memory + 16 * i, sizeof texels);
        htx_texture load = {HTX_OBJLT_TXTRBLOCK, .length = sizeof texels / 8 - 1,
                            .rows = HTX_GS_CALC_DXT(8), .flag = i + 1, .mask = UINT32_MAX};
        ASSERT_OK(htx_obj_load_txtr(context, &load, texels, sizeof texels));
        ASSERT_OK(htx_submit(context, whole_image, COUNT_OF(whole_image)));
    }
}

Test(threads, textures_in_the_hosts_memory_need_not_outlive_the_call)
{
    builder b = begin_busy_case();
    htx_context *alone = new_context((htx_desc){0});
    htx_context *shared = new_shared_context(2);
    load_from_the_host(alone, b.made);
    load_from_the_host(shared, b.made);
    cr_assert(is_sharing(shared));
    assert_alike(alone, shared);
    htx_destroy(alone);
    htx_destroy(shared);
}

/* One buffer in RDRAM, refilled behind the library's back as soon as each load is submitted. */
static void reuse_a_buffer(htx_context *context, const gen_case *made, size_t busy_words)
{
    gen_stage(made, context);
    ASSERT_OK(htx_submit(context, made->words, busy_words));
    for (uint32_t i = 0; i < 40; i++) {
        memcpy((uint8_t *)htx_get_desc(context)->rdram + TEXELS, made->memory + i / 2, 2048);
        ASSERT_OK(htx_submit(context, made->words + busy_words, made->count - busy_words));
    }
}

Test(threads, a_texture_may_change_once_its_load_is_submitted)
{
    builder b = begin_busy_case();
    size_t busy_words = b.made->count;
    load_32_by_32(&b, TEXELS, 32);
    texture_rectangle(&b, WIDTH, HEIGHT);
    htx_context *alone = new_context((htx_desc){0});
    htx_context *shared = new_shared_context(2);
    reuse_a_buffer(alone, b.made, busy_words);
    reuse_a_buffer(shared, b.made, busy_words);
    cr_assert(is_sharing(shared));
    assert_alike(alone, shared);
    htx_destroy(alone);
    htx_destroy(shared);
}

typedef struct worker {
    htx_context *context;
    pthread_t thread;
    unsigned long checksum; /* of the memory after each case */
} worker;

static void *draw_cases(void *user)
{
    worker *self = user;
    const htx_desc *desc = htx_get_desc(self->context);
    gen_source *source = gen_open(6, GEN_WINDOW, false);
    for (uint64_t number = 0; number < 150; number++) {
        const gen_case *made = gen_make_case(source, number);
        gen_stage(made, self->context);
        gen_draw(made, self->context);
        self->checksum = crc32(self->checksum, desc->rdram, GEN_WINDOW);
        self->checksum = crc32(self->checksum, desc->hidden, GEN_WINDOW / 2);
    }
    gen_close(source);
    return NULL;
}

Test(threads, eight_contexts_on_eight_threads_give_what_one_does)
{
    worker alone = {.context = new_context((htx_desc){0})};
    draw_cases(&alone);
    worker workers[8];
    for (unsigned i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (worker){.context = new_shared_context(1 + i % 4)};
        cr_assert_eq(pthread_create(&workers[i].thread, NULL, draw_cases, &workers[i]), 0);
    }
    for (unsigned i = 0; i < COUNT_OF(workers); i++) {
        cr_assert_eq(pthread_join(workers[i].thread, NULL), 0);
        cr_assert_eq(workers[i].checksum, alone.checksum);
        assert_alike(alone.context, workers[i].context);
        htx_destroy(workers[i].context);
    }
    htx_destroy(alone.context);
}
#endif
