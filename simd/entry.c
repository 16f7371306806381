/* One build of the kernels as a back end. */
#include "simd/kernels.h"
#include "simd/vi/vi.h"

__attribute__((cold)) void KERNEL(report)(htx_unit *unit, const char *name)
{
    char *names = unit->kernels;
    size_t length = strlen(name);
    for (const char *found = names; (found = strstr(found, name)); found++) {
        if ((found == names || found[-1] == ' ') && (found[length] == ' ' || !found[length]))
            return;
    }
    size_t used = strlen(names);
    if (used + 1 + length >= sizeof unit->kernels)
        return;
    if (used)
        names[used++] = ' ';
    memcpy(names + used, name, length + 1);
}

static void run_load(htx_unit *unit, const htx_load *load)
{
    if (!KERNEL(load)(unit, load))
        htx_ref_load(unit, load);
}

static void draw(htx_unit *unit, const htx_primitive *primitive)
{
    htx_cycle cycle = cycle_type(&unit->state);
    if (cycle == HTX_FILL)
        KERNEL(fill)(unit, primitive);
    else if (cycle == HTX_COPY ? !KERNEL(copy)(unit, primitive)
                               : !KERNEL(draw_spans)(unit, primitive))
        htx_ref_draw(unit, primitive);
}

const htx_backend_ops KERNEL(backend) = {.scratch_size = sizeof(workspace),
                                         .load = run_load,
                                         .draw = draw,
                                         .can_share = KERNEL(can_share),
                                         .scanout = KERNEL(scanout)};
