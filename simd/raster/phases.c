/* A run in one-cycle or two-cycle mode: the plan of each phase, which phases are walked together,
 * and by which way each primitive goes. */
#include "lib/rdp/decode.h"
#include "simd/raster/cut.h"

INLINE void spread_color(const htx_color *color, vec channels[4])
{
    vec lanes = (vec)repeat(load_quad(color));
    channels[RED] = SPREAD(lanes, 2 * RED + LOW_HALF);
    channels[GREEN] = SPREAD(lanes, 2 * GREEN + LOW_HALF);
    channels[BLUE] = SPREAD(lanes, 2 * BLUE + LOW_HALF);
    channels[ALPHA] = SPREAD(lanes, 2 * ALPHA + LOW_HALF);
}

INLINE void refresh_constants(const htx_state *state, uint32_t changed, constant_inputs *constants)
{
    if (changed & CHANGED_PRIM) {
        spread_color(&state->prim, constants->prim);
        constants->prim_lod_fraction = splat(state->prim_lod_fraction);
    }
    if (changed & CHANGED_ENV)
        spread_color(&state->env, constants->env);
    if (changed & CHANGED_OTHER_COLORS) {
        spread_color(&state->key_center, constants->key_center);
        spread_color(&state->key_scale, constants->key_scale);
        constants->k4 = wrap_nine_bits(splat(state->k4));
        constants->k5 = wrap_nine_bits(splat(state->k5));
        constants->blend_alpha = splat(state->blend.a);
        constants->zero = splat(0);
        constants->one = splat(256);
    }
}

INLINE const draw_plan *current_plan(htx_unit *unit)
{
    workspace *work = workspace_of(unit);
    constant_inputs *constants = &work->plans.constants;
    uint32_t changed = unit->changed;
    unit->changed &= CHANGED_TMEM;
    if (changed & CHANGED_MODES)
        work->plans.in_use = plan_for(unit, modes_of(&unit->state));
    refresh_constants(&unit->state, changed, constants);
    if (RARELY(work->plans.in_use->holds_combined)) {
        spread_color(&unit->leftovers.combined, constants->combined);
        for (unsigned channel = RED; channel <= ALPHA; channel++)
            constants->combined[channel] = wrap_nine_bits(constants->combined[channel]);
    }
    if (changed & CHANGED_BOUNDS)
        work->aim.end_x = work->aim.end_y = 0;
    return work->plans.in_use;
}

static size_t first_of_phase(const htx_run *run, size_t phase)
{
    return phase < run->phase_count ? run->phases[phase].first : run->count;
}

/* Among others, a small rectangle is better off sharing their batches. */
static bool deserves_own_batches(const htx_primitive *primitive, bool is_alone)
{
    enum { FEWEST_GRANULES = 8 };
    if (!primitive->rectangle)
        return false;
    uint32_t columns = ((primitive->upper.x_s11_16 - primitive->major.x_s11_16) >> 16) / 8 + 1;
    uint32_t rows = (uint32_t)(end_row_of(primitive) - first_row_of(primitive));
    return is_alone || rows * columns >= FEWEST_GRANULES;
}

/* Whether a phase would leave most of a batch empty. */
INLINE bool is_short(const htx_run *run, size_t phase)
{
    enum { MOST_ROWS = 24 };
    int32_t rows = 0;
    for (size_t i = run->phases[phase].first, end = first_of_phase(run, phase + 1); i < end; i++) {
        const htx_primitive *primitive = &run->primitives[i];
        rows += end_row_of(primitive) - first_row_of(primitive);
        if (rows > MOST_ROWS || deserves_own_batches(primitive, false))
            return false;
    }
    return true;
}

/* Whether the phase after the one that the registers are in changes nothing but the primitive and
 * environment colours. */
