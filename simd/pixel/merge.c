/* The last stage: the tests, the blender's last cycle, dither, and the write.
 *
 * One body serves every render mode. The table at the end builds it again for the common ones, with
 * the mode as a constant. */
#include "simd/kernels.h"
#include "simd/pixel/blend.h"
#include "simd/pixel/depth.h"

/* What the coverage and depth tests decide. */
typedef struct test_verdict {
    mask passes, wrapped, blends;
    vec coverage;
} test_verdict;

INLINE void test_depth(uint32_t render, depths depth, const depth_order *order,
                       test_verdict *verdict)
{
    uint32_t mode = render & DEPTH_FIELD;
    if (mode == HTX_RENDER_DEPTH_DECAL) {
        verdict->passes = order->not_well_behind & order->not_well_in_front & ~order->cleared;
    } else if (mode == HTX_RENDER_DEPTH_TRANSLUCENT) {
        verdict->passes = order->in_front | order->cleared;
    } else {
        verdict->passes =
            order->cleared | order->in_front | (order->not_well_behind & ~verdict->wrapped);
    }
    if (mode == HTX_RENDER_DEPTH_INTERPENETRATING)
        verdict->coverage =
            pick(order->in_front & order->not_well_in_front & verdict->wrapped,
                 coverage_in_front(depth, order, verdict->coverage), verdict->coverage);
    verdict->blends &= order->not_well_in_front;
}

INLINE colors blend_last(uint32_t render, const blender_inputs *in, const test_verdict *verdict)
{
    htx_blend_selectors select = blend_selectors(render, 0);
    blender_terms terms = select_terms(select, in);
    bool forced = render & HTX_RENDER_FORCE_BLEND;
    mask mixes = forced ? everywhere() : verdict->blends;
    if (select.a == HTX_BLEND_A_PIXEL && select.b == HTX_BLEND_B_INVERSE)
        mixes &= greater(splat(255), in->pixel.a);

    colors result = terms.p;
    if (forced || select.b == HTX_BLEND_B_INVERSE)
        result = pick_color(mixes, mix(select, &terms), result);
    else if (any(mixes & verdict->passes))
        result = pick_color(mixes, mix_and_divide(&terms, mixes & verdict->passes), result);
    if (render & HTX_RENDER_COLOR_ON_COVERAGE)
        result = pick_color(verdict->wrapped, result, terms.m);
    return result;
}

INLINE vec coverage_to_store(uint32_t render, const test_verdict *verdict, vec in_memory)
{
    switch (render & COVERAGE_FIELD) {
    case HTX_RENDER_COVERAGE_CLAMP: {
        vec added = render & HTX_RENDER_FORCE_BLEND ? in_memory
                                                    : pick(verdict->blends, in_memory, splat(-1));
        return minimum((verdict->coverage + added) & 15, splat(7));
    }
    case HTX_RENDER_COVERAGE_WRAP: return (verdict->coverage + in_memory) & 7;
    case HTX_RENDER_COVERAGE_FULL: return splat(7);
    default: return in_memory;
    }
}

INLINE vec dithered(vec value, vec threshold, bool deep)
{
    if (!deep) /* the low three bits are not stored */
        return minimum(value + (~threshold & 7), splat(255));
    return pick(greater(value & 7, threshold & 7), minimum((value | 7) + 1, splat(255)), value);
}

/* In two cycles the test sees the next pixel's first. */
INLINE mask passes_alpha_test(uint32_t render, const draw_plan *plan, const pixel_batch *batch,
                              size_t i, vec own_alpha, const vec *dither)
{
    vec alpha = plan->two_cycles ? final_alpha(render, batch->next_alpha[i],
                                               batch->next_coverage[i], dither, NULL)
                                 : own_alpha;
    return ~greater(value_of(plan->threshold, i), alpha);
}

