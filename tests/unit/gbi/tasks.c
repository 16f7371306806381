/* The choice between the HLE and the interpreter, and the recording of tasks. The microcode here is
 * a few instructions of our own, which hand the RDP whatever lies in the task's FIFO. */
#include "tests/support/capture.h"

#include <halftexel/inspect.h>
#include <halftexel/s2dex.h>
#include <halftexel/video.h>

enum { BOOT = 0x1000, TEXT = 0x2000, DATA = 0x5000, LIST = 0x6000, FIFO = 0x7000, SECRET = 0x8000 };

#define LOAD_TASK_WORD(to, index) (0x8C000FC0 | (to) << 16 | 4 * (index))
#define MOVE_TO_DP(from, dp_register) (0x40800000 | (from) << 16 | (8 + (dp_register)) << 11)
enum { DP_START, DP_END, BREAK = 0x0D, BRANCH_IF_ZERO = 0x10000000 };

static const uint32_t sends_fifo[] = {LOAD_TASK_WORD(1, HTX_TASK_FIFO),
                                      LOAD_TASK_WORD(2, HTX_TASK_FIFO_END), MOVE_TO_DP(1, DP_START),
                                      MOVE_TO_DP(2, DP_END), BREAK};

static htx_context *context;
static uint32_t task[HTX_TASK_WORDS];
static uint32_t colors[8]; /* the second word of each command that was emitted */
static size_t emitted_count, interpreted_entries;

static void write_words(uint32_t address, const uint32_t *words, size_t count)
{
    for (uint32_t i = 0; i < count; i += 2) {
        htx_gfx both = {words[i], i + 1 < count ? words[i + 1] : 0};
        cr_assert_eq(htx_write_list(context, address + 4 * i, &both, 1), HTX_OK);
    }
}

static htx_gfx fog(uint32_t color)
{
    return htx_dp(HTX_OP_SET_FOG_COLOR, 0, color);
}

static void note_entry(void *user, const htx_list_entry *entry)
{
    (void)user;
    interpreted_entries += entry->op == HTX_G_INTERPRETED;
}

static void note_words(void *user, const htx_emitted *emitted)
{
    (void)user;
    for (size_t at = 0; at < emitted->count; at += 2)
        colors[emitted_count++ % 8] = emitted->words[at + 1];
}

/* The list sends 1 and 2, and the microcode 11, 12 and 13: so the words tell who sent them. */
static void set_up(void)
{
    static const char banner[] = "RSP Gfx ucode S2DEX       fifo 2.08";
    context = context_of((htx_desc){0});
    htx_set_sink(context, &(htx_sink){.on_entry = note_entry, .on_words = note_words});
    write_words(BOOT, sends_fifo, 5);
    write_words(TEXT, sends_fifo, 5);
    htx_write_rdram(context, DATA + 0x138, banner, sizeof banner);
    htx_write_list(context, LIST, (htx_gfx[]){fog(1), fog(2), htx_sp_end_display_list(HTX_S2DEX2)},
                   3);
    htx_write_list(context, FIFO, (htx_gfx[]){fog(11), fog(12), fog(13)}, 3);
    const uint32_t words[HTX_TASK_WORDS] = {[HTX_TASK_TYPE] = HTX_TASK_GRAPHICS,
                                            [HTX_TASK_BOOT] = BOOT,
                                            [HTX_TASK_BOOT_SIZE] = 64,
                                            [HTX_TASK_TEXT] = TEXT,
                                            [HTX_TASK_DATA] = DATA,
                                            [HTX_TASK_DATA_SIZE] = 0x800,
                                            [HTX_TASK_FIFO] = FIFO,
                                            [HTX_TASK_FIFO_END] = FIFO + 3 * HTX_GFX_SIZE,
                                            [HTX_TASK_LIST] = LIST};
    memcpy(task, words, sizeof task);
}

static void tear_down(void)
{
    htx_destroy(context);
}

TestSuite(tasks, .init = set_up, .fini = tear_down);

static void erase(uint32_t address)
{
    write_words(address, (uint32_t[6]){0}, 6);
}

