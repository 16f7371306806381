/* Keeping track of who set what, and turning broken rules into findings. */
#include "tools/cli/validate/rules.h"

#include <stdlib.h>
#include <string.h>

validator *open_validator(const walker *walk, void (*report)(void *user, const finding *found),
                          void *user)
{
    validator *self = allocate(sizeof *self);
    self->walk = walk;
    self->report = report;
    self->user = user;
    self->chip_is_stale = true;
    return self;
}

void close_validator(validator *self)
{
    free(self);
}

/* Notes that the rule is being told for the state as it is. */
static bool is_news(validator *self, const rule *row, int tile)
{
    if (!row->causes[0])
        return true;
    uint64_t latest = 0;
    for (size_t i = 0; i < CAUSES_MAX; i++)
        if (self->origins[row->causes[i]].time > latest)
            latest = self->origins[row->causes[i]].time;
    latest = latest * (TILE_COUNT + 1) + (uint64_t)(tile + 1);
    size_t slot = 0;
    while (slot < TOLD_MAX - 1 && self->told[slot].rule && self->told[slot].rule != row)
        slot++;
    if (self->told[slot].rule == row && self->told[slot].time == latest)
        return false;
    self->told[slot].rule = row;
    self->told[slot].time = latest;
    return true;
}

static void tell(validator *self, const rule *row, const char *text)
{
    finding found = {.rule = row->name, .text = text, .severity = row->severity, .at = self->now};
    for (size_t i = 0; i < CAUSES_MAX; i++)
        if (self->origins[row->causes[i]].name)
            found.causes[found.cause_count++] = self->origins[row->causes[i]];
    self->report(self->user, &found);
}

void apply_rules(validator *self, const rule *rules, size_t count, fact_set facts, int tile)
{
    for (const rule *row = rules; row < rules + count; row++) {
        if ((facts & row->facts) != row->facts || !is_news(self, row, tile))
            continue;
        char text[256];
        (void)snprintf(text, sizeof text, "tile %d %s", tile, row->text);
        tell(self, row, tile < 0 ? row->text : text);
    }
}

void break_if(validator *self, bool broken, const rule *row, const char *format, ...)
{
    if (!broken)
        return;
    char text[256];
    FORMAT_LINE(text, format);
    tell(self, row, text);
}

void take_tile_in_hand(validator *self, unsigned tile)
{
    self->origins[TILE] = self->tile_origins[tile][0];
    self->origins[TILE_SIZE] = self->tile_origins[tile][1];
}

setting setting_of(uint32_t opcode)
{
    static const uint8_t settings[64] = {[HTX_OP_SET_COLOR_IMAGE] = COLOR_IMAGE,
                                         [HTX_OP_SET_DEPTH_IMAGE] = DEPTH_IMAGE,
                                         [HTX_OP_SET_TEXTURE_IMAGE] = TEXTURE_IMAGE,
                                         [HTX_OP_SET_SCISSOR] = SCISSOR,
                                         [HTX_OP_SET_OTHER_MODES] = OTHER_MODES,
                                         [HTX_OP_SET_COMBINE] = COMBINER,
                                         [HTX_OP_SET_FILL_COLOR] = FILL_COLOR,
                                         [HTX_OP_SET_PRIM_COLOR] = PRIM_COLOR,
                                         [HTX_OP_SET_ENV_COLOR] = ENV_COLOR,
                                         [HTX_OP_SET_FOG_COLOR] = FOG_COLOR,
                                         [HTX_OP_SET_BLEND_COLOR] = BLEND_COLOR,
                                         [HTX_OP_SET_PRIM_DEPTH] = PRIM_DEPTH,
                                         [HTX_OP_SET_KEY_R] = KEY_R,
                                         [HTX_OP_SET_KEY_GB] = KEY_GB,
                                         [HTX_OP_SET_CONVERT] = CONVERT,
                                         [HTX_OP_SET_TILE] = TILE,
                                         [HTX_OP_SET_TILE_SIZE] = TILE_SIZE,
                                         [HTX_OP_LOAD_TLUT] = TILE_SIZE,
                                         [HTX_OP_LOAD_BLOCK] = TILE_SIZE,
                                         [HTX_OP_LOAD_TILE] = TILE_SIZE};
    return (setting)settings[opcode];
}

