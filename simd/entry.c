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

static void draw_run(htx_unit *unit, const htx_run *run)
{
    if (cycle_type(&unit->state) < HTX_COPY)
        KERNEL(draw_run)(unit, run);
    else if (cycle_type(&unit->state) == HTX_COPY)
        KERNEL(copy)(unit, run);
    else
        KERNEL(fill)(unit, run);
}

const htx_backend_ops KERNEL(backend) = {.scratch_size = sizeof(workspace),
                                         .load = KERNEL(load),
                                         .read_leftovers = KERNEL(read_leftovers),
                                         .draw_run = draw_run,
                                         .takes_phases = true,
                                         .can_share = KERNEL(can_share),
                                         .scanout = KERNEL(scanout),
                                         .read_image = KERNEL(read_image),
                                         .geometry = &KERNEL(geometry)};