static void expect_colors(htx_status status, const uint32_t *expected, size_t count)
{
    emitted_count = 0;
    cr_assert_eq(htx_run_task(context, task), status, "%s", htx_message(context));
    cr_assert_eq(emitted_count, count);
    cr_assert_arr_eq(colors, expected, count * sizeof *expected);
}

#define EXPECT_COLORS(status, ...)                                                                 \
    expect_colors(status, (const uint32_t[]){__VA_ARGS__},                                         \
                  sizeof((const uint32_t[]){__VA_ARGS__}) / 4)

static void expect_failure(htx_status status, const char *text)
{
    cr_assert_eq(htx_run_task(context, task), status, "%s", htx_message(context));
    cr_assert_not_null(strstr(htx_message(context), text), "%s", htx_message(context));
}

Test(tasks, a_known_banner_counts_only_where_there_is_no_code)
{
    cr_expect_null(htx_identify_microcode(context, TEXT, DATA, 0x800));
    cr_expect(htx_holds_microcode(context, task));
    EXPECT_COLORS(HTX_OK, 11, 12, 13);
    erase(TEXT);
    cr_expect_str_eq(htx_identify_microcode(context, TEXT, DATA, 0x800), "S2DEX2-2.08");
    cr_expect_not(htx_holds_microcode(context, task));
    EXPECT_COLORS(HTX_OK, 1, 2);
    htx_stats stats = htx_get_stats(context);
    cr_expect(stats.hle_tasks == 1 && stats.interpreted_tasks == 1 && interpreted_entries == 1);

    htx_write_rdram(context, DATA + 0x138 + 34, "5", 1);
    expect_failure(HTX_OTHER_UCODE, "the microcode at 0x002000 is not a build that the HLE knows");
}

Test(tasks, a_name_decides_until_it_is_taken_back)
{
    cr_assert_eq(htx_name_microcode(context, 0x80000000 | TEXT, "S2DEX2-2.08-xbus"), HTX_OK);
    EXPECT_COLORS(HTX_OK, 1, 2);
    cr_assert_eq(htx_name_microcode(context, TEXT, NULL), HTX_OK);
    EXPECT_COLORS(HTX_OK, 11, 12, 13);
    cr_assert_eq(htx_name_microcode(context, TEXT, "Turbo3D"), HTX_OK);
    EXPECT_COLORS(HTX_OK, 11, 12, 13);
    erase(TEXT);
    expect_failure(HTX_OTHER_UCODE, "Turbo3D at 0x002000 has no HLE");
}

Test(tasks, every_listed_name_is_a_build)
{
    size_t count = 0;
    for (const char *name; (name = htx_microcode_name(count)); count++) {
        cr_assert_eq(htx_name_microcode(context, TEXT, name), HTX_OK);
        cr_expect_str_eq(htx_identify_microcode(context, TEXT, DATA, 0x800), name);
    }
    cr_expect_geq(count, 3);
}

Test(tasks, bad_names_and_too_many_are_refused)
{
    cr_expect_eq(htx_name_microcode(context, 0, "a\nb"), HTX_ERR_ARGUMENT);
    cr_expect_eq(htx_name_microcode(context, 0, "0123456789abcdef0123456789abcdef"),
                 HTX_ERR_ARGUMENT);
    for (uint32_t i = 0; i < HTX_NAMED_MICROCODES_MAX; i++)
        cr_assert_eq(htx_name_microcode(context, 8 * i, "0123456789abcdef0123456789abcde"), HTX_OK);
    cr_expect_eq(htx_name_microcode(context, TEXT, "x"), HTX_ERR_LIMIT);
    cr_expect_eq(htx_name_microcode(context, 8, "x"), HTX_OK);
}

Test(tasks, names_go_with_a_saved_state_and_not_past_a_reset)
{
    static uint8_t state[16384];
    htx_name_microcode(context, TEXT, "S2DEX2-2.08");
    cr_assert_eq(htx_save_state(context, state, sizeof state), HTX_OK);
    htx_reset(context);
    EXPECT_COLORS(HTX_OK, 11, 12, 13);
    cr_assert_eq(htx_load_state(context, state, sizeof state), HTX_OK);
    EXPECT_COLORS(HTX_OK, 1, 2);
}

