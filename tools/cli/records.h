/* Records of a capture, held in memory. */
#ifndef CLI_RECORDS_H
#define CLI_RECORDS_H

#include "tools/cli/cli.h"

#include <halftexel/capture.h>
#include <halftexel/rdp.h>

/* In the list's pool at this offset are its words, or else the record and then its bytes. */
typedef struct held_record {
    size_t offset;
    htx_record_kind kind;
    bool has_words;
} held_record;

/* Starts as zero. */
typedef struct record_list {
    held_record *items;
    size_t count, capacity;
    byte_list pool;
} record_list;

void add_record(record_list *list, const htx_record *record);
htx_record record_at(const record_list *list, size_t index); /* lasts until the next is added */
void clear_records(record_list *list);
void free_records(record_list *list);

static inline size_t memory_held(const record_list *list)
{
    return list->count * sizeof *list->items + list->pool.count;
}

static inline bool is_staging(htx_record_kind kind)
{
    return kind == HTX_RECORD_STAGE_RDRAM || kind == HTX_RECORD_STAGE_HIDDEN;
}

static inline bool is_flush(htx_record_kind kind)
{
    return kind == HTX_RECORD_FLUSH_RDRAM || kind == HTX_RECORD_FLUSH_HIDDEN;
}

static inline bool is_primitive(const uint32_t *words)
{
    uint32_t opcode = words[0] >> 24 & 0x3F;
    return (opcode & ~7U) == HTX_OP_TRIANGLE || (opcode & ~1U) == HTX_OP_TEXTURE_RECTANGLE ||
           opcode == HTX_OP_FILL_RECTANGLE;
}

static inline bool is_task(htx_record_kind kind)
{
    return kind == HTX_RECORD_TASK || kind == HTX_RECORD_OS_TASK;
}

static inline bool may_draw(const htx_record *record)
{
    return is_task(record->kind) || (record->words && is_primitive(record->words));
}

#endif
