#include "tools/common/loaded.h"

#include <stdlib.h>
#include <string.h>

/* Blocks have room up to the next power of two. */
static size_t room_for(size_t size)
{
    size_t room = 64;
    while (room < size)
        room *= 2;
    return room;
}

static void *append(const void *block, size_t size, const void *more, size_t more_size)
{
    char *grown = (char *)block;
    if (!grown || room_for(size) < size + more_size)
        grown = realloc(grown, room_for(size + more_size));
    if (!grown)
        abort();
    memcpy(grown + size, more, more_size);
    return grown;
}

static void keep(loaded_capture *capture, const htx_record *record)
{
    bool goes_on = record->words && capture->count && capture->steps[capture->count - 1].words;
    if (!goes_on) {
        htx_record step = *record;
        step.words = NULL;
        step.size = record->bytes ? record->size : 0;
        step.bytes = record->bytes ? append(NULL, 0, record->bytes, record->size) : NULL;
        capture->steps = append(capture->steps, capture->count++ * sizeof step, &step, sizeof step);
    }
    if (record->words) {
        htx_record *step = &capture->steps[capture->count - 1];
        size_t size = 4 * htx_command_length(record->words[0]);
        step->words = append(step->words, step->size, record->words, size);
        step->size += size;
    }
    capture->frames += record->kind == HTX_RECORD_END_FRAME;
    capture->tasks += record->kind == HTX_RECORD_TASK || record->kind == HTX_RECORD_OS_TASK;
}

bool read_capture(htx_read_function *read, void *user, loaded_capture *capture)
{
    *capture = (loaded_capture){0};
    htx_reader *reader = htx_create_reader(read, user);
    bool sound = reader && htx_read_header(reader, &capture->header) == HTX_OK;
    for (htx_record record = {0}; sound && record.kind != HTX_RECORD_END;) {
        sound = htx_read_record(reader, &record) == HTX_OK;
        if (sound)
            keep(capture, &record);
    }
    htx_destroy_reader(reader);
    return sound;
}

void free_capture(loaded_capture *capture)
{
    for (size_t i = 0; i < capture->count; i++) {
        free((void *)capture->steps[i].bytes);
        free((void *)capture->steps[i].words);
    }
    free(capture->steps);
}

bool open_rig(rig *made, htx_desc desc)
{
    made->player = NULL;
    if (htx_create(&desc, &made->context) == HTX_OK)
        made->player = htx_create_player(made->context);
    return made->player != NULL;
}

void close_rig(rig *made)
{
    htx_destroy_player(made->player);
    htx_destroy(made->context);
}

htx_status play_step(const rig *on, const htx_record *step)
{
    return step->words ? htx_submit(on->context, step->words, step->size / 4)
                       : htx_play_record(on->player, step);
}

const char *memory_difference(const htx_context *one, const htx_context *other)
{
    const htx_desc *a = htx_get_desc(one);
    const htx_desc *b = htx_get_desc(other);
    if (memcmp(a->rdram, b->rdram, a->rdram_size) != 0)
        return "RDRAM";
    return memcmp(a->hidden, b->hidden, a->rdram_size / 2) != 0 ? "the hidden bits" : NULL;
}
