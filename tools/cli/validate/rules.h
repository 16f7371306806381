/* What the validator's tables share. A command is reduced to facts, a bit each, and a rule is
 * broken when all of its facts hold. */
#ifndef CLI_VALIDATE_RULES_H
#define CLI_VALIDATE_RULES_H

#include "tools/cli/validate/validator.h"

enum { TMEM_WORDS = HTX_TMEM_SIZE / 8, TILE_COUNT = 8, VERTICES_MAX = 128, LIGHTS_MAX = 8 };

/* The pieces of state that one command sets. */
typedef enum setting {
    NO_SETTING,
    COLOR_IMAGE,
    DEPTH_IMAGE,
    TEXTURE_IMAGE,
    SCISSOR,
    OTHER_MODES,
    COMBINER,
    FILL_COLOR,
    PRIM_COLOR,
    ENV_COLOR,
    FOG_COLOR,
    BLEND_COLOR,
    PRIM_DEPTH,
    KEY_R,
    KEY_GB,
    CONVERT,
    RDP_SETTINGS_END,

    LAST_PRIMITIVE = RDP_SETTINGS_END,
    FULL_SYNC,
    GEOMETRY_MODE,
    TEXTURE_SWITCH,
    LIGHT_COUNT,

    /* Of the tile in hand. */
    TILE,
    TILE_SIZE,
    PALETTE_LOAD,
    SETTING_COUNT
} setting;

typedef uint64_t fact_set;

static inline fact_set fact_if(bool holds, fact_set fact)
{
    return holds ? fact : 0;
}

#define FACT(bit) (UINT64_C(1) << (bit))

typedef struct rule {
    const char *name;
    severity severity;
    fact_set facts;
    setting causes[CAUSES_MAX]; /* the state that makes it so, if any */
    const char *text;           /* NULL in a rule for break_if(), which has no facts either */
} rule;

/* What the registers make a primitive depend on. */
typedef struct pixel_inputs {
    uint32_t settings; /* a bit for each */
    bool texel[2];     /* of the primitive's tile, and of the one after */
    bool shade, lod, blends_with_memory;
    bool previous_combined, next_texel; /* of a neighbouring pixel */
} pixel_inputs;

pixel_inputs inputs_of(const htx_registers *chip);

typedef struct tmem_word {
    origin load;
    bool is_palette;
} tmem_word;

/* What the last primitive may still be using, as its pixels go down the pipeline. */
typedef struct pipeline_use {
    uint32_t clocks_left;
    uint32_t settings, tiles; /* a bit for each */
} pipeline_use;

/* What a microcode holds. */
typedef struct list_state {
    uint32_t segments, lights; /* a bit for each that was set */
    uint32_t light_count;
    bool loaded[VERTICES_MAX];
    bool has_projection, has_model_view, has_forced_matrix, has_viewport;
    uint32_t pushed, stack_room; /* matrices */
    uint32_t told;               /* a bit for each rule that is told once a task */
    uint32_t render_mode;
} list_state;

enum { TOLD_MAX = 256 };

struct validator {
    const walker *walk;
    void (*report)(void *user, const finding *found);
    void *user;
    origin now;

    htx_registers chip; /* before the command in hand */
    bool chip_is_stale;
    pixel_inputs inputs;
    uint32_t values[RDP_SETTINGS_END][2], tile_values[TILE_COUNT][2][2];
    origin origins[SETTING_COUNT], tile_origins[TILE_COUNT][2];
    tmem_word tmem[TMEM_WORDS];
    pipeline_use busy;

    /* The last draw that was checked. One like it, with no command between, needs no check. */
    fact_set checked_facts;
    uint32_t checked_tile, checked_unset;

    list_state list;
    htx_texture s2dex_loads[TMEM_WORDS]; /* what last filled each word */

    struct {
        const rule *rule;
        uint64_t time; /* of the latest cause that it was told for */
    } told[TOLD_MAX];
};

/* validator.c. `tile` is the one that the facts are about, or -1. */
void apply_rules(validator *self, const rule *rules, size_t count, fact_set facts, int tile);
void take_tile_in_hand(validator *self, unsigned tile);
PRINTF_LIKE(4)
void break_if(validator *self, bool broken, const rule *row, const char *format, ...);
setting setting_of(uint32_t opcode);

/* The words of TMEM that a tile's texels or a load cover, before they wrap. */
typedef struct tmem_range {
    uint32_t first, count;
} tmem_range;

/* RGBA32 and YUV texels have half of their bits in each half of TMEM. */
static inline bool is_split(const htx_tile *tile)
{
    return tile->size == HTX_32BIT || tile->format == HTX_YUV;
}

/* S2DEX makes its own loads and syncs, in ways that suit its timing and that no list can change. */
static inline bool is_microcodes_own(const validator *self)
{
    const place *now = &self->walk->now;
    return now->in_list && now->entry.generation != HTX_NOT_S2DEX && points_to_memory(&now->entry);
}

void check_draw(validator *self, const uint32_t *words);
tmem_range check_load(validator *self, const uint32_t *words);

/* sync_rules.c: after check_draw() or check_load(), and before the command's state is noted. */
void check_syncs(validator *self, const uint32_t *words, tmem_range loaded);

void begin_list_task(validator *self, const htx_record *task);
void check_list_command(validator *self, const htx_list_entry *entry, const htx_task_state *task);
void check_s2dex_command(validator *self, const list_command *command, const htx_task_state *task);

static inline uint32_t physical(const htx_task_state *task, uint32_t address)
{
    return (task->segment[bits_of(address, 24, 4)] + address) & 0xFFFFFF;
}

#endif