INLINE void merge(const htx_state *state, const draw_plan *plan, pixel_batch *batch,
                  uint32_t render, bool deep)
{
    const draw_target target = batch->target;
    const operand red = plan->blender_color[RED];
    const operand green = plan->blender_color[GREEN];
    const operand blue = plan->blender_color[BLUE];
    const operand alpha = plan->color[ALPHA];
    bool tests_alpha = has_render(state, HTX_RENDER_ALPHA_COMPARE);
    bool compares = render & HTX_RENDER_DEPTH_COMPARE;
    bool unusual = tests_alpha || plan->dithers_alpha || plan->keys || batch->staged;
    bool dithers = plan->dithers_color;
    uint32_t slope_log2 = batch->primitive->depth_slope_log2;
    vec tolerance_log2 = splat(log2_floor(batch->primitive->depth_slope));
    blender_inputs in = {.blend = splat_color(&state->blend),
                         .fog = splat_color(&state->fog),
                         .steeper_by = splat(slope_log2) - 15};
    size_t vectors = batch->drawn_vectors;

    for (size_t i = 0; i < vectors; i++) {
        uint32_t offsets[GRANULES];
        memcpy(offsets, batch->offsets + i * GRANULES, sizeof offsets);
        stored_pixels old = read_pixels(&target, offsets, deep);
        in.memory = colors_in(old, deep, render & HTX_RENDER_IMAGE_READ);

        vec combined = value_of(alpha, i);
        vec coverage = batch->coverage[i];
        test_verdict verdict = {.passes = everywhere(), .coverage = coverage};
        if (render & HTX_RENDER_COVERAGE_TIMES_ALPHA)
            verdict.coverage = weighted_coverage(render, combined, coverage) >> 5;
        verdict.wrapped = greater(verdict.coverage + in.memory.a, splat(7));
        verdict.blends = only_if(render & HTX_RENDER_ANTIALIAS, ~verdict.wrapped);

        depths depth = {batch->depth_high[i], batch->depth_low[i]};
        halfwords old_depth = {0};
        if (compares || render & HTX_RENDER_DEPTH_UPDATE)
            old_depth = read_halfwords(target.depth, target.depth_hidden, offsets, target.swizzled);
        if (compares) {
            depth_order order = order_depths(depth, old_depth, tolerance_log2);
            test_depth(render, depth, &order, &verdict);
            in.steeper_by = splat(slope_log2) - slope_log2_in(old_depth);
        }
        verdict.passes &= greater(
            render & HTX_RENDER_ANTIALIAS ? verdict.coverage : batch->covers_first[i], splat(0));

        in.pixel.a = final_alpha(render, combined, coverage, NULL, NULL);
        in.shade_alpha = value_of(plan->blender_shade_alpha, i);
        if (unusual) {
            const vec *dither = plan->dithers_alpha ? &batch->alpha_dither[i] : NULL;
            in.pixel.a = final_alpha(render, combined, coverage, dither,
                                     plan->keys ? &batch->key_alpha[i] : NULL);
            in.shade_alpha = dithered_alpha(in.shade_alpha, dither);
            if (tests_alpha)
                verdict.passes &= passes_alpha_test(render, plan, batch, i, in.pixel.a, dither);
            batch->written[i] = keep(verdict.passes, splat(1));
        }
        if (compares && !any(verdict.passes))
            continue;

        in.pixel.r = clamp_to_byte(value_of(red, i));
        in.pixel.g = clamp_to_byte(value_of(green, i));
        in.pixel.b = clamp_to_byte(value_of(blue, i));
        colors color = blend_last(render, &in, &verdict);
        if (dithers) {
            vec threshold = batch->color_dither[i];
            color.r = dithered(color.r, threshold, deep);
            color.g = dithered(color.g, threshold >> 3, deep);
            color.b = dithered(color.b, threshold >> 6, deep);
        }
        color.a = coverage_to_store(render, &verdict, in.memory.a);
        write_pixels(&target, offsets, deep, verdict.passes, color, old);
        if (render & HTX_RENDER_DEPTH_UPDATE)
            write_halfwords(target.depth, target.depth_hidden, offsets, target.swizzled,
                            verdict.passes, compress_depth(depth, slope_log2), old_depth);
    }
}