static void advance(validator *self, const char *name, bool is_rdp)
{
    const place *where = &self->walk->now;
    self->now = (origin){.time = self->now.time + 1,
                         .name = name,
                         .is_rdp = is_rdp,
                         .in_list = where->in_list && where->entry.op != HTX_G_INTERPRETED,
                         .number = where->number,
                         .address = where->entry.address};
}

/* Nothing is known of how a saved state came about, so all of it counts as set. */
static void assume_all_set(validator *self)
{
    advance(self, NULL, false);
    for (size_t i = NO_SETTING + 1; i < RDP_SETTINGS_END; i++)
        self->origins[i] = self->now;
    for (size_t i = 0; i < TILE_COUNT; i++)
        self->tile_origins[i][0] = self->tile_origins[i][1] = self->now;
    for (size_t i = 0; i < TMEM_WORDS; i++)
        self->tmem[i] = (tmem_word){self->now, .is_palette = true};
}

void validate_record(validator *self, const htx_record *record)
{
    if (record->kind == HTX_RECORD_STATE)
        assume_all_set(self);
    if (record->kind == HTX_RECORD_END_FRAME) {
        memset(self->told, 0, sizeof self->told);
        self->checked_unset = 0;
        self->busy.clocks_left = 0;
    }
    if (is_task(record->kind))
        begin_list_task(self, record);
    self->origins[FULL_SYNC] = (origin){0};
    self->chip_is_stale = true;
    self->checked_facts = 0;
}

void validate_entry(validator *self, const list_command *command)
{
    const htx_list_entry *entry = &command->entry;
    htx_task_state task;
    if (points_to_memory(entry) || entry->op == HTX_G_RDP)
        htx_get_task_state(self->walk->guide.context, &task);
    advance(self, entry_name(entry), false);
    check_list_command(self, entry, &task);
    if (entry->generation != HTX_NOT_S2DEX)
        check_s2dex_command(self, command, &task);
}

static void note_setting(validator *self, const uint32_t *words)
{
    setting set = setting_of(opcode_in(words));
    uint32_t tile = bits_of(words[1], 24, 3), value[2] = {bits_of(words[0], 0, 24), words[1]};
    if (set >= TILE) {
        self->tile_origins[tile][set - TILE] = self->now;
        memcpy(self->tile_values[tile][set - TILE], value, sizeof value);
    } else if (set) {
        self->origins[set] = self->now;
        memcpy(self->values[set], value, sizeof value);
    }
    if (set) {
        self->chip_is_stale = true;
        self->checked_facts = 0;
    }
}

void validate_command(validator *self)
{
    static const rule undefined = {"undefined-command", SEVERITY_WARNING, .text = NULL};
    const uint32_t *words = self->walk->now.words;
    uint32_t opcode = opcode_in(words);
    advance(self, command_name(words), true);
    if (self->chip_is_stale && (is_primitive(words) || is_load(words))) {
        htx_get_registers(self->walk->guide.context, &self->chip);
        self->inputs = inputs_of(&self->chip);
        self->chip_is_stale = false;
    }
    break_if(self, !self->now.name, &undefined, "the RDP has no opcode 0x%02X, and ignores it",
             opcode);
    if (is_primitive(words))
        check_draw(self, words);
    check_syncs(self, words, is_load(words) ? check_load(self, words) : (tmem_range){0});
    note_setting(self, words);
    if (opcode == HTX_OP_SYNC_FULL && self->walk->now.in_list)
        self->origins[FULL_SYNC] = self->now;
}
