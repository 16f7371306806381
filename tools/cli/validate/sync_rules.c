/* Missing syncs. The RDP takes a new setting at once, while the last primitive's final pixels are
 * still on their way. A sync only waits a fixed number of clocks, so any other delay serves too. */
#include "tools/cli/validate/rules.h"

enum { PIPE_CLOCKS = 50, TILE_CLOCKS = 33, LOAD_CLOCKS = 25 };

#define CHANGES_SETTING FACT(0)
#define CHANGES_TILE FACT(1)
#define OVERWRITES_TEXELS FACT(2)

/* clang-format off */
static const rule sync_rules[] = {
    {"pipe-sync", SEVERITY_WARNING, CHANGES_SETTING, {LAST_PRIMITIVE},
     "with no SyncPipe before it, this can reach the last pixels of the primitive before"},
    {"tile-sync", SEVERITY_WARNING, CHANGES_TILE, {LAST_PRIMITIVE},
     "with no SyncTile before it, this changes a tile that the primitive before may still read"},
    {"load-sync", SEVERITY_WARNING, OVERWRITES_TEXELS, {LAST_PRIMITIVE},
     "with no SyncLoad before it, this overwrites texels that the primitive before may still read"},
};
/* clang-format on */

static bool overlap(tmem_range a, tmem_range b)
{
    return a.first < b.first + b.count && b.first < a.first + a.count;
}

static bool overwrites_texels(const validator *self, tmem_range loaded)
{
    const tmem_range palettes = {TMEM_WORDS / 2, TMEM_WORDS / 2};
    if (self->busy.tiles && self->chip.other_modes[0] & HTX_MODE_TLUT && overlap(loaded, palettes))
        return true;
    for (unsigned i = 0; i < TILE_COUNT; i++) {
        const htx_tile *tile = &self->chip.tile[i];
        uint32_t rows = bits_of((uint32_t)(tile->t.high_10_2 - tile->t.low_10_2), 2, 10) + 1;
        if (self->busy.tiles >> i & 1 &&
            overlap(loaded, (tmem_range){tile->tmem, rows * tile->line}))
            return true;
    }
    return false;
}

static bool differs(const uint32_t *words, const uint32_t value[2])
{
    return bits_of(words[0], 0, 24) != value[0] || words[1] != value[1];
}

static fact_set sync_facts(const validator *self, const uint32_t *words, tmem_range loaded)
{
    /* These three travel down the pipeline with the primitive. */
    const uint32_t carried = 1U << PRIM_COLOR | 1U << PRIM_DEPTH | 1U << SCISSOR;
    const pipeline_use *busy = &self->busy;
    uint32_t waited = PIPE_CLOCKS - busy->clocks_left, tile = bits_of(words[1], 24, 3);
    setting set = setting_of(opcode_in(words));
    if (set < RDP_SETTINGS_END)
        return fact_if((busy->settings & ~carried) >> set & 1 && differs(words, self->values[set]),
                       CHANGES_SETTING);
    return fact_if(waited < TILE_CLOCKS && busy->tiles >> tile & 1 &&
                       differs(words, self->tile_values[tile][set - TILE]),
                   CHANGES_TILE) |
           fact_if(waited < LOAD_CLOCKS && loaded.count && overwrites_texels(self, loaded),
                   OVERWRITES_TEXELS);
}

void check_syncs(validator *self, const uint32_t *words, tmem_range loaded)
{
    static const uint8_t stalls[64] = {[HTX_OP_SYNC_FULL] = PIPE_CLOCKS,
                                       [HTX_OP_SYNC_PIPE] = PIPE_CLOCKS,
                                       [HTX_OP_SYNC_TILE] = TILE_CLOCKS,
                                       [HTX_OP_SYNC_LOAD] = LOAD_CLOCKS};
    pipeline_use *busy = &self->busy;
    if (is_primitive(words)) {
        busy->clocks_left = PIPE_CLOCKS;
        busy->settings = self->inputs.settings;
        self->origins[LAST_PRIMITIVE] = self->now;
    } else if (busy->clocks_left) {
        if (!is_microcodes_own(self))
            apply_rules(self, sync_rules, COUNT(sync_rules), sync_facts(self, words, loaded), -1);
        uint32_t clocks = 1 + stalls[opcode_in(words)] + loaded.count;
        busy->clocks_left -= clocks < busy->clocks_left ? clocks : busy->clocks_left;
    }
}
