#include "lib/rdp/threads/queue.h"
#include "lib/rdp/outline.h"

enum {
    WORDS_PER_LINE = 16,
    /* Both sides ask for lines early, as they come from another core. */
    WORDS_AHEAD = 256,
    ENTRIES_AHEAD = 16,
    TMEM_FOLLOWS = HTX_OP_SYNC_LOAD, /* no setting has this opcode */
    TMEM_WORDS = TMEM_HALFWORDS / 2,
    MOST_ROWS = 1024
};

void htx_backlog_clear(htx_backlog *backlog)
{
    backlog->count = backlog->settings_end = 0;
    backlog->commands_start = BACKLOG_WORDS;
}

static uint32_t *room_for_settings(htx_backlog *backlog, uint32_t length)
{
    uint32_t start = backlog->settings_end;
    if (backlog->commands_start - start < length)
        return NULL;
    backlog->settings_end += length;
    prefetch_to_write(&backlog->words[(start + WORDS_AHEAD) % BACKLOG_WORDS]);
    return backlog->words + start;
}

bool htx_backlog_add_setting(htx_backlog *backlog, const uint32_t *words)
{
    uint32_t *room = room_for_settings(backlog, 2);
    if (room)
        memcpy(room, words, 2 * sizeof *words);
    return room;
}

bool htx_backlog_add_tmem(htx_backlog *backlog, const htx_unit *unit)
{
    uint32_t *room = room_for_settings(backlog, 2 + TMEM_WORDS);
    if (!room)
        return false;
    room[0] = TMEM_FOLLOWS << 24;
    memcpy(room + 2, unit->tmem, TMEM_WORDS * sizeof *room);
    return true;
}

bool htx_backlog_add_primitive(htx_backlog *backlog, const uint32_t *words, htx_rows rows,
                               uint32_t primitives, uint32_t work)
{
    uint32_t length = command_length(words[0]);
    if (backlog->count == BACKLOG_ENTRIES ||
        backlog->commands_start - backlog->settings_end < length)
        return false;
    uint32_t start = backlog->commands_start -= length;
    /* In pieces, as a copy of unknown length is slow to start. Only a fill rectangle is shorter. */
    memcpy(backlog->words + start, words, 2 * sizeof *words);
    for (uint32_t i = 0; i + 4 <= length; i += 4) {
        prefetch_to_write(&backlog->words[(start + i - WORDS_AHEAD) % BACKLOG_WORDS]);
        memcpy(backlog->words + start + i, words + i, 4 * sizeof *words);
    }
    prefetch_to_write(&backlog->entries[(backlog->count + 2 * ENTRIES_AHEAD) % BACKLOG_ENTRIES]);
    backlog->entries[backlog->count++] =
        (htx_entry){rows, (uint16_t)backlog->settings_end, (uint16_t)start, primitives,
                    work / (uint32_t)(rows.end - rows.top)};
    return true;
}

static void run_settings(const uint32_t *words, const uint32_t *end, const htx_backend_ops *backend,
                         htx_unit *unit)
{
    for (; words < end; words += 2) {
        if (opcode_of(words) != HTX_OP_SET_SCISSOR)
            end_run(unit);
        switch (opcode_of(words)) {
        case HTX_OP_LOAD_TLUT:
        case HTX_OP_LOAD_BLOCK:
        case HTX_OP_LOAD_TILE: {
            htx_load load = {.source = &unit->memory};
            htx_set_up_load(&unit->state, words, &load);
            backend->load(unit, &load);
            break;
        }
        case HTX_OP_SET_TILE: decode_tile(&unit->state, words); break;
        case HTX_OP_SET_TILE_SIZE: decode_tile_size(&unit->state, words); break;
        case TMEM_FOLLOWS:
            memcpy(unit->tmem, words + 2, TMEM_WORDS * sizeof *words);
            unit->changed |= CHANGED_TMEM;
            words += TMEM_WORDS;
            break;
        default: htx_set_register(unit, words); break;
        }
    }
}

static bool meet(htx_rows a, htx_rows b)
{
    return max32(a.top, b.top) < min32(a.end, b.end);
}

static void prefetch_entry(const htx_backlog *backlog, const htx_entry *entry, htx_rows rows)
{
    __builtin_prefetch(&backlog->words[entry->settings_end]);
    for (uint32_t at = entry->command; meet(entry->rows, rows) && at < entry[-1].command;
         at += WORDS_PER_LINE)
        __builtin_prefetch(&backlog->words[at]);
}

void htx_backlog_run(const htx_backlog *backlog, uint32_t index, uint32_t count, htx_rows rows,
                     const htx_backend_ops *backend, htx_unit *unit)
{
    const htx_entry *entry = &backlog->entries[index];
    if (index + 3 * ENTRIES_AHEAD < count)
        __builtin_prefetch(entry + 3 * ENTRIES_AHEAD);
    if (index + ENTRIES_AHEAD < count)
        prefetch_entry(backlog, entry + ENTRIES_AHEAD, rows);
    run_settings(backlog->words + (index ? entry[-1].settings_end : 0),
                 backlog->words + entry->settings_end, backend, unit);
    if (!meet(entry->rows, rows))
        return;

    const uint32_t *words = backlog->words + entry->command;
    htx_primitive *primitive = next_primitive(unit);
    unit->state.primitives = entry->primitives;
    set_up_outline(&unit->state, words, primitive);
    htx_set_up_attributes(&unit->state, words, primitive);
    primitive->top_y = max32(primitive->top_y, rows.top * 4);
    primitive->end_y = min32(primitive->end_y, rows.end * 4);
    htx_add_primitive(unit, primitive);
}

uint32_t htx_backlog_halve(const htx_backlog *backlog, uint32_t first, uint32_t end, htx_rows rows,
                           uint32_t least)
{
    /* How much more work each row has than the one above. */
    int64_t rise[MOST_ROWS + 1];
    memset(rise + rows.top, 0, (rows.end - rows.top + 1U) * sizeof *rise);
    int64_t total = 0;
    for (const htx_entry *entry = backlog->entries + first; entry < backlog->entries + end;
         entry++) {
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
