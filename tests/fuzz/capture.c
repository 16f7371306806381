/* The input is a capture. Whatever is read must play, and be writable again. */
#include "tests/fuzz/fuzz.h"
#include "tools/common/loaded.h"

#include <halftexel/inspect.h>

enum { PIXELS_MAX = 50000, PIECE_MAX = 61 };

typedef struct input {
    const uint8_t *data;
    size_t size;
} input;

/* In small pieces, which end in the middle of fields. */
static ptrdiff_t read_input(void *user, void *bytes, size_t size)
{
    input *in = user;
    size = size < PIECE_MAX ? size : PIECE_MAX;
    size = size < in->size ? size : in->size;
    memcpy(bytes, in->data, size);
    in->data += size;
    in->size -= size;
    return (ptrdiff_t)size;
}

static bool discard(void *user, const void *bytes, size_t size)
{
    (void)user, (void)bytes, (void)size;
    return true;
}

static void play(const rig *on, htx_record record)
{
    uint32_t words[44];
    if (record.words) {
        memcpy(words, record.words, 4 * htx_command_length(record.words[0]));
        limit_scissor(words);
        record.words = words;
    }
    if (htx_get_stats(on->context).pixels < PIXELS_MAX)
        htx_play_record(on->player, &record);
}

static void play_records(htx_reader *reader, const htx_capture_header *header)
{
    static rig rigs[2];
    rig *on = &rigs[header->rdram_size == HTX_RDRAM_MAX];
    REQUIRE(on->player || open_rig(on, (htx_desc){.rdram_size = header->rdram_size}));
    htx_restart_player(on->player);

    const htx_writer writer = {.write = discard};
    REQUIRE(htx_write_header(&writer, header) == HTX_OK);
    for (htx_record record = {0}; record.kind != HTX_RECORD_END;) {
        if (htx_read_record(reader, &record) != HTX_OK) {
            REQUIRE(*htx_reader_message(reader));
            return;
        }
        REQUIRE(htx_write_record(&writer, &record) == HTX_OK);
        play(on, record);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    htx_reader *reader = htx_create_reader(read_input, &(input){data, size});
    htx_capture_header header;
    if (htx_read_header(reader, &header) == HTX_OK)
        play_records(reader, &header);
    htx_destroy_reader(reader);
    return 0;
}
