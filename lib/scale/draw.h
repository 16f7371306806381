/* The back end that draws everything twice. */
#ifndef HTX_SCALE_DRAW_H
#define HTX_SCALE_DRAW_H

#include "lib/scale/scale.h"

/* Only as a member of htx_scale, where it finds `inner` again. */
htx_backend_ops htx_scaling_backend(const htx_backend_ops *inner);

/* Called on the caller's thread, before any thread may draw the primitive. `user` is the
 * htx_scale. */
void htx_prepare_fine_rows(void *user, const htx_primitive *outline);

#endif
