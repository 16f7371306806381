/* From the modes and the combiner's selectors to a plan: terms that cannot matter are folded away,
 * and what is left says which stages run. */
#include "simd/raster/plan.h"

typedef struct planner {
    const htx_state *state;
    htx_combine_cycle selected[2]; /* before folding */
    const constant_inputs *constants;
    pixel_batch *batch;
    draw_plan *plan;
    unsigned cycle;
    uint32_t byte_inputs;
    uint32_t held; /* of USES_COMBINED: what no cycle changes */
} planner;

static htx_formula fold(htx_formula formula)
{
    if (formula.a == formula.b || formula.c == IN_ZERO)
        return (htx_formula){IN_ZERO, IN_ZERO, IN_ZERO, formula.d};
    return formula;
}

static htx_combine_cycle fold_cycle(htx_combine_cycle cycle)
{
    return (htx_combine_cycle){fold(cycle.color), fold(cycle.alpha)};
}

static operand constant(const vec *value)
{
    return (operand){value, 0};
}

/* Texels move up as the pipeline runs: the last cycle's TEXEL1 is the next pixel's first. */
static operand texel_input(const planner *in, unsigned which, unsigned channel)
{
    if (in->cycle == 1 && which == 1)
        return varying(in->batch->neighbors.texel[channel]);
    return varying(in->batch->texels.color[in->cycle == 1 ? in->plan->two_cycles : which][channel]);
}

static operand combined_input(const planner *in, unsigned channel)
{
    if (in->cycle == 1 && in->plan->two_cycles)
        return in->plan->combine[0].result[channel];
    if (bit(in->held, channel == ALPHA ? IN_COMBINED_ALPHA : IN_COMBINED))
        return constant(&in->constants->combined[channel]);
    return varying(in->batch->combiner.before[channel]);
}

static operand input(const planner *in, unsigned which, unsigned channel)
{
    const constant_inputs *constants = in->constants;
    if (which >= IN_COMBINED_ALPHA && which <= IN_ENV_ALPHA) {
        which -= IN_COMBINED_ALPHA;
        channel = ALPHA;
    }
    bool has_own = has_mode(in->state, OWN_COLORS);
    const own_color_planes *own = &in->batch->own;
    switch (which) {
    case IN_COMBINED: return combined_input(in, channel);
    case IN_TEXEL0:
    case IN_TEXEL1: return texel_input(in, which - IN_TEXEL0, channel);
    case IN_PRIM:
        return has_own ? varying(own->prim[channel]) : constant(&constants->prim[channel]);
    case IN_SHADE: return varying(in->batch->shade[channel]);
    case IN_ENV: return has_own ? varying(own->env[channel]) : constant(&constants->env[channel]);
    case IN_KEY_CENTER: return constant(&constants->key_center[channel]);
    case IN_KEY_SCALE: return constant(&constants->key_scale[channel]);
    case IN_K4: return constant(&constants->k4);
    case IN_K5: return constant(&constants->k5);
    case IN_NOISE: return varying(in->batch->noise.input);
    case IN_LOD_FRACTION: return varying(in->batch->texels.lod_fraction);
    case IN_PRIM_LOD_FRACTION: return constant(&constants->prim_lod_fraction);
    default: return constant(which == IN_ONE ? &constants->one : &constants->zero);
    }
}

/* The inputs that are from 0 to 255, as long as the texels are. */
enum {
    BYTE_INPUTS = 1 << IN_PRIM | 1 << IN_PRIM_ALPHA | 1 << IN_ENV | 1 << IN_ENV_ALPHA | USES_SHADE |
                  USES_TEXEL0 | USES_TEXEL1
};

static bool multiplies_bytes(const planner *in, htx_formula formula)
{
    uint32_t factors = 1U << formula.a | 1U << formula.c;
    return formula.b == IN_ZERO && formula.d == IN_ZERO && !(factors & ~in->byte_inputs);
}

static bool gives_bytes(const planner *in, htx_formula formula)
{
    return multiplies_bytes(in, formula) ||
           (formula.c == IN_ZERO && bit(in->byte_inputs, formula.d));
}