Test(tasks, a_yielded_task_and_a_forced_one_are_interpreted)
{
    htx_name_microcode(context, TEXT, "S2DEX2-2.08");
    task[HTX_TASK_FLAGS] = HTX_TASK_YIELDED;
    EXPECT_COLORS(HTX_OK, 11, 12, 13);
    task[HTX_TASK_FLAGS] = 0;
    htx_set_rsp_mode(context, HTX_RSP_INTERPRET);
    EXPECT_COLORS(HTX_OK, 11, 12, 13);
    erase(BOOT);
    expect_failure(HTX_ERR_ARGUMENT, "memory does not hold its boot code");
}

Test(tasks, the_interpreter_goes_on_where_the_hle_gives_up)
{
    htx_gfx swap[2];
    htx_sp_load_ucode(swap, HTX_S2DEX2, BOOT, DATA, 0x800);
    const htx_gfx obstacles[][2] = {
        {{0x42000000, 0}}, {swap[0], swap[1]}, {htx_sp_obj_sprite(HTX_S2DEX2, 0xFFFFF0)}};
    const htx_status alone[] = {HTX_ERR_COMMAND, HTX_OTHER_UCODE, HTX_ERR_ADDRESS};
    htx_name_microcode(context, TEXT, "S2DEX2-2.08");
    for (size_t i = 0; i < 3; i++) {
        htx_write_list(context, LIST + 2 * HTX_GFX_SIZE, obstacles[i], 2);
        write_words(TEXT, sends_fifo, 5);
        EXPECT_COLORS(HTX_OK, 1, 2, 13);
        cr_expect_eq(htx_get_stats(context).interpreted_tasks, i + 1);
        erase(TEXT);
        EXPECT_COLORS(alone[i], 1, 2);
    }
}

/* G_DMA_IO saves a matrix of zeros over the words that the microcode sends. */
Test(tasks, the_interpreter_starts_from_memory_as_the_hle_found_it)
{
    const uint32_t save_matrix = 0xD6800000 | (64 - 1);
    const htx_gfx obstacles[] = {{0x42000000, 0}, {save_matrix, SECRET}};
    htx_name_microcode(context, TEXT, "F3DEX2-2.08");
    for (size_t i = 0; i < 2; i++) {
        const htx_gfx list[] = {
            fog(1), {save_matrix, FIFO}, obstacles[i], htx_sp_end_display_list(HTX_S2DEX2)};
        htx_write_list(context, LIST, list, 4);
        EXPECT_COLORS(HTX_OK, 1, 12, 13);
    }
    erase(TEXT);
    EXPECT_COLORS(HTX_OK, 1);
    cr_expect_eq(word_in(context, FIFO), 0);
}

Test(tasks, an_endless_list_is_not_tried_again)
{
    htx_gfx again = htx_sp_branch_list(HTX_S2DEX2, LIST);
    htx_name_microcode(context, TEXT, "S2DEX2-2.08");
    htx_write_list(context, LIST, &again, 1);
    expect_failure(HTX_ERR_LIMIT, "DisplayList at 0x006000: the task is over");
    cr_expect_eq(htx_get_stats(context).interpreted_tasks, 0);
}

Test(tasks, a_microcode_that_waits_for_the_cpu_is_an_error)
{
    enum { READ_STATUS = 0x40012000, KEEP_SIGNAL_0 = 0x30210080 };
    write_words(BOOT,
                (uint32_t[]){READ_STATUS, KEEP_SIGNAL_0, BRANCH_IF_ZERO | 1 << 21 | 0xFFFD, 0}, 4);
    expect_failure(HTX_ERR_LIMIT, "waits for the CPU");
}

Test(tasks, a_failure_on_the_interpreter_names_what_the_hle_refused)
{
    write_words(BOOT, (uint32_t[]){BRANCH_IF_ZERO | 0xFFFF, 0}, 2);
    htx_write_list(context, LIST, &(htx_gfx){0x42000000, 0}, 1);
    htx_name_microcode(context, TEXT, "S2DEX2-2.08");
    expect_failure(HTX_ERR_LIMIT, "42000000 00000000 is not a command of S2DEX2-2.08. Then:");
    expect_failure(HTX_ERR_LIMIT, "never ends");
}

/* --- Recording --- */

typedef struct replay {
    htx_context *context;
    size_t tasks, names;
} replay;