/* The blender's selectors in the manual's render modes. */
#define PASS HTX_BLENDER(0, HTX_BLEND_PIXEL, HTX_BLEND_A_ZERO, HTX_BLEND_PIXEL, HTX_BLEND_B_ONE)
#define OVER                                                                                       \
    HTX_BLENDER(0, HTX_BLEND_PIXEL, HTX_BLEND_A_PIXEL, HTX_BLEND_MEMORY, HTX_BLEND_B_INVERSE)
#define EDGE                                                                                       \
    HTX_BLENDER(0, HTX_BLEND_PIXEL, HTX_BLEND_A_PIXEL, HTX_BLEND_MEMORY, HTX_BLEND_B_MEMORY)

enum {
    AA = HTX_RENDER_ANTIALIAS,
    READ = HTX_RENDER_IMAGE_READ,
    FORCE = HTX_RENDER_FORCE_BLEND,
    FULL = HTX_RENDER_COVERAGE_FULL,
    SMOOTH = AA | HTX_RENDER_ALPHA_FROM_COVERAGE,
    CUTOUT = SMOOTH | HTX_RENDER_COVERAGE_TIMES_ALPHA,
    LAYER = AA | READ | FORCE | HTX_RENDER_COLOR_ON_COVERAGE | HTX_RENDER_COVERAGE_WRAP,
    SOLID_Z = HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE,
    CLEAR_Z = HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_TRANSLUCENT
};

/* Named as in the manual, less G_RM_. It has no name for zb_xlu_solid, which also writes depth. */
#define RENDER_MODES(ROW)                                                                          \
    ROW(noop, 0)                                                                                   \
    ROW(opa_surf, PASS | FORCE)                                                                    \
    ROW(tex_edge, PASS | FORCE | CUTOUT)                                                           \
    ROW(xlu_surf, OVER | FORCE | READ | FULL)                                                      \
    ROW(aa_opa_surf, EDGE | SMOOTH | READ)                                                         \
    ROW(aa_tex_terr, OVER | CUTOUT | READ)                                                         \
    ROW(aa_xlu_surf, OVER | LAYER)                                                                 \
    ROW(zb_opa_surf, EDGE | HTX_RENDER_ALPHA_FROM_COVERAGE | FULL | SOLID_Z)                       \
    ROW(zb_xlu_surf, OVER | FORCE | READ | FULL | CLEAR_Z)                                         \
    ROW(zb_xlu_solid, OVER | FORCE | READ | FULL | CLEAR_Z | SOLID_Z)                              \
    ROW(aa_zb_opa_surf, EDGE | SMOOTH | READ | SOLID_Z)                                            \
    ROW(aa_zb_tex_edge, EDGE | CUTOUT | READ | SOLID_Z)                                            \
    ROW(aa_zb_xlu_surf, OVER | LAYER | CLEAR_Z)

#define DEFINE_KERNELS(name, render)                                                               \
    static void name##_16(const htx_state *state, const draw_plan *plan, pixel_batch *batch)       \
    {                                                                                              \
        merge(state, plan, batch, render, false);                                                  \
    }                                                                                              \
    static void name##_32(const htx_state *state, const draw_plan *plan, pixel_batch *batch)       \
    {                                                                                              \
        merge(state, plan, batch, render, true);                                                   \
    }

#define TABLE_ROW(name, render) {"merge-" #name, render, {name##_16, name##_32}},

RENDER_MODES(DEFINE_KERNELS)
DEFINE_KERNELS(any, plan->render)

const merge_kernel *KERNEL(find_merge)(uint32_t render)
{
    static const merge_kernel kernels[] = {RENDER_MODES(TABLE_ROW)};
    static const merge_kernel general[] = {TABLE_ROW(any, 0)};
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        if (kernels[i].render == render)
            return &kernels[i];
    }
    return general;
}
