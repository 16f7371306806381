/* Whatever is recorded must replay to the same memory. */
#include "tests/support/capture.h"
#include "tools/generator/generator.h"

#include <halftexel/inspect.h>

typedef struct session {
    htx_context *context;
    tape file;
    size_t tasks, flushes, frames; /* in the capture */
} session;

static void start(session *s)
{
    cr_assert_eq(htx_start_recording(s->context, &(htx_writer){tape_write, &s->file}), HTX_OK);
}

static void expect_same(htx_context *original, htx_context *replayed)
{
    const htx_desc *a = htx_get_desc(original);
    const htx_desc *b = htx_get_desc(replayed);
    cr_assert_eq(memcmp(a->rdram, b->rdram, a->rdram_size), 0);
    cr_assert_eq(memcmp(a->hidden, b->hidden, a->rdram_size / 2), 0);
    uint8_t tmem[2][HTX_TMEM_SIZE];
    htx_get_tmem(original, tmem[0]);
    htx_get_tmem(replayed, tmem[1]);
    cr_assert_eq(memcmp(tmem[0], tmem[1], HTX_TMEM_SIZE), 0);
    for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
        cr_assert_eq(htx_get_vi_register(original, i), htx_get_vi_register(replayed, i));
}

/* `as_others_do` takes the saved state for staged hidden bits. */
static void replay(session *s, bool as_others_do)
{
    s->file.read = s->tasks = s->flushes = s->frames = 0;
    htx_reader *reader = htx_create_reader(tape_read, &s->file);
    htx_capture_header header;
    cr_assert_eq(htx_read_header(reader, &header), HTX_OK);
    htx_context *replayed = context_of(
        (htx_desc){.rdram_size = header.rdram_size, .layout = htx_get_desc(s->context)->layout});
    htx_player *player = htx_create_player(replayed);
    for (htx_record record = {0}; record.kind != HTX_RECORD_END;) {
        if (htx_read_record(reader, &record) != HTX_OK)
            cr_assert_fail("%s", htx_reader_message(reader));
        if (as_others_do && record.kind == HTX_RECORD_STATE)
            record.kind = HTX_RECORD_STAGE_HIDDEN;
        if (htx_play_record(player, &record) == HTX_OTHER_UCODE)
            cr_assert_fail("%s", htx_message(replayed));
        s->tasks += record.kind == HTX_RECORD_TASK;
        s->flushes += record.kind == HTX_RECORD_FLUSH_RDRAM;
        s->frames += record.kind == HTX_RECORD_END_FRAME;
    }
    expect_same(s->context, replayed);
    htx_destroy_player(player);
    htx_destroy(replayed);
    htx_destroy_reader(reader);
}

static void finish(session *s, bool as_others_do)
{
    cr_assert_eq(htx_stop_recording(s->context), HTX_OK);
    replay(s, as_others_do);
    htx_destroy(s->context);
    free(s->file.bytes);
}

/* Each case is laid in memory without a word to the recorder. A flush stages what was drawn
 * before it, so each capture is kept short. */
Test(recorder, follows_random_cases_from_any_point)
{
    static const size_t sizes[] = {HTX_RDRAM_MAX, HTX_RDRAM_MAX / 2, GEN_WINDOW};
    size_t tasks = 0;
    for (unsigned run = 0; run < 24; run++) {
        bool portable = run % 4 == 3;
        htx_desc desc = {.rdram_size = sizes[run % 3], .layout = run % 2, .threads = run % 5};
        session s = {.context = context_of(desc)};
        gen_source *source = gen_open(run, desc.rdram_size, portable);
        for (uint64_t number = 0; number < 3; number++) {
            const gen_case *made = gen_make_case(source, number);
            gen_stage(made, s.context);
            size_t before = number == 0 && !gen_is_list(made) ? made->count * run / 24 : 0;
            htx_submit(s.context, made->words, before);
            if (number == 0)
                start(&s);
            if (gen_is_list(made))
                gen_draw(made, s.context);
            else
                htx_submit(s.context, made->words + before, made->count - before);
            if (number == 0) { /* as far as it has got */
                cr_assert_eq(htx_stop_recording(s.context), HTX_OK);
                replay(&s, false);
                s.file.size = 0;
                start(&s);
            }
        }
        gen_close(source);
        finish(&s, false);
        tasks += s.tasks;
    }
    cr_assert_gt(tasks, 0);
}