static replay play(tape *file)
{
    replay done = {.context = context_of((htx_desc){0})};
    htx_reader *reader = htx_create_reader(tape_read, file);
    htx_player *player = htx_create_player(done.context);
    cr_assert_eq(htx_read_header(reader, &(htx_capture_header){0}), HTX_OK);
    for (htx_record record = {0}; record.kind != HTX_RECORD_END;) {
        cr_assert_eq(htx_read_record(reader, &record), HTX_OK, "%s", htx_reader_message(reader));
        cr_assert_eq(htx_play_record(player, &record), HTX_OK, "%s", htx_message(done.context));
        done.tasks += record.kind == HTX_RECORD_OS_TASK;
        done.names += record.kind == HTX_RECORD_MICROCODE_NAME;
    }
    cr_expect_eq(htx_reader_position(reader), file->size);
    htx_destroy_player(player);
    htx_destroy_reader(reader);
    free(file->bytes);
    return done;
}

static void show_frame(htx_context *shown, uint8_t *picture)
{
    const uint32_t registers[][2] = {{HTX_VI_CONTROL, 0x2},
                                     {HTX_VI_ORIGIN, FRAME_ADDRESS},
                                     {HTX_VI_WIDTH, FRAME_SIDE},
                                     {HTX_VI_V_SYNC, 525},
                                     {HTX_VI_H_VIDEO, 108 << 16 | 748},
                                     {HTX_VI_V_VIDEO, 34 << 16 | 514},
                                     {HTX_VI_X_SCALE, 48},
                                     {HTX_VI_Y_SCALE, 256}};
    for (size_t i = 0; i < sizeof registers / sizeof *registers; i++)
        htx_set_vi_register(shown, registers[i][0], registers[i][1]);
    size_t stride = (size_t)4 * HTX_PICTURE_WIDTH;
    cr_assert_eq(htx_scanout(shown, picture, stride, stride * HTX_PICTURE_HEIGHT_MAX), HTX_OK);
}

/* The frame is taller than what is drawn, and the CPU has written the rest. */
Test(tasks, a_sparse_capture_gives_the_same_picture_and_holds_nothing_else)
{
    static uint8_t pictures[2][HTX_PICTURE_HEIGHT_MAX * 4 * HTX_PICTURE_WIDTH], noise[2][8192];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i / 8192][i % 8192] = (uint8_t)(i * i / 7);
    htx_write_rdram(context, FRAME_ADDRESS, noise[0], sizeof noise[0]);
    htx_write_rdram(context, SECRET, "\1\2\3\4", 4);
    fill_square(context, FRAME_ADDRESS, 0);
    const htx_gfx list[] = {htx_dp(HTX_OP_SET_FILL_COLOR, 0, 0x12341234),
                            htx_dp_fill_rectangle(0, 0, 9, 9), htx_sp_end_display_list(HTX_S2DEX2)};
    const htx_gfx fifo[] = {htx_dp(HTX_OP_SET_FILL_COLOR, 0, 0x56785678),
                            htx_dp_fill_rectangle(5, 5, 20, 20), fog(0)};
    htx_write_list(context, LIST, list, 3);
    htx_write_list(context, FIFO, fifo, 3);
    htx_name_microcode(context, TEXT, "S2DEX2-2.08");

    tape file = {0};
    cr_assert_eq(htx_start_sparse_recording(context, &(htx_writer){tape_write, &file}), HTX_OK);
    cr_assert_eq(htx_run_task(context, task), HTX_OK);
    htx_name_microcode(context, TEXT, NULL);
    cr_assert_eq(htx_run_task(context, task), HTX_OK);
    show_frame(context, pictures[0]);
    cr_assert_eq(htx_stop_recording(context), HTX_OK);

    replay done = play(&file);
    cr_expect(done.tasks == 2 && done.names == 2);
    htx_stats stats = htx_get_stats(done.context);
    cr_expect(stats.hle_tasks == 1 && stats.interpreted_tasks == 1);
    cr_expect_eq(word_in(done.context, FRAME_ADDRESS), 0x12341234);
    cr_expect_eq(word_in(done.context, SECRET), 0);
    show_frame(done.context, pictures[1]);
    cr_expect_arr_eq(pictures[0], pictures[1], sizeof pictures[0]);
    htx_destroy(done.context);
}