static combiner_step step_for(const planner *in, htx_formula formula, unsigned channel)
{
    return (combiner_step){
        .a = input(in, formula.a, channel),
        .b = input(in, formula.b, channel),
        .c = input(in, formula.c, channel),
        .d = input(in, formula.d, channel),
        .formula = formula,
        .modulates = multiplies_bytes(in, formula),
        .result = in->batch->combiner.result[in->cycle][channel],
    };
}

/* `shown` says which of its results matter, as a set of inputs. */
static void plan_cycle(const planner *in, htx_combine_cycle formulas, uint32_t shown)
{
    combiner_cycle *cycle = &in->plan->combine[in->cycle];
    for (unsigned channel = RED; channel <= ALPHA; channel++) {
        htx_formula formula = channel == ALPHA ? formulas.alpha : formulas.color;
        combiner_step *step = &cycle->steps[channel];
        *step = step_for(in, formula, channel);
        cycle->result[channel] = formula.c == IN_ZERO ? step->d : varying(step->result);
    }
    cycle->computes_color = formulas.color.c != IN_ZERO && bit(shown, IN_COMBINED);
    cycle->computes_alpha = formulas.alpha.c != IN_ZERO && bit(shown, IN_COMBINED_ALPHA);
}

/* Which of COMBINED and its alpha a cycle passes on as they are. */
static uint32_t passed_on(htx_combine_cycle cycle)
{
    bool color = cycle.color.c == IN_ZERO && cycle.color.d == IN_COMBINED;
    bool alpha = cycle.alpha.c == IN_ZERO && cycle.alpha.d == IN_COMBINED_ALPHA;
    return (uint32_t)color << IN_COMBINED | (uint32_t)alpha << IN_COMBINED_ALPHA;
}

static void plan_combiner(planner in, htx_combine_cycle first, htx_combine_cycle last,
                          uint32_t last_inputs)
{
    draw_plan *plan = in.plan;
    in.byte_inputs = BYTE_INPUTS;
    in.held = passed_on(last);
    uint32_t from_before = last_inputs;
    uint32_t shown_from_before = last_inputs;
    plan->combine[0].computes_color = plan->combine[0].computes_alpha = false;
    if (plan->two_cycles) {
        uint32_t used = last_inputs | (plan->next_alpha ? 1U << IN_COMBINED_ALPHA : 0);
        in.held &= passed_on(first);
        from_before = cycle_inputs(first);
        shown_from_before = (bit(used, IN_COMBINED) ? formula_inputs(first.color) : 0) |
                            (bit(used, IN_COMBINED_ALPHA) ? formula_inputs(first.alpha) : 0);
        plan_cycle(&in, first, used);
        in.byte_inputs |= (gives_bytes(&in, first.color) ? 1U << IN_COMBINED : 0) |
                          (gives_bytes(&in, first.alpha) ? 1U << IN_COMBINED_ALPHA : 0);
    }
    in.cycle = 1;
    plan_cycle(&in, last, USES_COMBINED);
    memcpy(plan->color, plan->combine[1].result, sizeof plan->color);
    for (unsigned channel = RED; channel <= BLUE && plan->keys; channel++)
        plan->color[channel] = input(&in, in.selected[1].color.a, channel);

    plan->gives_bytes = gives_bytes(&in, last.color) && !plan->keys;
    plan->holds_combined = in.held;
    plan->leaves_recurrent = from_before & USES_COMBINED & ~in.held;
    plan->recurrent = shown_from_before & USES_COMBINED & ~in.held;
    plan->recurrent_color = bit(shown_from_before & ~in.held, IN_COMBINED);
}

static bool blends_with_memory(htx_blend_selectors select)
{
    return select.p == HTX_BLEND_MEMORY || select.m == HTX_BLEND_MEMORY ||
           select.b == HTX_BLEND_B_MEMORY;
}

