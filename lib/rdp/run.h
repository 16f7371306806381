/* Gathering primitives into runs. Whoever gives a unit its commands must call end_run() before a
 * load, before changing a tile or TMEM, and before anyone looks at the images or the leftovers.
 * htx_set_register() does so by itself. */
#ifndef HTX_RDP_RUN_H
#define HTX_RDP_RUN_H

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
    return &unit->run.primitives[unit->run.count];
}

/* Draws what was set up at next_primitive(), now or with its run. */
void htx_add_primitive(htx_unit *unit, const htx_primitive *primitive);

#endif
