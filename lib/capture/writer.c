/* From records to a capture's bytes. */
#include "lib/capture/format.h"
#include "lib/rdp/rdp.h"

#include <halftexel/video.h>

static htx_status put_bytes(const htx_writer *writer, const void *bytes, size_t size)
{
    return !size || writer->write(writer->user, bytes, size) ? HTX_OK : HTX_ERR_IO;
}

static htx_status put_words(const htx_writer *writer, const uint32_t *words, size_t count)
{
    uint8_t bytes[4 * HTX_LONGEST_COMMAND];
    for (size_t i = 0; i < 4 * count; i++)
        bytes[i] = (uint8_t)(words[i / 4] >> i % 4 * 8);
    return put_bytes(writer, bytes, 4 * count);
}

static htx_status put_fields(const htx_writer *writer, uint32_t kind, uint32_t a, uint32_t b)
{
    return put_words(writer, (const uint32_t[]){kind, a, b}, 3);
}

htx_status htx_write_header(const htx_writer *writer, const htx_capture_header *header)
{
    if (!header_is_valid(header))
        return HTX_ERR_ARGUMENT;
    htx_status status = put_bytes(writer, CAPTURE_MAGIC, MAGIC_SIZE);
    const uint32_t sizes[] = {header->rdram_size, header->hidden_size};
    return status != HTX_OK ? status : put_words(writer, sizes, 2);
}

static htx_status put_staging(const htx_writer *writer, uint32_t kind, uint32_t offset,
                              const htx_record *record, uint32_t limit)
{
    if (!fits(offset, record->size, limit))
        return HTX_ERR_ARGUMENT;
    htx_status status = put_fields(writer, kind, offset, (uint32_t)record->size);
    return status != HTX_OK ? status : put_bytes(writer, record->bytes, record->size);
}

static htx_status put_rdp_command(const htx_writer *writer, const uint32_t *words)
{
    uint32_t opcode = field(words[0], 24, 6);
    if (opcode == HTX_OP_SYNC_FULL)
        return put_words(writer, (const uint32_t[]){HTX_RECORD_FULL_SYNC}, 1);
    uint32_t count = command_length(words[0]);
    htx_status status = put_fields(writer, HTX_RECORD_COMMAND, opcode, count);
    return status != HTX_OK ? status : put_words(writer, words, count);
}

static htx_status put_task(const htx_writer *writer, const uint32_t *os_task)
{
    uint32_t words[1 + HTX_TASK_WORDS] = {HTX_RECORD_OS_TASK};
    memcpy(words + 1, os_task, HTX_TASK_WORDS * sizeof *words);
    return put_words(writer, words, 1 + HTX_TASK_WORDS);
}

static htx_status put_name(const htx_writer *writer, const htx_record *record)
{
    char name[HTX_MICROCODE_NAME_SIZE] = {0};
    if (!is_microcode_name(record->name))
        return HTX_ERR_ARGUMENT;
    memcpy(name, record->name, strlen(record->name));
    htx_status status = put_words(writer, (const uint32_t[]){record->kind, record->address}, 2);
    return status != HTX_OK ? status : put_bytes(writer, name, sizeof name);
}

htx_status htx_write_record(const htx_writer *writer, const htx_record *record)
{
    uint32_t kind = record->kind;
    switch (record->kind) {
    case HTX_RECORD_STAGE_RDRAM:
        return put_staging(writer, kind, record->offset, record, HTX_RDRAM_MAX);
    case HTX_RECORD_STAGE_HIDDEN:
        return put_staging(writer, kind, record->offset, record, CAPTURE_HIDDEN_SIZE);
    case HTX_RECORD_STATE:
        return put_staging(writer, HTX_RECORD_STAGE_HIDDEN, 0, record, PIECE_SIZE);
    case HTX_RECORD_COMMAND: return put_rdp_command(writer, record->words);
    case HTX_RECORD_VI_REGISTER:
        if (record->index > HTX_VI_STAGED_DATA)
            break;
        return put_fields(writer, kind, record->index, record->value);
    case HTX_RECORD_TASK:
        if (record->generation != HTX_S2DEX1 && record->generation != HTX_S2DEX2)
            break;
        return put_fields(writer, kind, record->generation, record->address);
    case HTX_RECORD_OS_TASK: return put_task(writer, record->os_task);
    case HTX_RECORD_MICROCODE_NAME: return put_name(writer, record);
    case HTX_RECORD_END_FRAME:
    case HTX_RECORD_FULL_SYNC:
    case HTX_RECORD_END:
    case HTX_RECORD_FLUSH_RDRAM:
    case HTX_RECORD_FLUSH_HIDDEN: return put_words(writer, &kind, 1);
    }
    return HTX_ERR_ARGUMENT;
}