static void draw_sprite(htx_context *context, const void *image, int x)
{
    enum { SIDE = 8, SIZE = 2 * SIDE * SIDE };
    htx_texture texture = {.type = HTX_OBJLT_TXTRBLOCK,
                           .length = HTX_GS_TB_TSIZE(SIDE * SIDE, HTX_16BIT),
                           .rows = HTX_GS_TB_TLINE(SIDE, HTX_16BIT),
                           .flag = 1};
    htx_sprite sprite = {(int16_t)(4 * x), 1024,        32 * SIDE,        0, 1024,
                         32 * SIDE,        .stride = 2, .size = HTX_16BIT};
    if (image)
        cr_assert_eq(htx_obj_load_txtr(context, &texture, image, SIZE), HTX_OK);
    cr_assert_eq(htx_obj_rectangle(context, &sprite), HTX_OK);
}

Test(recorder, takes_in_host_images_even_where_the_frame_is)
{
    uint8_t images[2][128];
    for (size_t i = 0; i < sizeof images; i++)
        images[i / 128][i % 128] = (uint8_t)(i + 1);
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t frame = i & 1 ? 0 : FRAME_ADDRESS;
        session s = {.context = context_of((htx_desc){.layout = i / 2})};
        fill_square(s.context, frame, 0x11111111);
        submit_gfx(s.context, htx_dp(HTX_OP_SET_OTHER_MODES, HTX_MODE_COPY, 0));
        draw_sprite(s.context, images[0], 0);
        start(&s);
        draw_sprite(s.context, NULL, 8); /* from TMEM as it was before the recording */
        cr_assert_eq(htx_stop_recording(s.context), HTX_OK);
        replay(&s, true);

        s.file.size = 0;
        start(&s);
        draw_sprite(s.context, images[1], 16);
        draw_sprite(s.context, images[0], 24);
        cr_assert_eq(word_in(s.context, frame + 2 * 16), 0x81828384);
        cr_assert_eq(word_in(s.context, frame + 2 * 24), 0x01020304);
        finish(&s, true);
    }
}

Test(recorder, flushes_only_for_the_cpu_and_ends_frames_at_scanout)
{
    static uint8_t picture[HTX_PICTURE_HEIGHT_MAX][4 * HTX_PICTURE_WIDTH];
    session s = {.context = context_of((htx_desc){0})};
    cr_assert_eq(htx_record_frame(s.context), HTX_OK);
    start(&s);
    for (uint32_t frame = 0; frame < 5; frame++) {
        fill_square(s.context, FRAME_ADDRESS, frame);
        if (frame == 2)
            htx_write_rdram(s.context, 0x500001, "abc", 3);
        htx_set_vi_register(s.context, HTX_VI_ORIGIN, frame);
        cr_assert_eq(htx_scanout(s.context, *picture, sizeof *picture, sizeof picture), HTX_OK);
    }
    finish(&s, false);
    cr_assert_eq(s.frames, 5);
    cr_assert_eq(s.flushes, 2);
}

Test(recorder, follows_a_loaded_state)
{
    session s = {.context = context_of((htx_desc){0})};
    fill_square(s.context, FRAME_ADDRESS, 0x12345678);
    static uint8_t state[16384];
    cr_assert_eq(htx_save_state(s.context, state, sizeof state), HTX_OK);
    fill_square(s.context, FRAME_ADDRESS, 0);
    start(&s);
    cr_assert_eq(htx_load_state(s.context, state, sizeof state), HTX_OK);
    submit_gfx(s.context, htx_dp_fill_rectangle(0, 0, 3, 3));
    cr_assert_eq(word_in(s.context, FRAME_ADDRESS), 0x12345678);
    finish(&s, true);
}

static void change_the_list(void *user)
{
    htx_gfx color = htx_dp(HTX_OP_SET_FILL_COLOR, 0, 0x33333333);
    htx_write_list(((session *)user)->context, 0x2000 + 2 * HTX_GFX_SIZE, &color, 1);
}

