#include "tools/cli/describe/fields.h"
#include "tools/cli/input.h"
#include "tools/cli/log/log.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 32, PAGE = 4096 };

/* A flush gets lines for what has changed in the staged image since the one before. */
typedef struct staged_image {
    uint8_t staged[HTX_RDRAM_MAX], written[HTX_RDRAM_MAX];
    bool touched[HTX_RDRAM_MAX / PAGE];
} staged_image;

struct log_writer {
    staged_image rdram, hidden;
    bool has_begun;
};

log_writer *open_log_writer(void)
{
    return allocate(sizeof(log_writer));
}

void close_log_writer(log_writer *log)
{
    free(log);
}

static void write_changes(staged_image *image, bool is_rdram)
{
    for (uint32_t at = 0; at < HTX_RDRAM_MAX; at += image->touched[at / PAGE] ? LINE_BYTES : PAGE) {
        if (!image->touched[at / PAGE] ||
            memcmp(image->staged + at, image->written + at, LINE_BYTES) == 0)
            continue;
        uint8_t bytes[LINE_BYTES];
        memcpy(image->written + at, image->staged + at, LINE_BYTES);
        memcpy(bytes, image->staged + at, LINE_BYTES);
        if (is_rdram)
            swap_bytes(bytes, LINE_BYTES);
        begin_item(NULL, 2, is_rdram ? "memory" : "hidden");
        put_hex(is_rdram ? "address" : "index", at, 6);
        put_bytes("bytes", bytes, LINE_BYTES);
        end_item();
    }
    memset(image->touched, 0, sizeof image->touched);
}

void write_log_record(log_writer *log, const htx_record *record, uint32_t rdram_size, bool wanted)
{
    if (is_staging(record->kind)) {
        staged_image *image = record->kind == HTX_RECORD_STAGE_RDRAM ? &log->rdram : &log->hidden;
        memcpy(image->staged + record->offset, record->bytes, record->size);
        for (size_t page = record->offset / PAGE; page * PAGE < record->offset + record->size;
             page++)
            image->touched[page] = true;
    }
    if (!wanted)
        return;
    if (!log->has_begun && rdram_size != HTX_RDRAM_MAX)
        print("  rdram size=0x%06X\n", rdram_size);
    log->has_begun = true;
    switch (record->kind) {
    case HTX_RECORD_FLUSH_RDRAM:
        write_changes(&log->rdram, true);
        print("  flush-memory\n");
        break;
    case HTX_RECORD_FLUSH_HIDDEN:
        write_changes(&log->hidden, false);
        print("  flush-hidden\n");
        break;
    case HTX_RECORD_VI_REGISTER:
        print("  vi register=%u value=0x%08X\n", record->index, record->value);
        break;
    case HTX_RECORD_STATE:
        begin_item(NULL, 2, "state");
        put_bytes("bytes", record->bytes, record->size);
        end_item();
        break;
    case HTX_RECORD_END_FRAME: print("  end-frame\n"); break;
    default: break;
    }
}
