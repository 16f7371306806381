/* One-cycle and two-cycle mode: what a run needs, where it is drawn, and by which way. */
#include "simd/raster/cut.h"

/* Whether one pixel's colour can be another's depth. */
static bool images_collide(const htx_state *state, const htx_memory *memory, uint32_t pixels)
{
    const htx_image *image = &state->color_image;
    uint32_t color = pixel_address(image, 0, 0);
    uint32_t depth = depth_address(state, 0, 0);
    if (color == depth && image->size == HTX_16BIT)
        return false;
    return memory_wrap(memory, depth - color) < pixels * bytes_per_pixel(image) ||
           memory_wrap(memory, color - depth) < pixels * 2;
}

/* How many of the first `rows` of an image lie wholly in RDRAM. */
static int32_t rows_in_memory(const htx_memory *memory, uint32_t address, uint32_t row_bytes,
                              int32_t rows)
{
    if (address + (uint32_t)rows * row_bytes <= memory->size)
        return rows;
    return address < memory->size ? (int32_t)((memory->size - address) / row_bytes) : 0;
}

static conversion conversion_of(const htx_image *image, bool odd_depth)
{
    switch (image->size) {
    case HTX_4BIT: return FROM_4BIT;
    case HTX_8BIT: return FROM_8BIT;
    case HTX_16BIT:
        return image->format != HTX_RGBA ? FROM_IA16 : odd_depth ? FROM_RGBA16 : NOT_CONVERTED;
    default: return NOT_CONVERTED;
    }
}

/* Finds out how the images are reached, down to `end_y` and across to `end_x`. */
static void aim(htx_unit *unit, const draw_plan *plan, int32_t end_x, int32_t end_y)
{
    const htx_state *state = &unit->state;
    const htx_image *image = &state->color_image;
    const htx_memory *memory = &unit->memory;
    uint32_t color = pixel_address(image, 0, 0);
    uint32_t depth = plan->uses_depth ? depth_address(state, 0, 0) : color;
    uint32_t bytes = bytes_per_pixel(image);
    /* Swizzled memory is in order only a word at a time, so granules start with one: of the colour
     * image, unless all its pixels do. */
    uint32_t word_pixels = bytes == 1                                            ? 4
                           : memory->swizzle && (bytes == 2 || plan->uses_depth) ? 2
                                                                                 : 1;
    uint32_t first_pixel = bytes == 4 ? depth / 2 : color / bytes;
    bool odd_depth = plan->uses_depth && memory->swizzle && (first_pixel ^ depth / 2) & 1;
    int32_t rows = rows_in_memory(memory, color, image->width * bytes, end_y);
    if (plan->uses_depth)
        rows = rows_in_memory(memory, depth, image->width * 2, rows);
    uint32_t pixels = (uint32_t)(end_y - 1) * image->width + (uint32_t)end_x;
    bool collide = plan->uses_depth && images_collide(state, memory, pixels);
    conversion converts = conversion_of(image, odd_depth);

    workspace *work = workspace_of(unit);
    work->aim = (image_aim){.end_x = end_x,
                            .end_y = end_y,
                            .uses_depth = plan->uses_depth,
                            .collide = collide,
                            .one_by_one = collide || !rows || (plan->uses_depth && rows < end_y),
                            .same_image = plan->uses_depth && color == depth,
                            .limits = {.width = (int32_t)image->width,
                                       .end_y = rows,
                                       .pair_mask = (int32_t)word_pixels - 1,
                                       .parity = (int32_t)(first_pixel & 3)}};
    color = rows ? color : 0;
    depth = rows ? depth : 0;
    work->batch.target = (draw_target){.color = memory->rdram + color,
                                       .color_hidden = memory->hidden + color / 2,
                                       .depth = memory->rdram + depth,
                                       .depth_hidden = memory->hidden + depth / 2,
                                       .swizzled = memory->swizzle != 0,
                                       .deep = bytes == 4 || converts != NOT_CONVERTED,
                                       .odd_depth = odd_depth,
                                       .converts = converts};
}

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
        work->plan = KERNEL(find_plan)(&unit->state, &work->plans, &work->batch);
    refresh_constants(&unit->state, changed, constants);
    if (RARELY(work->plan->holds_combined)) {
        spread_color(&unit->leftovers.combined, constants->combined);
        for (unsigned channel = RED; channel <= ALPHA; channel++)
            constants->combined[channel] = wrap_nine_bits(constants->combined[channel]);
    }
    if (changed & CHANGED_BOUNDS || work->plan->uses_depth != work->aim.uses_depth)
        work->aim.end_x = work->aim.end_y = 0;
    return work->plan;
}

