/* The reader, the writer and the player. */
#include "tests/support/capture.h"

#include <halftexel/video.h>

#define MAGIC 0x44504452, 0x32504D55 /* "RDPDUMP2" */
#define HEADER MAGIC, 8 << 20, 4 << 20
#define TAPE(...)                                                                                  \
    tape_of((const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4)

static tape tape_of(const uint32_t *words, size_t count)
{
    tape made = {0};
    for (size_t i = 0; i < 4 * count; i++)
        tape_write(&made, &(uint8_t){(uint8_t)(words[i / 4] >> i % 4 * 8)}, 1);
    return made;
}

static tape every_kind(void)
{
    return TAPE(HEADER, 1, 16, 4, 0x11223344, 8, 2, 4, 0x00010203, 7, 9, 2, 0x24, 4, 0xE4000001, 2,
                3, 4, 5, 3, 13, 0x400, 0x100, 2, 0x1234, 4, 8, 0, 4, 0x53585448, 6);
}

/* Reads `from` and writes it to `to`. */
static htx_status copy(tape *from, tape *to, char message[256])
{
    htx_reader *reader = htx_create_reader(tape_read, from);
    htx_writer writer = {tape_write, to};
    htx_capture_header header;
    htx_record record = {0};
    htx_status status = htx_read_header(reader, &header);
    if (status == HTX_OK)
        status = htx_write_header(&writer, &header);
    while (status == HTX_OK && record.kind != HTX_RECORD_END)
        if ((status = htx_read_record(reader, &record)) == HTX_OK)
            status = htx_write_record(&writer, &record);
    if (message)
        memcpy(message, htx_reader_message(reader), strlen(htx_reader_message(reader)) + 1);
    htx_destroy_reader(reader);
    return status;
}

Test(capture, writes_what_it_reads_in_pieces_of_any_size)
{
    for (size_t piece = 0; piece < 8; piece++) {
        tape from = every_kind();
        tape to = {0};
        from.piece = piece;
        cr_assert_eq(copy(&from, &to, NULL), HTX_OK);
        cr_assert_eq(to.size, from.size);
        cr_assert_arr_eq(to.bytes, from.bytes, from.size);
        free(from.bytes);
        free(to.bytes);
    }
}

Test(capture, fails_wherever_it_is_cut_off_or_cannot_go_on)
{
    tape whole = every_kind();
    for (size_t size = 1; size < whole.size; size++) {
        tape to = {0};
        char message[256];
        cr_assert_eq(copy(&(tape){whole.bytes, .size = size}, &to, message), HTX_ERR_FORMAT);
        cr_assert(strstr(message, size < 8 ? "not a capture" : "cut off"), "%s", message);
        cr_assert_eq(
            copy(&(tape){whole.bytes, whole.size, .piece = 1, .fails_at = size}, &to, NULL),
            HTX_ERR_IO);
        to.size = 0;
        to.fails_at = size;
        cr_assert_eq(copy(&(tape){whole.bytes, .size = whole.size}, &to, NULL), HTX_ERR_IO);
        free(to.bytes);
    }
    free(whole.bytes);
}

Test(capture, names_what_is_malformed)
{
    struct {
        tape bytes;
        const char *cause;
    } cases[] = {
        {TAPE(1, 2, 3, 4), "not a capture"},
        {TAPE(MAGIC, 5 << 20, 4 << 20, 6), "4 or 8 MiB"},
        {TAPE(MAGIC, 8 << 20, 2 << 20, 6), "4 or 8 MiB"},
        {TAPE(HEADER, 4, 10, 6), "byte 20 of the capture: a record of unknown kind 10"},
        {TAPE(HEADER, 0x103, 6), "unknown kind"},
        {TAPE(HEADER, 1, 8 << 20, 4, 0, 6), "outside the memory"},
        {TAPE(HEADER, 1, 0xFFFFFFFC, 8, 0, 0, 6), "outside the memory"},
        {TAPE(HEADER, 8, 0, 0xFFFFFFFF, 6), "outside the memory"},
        {TAPE(MAGIC, 4 << 20, 4 << 20, 1, 4 << 20, 4, 0, 6), "outside the memory"},
        {TAPE(HEADER, 2, 0, 0, 6), "0 words"},
        {TAPE(HEADER, 2, 0, 45, 6), "45 words"},
        {TAPE(HEADER, 2, 8, 2, 0x08000000, 0, 6), "opcode takes 8"},
        {TAPE(HEADER, 3, 16, 0, 6), "VI register 16"},
        {TAPE(HEADER, 0x100, 3, 0, 6), "generation 3"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tape to = {0};
        char message[256];
        cr_assert_eq(copy(&cases[i].bytes, &to, message), HTX_ERR_FORMAT);
        cr_assert(strstr(message, cases[i].cause), "%s", message);
        free(cases[i].bytes.bytes);
        free(to.bytes);
    }
}

Test(capture, refuses_to_write_what_it_would_not_read)
{
    tape to = {0};
    htx_writer writer = {tape_write, &to};
    const htx_record bad[] = {
        {.kind = 0},
        {HTX_RECORD_STAGE_RDRAM, .offset = HTX_RDRAM_MAX, .size = 1},
        {HTX_RECORD_VI_REGISTER, .index = HTX_VI_STAGED_DATA + 1},
        {HTX_RECORD_TASK, .generation = HTX_NOT_S2DEX},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_assert_eq(htx_write_record(&writer, &bad[i]), HTX_ERR_ARGUMENT);
    cr_assert_eq(htx_write_header(&writer, &(htx_capture_header){1, 1}), HTX_ERR_ARGUMENT);
    cr_assert_eq(to.size, 0);
}

Test(capture, gives_a_long_staging_record_as_several)
{
    enum { SIZE = 200001, OFFSET = 7 };
    static uint8_t bytes[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = (uint8_t)(i % 251);
    tape file = TAPE(HEADER, 1, OFFSET, SIZE);
    tape_write(&file, bytes, SIZE);
    tape_write(&file, "\6\0\0", 4);

    htx_reader *reader = htx_create_reader(tape_read, &file);
    cr_assert_eq(htx_read_header(reader, &(htx_capture_header){0}), HTX_OK);
    htx_record record;
    for (size_t at = 0; at < SIZE; at += record.size) {
        cr_assert_eq(htx_read_record(reader, &record), HTX_OK);
        cr_assert_eq(record.offset, OFFSET + at);
        cr_assert_eq(memcmp(record.bytes, bytes + at, record.size), 0);
    }
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(htx_read_record(reader, &record), HTX_OK);
        cr_assert_eq(record.kind, HTX_RECORD_END);
    }
    htx_destroy_reader(reader);
    free(file.bytes);
}

static void play(htx_player *player, htx_record record)
{
    cr_assert_eq(htx_play_record(player, &record), HTX_OK);
}

Test(capture, a_flush_replaces_all_of_memory_and_only_its_own_kind)
{
    for (htx_layout layout = HTX_LAYOUT_WORDS; layout <= HTX_LAYOUT_CONSOLE; layout++) {
        htx_context *context = context_of((htx_desc){.layout = layout});
        const uint8_t *hidden = htx_get_desc(context)->hidden;
        htx_write_rdram(context, 0x700000, "left", 4);
        htx_player *player = htx_create_player(context);
        const uint8_t bytes[] = {4, 3, 2, 1};
        play(player, (htx_record){HTX_RECORD_STAGE_RDRAM, FRAME_ADDRESS, bytes, .size = 4});
        play(player,
             (htx_record){HTX_RECORD_STAGE_HIDDEN, FRAME_ADDRESS / 2, bytes + 2, .size = 1});
        cr_assert_eq(word_in(context, FRAME_ADDRESS), 0);

        /* The second is drawn to before a reset, and the last wraps round to address 0. */
        const uint32_t images[] = {FRAME_ADDRESS, 0x300000, 0x7FFF00, 0xFFFF00};
        for (int round = 0; round < 2; round++) {
            for (size_t i = 0; i < 4; i++) {
                fill_square(context, images[i], 0xFFFFFFFF);
                if (i == 1)
                    htx_reset(context);
            }
            cr_assert_eq(word_in(context, 0), 0xFFFFFFFF);
            play(player, (htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
            cr_assert_eq(word_in(context, FRAME_ADDRESS), 0x01020304);
            cr_assert_eq(word_in(context, 0) | word_in(context, 0x300000) |
                             word_in(context, 0x7FFFFC) | word_in(context, 0x700000),
                         0);
            cr_assert_eq(hidden[FRAME_ADDRESS / 2], 3);
            play(player, (htx_record){.kind = HTX_RECORD_FLUSH_HIDDEN});
            cr_assert_eq(hidden[FRAME_ADDRESS / 2], 2);
            cr_assert_eq(hidden[0] | hidden[0x300000 / 2], 0);
        }

        htx_restart_player(player);
        play(player, (htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
        cr_assert_eq(word_in(context, FRAME_ADDRESS) | hidden[FRAME_ADDRESS / 2], 0);
        htx_destroy_player(player);
        htx_destroy(context);
    }
}

/* Bytes that are changed behind the player's back show which pages it copies. */
Test(capture, a_flush_leaves_untouched_pages_alone)
{
    htx_context *context = context_of((htx_desc){0});
    htx_player *player = htx_create_player(context);
    fill_square(context, FRAME_ADDRESS, 1);
    play(player, (htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
    htx_write_rdram(context, FRAME_ADDRESS, "mark", 4);
    fill_square(context, 0x200000, 1);
    play(player, (htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
    cr_assert_eq(word_in(context, 0x200000), 0);
    cr_assert_neq(word_in(context, FRAME_ADDRESS), 0);

    cr_assert_eq(htx_play_record(player, &(htx_record){.kind = 0}), HTX_ERR_ARGUMENT);
    cr_assert_eq(htx_play_record(player, &(htx_record){HTX_RECORD_STAGE_HIDDEN, .size = 5 << 20}),
                 HTX_ERR_ADDRESS);
    htx_destroy_player(player);
    htx_destroy(context);
}
