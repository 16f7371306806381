/* The stages that touch memory, and so go in order: the tests, the blender's last cycle, dither,
 * and the write.
 *
 * Where colour has no say in the tests, they are run early, so that hidden pixels are never
 * coloured. They then also write what later tests read: depth, and perhaps coverage.
 *
 * One body serves every render mode. The table at the end builds it again for the common ones, with
 * the mode as a constant. */
#include "simd/kernels.h"
#include "simd/pixel/blend.h"
#include "simd/pixel/formats.h"

/* The blender's selectors in the manual's render modes. */
#define PASS HTX_BLENDER(0, HTX_BLEND_PIXEL, HTX_BLEND_A_ZERO, HTX_BLEND_PIXEL, HTX_BLEND_B_ONE)
#define OVER                                                                                       \
    HTX_BLENDER(0, HTX_BLEND_PIXEL, HTX_BLEND_A_PIXEL, HTX_BLEND_MEMORY, HTX_BLEND_B_INVERSE)
#define EDGE                                                                                       \
    HTX_BLENDER(0, HTX_BLEND_PIXEL, HTX_BLEND_A_PIXEL, HTX_BLEND_MEMORY, HTX_BLEND_B_MEMORY)

/* What the coverage and depth tests decide. */
typedef struct test_verdict {
    mask passes, wrapped, blends;
    vec coverage;
    vec memory_slope_log2;
    vec shares; /* see shares_of() */
} test_verdict;

/* Memory that is not read counts as fully covered. */
INLINE bool always_wraps(uint32_t render)
{
    return !(render & (HTX_RENDER_IMAGE_READ | HTX_RENDER_COVERAGE_TIMES_ALPHA));
}

/* Whether the blender mixes only at the edges between two parts of one surface. */
INLINE bool blends_edges(uint32_t render)
{
    return render & HTX_RENDER_ANTIALIAS && !(render & HTX_RENDER_FORCE_BLEND) &&
           !always_wraps(render);
}

/* Whether memory's coverage has a say in the depth test. */
INLINE bool tests_coverage(uint32_t render)
{
    return render & HTX_RENDER_IMAGE_READ && (render & DEPTH_FIELD) == HTX_RENDER_DEPTH_OPAQUE;
}

/* Whether the depth test can say how an edge is blended, which is by coverage alone. */
INLINE bool tests_shares(uint32_t render, bool deep)
{
    return !deep && can_test_early(render) && blends_edges(render) && tests_coverage(render) &&
           (render & HTX_BLENDER(0, 3, 3, 3, 3)) == EDGE &&
           render & HTX_RENDER_ALPHA_FROM_COVERAGE && !(render & HTX_RENDER_COLOR_ON_COVERAGE);
}

INLINE test_verdict test_coverage(uint32_t render, vec coverage, vec in_memory)
{
    mask wrapped = greater(coverage + in_memory, splat(7));
    return (test_verdict){.passes = everywhere(),
                          .wrapped = wrapped,
                          .blends = only_if(blends_edges(render), ~wrapped),
                          .coverage = coverage,
                          .memory_slope_log2 = splat(15),
                          .shares = splat(ALL_OWN)};
}

