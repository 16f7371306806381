/* Runs and their phases: what may wait, and what must be drawn first. */
#include "lib/rdp/attributes.h"

void htx_enter_phase(htx_unit *unit, const htx_phase *phase)
{
    htx_state *state = &unit->state;
    htx_run *run = &unit->run;
    if (!are_same_modes(modes_of(state), phase->modes)) {
        set_modes(state, phase->modes);
        unit->changed |= CHANGED_MODES;
    }
    while (run->settings_done < phase->settings)
        htx_write_register(unit, run->settings[run->settings_done++]);
}

void htx_draw_run(htx_unit *unit)
{
    htx_run *run = &unit->run;
    if (unit->observer) {
        htx_draw_observed(unit, run->primitives);
    } else if (run->phase_count == 1 && run->texture != NEW_PHASE) {
        unit->backend->draw_run(unit, run);
    } else {
        const htx_phase now = next_phase(unit);
        htx_enter_phase(unit, run->phases);
        unit->backend->draw_run(unit, run);
        htx_enter_phase(unit, &now);
    }
    run->count = run->phase_count = run->setting_count = run->settings_done = 0;
    run->texture = NEW_PHASE;
}

void htx_add_primitive(htx_unit *unit, const uint32_t *words, htx_primitive *primitive)
{
    const htx_observer *observer = unit->observer;
    if (observer && observer->skip_primitives)
        return;
    set_up_attributes(&unit->state, words, primitive->rectangle, primitive);
    if (observer && (is_followed(observer, primitive) || !unit->backend->draw_run)) {
        end_run(unit);
        htx_draw_observed(unit, primitive);
        return;
    }
    if (!unit->backend->draw_run) {
        unit->backend->draw(unit, primitive);
        return;
    }
    add_to_run(unit, primitive);
    if (observer && !observer->whole_runs)
        end_run(unit);
}

/* Lists repeat their modes often, and a back end has work to do for each change. */
static bool repeats_modes(const htx_state *state, const uint32_t *words)
{
    uint32_t high = field(words[0], 0, 24);
    if (opcode_of(words) == HTX_OP_SET_COMBINE)
        return state->combine_words[0] == high && state->combine_words[1] == words[1];
    return opcode_of(words) == HTX_OP_SET_OTHER_MODES && state->modes == high &&
           state->render == words[1];
}

/* Copy mode does not clamp, so it sees only a tile's first corner. */
static bool copies_alike(const htx_state *state, const uint32_t *tile_size)
{
    const htx_tile *tile = &state->tile[field(tile_size[1], 24, 3)];
    return cycle_type(state) == HTX_COPY && tile->s.low_10_2 == field(tile_size[0], 12, 12) &&
           tile->t.low_10_2 == field(tile_size[0], 0, 12);
}

/* Whether the primitives that wait in a run would not see the command. */
static bool spares_run(const htx_state *state, const uint32_t *words)
{
    switch (opcode_of(words)) {
    case HTX_OP_NOOP:
    case HTX_OP_SET_TEXTURE_IMAGE:
    case HTX_OP_SET_FILL_COLOR:
    case HTX_OP_SET_PRIM_DEPTH: return true;
    case HTX_OP_SET_TILE_SIZE: return copies_alike(state, words);
    case HTX_OP_SET_SCISSOR: return moves_only_corners(state, words);
    default: return false;
    }
}

/* Returns whether the command is only kept. Set-up reads no colour and no tile, so those can wait
 * for their phase. The modes are set at once, and each phase has a copy. */
static bool hold_back(htx_unit *unit, const uint32_t *words)
{
    htx_run *run = &unit->run;
    bool can_wait = false;
    bool ends_only_phase = false;
    switch (opcode_of(words)) {
    case HTX_OP_SET_OTHER_MODES: ends_only_phase = field(words[0], 20, 2) < HTX_COPY; break;
    case HTX_OP_SET_COMBINE: ends_only_phase = true; break;
    case HTX_OP_SET_TILE:
    case HTX_OP_SET_TILE_SIZE:
    case HTX_OP_SET_PRIM_COLOR:
    case HTX_OP_SET_ENV_COLOR:
    case HTX_OP_SET_BLEND_COLOR:
    case HTX_OP_SET_FOG_COLOR:
        ends_only_phase = can_wait = run->setting_count < MOST_SETTINGS;
        break;
    default: break;
    }
    if (!ends_only_phase || !has_phases(unit)) {
        htx_draw_run(unit);
        return false;
    }
    run->texture = NEW_PHASE;
    if (can_wait)
        memcpy(run->settings[run->setting_count++], words, sizeof *run->settings);
    return can_wait;
}

void htx_set_register(htx_unit *unit, const uint32_t *words)
{
    if (repeats_modes(&unit->state, words))
        return;
    if (!unit->run.count || spares_run(&unit->state, words) || !hold_back(unit, words))
        htx_write_register(unit, words);
}
