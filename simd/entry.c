/* One build of the kernels as a back end. */
#include "simd/geometry/table.h"
#include "simd/kernels.h"
#include "simd/vi/vi.h"

__attribute__((cold)) void KERNEL(report)(htx_unit *unit, const char *name)
{
    for (size_t i = 0; i < unit->kernel_count; i++) {
        if (unit->kernels[i] == name)
            return;
    }
    if (unit->kernel_count < MOST_KERNELS)
        unit->kernels[unit->kernel_count++] = name;
}

static void read_leftovers(htx_unit *unit, const htx_site *site)
{
    unit->reference->read_leftovers(unit, site);
}

static void draw(htx_unit *unit, const htx_primitive *primitive)
{
    if (cycle_type(&unit->state) == HTX_FILL)
        KERNEL(fill)(unit, primitive);
    else if (!KERNEL(copy)(unit, primitive))
        unit->reference->draw(unit, primitive);
}

static void draw_run(htx_unit *unit, const htx_run *run)
{
    htx_scissor scissor = unit->state.scissor;
    for (const htx_primitive *one = run->primitives; one < run->primitives + run->count; one++) {
        unit->changed |= memcmp(&unit->state.scissor, &one->scissor, 16) ? CHANGED_BOUNDS : 0;
        unit->state.scissor = one->scissor;
        if (!KERNEL(draw_spans)(unit, one))
            unit->reference->draw(unit, one);
    }
    unit->changed |= memcmp(&unit->state.scissor, &scissor, 16) ? CHANGED_BOUNDS : 0;
    unit->state.scissor = scissor;
}

const htx_backend_ops KERNEL(backend) = {.scratch_size = sizeof(workspace),
                                         .load = KERNEL(load),
                                         .read_leftovers = read_leftovers,
                                         .draw = draw,
                                         .draw_run = draw_run,
                                         .can_share = KERNEL(can_share),
                                         .scanout = KERNEL(scanout),
                                         .read_image = KERNEL(read_image),
                                         .geometry = &KERNEL(geometry)};