/* `own` has the scalars of each granule's primitive. */
INLINE void test_depth(uint32_t render, bool narrow, const pixel_batch *batch, size_t i,
                       halfwords old, vec own, vec in_memory, test_verdict *verdict)
{
    uint32_t mode = render & DEPTH_FIELD;
    mask in_front = verdict->passes = is_in_front(batch->depth.compressed[i], old);
    verdict->memory_slope_log2 = slope_log2_in(old);

    /* Mostly, it matters how near the two depths are only where their coverages fit in one pixel.
     */
    if (mode == HTX_RENDER_DEPTH_TRANSLUCENT && !blends_edges(render))
        return;
    if (mode == HTX_RENDER_DEPTH_OPAQUE && always_wraps(render))
        return;
    if (mode == HTX_RENDER_DEPTH_OPAQUE && !narrow &&
        !any(greater(batch->cover.drawn[i], splat(0)) & ~verdict->wrapped))
        return;
    depths depth = {batch->depth.high[i], batch->depth.low[i]};
    depth_order order = order_depths(depth, in_front, old, SPREAD(own, TOLERANCE_LOG2_LANE));
    if (mode == HTX_RENDER_DEPTH_DECAL)
        verdict->passes = ~(order.apart | equal(compressed_in(old), splat(CLEARED)));
    else if (mode != HTX_RENDER_DEPTH_TRANSLUCENT)
        verdict->passes |= ~(order.apart | verdict->wrapped);
    if (mode == HTX_RENDER_DEPTH_INTERPENETRATING) {
        mask crosses = greater(compressed_in(old), batch->depth.compressed[i]) & ~order.apart;
        verdict->coverage =
            pick(crosses & verdict->wrapped, coverage_in_front(depth, &order, verdict->coverage),
                 verdict->coverage);
    }
    verdict->blends &= ~order.apart;
    vec shares = shares_of(verdict->coverage, in_memory, SPREAD(own, SLOPE_LOG2_LANE),
                           verdict->memory_slope_log2);
    verdict->shares = pick(verdict->blends, shares, verdict->shares);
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
    if ((forced || blends_edges(render)) && select.b == HTX_BLEND_B_INVERSE) {
        terms.a = pick(mixes, terms.a, splat(32));
        result = mix(select, &terms);
    } else if (forced) {
        result = mix(select, &terms);
    } else if (blends_edges(render) && any(mixes & verdict->passes)) {
        result = pick_color(mixes, mix_and_divide(&terms, mixes & verdict->passes), result);
    }
    if (render & HTX_RENDER_COLOR_ON_COVERAGE)
        result = pick_color(verdict->wrapped, result, terms.m);
    return result;
}

INLINE vec coverage_to_store(uint32_t render, const test_verdict *verdict, vec in_memory)
{
    switch (render & COVERAGE_FIELD) {
    case HTX_RENDER_COVERAGE_CLAMP: {
        vec added = render & HTX_RENDER_FORCE_BLEND ? in_memory
                                                    : in_memory | keep(~verdict->blends, splat(-1));
        bool fits = can_test_early(render) && !(render & HTX_RENDER_FORCE_BLEND);
        return fits ? verdict->coverage + added
                    : minimum((verdict->coverage + added) & 15, splat(7));
    }
    case HTX_RENDER_COVERAGE_WRAP: return (verdict->coverage + in_memory) & 7;
    case HTX_RENDER_COVERAGE_FULL: return splat(7);
    default: return in_memory;
    }
}

/* Rounds up to the next five-bit value if adding `lift` reaches it. */
INLINE vec dithered(vec value, vec lift, bool deep)
{
    vec lifted = value + lift;
    if (!deep) /* the low three bits are not stored */
        return minimum(lifted, splat(255));
    return minimum(maximum(value, lifted & 0xFFF8), splat(255));
}

/* In two cycles the test sees the next pixel's first. */
INLINE mask passes_alpha_test(uint32_t render, const draw_plan *plan, const pixel_batch *batch,
                              size_t i, vec own_alpha, const vec *dither)
{
    vec alpha = plan->two_cycles ? final_alpha(render, batch->neighbors.alpha[i],
                                               batch->neighbors.coverage[i], dither, NULL)
                                 : own_alpha;
    return ~greater(value_of(plan->threshold, i), alpha);
}

/* The bits of cover_planes' `underneath`, below memory's slope; unless it has the shares. */
enum { MEMORY_COVERAGE = 7, BLENDS = 8, SLOPE_SHIFT = 4 };

INLINE bool needs_underneath(uint32_t render)
{
    return render & (HTX_RENDER_IMAGE_READ | HTX_RENDER_FORCE_BLEND);
}

