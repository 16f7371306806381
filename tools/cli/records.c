#include "tools/cli/records.h"

#include <stdlib.h>
#include <string.h>

void add_record(record_list *list, const htx_record *record)
{
    list->items = reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = (held_record){list->pool.count, record->kind, record->words};
    if (record->words) {
        append_bytes(&list->pool, record->words, 4 * htx_command_length(record->words[0]));
        return;
    }
    append_bytes(&list->pool, record, sizeof *record);
    if (record->bytes) {
        append_bytes(&list->pool, record->bytes, record->size);
        append_bytes(&list->pool, "\0\0\0", -record->size & 3); /* keeps words aligned */
    }
}

htx_record record_at(const record_list *list, size_t index)
{
    const held_record *held = &list->items[index];
    const uint8_t *data = list->pool.bytes + held->offset;
    if (held->has_words)
        return (htx_record){held->kind, .words = (const void *)data};
    htx_record record;
    memcpy(&record, data, sizeof record);
    record.bytes = record.bytes ? data + sizeof record : NULL;
    return record;
}

void clear_records(record_list *list)
{
    list->count = list->pool.count = 0;
}

void free_records(record_list *list)
{
    free(list->items);
    free(list->pool.bytes);
    *list = (record_list){0};
}
