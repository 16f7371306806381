#include "tools/cli/outset.h"

#include <stdlib.h>
#include <string.h>

static const htx_record_kind staging_kinds[2] = {HTX_RECORD_STAGE_RDRAM, HTX_RECORD_STAGE_HIDDEN};

void note_staging(staged_memory *staged, const htx_record *record)
{
    for (size_t i = 0; i < 2; i++) {
        if (!staged->images[i])
            staged->images[i] = allocate(HTX_RDRAM_MAX >> i);
        if (record->kind == staging_kinds[i] && record->size)
            memcpy(staged->images[i] + record->offset, record->bytes, record->size);
    }
}

void free_staged(staged_memory *staged)
{
    free(staged->images[0]);
    free(staged->images[1]);
    *staged = (staged_memory){0};
}

void add_staging_of(record_list *list, replayer *from, htx_extent range)
{
    if (range.address >= from->rdram_size || !range.size)
        return;
    uint32_t room = from->rdram_size - range.address;
    uint32_t size = range.size < room ? range.size : room;
    uint8_t *bytes = allocate(size);
    htx_read_rdram(from->view, range.address, bytes, size);
    swap_bytes(bytes, size);
    add_record(list, &(htx_record){HTX_RECORD_STAGE_RDRAM, range.address, bytes, .size = size});
    free(bytes);
    fetch_hidden(from, range.address, size);
    add_record(list, &(htx_record){HTX_RECORD_STAGE_HIDDEN, range.address / 2,
                                   from->hidden + range.address / 2, .size = size / 2});
}

typedef struct tape {
    byte_list written;
    size_t read;
} tape;

static ptrdiff_t read_tape(void *user, void *bytes, size_t size)
{
    tape *from = user;
    size = size < from->written.count - from->read ? size : from->written.count - from->read;
    memcpy(bytes, from->written.bytes + from->read, size);
    from->read += size;
    return (ptrdiff_t)size;
}

static void add_changes(record_list *list, const staged_memory *old, const staged_memory *wanted,
                        uint32_t rdram_size)
{
    enum { BLOCK = 4096 };
    for (size_t i = 0; i < 2; i++)
        for (uint32_t at = 0; wanted->images[i] && at < rdram_size >> i; at += BLOCK)
            if (memcmp(old->images[i] + at, wanted->images[i] + at, BLOCK) != 0)
                add_record(list, &(htx_record){staging_kinds[i], at, wanted->images[i] + at,
                                               .size = BLOCK});
}

/* A recording of nothing is the state and the memory that it starts from. */
void add_outset(record_list *list, replayer *from, const staged_memory *staged)
{
    tape recorded = {0};
    htx_reader *reader = htx_create_reader(read_tape, &recorded);
    if (!reader || htx_start_recording(from->context,
                                       &(htx_writer){append_bytes, &recorded.written}) != HTX_OK)
        die("out of memory");
    htx_stop_recording(from->context);

    staged_memory so_far = {0};
    htx_read_header(reader, &(htx_capture_header){0});
    htx_record record;
    do {
        htx_read_record(reader, &record);
        note_staging(&so_far, &record);
        if (record.kind != HTX_RECORD_END && record.kind != HTX_RECORD_MICROCODE_NAME)
            add_record(list, &record);
    } while (record.kind != HTX_RECORD_END);
    add_changes(list, &so_far, staged, from->rdram_size);
    free_staged(&so_far);
    htx_destroy_reader(reader);
    free(recorded.written.bytes);
}
