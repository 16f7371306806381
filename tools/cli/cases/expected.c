#include "tools/cli/cases/expected.h"
#include "tools/cli/compare/memory.h"
#include "tools/cli/outset.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

size_t case_stem(const char *path, const char *kind)
{
    size_t end = strlen(path) - (has_suffix(path, ".gz") ? 3 : 0);
    size_t length = strlen(kind);
    return end > length && strncasecmp(path + end - length, kind, length) == 0 ? end - length : 0;
}

static bool is_file(const char *path)
{
    return facts_of_path(path).kind == REGULAR_FILE;
}

char *find_sibling(const char *path, size_t stem, const char *kind)
{
    for (int form = 0; form < 4; form++) {
        char *sibling = format_text("%.*s%s%s", (int)stem, path, kind, form & 1 ? "" : ".gz");
        for (char *at = sibling + stem; form & 2 && *at; at++)
            *at = (char)(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
        if (is_file(sibling))
            return sibling;
        free(sibling);
    }
    return NULL;
}

bool is_expected_memory(const char *path)
{
    input in;
    if (!is_file(path) || !open_input(&in, path, &(input_options){.quiet = true}))
        return false;
    htx_record record;
    while (next_record(&in, &record) && is_staging(record.kind))
        continue;
    close_input(&in);
    return in.ended && !in.failed;
}

static void stage_memory_of(replayer *onto, replayer *from, htx_extent range)
{
    record_list staging = {0};
    add_staging_of(&staging, from, range);
    for (size_t i = 0; i < staging.count; i++) {
        htx_record record = record_at(&staging, i);
        play_record(onto, &record);
    }
    free_records(&staging);
}

/* A microcode may leave anything in its FIFO. */
static htx_extent fifo_of(const uint32_t *os_task)
{
    uint32_t start = os_task[HTX_TASK_FIFO] & 0xFFFFF8;
    uint32_t end = os_task[HTX_TASK_FIFO_END] & 0xFFFFF8;
    return (htx_extent){start, start && end > start ? end - start : 0};
}

bool lay_expected(replayer *onto, const char *path, const char *capture, replayer *drawn)
{
    const input_options reading = {.quiet = true};
    input in;
    if (!open_input(&in, capture, &reading))
        return false;
    htx_extent *fifos = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (htx_record record; next_record(&in, &record);) {
        if (is_staging(record.kind))
            play_record(onto, &record);
        if (record.kind != HTX_RECORD_OS_TASK)
            continue;
        htx_extent fifo = fifo_of(record.os_task);
        if (count && memcmp(&fifo, &fifos[count - 1], sizeof fifo) == 0)
            continue;
        fifos = reserve(fifos, &capacity, count + 1, sizeof *fifos);
        fifos[count++] = fifo;
    }
    close_input(&in);

    if (case_stem(path, ".console"))
        stage_memory_of(onto, drawn, ALL_MEMORY);
    bool sound = !in.failed && play_file(onto, path, &reading);
    for (size_t i = 0; i < count; i++)
        stage_memory_of(onto, drawn, fifos[i]);
    free(fifos);
    play_record(onto, &(htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
    play_record(onto, &(htx_record){.kind = HTX_RECORD_FLUSH_HIDDEN});
    forget_drawn(onto);
    return sound;
}
