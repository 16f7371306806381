/* Jobs that are too small for 64-byte vectors, which the AVX-512 build hands to the AVX2 one.
 *
 * The two lay out the workspace differently. So these kernels use only the tlut_cache that they are
 * given, and the room at its start, which keeps nothing between primitives and is smaller with
 * narrower vectors. */
#ifndef HTX_SIMD_BLIT_NARROWER_H
#define HTX_SIMD_BLIT_NARROWER_H

#include "simd/blit/copy.h"

/* KERNEL(load) without the workspace. `fresh` is that of its tlut_cache. */
htx_tmem_words KERNEL(load_any)(htx_unit *unit, const htx_load *load, uint32_t *fresh);

/* Makes sixteen of the cache's entries. Only the narrower build has it. */
void KERNEL(refresh_palette)(const uint16_t *tmem, tlut_cache *palette, uint32_t group);

#ifdef HTX_ISA_AVX512
#define NARROWER(name) htx_avx2_##name
#define NARROWER_IF(is_small, name) ((is_small) ? NARROWER(name) : KERNEL(name))
#define HAS_NARROWER 1

extern __typeof__(KERNEL(load_any)) NARROWER(load_any);
extern __typeof__(KERNEL(refresh_palette)) NARROWER(refresh_palette);
extern __typeof__(KERNEL(fill)) NARROWER(fill);
extern __typeof__(KERNEL(copy_in_order)) NARROWER(copy_in_order);
extern __typeof__(KERNEL(copy_grid)) NARROWER(copy_grid);

_Static_assert(offsetof(workspace, columns) == 0 && offsetof(workspace, row_room) == 0,
               "both builds must find the room in the same place");
#else
#define NARROWER(name) KERNEL(name)
#define NARROWER_IF(is_small, name) ((void)(is_small), KERNEL(name))
#define HAS_NARROWER 0
#endif

/* Whether it is a rectangle of at most so many pixels across. */
INLINE bool has_short_rows(const htx_primitive *primitive, uint32_t pixels)
{
    return primitive->rectangle &&
           primitive->upper.x_s11_16 - primitive->major.x_s11_16 < pixels << 16;
}

#endif