INLINE void test_vectors(const merge_job *job, const draw_target *images, uint32_t render,
                         bool deep, bool narrow)
{
    const draw_target target = *images;
    pixel_batch *batch = job->batch;
    for (size_t i = job->first, end = job->end; i < end; i++) {
        uint32_t offsets[GRANULES];
        offsets_of(batch, i, offsets);
        vec own = (vec)OWNERS(batch, i, scalars);
        halfwords old_depth = read_depths(&target, offsets);
        stored_pixels old = {0};
        if (tests_coverage(render))
            old = read_pixels(&target, offsets, deep);
        /* Elsewhere memory's coverage comes in later, so here it must not stop a blend. */
        vec in_memory = tests_coverage(render) ? colors_in(old, deep, true).a : splat(-8);

        vec coverage = batch->cover.drawn[i];
        test_verdict verdict = test_coverage(render, coverage, in_memory);
        test_depth(render, narrow, batch, i, old_depth, own, in_memory, &verdict);
        verdict.passes &= greater(coverage, splat(0));
        batch->cover.drawn[i] = keep(verdict.passes, coverage);
        note_lanes(batch, i, verdict.passes);
        if (tests_shares(render, deep))
            batch->cover.underneath[i] = verdict.shares;
        else if (needs_underneath(render))
            batch->cover.underneath[i] = (in_memory & MEMORY_COVERAGE) |
                                         keep(verdict.blends, splat(BLENDS)) |
                                         verdict.memory_slope_log2 << SLOPE_SHIFT;
        if (tests_coverage(render))
            write_coverage(&target, offsets, deep, verdict.passes,
                           coverage_to_store(render, &verdict, in_memory), old);
        if (render & HTX_RENDER_DEPTH_UPDATE)
            write_depths(&target, offsets, verdict.passes,
                         depths_to_store(batch->depth.compressed[i], SPREAD(own, SLOPE_LOG2_LANE)),
                         old_depth);
    }
}

INLINE void test_early(const merge_job *job, const draw_target *images, uint32_t render, bool deep)
{
    if (!__builtin_constant_p(render)) /* the general kernels gain little from two copies */
        test_vectors(job, images, render, deep, is_narrow(job->batch));
    else if (tests_coverage(render) && !is_narrow(job->batch))
        test_vectors(job, images, render, deep, false);
    else
        test_vectors(job, images, render, deep, true);
}

