/* Gathering primitives into runs. Whoever gives a unit its commands must call end_run() before a
 * load, before changing TMEM, and before anyone looks at the images, the leftovers, the colours or
 * the tiles. htx_set_register() does so by itself, where it must. */
#ifndef HTX_RDP_RUN_H
#define HTX_RDP_RUN_H

#include "lib/base/hints.h"
#include "lib/rdp/backend.h"

void htx_draw_run(htx_unit *unit);

static inline void end_run(htx_unit *unit)
{
    if (unit->run.count)
        htx_draw_run(unit);
}

/* Where to set up a primitive. It stays in place if the run ends meanwhile. */
static inline htx_primitive *next_primitive(htx_unit *unit)
{
    return afresh(&unit->run.primitives[unit->run.count]);
}

/* Whether the run can go on when registers change. An observer is told of one state at a time. */
static inline bool has_phases(const htx_unit *unit)
{
    return unit->backend->takes_phases && !unit->observer && cycle_type(&unit->state) < HTX_COPY;
}

static inline htx_phase next_phase(const htx_unit *unit)
{
    return (htx_phase){modes_of(&unit->state), (uint16_t)unit->run.count,
                       (uint16_t)unit->run.setting_count};
}

INLINE void add_to_run(htx_unit *unit, const htx_primitive *primitive)
{
    htx_run *run = &unit->run;
    uint32_t texture = (primitive->tile | primitive->max_level << 3) + 1;
    if (texture != run->texture) {
        if (run->count && !has_phases(unit))
            htx_draw_run(unit);
        /* Only a run that has ended meanwhile moves the place, and that also ends the phase. */
        if (RARELY(primitive != next_primitive(unit)))
            *next_primitive(unit) = *primitive;
        run->phases[run->phase_count++] = next_phase(unit);
        run->texture = texture;
    }
    if (RARELY(++run->count == LONGEST_RUN))
        htx_draw_run(unit);
}

/* Whether a SetScissor changes only what each primitive has its own copy of. */
static inline bool moves_only_corners(const htx_state *state, const uint32_t *scissor)
{
    return !state->scissor.one_field && !bit(scissor[1], 25);
}

/* Draws a command whose outline was set up at next_primitive(), now or with its run. */
void htx_add_primitive(htx_unit *unit, const uint32_t *words, htx_primitive *primitive);

#endif
