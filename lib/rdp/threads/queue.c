#include "lib/rdp/threads/queue.h"
#include "lib/base/thread.h"
#include "lib/rdp/outline.h"

enum {
    WORDS_PER_LINE = 16,
    /* Both sides ask for lines early, as they come from another core. */
    WORDS_AHEAD = 1024,
    ENTRIES_AHEAD = 16,
    /* Rows change hands between entries, so a large primitive makes several. */
    WORK_PER_BAND = 20000,
    LEAST_BAND_ROWS = 8,
    /* A setting of the queue's own, in an opcode that no other has. Its first word holds the part
     * of TMEM, and its second the texels' place among the queue's words. */
    SET_TEXELS = HTX_OP_SYNC_LOAD
};

void htx_queue_clear(htx_queue *queue)
{
    queue->count = queue->settings_end = 0;
    queue->commands_start = QUEUE_WORDS;
    memset(queue->recent_texels, 0, sizeof queue->recent_texels);
}

static bool has_room(const htx_queue *queue, uint32_t length)
{
    return queue->commands_start - queue->settings_end >= length;
}

bool htx_queue_add_setting(htx_queue *queue, const uint32_t *words)
{
    if (!has_room(queue, 2))
        return false;
    prefetch_to_write(&queue->words[(queue->settings_end + WORDS_AHEAD) % QUEUE_WORDS]);
    memcpy(queue->words + queue->settings_end, words, 2 * sizeof *words);
    queue->settings_end += 2;
    return true;
}

/* Lists load the same texture again and again. One copy then serves, and stays in every cache. */
bool htx_queue_add_texels(htx_queue *queue, const htx_unit *unit, htx_tmem_words part,
                          uint32_t source)
{
    const uint16_t *texels = unit->tmem + part.first * 4;
    uint32_t length = part.count * 2U;
    uint16_t *place = &queue->recent_texels[source * 0x9E3779B1U >> (32 - RECENT_TEXELS_LOG2)];
    if (!*place || *place + length > QUEUE_WORDS ||
        memcmp(queue->words + *place, texels, length * sizeof *queue->words) != 0) {
        if (!has_room(queue, length))
            return false;
        queue->commands_start -= length;
        *place = (uint16_t)queue->commands_start;
        memcpy(queue->words + *place, texels, length * sizeof *queue->words);
    }
    const uint32_t setting[2] = {SET_TEXELS << 24 | (uint32_t)part.first << 12 | part.count,
                                 *place};
    return htx_queue_add_setting(queue, setting);
}

/* In pieces, as a copy of unknown length is slow to start. Only a fill rectangle is under four
 * words. */
static uint32_t add_command(htx_queue *queue, const uint32_t *words, uint32_t length)
{
    uint32_t start = queue->commands_start -= length;
    for (uint32_t i = 0; i < HTX_LONGEST_COMMAND; i += WORDS_PER_LINE)
        prefetch_to_write(&queue->words[(start + i - WORDS_AHEAD) % QUEUE_WORDS]);
    uint32_t *to = queue->words + start;
    memcpy(to, words, 2 * sizeof *words);
#pragma GCC unroll 11
    for (uint32_t i = 0; i < HTX_LONGEST_COMMAND; i += 4) {
        if (i + 4 > length)
            break;
        memcpy(to + i, words + i, 4 * sizeof *words);
    }
    return start;
}

bool htx_queue_add_primitive(htx_queue *queue, const uint32_t *words, htx_rows rows,
                             uint32_t primitives, uint32_t work)
{
    uint32_t length = command_length(words[0]);
    uint32_t height = (uint32_t)(rows.end - rows.top);
    uint32_t bands =
        (uint32_t)min32((int32_t)(work / WORK_PER_BAND), (int32_t)height / LEAST_BAND_ROWS);
    if (queue->count + bands >= QUEUE_ENTRIES || !has_room(queue, length))
        return false;
    htx_entry entry = {rows, (uint16_t)queue->settings_end,
                       (uint16_t)add_command(queue, words, length), primitives, work / height};
    prefetch_to_write(&queue->entries[(queue->count + 8 * ENTRIES_AHEAD) % QUEUE_ENTRIES]);
    for (uint32_t i = 1; i < bands; i++) {
        entry.rows.end = (uint16_t)(rows.top + height * i / bands);
        queue->entries[queue->count++] = entry;
        entry.rows = (htx_rows){entry.rows.end, rows.end};
    }
    queue->entries[queue->count++] = entry;
    return true;
}