INLINE bool next_only_recolors(const htx_state *state, const htx_run *run, size_t phase)
{
    const htx_phase *now = &run->phases[phase];
    if (phase + 1 >= run->phase_count || !are_same_modes(now[1].modes, now->modes))
        return false;
    for (size_t i = now->settings; i < now[1].settings; i++) {
        const uint32_t *words = run->settings[i];
        bool keeps_levels =
            field(words[0], 0, 13) == (uint32_t)(state->min_lod << 8 | state->prim_lod_fraction);
        if (opcode_of(words) != HTX_OP_SET_ENV_COLOR &&
            !(opcode_of(words) == HTX_OP_SET_PRIM_COLOR && keeps_levels))
            return false;
    }
    const htx_primitive *next = &run->primitives[now[1].first];
    return next->tile == next[-1].tile && next->max_level == next[-1].max_level;
}

INLINE void give_colors(const htx_state *state, pixel_batch *batch, size_t phase)
{
    vec words = (vec)repeat(load_quad(&state->prim) | load_quad(&state->env) << 8);
    vec halves[2];
    unzip(words, words, &halves[0], &halves[1]);
    const htx_run *run = batch->run;
    for (size_t i = run->phases[phase].first, end = first_of_phase(run, phase + 1); i < end; i++)
        memcpy(batch->setups[i].scalars + OWN_COLOR_LANES, &halves[LOW_HALF], 4 * sizeof(uint16_t));
}

/* Particles and plotted pixels each have a colour, and share batches all the same. Returns the last
 * phase that does so with this one, and leaves the registers in it. */
__attribute__((noinline)) static size_t gather_colors(htx_unit *unit, pixel_batch *batch,
                                                      size_t phase)
{
    const htx_run *run = batch->run;
    if (!is_short(run, phase))
        return phase;
    for (;;) {
        give_colors(&unit->state, batch, phase);
        if (!next_only_recolors(&unit->state, run, phase) || !is_short(run, phase + 1))
            return phase;
        htx_enter_phase(unit, &run->phases[++phase]);
    }
}

INLINE void take_up_phase(row_cutter *cutter, size_t phase)
{
    const htx_run *run = cutter->batch->run;
    if (phase)
        htx_enter_phase(cutter->unit, &run->phases[phase]);
    cutter->plan = current_plan(cutter->unit);
    cutter->phase = phase;
    if (next_only_recolors(&cutter->unit->state, run, phase) && cutter->plan->takes_own_colors)
        cutter->phase = gather_colors(cutter->unit, cutter->batch, phase);
    cutter->batch->has_own_colors = cutter->phase != phase;
    cutter->next_phases_owner = owner_of(first_of_phase(run, cutter->phase + 1));
}

static bool tests_early(const row_cutter *cutter)
{
    return cutter->plan->tests_early && cutter->limits.needs != WHOLE_SPANS &&
           !cutter->is_awkward && !workspace_of(cutter->unit)->aim.same_image &&
           cutter->batch->target.converts == NOT_CONVERTED;
}

void KERNEL(reach_phase)(row_cutter *cutter, uint32_t owner)
{
    const htx_run *run = cutter->batch->run;
    size_t phase = cutter->phase + 1;
    while (owner_of(first_of_phase(run, phase + 1)) <= owner)
        phase++;
    take_up_phase(cutter, phase);
    cutter->tests_early = tests_early(cutter);
}

/* Games change modes and colours every few triangles. A phase can be walked with the one before if
 * it keeps the modes; or if both reach the images in the same way, and neither sees what the other
 * leaves in the chip. Returns the first that cannot. */
static size_t join_phases(row_cutter *cutter)
{
    const htx_run *run = cutter->batch->run;
    const image_aim *aim = &workspace_of(cutter->unit)->aim;
    /* New plans push out others, perhaps those of phases that are still to be reached. */
    enum { MOST_NEW_PLANS = 4 };
    const plan_cache *plans = &workspace_of(cutter->unit)->plans;
    const uint32_t last_new =
        (plans->made > KEPT_PLANS ? plans->made : KEPT_PLANS) + MOST_NEW_PLANS;
    size_t end = cutter->phase + 1;
    for (; end < run->phase_count; end++) {
        if (are_same_modes(run->phases[end].modes, run->phases[end - 1].modes))
            continue;
        if (!cutter->plan->shares_walk || aim->one_by_one || plans->made == last_new)
            break;
        const draw_plan *plan = plan_for(cutter->unit, run->phases[end].modes);
        if (!plan->shares_walk || !serves(aim, plan))
            break;
        cutter->sets_up |= plan->sets_up;
    }
    return end;
}