static void plan_blender(const planner *in)
{
    const htx_state *state = in->state;
    pixel_batch *batch = in->batch;
    draw_plan *plan = in->plan;
    enum {
        FLAGS = 0x7FFF &
                ~(HTX_RENDER_ALPHA_COMPARE | HTX_RENDER_RANDOM_THRESHOLD | HTX_RENDER_PRIM_DEPTH)
    };
    htx_blend_selectors first = blend_selectors(state->render, 0);
    htx_blend_selectors last = blend_selectors(state->render, plan->two_cycles);
    bool weighs_one = first.b == HTX_BLEND_B_INVERSE ||
                      (first.b == HTX_BLEND_B_ONE && first.a == HTX_BLEND_A_ZERO);
    bool passes = weighs_one && first.m == HTX_BLEND_PIXEL &&
                  (first.p == HTX_BLEND_PIXEL || first.a == HTX_BLEND_A_ZERO);
    plan->blends_first = plan->two_cycles && !passes;
    plan->previous_memory = plan->blends_first && blends_with_memory(first);
    plan->reads_color = has_render(state, HTX_RENDER_IMAGE_READ) || plan->previous_memory ||
                        blends_with_memory(last);
    plan->next_shade_alpha = plan->two_cycles && last.a == HTX_BLEND_A_SHADE;
    plan->shade_alpha |= first.a == HTX_BLEND_A_SHADE || last.a == HTX_BLEND_A_SHADE;
    plan->blender_shade_alpha =
        varying(plan->two_cycles ? batch->neighbors.shade_alpha : batch->shade[ALPHA]);
    for (unsigned channel = RED; channel <= BLUE; channel++)
        plan->blender_color[channel] =
            plan->blends_first ? varying(batch->blended[channel]) : plan->color[channel];

    plan->threshold = has_render(state, HTX_RENDER_RANDOM_THRESHOLD)
                          ? varying(batch->noise.threshold)
                          : constant(&in->constants->blend_alpha);
    plan->render = (state->render & FLAGS) | HTX_BLENDER(0, last.p, last.a, last.m, last.b);
    plan->merge = KERNEL(find_merge)(plan->render, has_render(state, HTX_RENDER_ALPHA_COMPARE));
}

static void plan_texture(const htx_state *state, uint32_t first, uint32_t last, draw_plan *plan)
{
    uint32_t inputs = first | last;
    bool second = plan->two_cycles && (first & USES_TEXEL1 || last & USES_TEXEL0);
    bool chained = second && has_mode(state, HTX_MODE_CONVERT_ONE);
    plan->samples = second ? 2 : inputs & (USES_TEXEL0 | USES_TEXEL1) ? 1 : 0;
    plan->texel_color = chained || inputs & (1 << IN_TEXEL0 | 1 << IN_TEXEL1);
    plan->texel_alpha = inputs & (1 << IN_TEXEL0_ALPHA | 1 << IN_TEXEL1_ALPHA);
    plan->lod_fraction = inputs & USES_LOD;
    plan->wants_lod = plan->lod_fraction || (plan->samples && has_mode(state, HTX_MODE_LOD));
    plan->next_texel = last & USES_TEXEL1;
}

/* Whether anything sees an alpha that dither has been added to. */
static bool shows_alpha_dither(const htx_state *state, bool two_cycles)
{
    uint32_t weights = 1U << blend_selectors(state->render, 0).a |
                       1U << blend_selectors(state->render, two_cycles).a;
    bool shows_alpha =
        bit(weights, HTX_BLEND_A_PIXEL) || has_render(state, HTX_RENDER_ALPHA_COMPARE);
    return bit(weights, HTX_BLEND_A_SHADE) ||
           (shows_alpha && !has_render(state, HTX_RENDER_ALPHA_FROM_COVERAGE));
}