Test(recorder, records_a_task_as_commands_if_the_host_takes_part)
{
    for (int host = 0; host < 3; host++) {
        session s = {0};
        s.context =
            context_of((htx_desc){.on_full_sync = host == 1 ? change_the_list : NULL, .user = &s});
        fill_square(s.context, FRAME_ADDRESS, 0);
        htx_gfx list[6] = {htx_dp(HTX_OP_SYNC_FULL, 0, 0), htx_sp_noop(HTX_S2DEX2),
                           htx_dp(HTX_OP_SET_FILL_COLOR, 0, 0x22222222),
                           htx_dp_fill_rectangle(0, 0, 3, 3), htx_sp_end_display_list(HTX_S2DEX2)};
        if (host == 2)
            htx_sp_load_ucode(list + 4, HTX_S2DEX2, 0x4000, 0x5000, 0x800);
        htx_write_list(s.context, 0x2000, list, 6);
        start(&s);
        cr_assert_eq(htx_run_display_list(s.context, HTX_S2DEX2, 0x2000),
                     host == 2 ? HTX_OTHER_UCODE : HTX_OK);
        cr_assert_eq(word_in(s.context, FRAME_ADDRESS), host == 1 ? 0x33333333 : 0x22222222);
        finish(&s, false);
        cr_assert_eq(s.tasks, host == 0);
    }
}

Test(recorder, reports_failures_and_goes_on_drawing)
{
    session s = {.context = context_of((htx_desc){.rdram_size = HTX_RDRAM_MAX / 2})};
    htx_writer writer = {tape_write, &s.file};
    s.file.fails_at = 100;
    cr_assert_eq(htx_start_recording(s.context, &writer), HTX_ERR_IO);
    s.file.fails_at = 0;
    start(&s);
    cr_assert_eq(htx_start_recording(s.context, &writer), HTX_ERR_ARGUMENT);
    s.file.fails_at = s.file.size;
    fill_square(s.context, FRAME_ADDRESS, 7);
    cr_assert_eq(word_in(s.context, FRAME_ADDRESS), 7);
    cr_assert_eq(htx_record_frame(s.context), HTX_ERR_IO);
    cr_assert_eq(htx_stop_recording(s.context), HTX_ERR_IO);
    cr_assert_eq(htx_stop_recording(s.context), HTX_OK);

    static uint8_t huge[5 << 20];
    s.file.fails_at = 0;
    start(&s);
    htx_texture texture = {HTX_OBJLT_TXTRBLOCK, sizeof huge - 8, .flag = 1};
    cr_assert_eq(htx_obj_load_txtr(s.context, &texture, huge, sizeof huge), HTX_OK);
    cr_assert_eq(htx_stop_recording(s.context), HTX_ERR_LIMIT);

    start(&s);
    htx_destroy(s.context);
    cr_assert_eq(memcmp(s.file.bytes + s.file.size - 4, "\6\0\0", 4), 0);
    free(s.file.bytes);
}

/* Everything outside a command's reach is replaced by noise, which must neither matter nor change.
 */
Test(recorder, a_command_stays_within_its_reach)
{
    static uint8_t before[GEN_WINDOW];
    htx_context *plain = context_of((htx_desc){.rdram_size = GEN_WINDOW});
    htx_context *fenced = context_of((htx_desc){.rdram_size = GEN_WINDOW});
    const htx_desc *real = htx_get_desc(plain);
    const htx_desc *other = htx_get_desc(fenced);
    gen_source *source = gen_open(1, GEN_WINDOW, false);
    for (uint64_t number = 0; number < 300; number++) {
        const gen_case *made = gen_make_case(source, number);
        gen_stage(made, plain);
        gen_stage(made, fenced);
        for (size_t at = 0; !gen_is_list(made) && at < made->count;) {
            const uint32_t *words = made->words + at;
            at += htx_command_length(*words);
            htx_reach reach = htx_command_reach(plain, words);
            if (reach.loads || reach.draws) {
                memcpy(before, real->rdram, GEN_WINDOW);
                memcpy(other->hidden, real->hidden, GEN_WINDOW / 2);
                memset(other->rdram, 0xA5, GEN_WINDOW);
            }
            for (int drawn = 0; drawn < 2; drawn++) {
                for (const htx_extent *e = reach.extents; e < reach.extents + reach.count; e++) {
                    uint32_t start = e->address < GEN_WINDOW ? e->address : GEN_WINDOW;
                    uint32_t size = e->size < GEN_WINDOW - start ? e->size : GEN_WINDOW - start;
                    uint8_t *inside = (uint8_t *)other->rdram + start;
                    memcpy(drawn ? before + start : inside, drawn ? inside : before + start, size);
                }
                for (int i = 0; i < 2 && !drawn; i++)
                    htx_submit(i ? fenced : plain, words, htx_command_length(*words));
            }
            if (reach.draws && memcmp(before, real->rdram, GEN_WINDOW) != 0)
                cr_assert_fail("case %u, word %zu", (unsigned)number, at);
        }
    }
    gen_close(source);
    htx_destroy(plain);
    htx_destroy(fenced);
}