INLINE void merge(const merge_job *job, const draw_target *images, uint32_t render, bool deep,
                  bool tested)
{
    const draw_target target = *images;
    const draw_plan *plan = job->plan;
    pixel_batch *batch = job->batch;
    bool narrow = is_narrow(batch);
    const operand rgb[3] = {plan->blender_color[RED], plan->blender_color[GREEN],
                            plan->blender_color[BLUE]};
    bool are_bytes = plan->blends_first || (plan->gives_bytes && !batch->wide_texels);
    const operand alpha = plan->color[ALPHA];
    bool tests_alpha = !tested && has_render(job->state, HTX_RENDER_ALPHA_COMPARE);
    bool compares = !tested && render & HTX_RENDER_DEPTH_COMPARE;
    bool updates = !tested && render & HTX_RENDER_DEPTH_UPDATE;
    bool has_coverage = tested && tests_coverage(render); /* it is in memory already */
    bool unusual = tests_alpha || plan->dithers_alpha || plan->keys;
    bool dithers = plan->dithers_color;
    const vec *green_lift = batch->noise.lift[plan->dithers_apart ? GREEN : RED];
    const vec *blue_lift = batch->noise.lift[plan->dithers_apart ? BLUE : RED];
    blender_inputs in = {.blend = splat_color(&job->state->blend),
                         .fog = splat_color(&job->state->fog)};

    for (size_t i = job->first, end = job->end; i < end; i++) {
        uint32_t offsets[GRANULES];
        offsets_of(batch, i, offsets);
        vec own = (vec)OWNERS(batch, i, scalars);
        stored_pixels old = read_any_pixels(&target, offsets, deep);
        in.memory = colors_in(old, deep, render & HTX_RENDER_IMAGE_READ);
        if (has_coverage)
            in.memory.a = batch->cover.underneath[i] & MEMORY_COVERAGE;

        vec combined = value_of(alpha, i);
        vec coverage = batch->cover.drawn[i];
        bool weighs = render & HTX_RENDER_COVERAGE_TIMES_ALPHA;
        test_verdict verdict = test_coverage(
            render, weighs ? weighted_coverage(render, combined, coverage) >> 5 : coverage,
            in.memory.a);
        halfwords old_depth = {0};
        if (compares || updates)
            old_depth = read_any_depths(&target, offsets);
        if (compares)
            test_depth(render, narrow, batch, i, old_depth, own, in.memory.a, &verdict);
        if (tested && needs_underneath(render)) {
            mask blends = has_bit(batch->cover.underneath[i], BLENDS);
            verdict.blends = has_coverage ? blends : verdict.blends & blends;
            verdict.memory_slope_log2 = batch->cover.underneath[i] >> SLOPE_SHIFT;
        }
        verdict.passes &=
            greater(render & HTX_RENDER_ANTIALIAS ? verdict.coverage : coverage, splat(0));

        in.steeper_by = SPREAD(own, SLOPE_LOG2_LANE) - verdict.memory_slope_log2;
        in.pixel.a = final_alpha(render, combined, coverage, NULL, NULL);
        in.shade_alpha = value_of(plan->blender_shade_alpha, i);
        if (unusual) {
            const vec *dither = plan->dithers_alpha ? &batch->noise.alpha_dither[i] : NULL;
            in.pixel.a = final_alpha(render, combined, coverage, dither,
                                     plan->keys ? &batch->combiner.key_alpha[i] : NULL);
            in.shade_alpha = dithered_alpha(in.shade_alpha, dither);
            if (tests_alpha)
                verdict.passes &= passes_alpha_test(render, plan, batch, i, in.pixel.a, dither);
        }
        if (compares && !narrow && !any(verdict.passes))
            continue;

        in.pixel = with_alpha(color_at(rgb, i, are_bytes), in.pixel.a);
        vec shares = tested ? batch->cover.underneath[i] : verdict.shares;
        colors color = in.pixel;
        if (!tests_shares(render, deep))
            color = blend_last(render, &in, &verdict);
        else if (narrow || any(greater(shares, splat(ALL_OWN))))
            color = mix_by_shares(in.pixel, old.first.value, shares);
        if (dithers) {
            color.r = dithered(color.r, batch->noise.lift[RED][i], deep);
            color.g = dithered(color.g, green_lift[i], deep);
            color.b = dithered(color.b, blue_lift[i], deep);
        }
        color.a = coverage_to_store(render, &verdict, in.memory.a);
        if (has_coverage && !deep)
            write_color_only(&target, offsets, verdict.passes, color, old);
        else
            write_any_pixels(&target, offsets, deep, verdict.passes, color, old,
                             batch->bytes.marks + i * LANES);
        if (updates) /* after colour, as slices.c needs */
            write_any_depths(
                &target, offsets, verdict.passes,
                depths_to_store(batch->depth.compressed[i], SPREAD(own, SLOPE_LOG2_LANE)),
                old_depth);
    }
}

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

/* Named as in the manual, less G_RM_, but for noop_full, z_write, zb_nearer and zb_xlu_solid. */
#define RENDER_MODES(ROW)                                                                          \
    ROW(noop, 0)                                                                                   \
    ROW(noop_full, FULL)                                                                           \
    ROW(z_write, FULL | HTX_RENDER_DEPTH_UPDATE)                                                   \
    ROW(opa_surf, PASS | FORCE)                                                                    \
    ROW(tex_edge, PASS | FORCE | CUTOUT)                                                           \
    ROW(xlu_surf, OVER | FORCE | READ | FULL)                                                      \
    ROW(aa_opa_surf, EDGE | SMOOTH | READ)                                                         \
    ROW(aa_tex_terr, OVER | CUTOUT | READ)                                                         \
    ROW(aa_xlu_surf, OVER | LAYER)                                                                 \
    ROW(aa_zb_tex_edge, EDGE | CUTOUT | READ | SOLID_Z)

