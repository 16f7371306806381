/* From a capture's bytes to its records. */
#include "lib/capture/format.h"
#include "lib/rdp/rdp.h"

#include <halftexel/video.h>
#include <stdlib.h>

struct htx_reader {
    htx_read_function *read;
    void *user;
    htx_capture_header header;
    htx_status status;
    htx_error error;
    bool ended;
    unsigned long long position, record_position; /* in the capture */
    htx_record staging;                           /* what is left of a long staging record */
    uint32_t words[HTX_LONGEST_COMMAND];
    size_t start, end; /* of the unread bytes in the buffer */
    uint8_t buffer[PIECE_SIZE];
};

htx_reader *htx_create_reader(htx_read_function *read, void *user)
{
    htx_reader *reader = calloc(1, sizeof *reader);
    if (reader) {
        reader->read = read;
        reader->user = user;
    }
    return reader;
}

void htx_destroy_reader(htx_reader *reader)
{
    free(reader);
}

uint64_t htx_reader_position(const htx_reader *reader)
{
    return reader->position;
}

const char *htx_reader_message(const htx_reader *reader)
{
    return reader->error.text;
}

/* Keeps the first failure. The format has one or two %u. */
static void refuse(htx_reader *reader, const char *format, uint32_t first, uint32_t second)
{
    if (reader->status != HTX_OK)
        return;
    htx_fail(&reader->error, HTX_ERR_FORMAT, format, first, second);
    reader->status = htx_fail(&reader->error, HTX_ERR_FORMAT, "at byte %llu of the capture: %s",
                              reader->record_position, reader->error.text);
}

static bool refill(htx_reader *reader, size_t needed)
{
    reader->end -= reader->start;
    memmove(reader->buffer, reader->buffer + reader->start, reader->end);
    reader->start = 0;
    while (reader->end < needed) {
        size_t room = sizeof reader->buffer - reader->end;
        ptrdiff_t got = reader->read(reader->user, reader->buffer + reader->end, room);
        unsigned long long position = reader->position + reader->end;
        if (got == 0)
            reader->status = htx_fail(&reader->error, HTX_ERR_FORMAT,
                                      "the capture is cut off after %llu bytes", position);
        else if (got < 0 || (size_t)got > room)
            reader->status = htx_fail(&reader->error, HTX_ERR_IO,
                                      "cannot read the capture after %llu bytes", position);
        if (reader->status != HTX_OK)
            return false;
        reader->end += (size_t)got;
    }
    return true;
}

/* The next bytes, up to a buffer's worth. After a failure they are meaningless, but readable. */
static inline const uint8_t *take(htx_reader *reader, size_t size)
{
    if (reader->status != HTX_OK || (reader->end - reader->start < size && !refill(reader, size)))
        return reader->buffer;
    reader->start += size;
    reader->position += size;
    return reader->buffer + reader->start - size;
}