/* The second clear is of a wider image, and so leaves some of it as it was. */
Test(tasks, what_a_task_clears_is_not_staged)
{
    enum { WIDTH = 320, HEIGHT = 100, SIZE = 2 * WIDTH * HEIGHT };
    static uint8_t noise[2 * SIZE], frames[2][2 * SIZE];
    memset(noise, 0x55, sizeof noise);
    htx_name_microcode(context, TEXT, "S2DEX2-2.08");
    for (uint32_t width = WIDTH; width <= WIDTH + 1; width++) {
        const htx_gfx list[] = {htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, width, FRAME_ADDRESS),
                                htx_dp_set_scissor(0, 0, WIDTH + 1, HEIGHT),
                                htx_dp(HTX_OP_SET_OTHER_MODES, HTX_MODE_FILL, 0),
                                htx_dp_fill_rectangle(0, 0, WIDTH - 1, 2 * HEIGHT),
                                htx_sp_end_display_list(HTX_S2DEX2)};
        htx_write_list(context, LIST, list, 5);
        htx_write_rdram(context, FRAME_ADDRESS, noise, sizeof noise);
        tape file = {0};
        cr_assert_eq(htx_start_sparse_recording(context, &(htx_writer){tape_write, &file}), HTX_OK);
        cr_assert_eq(htx_run_task(context, task), HTX_OK);
        cr_assert_eq(htx_stop_recording(context), HTX_OK);
        cr_expect_eq(file.size < SIZE, width == WIDTH);
        replay done = play(&file);
        htx_read_rdram(context, FRAME_ADDRESS, frames[0], SIZE);
        htx_read_rdram(done.context, FRAME_ADDRESS, frames[1], SIZE);
        cr_expect_arr_eq(frames[0], frames[1], SIZE);
        htx_destroy(done.context);
    }
}

static void identify_and_note_words(void *user, const htx_emitted *emitted)
{
    cr_assert_lt(emitted_count, 2);
    note_words(user, emitted);
    cr_expect(htx_holds_microcode(context, task));
    cr_expect_eq(htx_identify_ucode(context, DATA, 0x800), HTX_S2DEX2);
    cr_expect_null(htx_identify_microcode(context, BOOT, DATA, 0x800));
}

/* Under a recorder, every read by a microcode first hands over the words that wait. */
Test(tasks, a_sink_may_ask_about_microcode)
{
    tape file = {0};
    htx_name_microcode(context, TEXT, "S2DEX2-2.08");
    htx_set_sink(context, &(htx_sink){.on_words = identify_and_note_words});
    cr_assert_eq(htx_start_sparse_recording(context, &(htx_writer){tape_write, &file}), HTX_OK);
    EXPECT_COLORS(HTX_OK, 1, 2);
    cr_assert_eq(htx_stop_recording(context), HTX_OK);
    free(file.bytes);
}

static void draw_on_the_frame(void *user)
{
    (void)user;
    htx_write_rdram(context, FRAME_ADDRESS, "\x11\x22\x33\x44", 4);
}

Test(tasks, what_the_host_draws_at_a_full_sync_is_recorded)
{
    htx_destroy(context);
    context = context_of((htx_desc){.on_full_sync = draw_on_the_frame});
    fill_square(context, FRAME_ADDRESS, 0);
    const htx_gfx list[] = {htx_dp_fill_rectangle(0, 0, 9, 9), htx_dp(HTX_OP_SYNC_FULL, 0, 0),
                            htx_sp_end_display_list(HTX_S2DEX2)};
    htx_write_list(context, LIST, list, 3);
    htx_name_microcode(context, TEXT, "S2DEX2-2.08");
    tape file = {0};
    cr_assert_eq(htx_start_recording(context, &(htx_writer){tape_write, &file}), HTX_OK);
    cr_assert_eq(htx_run_task(context, task), HTX_OK);
    cr_assert_eq(htx_stop_recording(context), HTX_OK);
    replay done = play(&file);
    cr_expect_eq(word_in(done.context, FRAME_ADDRESS), 0x11223344);
    htx_destroy(done.context);
}