/* For the primitives from `first` to before `end`. */
static void keep_aim(htx_unit *unit, const draw_plan *plan, const htx_primitive *first,
                     const htx_primitive *end)
{
    const image_aim *found = &workspace_of(unit)->aim;
    int32_t right = max32(found->end_x, (int32_t)unit->state.color_image.width) * 4;
    int32_t bottom = found->end_y * 4;
    for (const htx_primitive *one = first; one < end; one++) {
        right = max32(right, one->scissor.right_10_2);
        bottom = max32(bottom, one->end_y);
    }
    if (right > found->end_x * 4 || bottom > found->end_y * 4)
        aim(unit, plan, (right + 3) >> 2, (bottom + 3) >> 2);
}

static size_t first_of_phase(const htx_run *run, size_t phase)
{
    return phase < run->phase_count ? run->phases[phase].first : run->count;
}

INLINE void take_up_phase(row_cutter *cutter, size_t phase)
{
    const htx_run *run = cutter->batch->run;
    if (phase)
        htx_enter_phase(cutter->unit, &run->phases[phase]);
    cutter->plan = current_plan(cutter->unit);
    cutter->phase = phase;
    cutter->next_phases_owner = owner_of(first_of_phase(run, phase + 1));
}

static bool tests_early(const row_cutter *cutter)
{
    return cutter->plan->tests_early && cutter->limits.needs != WHOLE_SPANS &&
           !workspace_of(cutter->unit)->aim.same_image &&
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

static unsigned set_up_for(const draw_plan *plan)
{
    return (plan->shade_color || plan->shade_alpha ? SETS_UP_SHADE : 0U) |
           (plan->aliased ? 0U : SETS_UP_OTHER_SAMPLES) |
           (plan->wants_lod || plan->sees_next_span ? SETS_UP_NEIGHBORS : 0U);
}

/* Games change modes every few triangles. Phases that follow the cutter's can be walked with it if
 * they reach the images in the same way, and then leave nothing in the chip for each other.
 * Returns the first that cannot. */
static size_t join_phases(row_cutter *cutter)
{
    const htx_run *run = cutter->batch->run;
    const workspace *work = workspace_of(cutter->unit);
    size_t end = cutter->phase + 1;
    for (; end < run->phase_count && cutter->plan->shares_walk && !work->aim.one_by_one; end++) {
        const draw_plan *plan = kept_plan(&work->plans, run->phases[end].modes);
        if (!plan || !plan->shares_walk || plan->uses_depth != cutter->plan->uses_depth)
            break;
        cutter->sets_up |= set_up_for(plan);
    }
    return end;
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

static void draw_primitives(row_cutter *cutter, size_t first, size_t end)
{
    const pixel_batch *batch = cutter->batch;
    /* Rectangles go a column at a time, and an 8-bit image would show that. */
    bool has_rectangles = cutter->plan->suits_rectangles && !batch->list.one_by_one &&
                          batch->target.converts != FROM_8BIT;
    bool is_alone = end - first == 1;
    for (size_t i = first; i < end && has_rectangles; i++) {
        if (!deserves_own_batches(&batch->run->primitives[i], is_alone))
            continue;
        if (first < i)
            KERNEL(cut)(cutter, first, i);
        if (owner_of(i) >= cutter->next_phases_owner)
            KERNEL(reach_phase)(cutter, owner_of(i));
        first = i + (cutter->plan->suits_rectangles &&
                     KERNEL(draw_rectangle)(cutter, &batch->run->primitives[i]));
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
        keep_aim(unit, plan, run->primitives + first, run->primitives + run->count);
        work->batch.list.one_by_one = work->aim.one_by_one || plan->previous_memory;
        bool lists_rows = work->batch.list.one_by_one || plan->needs_rows;
        cutter.sets_up = set_up_for(plan) | (lists_rows ? SETS_UP_OTHER_SAMPLES : 0U);
        phase = join_phases(&cutter);
        cutter.limits = work->aim.limits;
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