/* Those for which can_test_early() holds. */
#define EARLY_RENDER_MODES(ROW)                                                                    \
    ROW(zb_opa_surf, EDGE | HTX_RENDER_ALPHA_FROM_COVERAGE | FULL | SOLID_Z)                       \
    ROW(zb_nearer, FULL | CLEAR_Z | SOLID_Z)                                                       \
    ROW(zb_xlu_surf, OVER | FORCE | READ | FULL | CLEAR_Z)                                         \
    ROW(zb_xlu_solid, OVER | FORCE | READ | FULL | CLEAR_Z | SOLID_Z)                              \
    ROW(aa_zb_opa_surf, EDGE | SMOOTH | READ | SOLID_Z)                                            \
    ROW(aa_zb_xlu_surf, OVER | LAYER | CLEAR_Z)

/* Tells the compiler what holds for all kernels but merge_any_image(). */
INLINE draw_target unconverted(const draw_target *images)
{
    draw_target target = *images;
    target.converts = NOT_CONVERTED;
    target.odd_depth = target.is_cut_off = false;
    return target;
}

#define KERNEL_OF(name, call)                                                                      \
    static void name(const merge_job *job, const draw_target *images)                              \
    {                                                                                              \
        const draw_target plain = unconverted(images), *target = &plain;                           \
        call;                                                                                      \
    }

#define DEFINE_WHOLE(name, render)                                                                 \
    KERNEL_OF(name##_16, merge(job, target, render, false, false))                                 \
    KERNEL_OF(name##_32, (render)&SOLID_Z ? KERNEL(merge_any_image)(job, target)                   \
                                          : merge(job, target, render, true, false))

#define DEFINE_SPLIT(name, render)                                                                 \
    KERNEL_OF(name##_16, merge(job, target, render, false, false))                                 \
    KERNEL_OF(test_##name, test_early(job, target, render, false))                                 \
    KERNEL_OF(after_##name, merge(job, target, render, false, true))

RENDER_MODES(DEFINE_WHOLE)
EARLY_RENDER_MODES(DEFINE_SPLIT)
DEFINE_SPLIT(any, job->plan->render)
/* Few programs have a depth image beside 32-bit colour. */
KERNEL_OF(test_32, test_early(job, target, job->plan->render, true))
KERNEL_OF(after_32, merge(job, target, job->plan->render, true, true))

void KERNEL(merge_any_image)(const merge_job *job, const draw_target *target)
{
    merge(job, target, job->plan->render, true, false);
}

#define WHOLE_ROW(name, mode) {"merge-" #name, mode, .whole = {name##_16, name##_32}},
#define SPLIT_ROW(name, mode)                                                                      \
    {"merge-" #name,                                                                               \
     mode,                                                                                         \
     {name##_16, KERNEL(merge_any_image)},                                                         \
     {test_##name, test_32},                                                                       \
     {after_##name, after_32}},

/* The bits of a render mode that make a difference. */
static uint32_t bits_that_matter(uint32_t render, bool tests_alpha)
{
    uint32_t idle = render & HTX_RENDER_DEPTH_COMPARE ? 0 : DEPTH_FIELD;
    if (!(render & (FORCE | HTX_RENDER_COLOR_ON_COVERAGE)) && !blends_edges(render))
        idle |= HTX_BLENDER(0, 0, 3, 3, 3) | (tests_alpha ? 0 : HTX_RENDER_ALPHA_FROM_COVERAGE);
    return ~idle;
}

const merge_kernel *KERNEL(find_merge)(uint32_t render, bool tests_alpha)
{
    static const merge_kernel kernels[] = {RENDER_MODES(WHOLE_ROW) EARLY_RENDER_MODES(SPLIT_ROW)};
    static const merge_kernel general[] = {SPLIT_ROW(any, 0)};
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        if (!((kernels[i].render ^ render) & bits_that_matter(render, tests_alpha)))
            return &kernels[i];
    }
    return general;
}
