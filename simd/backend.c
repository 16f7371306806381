/* One build of the kernels as a back end. */
#include "simd/kernels.h"
#include "simd/vi.h"

static void draw(htx_unit *unit, const htx_primitive *primitive)
{
    htx_ref_draw(unit, primitive);
}

const htx_backend_ops KERNEL(backend) = {
    .load = htx_ref_load, .draw = draw, .scanout = KERNEL(scanout)};