static void plan_noise(const htx_state *state, uint32_t inputs, draw_plan *plan)
{
    uint32_t color = state->modes & COLOR_DITHER_FIELD;
    uint32_t alpha = state->modes & ALPHA_DITHER_FIELD;
    plan->dithers_color = color != HTX_MODE_COLOR_DITHER_OFF;
    plan->dithers_apart = color == HTX_MODE_COLOR_DITHER_NOISE;
    plan->dithers_alpha =
        alpha != HTX_MODE_ALPHA_DITHER_OFF && shows_alpha_dither(state, plan->two_cycles);
    plan->random = inputs & USES_NOISE || has_render(state, HTX_RENDER_RANDOM_THRESHOLD) ||
                   plan->dithers_apart ||
                   (plan->dithers_alpha && alpha == HTX_MODE_ALPHA_DITHER_NOISE);
    plan->noisy = plan->dithers_color || plan->dithers_alpha || plan->random;
}

/* Whether the texture unit gives the pixel after a span something of the next span's. */
static bool runs_into_next_span(const draw_plan *plan, htx_combine_cycle first,
                                htx_combine_cycle last)
{
    return cycle_inputs(last) & USES_TEXEL1 || (!plan->two_cycles && plan->wants_lod) ||
           (plan->next_alpha &&
            formula_inputs(first.alpha) & (USES_TEXEL0 | USES_TEXEL1 | USES_LOD));
}

static bool counts_samples(const htx_state *state, const draw_plan *plan)
{
    enum {
        WEIGHS = HTX_RENDER_ANTIALIAS | HTX_RENDER_IMAGE_READ | HTX_RENDER_COVERAGE_TIMES_ALPHA |
                 HTX_RENDER_FORCE_BLEND | HTX_RENDER_ALPHA_COMPARE
    };
    return has_render(state, WEIGHS) || plan->blends_first ||
           (state->render & COVERAGE_FIELD) != HTX_RENDER_COVERAGE_FULL;
}

static bool can_spare_alpha(const htx_state *state, htx_formula last_color, const draw_plan *plan)
{
    bool blends_by_it = blend_selectors(state->render, 0).a == HTX_BLEND_A_PIXEL ||
                        blend_selectors(state->render, plan->two_cycles).a == HTX_BLEND_A_PIXEL;
    bool shows = has_render(state, HTX_RENDER_ALPHA_COMPARE | HTX_RENDER_COVERAGE_TIMES_ALPHA) ||
                 (blends_by_it && !has_render(state, HTX_RENDER_ALPHA_FROM_COVERAGE)) ||
                 bit(formula_inputs(last_color), IN_COMBINED_ALPHA);
    return !shows && plan->shares_walk;
}

static unsigned set_up_for(const draw_plan *plan)
{
    return (plan->shade_color || plan->shade_alpha ? SETS_UP_SHADE : 0U) |
           (plan->uses_depth ? SETS_UP_DEPTH : 0U) | (plan->aliased ? 0U : SETS_UP_OTHER_SAMPLES) |
           (plan->wants_lod || plan->sees_next_span ? SETS_UP_NEIGHBORS : 0U);
}

