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

static htx_tmem_words load_and_forget(htx_unit *unit, const htx_load *load)
{
    workspace_of(unit)->squares.known = 0;
    return KERNEL(load)(unit, load);
}

static void draw(htx_unit *unit, const htx_primitive *primitive)
{
    if (cycle_type(&unit->state) == HTX_FILL)
        KERNEL(fill)(unit, primitive);
    else
        KERNEL(copy)(unit, primitive);
}

const htx_backend_ops KERNEL(backend) = {.scratch_size = sizeof(workspace),
                                         .load = load_and_forget,
                                         .read_leftovers = KERNEL(read_leftovers),
                                         .draw = draw,
                                         .draw_run = KERNEL(draw_run),
                                         .can_share = KERNEL(can_share),
                                         .scanout = KERNEL(scanout),
                                         .read_image = KERNEL(read_image),
                                         .geometry = &KERNEL(geometry)};