static void run_setting(const htx_queue *queue, const uint32_t *words, htx_unit *unit)
{
    if (opcode_of(words) != SET_TEXELS) {
        htx_set_register(unit, words);
        return;
    }
    end_run(unit);
    htx_tmem_words part = {(uint16_t)field(words[0], 12, 12), (uint16_t)field(words[0], 0, 12)};
    memcpy(unit->tmem + part.first * 4, queue->words + words[1], part.count * sizeof(uint64_t));
    unit->changed |= CHANGED_TMEM;
}

static bool meet(htx_rows a, htx_rows b)
{
    return max32(a.top, b.top) < min32(a.end, b.end);
}

static inline void prefetch_entry(const htx_queue *queue, const htx_entry *entry, htx_rows rows)
{
    __builtin_prefetch(&queue->words[entry->settings_end]);
    for (uint32_t at = 0; meet(entry->rows, rows) && at < HTX_LONGEST_COMMAND + WORDS_PER_LINE;
         at += WORDS_PER_LINE)
        __builtin_prefetch(&queue->words[(entry->command + at) % QUEUE_WORDS]);
}

void htx_queue_prefetch(const htx_queue *queue, uint32_t index, uint32_t count, htx_rows rows)
{
    for (uint32_t i = index; i < count && i < index + 3 * ENTRIES_AHEAD; i += 4)
        __builtin_prefetch(&queue->entries[i]);
    for (uint32_t i = index; i < count && i < index + ENTRIES_AHEAD; i++)
        prefetch_entry(queue, &queue->entries[i], rows);
}

uint32_t htx_queue_run(const htx_queue *queue, uint32_t index, uint32_t count, htx_rows rows,
                       htx_unit *unit)
{
    const htx_entry *entry = &queue->entries[index];
    if (index + 3 * ENTRIES_AHEAD < count)
        __builtin_prefetch(entry + 3 * ENTRIES_AHEAD);
    if (index + ENTRIES_AHEAD < count)
        prefetch_entry(queue, entry + ENTRIES_AHEAD, rows);
    for (uint32_t at = index ? entry[-1].settings_end : 0; at < entry->settings_end; at += 2)
        run_setting(queue, queue->words + at, unit);
    if (!meet(entry->rows, rows))
        return 0;

    const uint32_t *words = queue->words + entry->command;
    htx_primitive *primitive = next_primitive(unit);
    unit->state.primitives = entry->primitives;
    set_up_outline(&unit->state, words, primitive);
    primitive->top_y = max32(primitive->top_y, max32(rows.top, entry->rows.top) * 4);
    primitive->end_y = min32(primitive->end_y, min32(rows.end, entry->rows.end) * 4);
    uint32_t work =
        entry->work_per_row * (uint32_t)(end_row_of(primitive) - first_row_of(primitive));
    htx_add_primitive(unit, words, primitive);
    return work;
}

uint32_t htx_queue_halve(const htx_queue *queue, uint32_t first, uint32_t end, htx_rows rows,
                         uint32_t least)
{
    /* How much more work each row has than the one above. */
    int64_t rise[TALLEST_IMAGE + 1];
    memset(rise + rows.top, 0, (rows.end - rows.top + 1U) * sizeof *rise);
    int64_t total = 0;
    for (const htx_entry *entry = queue->entries + first; entry < queue->entries + end; entry++) {
        int32_t top = clamp32(entry->rows.top, rows.top, rows.end);
        int32_t bottom = clamp32(entry->rows.end, rows.top, rows.end);
        rise[top] += entry->work_per_row;
        rise[bottom] -= entry->work_per_row;
        total += (int64_t)entry->work_per_row * (bottom - top);
    }
    if (total < least)
        return 0;

    uint32_t row = rows.top;
    for (int64_t in_row = 0, above = 0; above < total / 2; row++) {
        in_row += rise[row];
        above += in_row;
    }
    return row < rows.end ? row : 0;
}