static inline uint32_t take_word(htx_reader *reader)
{
    const uint8_t *bytes = take(reader, 4);
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

htx_status htx_read_header(htx_reader *reader, htx_capture_header *header)
{
    if (memcmp(take(reader, MAGIC_SIZE), CAPTURE_MAGIC, MAGIC_SIZE) != 0 &&
        reader->status != HTX_ERR_IO)
        reader->status = htx_fail(&reader->error, HTX_ERR_FORMAT,
                                  "not a capture: it does not start with " CAPTURE_MAGIC);
    reader->record_position = reader->position;
    reader->header.rdram_size = take_word(reader);
    reader->header.hidden_size = take_word(reader);
    if (!header_is_valid(&reader->header))
        refuse(reader, "%u bytes of RDRAM with %u of hidden bits; the format has 4 or 8 MiB with 4",
               reader->header.rdram_size, reader->header.hidden_size);
    *header = reader->header;
    return reader->status;
}

static void read_piece(htx_reader *reader, htx_record *record)
{
    htx_record *left = &reader->staging;
    *record = *left;
    record->size = left->size < PIECE_SIZE ? left->size : PIECE_SIZE;
    record->bytes = take(reader, record->size);
    left->offset += (uint32_t)record->size;
    left->size -= record->size;
}

static void read_staging(htx_reader *reader, htx_record *record)
{
    bool hidden = record->kind == HTX_RECORD_STAGE_HIDDEN;
    record->offset = take_word(reader);
    record->size = take_word(reader);
    if (!fits(record->offset, record->size,
              hidden ? reader->header.hidden_size : reader->header.rdram_size))
        refuse(reader, "%u bytes staged at offset %u are outside the memory",
               (uint32_t)record->size, record->offset);
    reader->staging = *record;
    read_piece(reader, record);
    if (hidden && record->offset == 0 && record->size >= STATE_MAGIC_SIZE &&
        memcmp(record->bytes, STATE_MAGIC, STATE_MAGIC_SIZE) == 0)
        record->kind = HTX_RECORD_STATE;
}

static void read_command(htx_reader *reader, htx_record *record)
{
    take_word(reader); /* the opcode, which the first word repeats */
    uint32_t count = take_word(reader);
    if (count == 0 || count > HTX_LONGEST_COMMAND) {
        refuse(reader, "an RDP command of %u words; the longest has %u", count,
               HTX_LONGEST_COMMAND);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        reader->words[i] = take_word(reader);
    if (count != command_length(reader->words[0]))
        refuse(reader, "an RDP command of %u words, whose opcode takes %u", count,
               command_length(reader->words[0]));
    record->words = reader->words;
}

static void read_name(htx_reader *reader, htx_record *record)
{
    record->address = take_word(reader);
    memcpy(record->name, take(reader, sizeof record->name), sizeof record->name);
    if (!is_microcode_name(record->name))
        refuse(reader, "a microcode's name that is not ASCII, or has over %u letters",
               HTX_MICROCODE_NAME_SIZE - 1, 0);
}

static void read_fields(htx_reader *reader, htx_record *record)
{
    static const uint32_t full_sync[2] = {0xC0000000 | HTX_OP_SYNC_FULL << 24, 0};
    uint32_t kind = take_word(reader);
    *record = (htx_record){.kind = (htx_record_kind)kind};
    switch (kind) {
    case HTX_RECORD_STAGE_RDRAM:
    case HTX_RECORD_STAGE_HIDDEN: read_staging(reader, record); break;
    case HTX_RECORD_COMMAND: read_command(reader, record); break;
    case HTX_RECORD_FULL_SYNC: record->words = full_sync; break;
    case HTX_RECORD_VI_REGISTER:
        record->index = take_word(reader);
        record->value = take_word(reader);
        if (record->index > HTX_VI_STAGED_DATA)
            refuse(reader, "VI register %u; the last is %u", record->index, HTX_VI_STAGED_DATA);
        break;
    case HTX_RECORD_TASK:
        record->generation = (htx_generation)take_word(reader);
        record->address = take_word(reader);
        if (record->generation != HTX_S2DEX1 && record->generation != HTX_S2DEX2)
            refuse(reader, "a task of S2DEX generation %u, not 1 or 2", record->generation, 0);
        break;
    case HTX_RECORD_OS_TASK:
        for (size_t i = 0; i < HTX_TASK_WORDS; i++)
            record->os_task[i] = take_word(reader);
        break;
    case HTX_RECORD_MICROCODE_NAME: read_name(reader, record); break;
    case HTX_RECORD_END: reader->ended = true; break;
    case HTX_RECORD_END_FRAME:
    case HTX_RECORD_FLUSH_RDRAM:
    case HTX_RECORD_FLUSH_HIDDEN: break;
    default: refuse(reader, "a record of unknown kind %u", kind, 0); break;
    }
}

htx_status htx_read_record(htx_reader *reader, htx_record *record)
{
    reader->record_position = reader->position;
    if (reader->staging.size)
        read_piece(reader, record);
    else if (!reader->ended)
        read_fields(reader, record);
    if (reader->ended || reader->status != HTX_OK)
        *record = (htx_record){.kind = HTX_RECORD_END};
    return reader->status;
}
