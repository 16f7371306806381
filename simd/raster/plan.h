/* What the modes and the combiner ask of the stages. It is worked out when they change. */
#ifndef HTX_SIMD_RASTER_PLAN_H
#define HTX_SIMD_RASTER_PLAN_H

#include "lib/rdp/combine.h"
#include "simd/raster/batch.h"

/* One channel of the combiner. Its values run from -128 to 383. */
typedef struct combiner_step {
    operand a, b, c, d;
    htx_formula formula;
    bool modulates; /* it is a * c, with both from 0 to 255 */
    vec *result;
} combiner_step;

typedef struct combiner_cycle {
    combiner_step steps[4];
    bool computes_color, computes_alpha; /* it shows, and does more than pass an input on */
    operand result[4];
} combiner_cycle;

typedef struct draw_plan draw_plan;

/* Some vectors of a batch, for the stages after the combiner. */
typedef struct merge_job {
    const htx_state *state;
    const draw_plan *plan;
    pixel_batch *batch;
    size_t first, end;
} merge_job;

typedef void merge_function(const merge_job *job, const draw_target *target);

/* Each for 16 and for 32 bits. `test` and then `after_test` do what `whole` does. */
typedef struct merge_kernel {
    const char *name;
    uint32_t render;
    merge_function *whole[2], *test[2], *after_test[2];
} merge_kernel;

/* The kernel for a render mode whose last blender cycle has been moved to the first's place. */
const merge_kernel *KERNEL(find_merge)(uint32_t render, bool tests_alpha);

/* What `whole` does, for any deep target; and that with the hidden bits of an 8-bit image. */
void KERNEL(merge_any_image)(const merge_job *job, const draw_target *target);
void KERNEL(merge_bytes)(htx_unit *unit, const merge_job *job, const draw_target *target);

/* Whether a pixel's fate is known before its colour. */
INLINE bool can_test_early(uint32_t render)
{
    return render & HTX_RENDER_DEPTH_COMPARE && !(render & HTX_RENDER_COVERAGE_TIMES_ALPHA) &&
           (render & DEPTH_FIELD) != HTX_RENDER_DEPTH_INTERPENETRATING;
}

/* What a plan asks of a primitive's set-up, beside its edges and gradients. */
enum { SETS_UP_SHADE = 1, SETS_UP_DEPTH = 2, SETS_UP_OTHER_SAMPLES = 4, SETS_UP_NEIGHBORS = 8 };

struct draw_plan {
    htx_modes modes;
    unsigned sets_up;
    bool two_cycles;
    bool aliased, finds_samples;
    bool counts_samples; /* it matters how many a pixel covers */
    bool shade_color, shade_alpha;
    bool reads_color, reads_depth, uses_depth, tests_early;
    bool random; /* anything reads the noise */
    bool noisy;  /* that, or there is any dither */
    bool dithers_color, dithers_alpha, keys;
    bool dithers_apart; /* each channel has its own threshold */

    unsigned samples; /* trips through the texture unit */
    bool texel_color, texel_alpha;
    bool wants_lod, lod_fraction;

    /* COMBINED in the first or only cycle is what the pixel before left. */
    bool holds_combined;   /* some of it never changes, and is a constant */
    bool recurrent;        /* some of it changes, and shows */
    bool recurrent_color;  /* and not only in alpha */
    bool leaves_recurrent; /* some of it changes, and at least stays in the chip */

    /* What else a pixel sees of its neighbours. */
    bool next_texel, next_alpha, next_shade_alpha, previous_memory;
    bool looks_ahead;    /* at any of the three */
    bool sees_next_span; /* through the texture unit, which runs on into it */
    int32_t lead;        /* how many pixels past a span's last are seen */

    bool needs_rows; /* it sees any neighbour, so a batch must list its rows */
    bool suits_rectangles;
    bool takes_own_colors; /* their planes are also those of the neighbours */
    bool shares_walk;      /* with other plans: it sees neither neighbours nor leftovers */

    combiner_cycle combine[2];
    operand color[4]; /* leaving the combiner */
    bool gives_bytes; /* its red, green and blue need no clamp, as long as the texels do not */

    bool blends_first;
    operand blender_color[3]; /* entering the blender's last cycle */
    operand blender_shade_alpha, threshold;
    uint32_t render;
    const merge_kernel *merge;

    /* The combiner's alpha only stays in the chip, so all batches but a run's last can do with the
     * plan that has WITHOUT_ALPHA in its modes. */
    bool spares_alpha;
};

/* Modes above the bits that the chip has. With OWN_COLORS, the primitive and environment colours
 * are not the registers', but each primitive's own. */
enum { WITHOUT_ALPHA = 1 << 24, OWN_COLORS = 1 << 25 };

/* A frame goes back and forth between a few dozen states at most. */
enum { KEPT_PLANS = 32 };

/* The registers that operands point to, in every lane. */
typedef struct constant_inputs {
    vec prim[4], env[4], key_center[4], key_scale[4];
    vec prim_lod_fraction, k4, k5, blend_alpha, zero, one;
    vec combined[4]; /* for a plan that `holds_combined` */
} constant_inputs;

typedef struct plan_cache {
    constant_inputs constants;
    uint16_t hashes[KEPT_PLANS]; /* of their modes, and never 0 */
    uint32_t made;
    const draw_plan *in_use;
    draw_plan plans[KEPT_PLANS];
} plan_cache;

/* A new plan may take the place of any but the one `in_use`. */
const draw_plan *KERNEL(find_plan)(htx_modes modes, plan_cache *cache, pixel_batch *batch);

INLINE void merge_whole(htx_unit *unit, const merge_job *job, const draw_target *target)
{
    if (USUALLY(target->converts == NOT_CONVERTED))
        job->plan->merge->whole[target->deep](job, target);
    else if (target->converts == FROM_8BIT)
        KERNEL(merge_bytes)(unit, job, target);
    else
        KERNEL(merge_any_image)(job, target);
}

/* From here on, pixels that are not drawn may be seen: by a neighbour, or as the run's last. */
INLINE size_t first_seen_vector(const pixel_batch *batch)
{
    const granule_list *list = &batch->granules;
    size_t lane = list->last_lane < list->after_lane ? list->last_lane : list->after_lane;
    return batch->list.count ? 0 : list->ends_run ? lane / LANES : list->vectors;
}

/* How many of the first vectors take all their values at the pixels' corners. */
INLINE size_t plain_vectors(const draw_plan *plan, const pixel_batch *batch)
{
    return plan->aliased ? first_seen_vector(batch) : 0;
}

#endif
