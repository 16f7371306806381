/* Drawing at a higher resolution, beside the real drawing. See docs/scale.md. */
#ifndef HTX_SCALE_SCALE_H
#define HTX_SCALE_SCALE_H

#include "lib/rdp/backend.h"
#include "lib/rdp/rdp.h"

typedef struct htx_scale htx_scale;

/* NULL if there is no memory. The RDP is then to be made with htx_scale_backend(), and joined. */
htx_scale *htx_scale_create(unsigned factor, uint32_t rdram_size, const htx_backend_ops *backend);
const htx_backend_ops *htx_scale_backend(const htx_scale *scale);
void htx_scale_join(htx_scale *scale, htx_rdp *rdp);
void htx_scale_destroy(htx_scale *scale);

/* Drops all fine detail. */
void htx_scale_forget(htx_scale *scale);

/* Drops that of a range which the CPU wrote, whether or not its values changed. */
void htx_scale_overwritten(htx_scale *scale, htx_range range);

/* As a back end's functions of the same names, for a picture `factor` times as large. Drawing must
 * be finished. The field's `stride` is from one band of `factor` rows to the next. */
void htx_scale_scanout(htx_scale *scale, const htx_vi_field *video, size_t row_stride);
void htx_scale_read_image(htx_scale *scale, const htx_image_read *read);

#endif