static void make_plan(planner in)
{
    draw_plan *plan = in.plan;
    const htx_state *state = in.state;
    bool tests_alpha = has_render(state, HTX_RENDER_ALPHA_COMPARE);
    plan->two_cycles = cycle_type(state) == HTX_2CYCLE;
    plan->keys = has_mode(state, HTX_MODE_CHROMA_KEY);
    plan->next_alpha = plan->two_cycles && tests_alpha;
    htx_combine_cycle first = fold_cycle(in.selected[0]);
    htx_combine_cycle last = fold_cycle(in.selected[1]);
    if (has_mode(state, WITHOUT_ALPHA))
        first.alpha = last.alpha = (htx_formula){IN_ZERO, IN_ZERO, IN_ZERO, IN_ZERO};
    uint32_t first_inputs = plan->two_cycles ? cycle_inputs(first) : 0;
    uint32_t last_inputs = cycle_inputs(last) | (plan->keys ? 1U << in.selected[1].color.a : 0);
    uint32_t inputs = first_inputs | last_inputs;
    plan_combiner(in, first, last, last_inputs);

    plan->shade_color = inputs & 1 << IN_SHADE;
    plan->shade_alpha = inputs & 1 << IN_SHADE_ALPHA;
    plan->reads_depth = has_render(state, HTX_RENDER_DEPTH_COMPARE);
    plan->uses_depth = plan->reads_depth || has_render(state, HTX_RENDER_DEPTH_UPDATE);
    plan_noise(state, inputs, plan);
    plan_texture(state, first_inputs, last_inputs, plan);
    plan_blender(&in);

    plan->looks_ahead = plan->next_texel || plan->next_alpha || plan->next_shade_alpha;
    /* A recurrence shows the pixel between two spans even if the terms that change it fold away. */
    plan->sees_next_span = plan->recurrent && plan->two_cycles
                               ? runs_into_next_span(plan, in.selected[0], in.selected[1])
                               : plan->next_texel || runs_into_next_span(plan, first, last);
    /* With two cycles it changes only levels and the second texel. */
    plan->sees_next_span &= !plan->two_cycles || plan->wants_lod || plan->samples == 2;
    plan->lead =
        plan->two_cycles && plan->sees_next_span
            ? 2
            : plan->looks_ahead || plan->sees_next_span || (plan->two_cycles && plan->recurrent);
    plan->needs_rows =
        plan->looks_ahead || plan->sees_next_span || plan->previous_memory || plan->recurrent;
    plan->shares_walk = !plan->needs_rows && !plan->leaves_recurrent && !plan->holds_combined;
    plan->takes_own_colors = !plan->looks_ahead && !plan->previous_memory;
    plan->tests_early = can_test_early(state->render) && !tests_alpha;
    plan->aliased = !has_render(state, HTX_RENDER_ANTIALIAS);
    plan->counts_samples = counts_samples(state, plan);
    plan->finds_samples = plan->shade_color || plan->shade_alpha || plan->uses_depth;

    bool varies_level = plan->wants_lod && (plan->lod_fraction || has_mode(state, HTX_MODE_DETAIL));
    bool samples_simply = plan->samples == 1 && !has_mode(state, HTX_MODE_PERSPECTIVE);
    plan->suits_rectangles = (!plan->samples || samples_simply) && !varies_level &&
                             !plan->looks_ahead && !plan->previous_memory &&
                             !plan->leaves_recurrent;
    plan->spares_alpha = can_spare_alpha(state, in.selected[1].color, plan);
    plan->sets_up = set_up_for(plan);
}

static uint16_t mixed(uint32_t number)
{
    return (uint16_t)(number * 0x9E3779B1U >> 16);
}

/* Once all are taken it picks one at random: in turn, a frame with one state too many would find
 * none. */
static size_t free_place(plan_cache *cache)
{
    size_t place = cache->made < KEPT_PLANS ? cache->made : mixed(cache->made) % KEPT_PLANS;
    cache->made++;
    return &cache->plans[place] == cache->in_use ? place ^ 1 : place;
}

__attribute__((noinline)) static const draw_plan *add_plan(htx_modes modes, uint16_t hash,
                                                           plan_cache *cache, pixel_batch *batch)
{
    size_t place = free_place(cache);
    draw_plan *plan = &cache->plans[place];
    htx_state state = {0};
    set_modes(&state, modes);
    cache->hashes[place] = hash;
    plan->modes = modes;
    make_plan((planner){&state,
                        {combine_cycle_of(&state, 0), combine_cycle_of(&state, 1)},
                        &cache->constants,
                        batch,
                        .plan = plan});
    return plan;
}

const draw_plan *KERNEL(find_plan)(htx_modes modes, plan_cache *cache, pixel_batch *batch)
{
    uint16_t hash = mixed(modes.modes + modes.render * 3 + modes.combine_words[0] * 5 +
                          modes.combine_words[1]) |
                    1;
    uint32_t alike = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < KEPT_PLANS; i += LANES)
        alike |= lane_bits(equal(load(cache->hashes + i), splat(hash))) << i;
    for (; alike; alike &= alike - 1) {
        const draw_plan *plan = &cache->plans[__builtin_ctz(alike)];
        if (are_same_modes(plan->modes, modes))
            return plan;
    }
    return add_plan(modes, hash, cache, batch);
}