static bool surely_has_span(const htx_primitive *primitive)
{
    row_span span;
    return primitive->rectangle && !primitive->scissor.one_field &&
           rectangle_span(&primitive->scissor, primitive, &span);
}

static void draw_primitives(row_cutter *cutter, size_t first, size_t end)
{
    const pixel_batch *batch = cutter->batch;
    /* Rectangles go a column at a time, and an 8-bit image would show that. */
    bool has_rectangles = cutter->plan->suits_rectangles && !batch->list.one_by_one &&
                          !cutter->is_awkward && batch->target.converts != FROM_8BIT;
    bool is_alone = end - first == 1;
    for (size_t i = first; i < end && has_rectangles; i++) {
        if (!deserves_own_batches(&batch->run->primitives[i], is_alone))
            continue;
        if (first < i)
            KERNEL(cut)(cutter, first, i);
        if (owner_of(i) >= cutter->next_phases_owner)
            KERNEL(reach_phase)(cutter, owner_of(i));
        bool may_be_last = i + 1 == end || !surely_has_span(&batch->run->primitives[i + 1]);
        first = i + (cutter->plan->suits_rectangles &&
                     KERNEL(draw_rectangle)(cutter, &batch->run->primitives[i], may_be_last));
    }
    if (first < end)
        KERNEL(cut)(cutter, first, end);
}

void KERNEL(draw_run)(htx_unit *unit, const htx_run *run)
{
    workspace *work = workspace_of(unit);
    row_cutter cutter;
    cutter.unit = unit;
    cutter.batch = &work->batch;
    work->batch.run = run;
    for (size_t phase = 0, first = 0; first < run->count;) {
        take_up_phase(&cutter, phase);
        const draw_plan *plan = cutter.plan;
        KERNEL(keep_aim)(unit, plan, run->primitives + first, run->primitives + run->count);
        bool lists_rows = work->aim.one_by_one || plan->needs_rows;
        work->batch.list.one_by_one = plan->previous_memory || (lists_rows && work->aim.awkward);
        cutter.is_awkward = !lists_rows && work->aim.awkward;
        cutter.sets_up = plan->sets_up | (lists_rows ? SETS_UP_OTHER_SAMPLES : 0U);
        phase = join_phases(&cutter);
        cutter.limits = work->aim.limits;
        if (cutter.is_awkward && work->batch.target.is_cut_off)
            cutter.limits.end_y = work->aim.end_y;
        cutter.limits.lead = plan->lead;
        cutter.limits.slack = unit->shares_images ? 0 : work->aim.limits.width;
        cutter.limits.needs = lists_rows                               ? WHOLE_SPANS
                              : cutter.sets_up & SETS_UP_OTHER_SAMPLES ? ANY_SAMPLES
                                                                       : FIRST_SAMPLES;
        cutter.tests_early = tests_early(&cutter);
        size_t end = first_of_phase(run, phase);
        draw_primitives(&cutter, first, end);
        first = end;
    }
    if (unit->state.color_image.size == HTX_8BIT)
        KERNEL(end_byte_writes)(unit, run);
}

bool KERNEL(can_share)(htx_unit *unit)
{
    const htx_state *state = &unit->state;
    if (cycle_type(state) >= HTX_COPY || state->color_image.size < HTX_16BIT)
        return false;
    const draw_plan *plan = current_plan(unit);
    uint32_t width = state->color_image.width;
    return !plan->recurrent && !plan->holds_combined && !plan->previous_memory &&
           !plan->sees_next_span && (uint32_t)state->scissor.right_10_2 <= width * 4 &&
           width % 2 == 0;
}
