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
    uint32_t distance = color > depth ? color - depth : depth - color;
    conversion converts = conversion_of(image, odd_depth);

    workspace *work = workspace_of(unit);
    work->aim = (image_aim){.end_x = end_x,
                            .end_y = end_y,
                            .uses_depth = plan->uses_depth,
                            .collide = collide,
                            .one_by_one = collide || !rows,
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
                                       .converts = converts,
                                       .apart = collide && bytes == 2 ? distance / 2 : 0};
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

static const image_aim *current_aim(htx_unit *unit, const draw_plan *plan, const htx_run *run)
{
    const image_aim *found = &workspace_of(unit)->aim;
    int32_t right = max32(found->end_x, (int32_t)unit->state.color_image.width) * 4;
    int32_t bottom = found->end_y * 4;
    for (size_t i = 0; i < run->count; i++) {
        right = max32(right, run->primitives[i].scissor.right_10_2);
        bottom = max32(bottom, run->primitives[i].end_y);
    }
    if (right > found->end_x * 4 || bottom > found->end_y * 4)
        aim(unit, plan, (right + 3) >> 2, (bottom + 3) >> 2);
    return found;
}

/* Among others, a small rectangle is better off sharing their batches. */
static bool deserves_own_batches(const htx_run *run, const htx_primitive *primitive)
{
    enum { FEWEST_GRANULES = 8 };
    if (!primitive->rectangle)
        return false;
    uint32_t columns = ((primitive->upper.x_s11_16 - primitive->major.x_s11_16) >> 16) / 8 + 1;
    uint32_t rows = (uint32_t)(end_row_of(primitive) - first_row_of(primitive));
    return run->count == 1 || rows * columns >= FEWEST_GRANULES;
}

void KERNEL(draw_run)(htx_unit *unit, const htx_run *run)
{
    row_cutter cutter;
    const draw_plan *plan = cutter.plan = current_plan(unit);
    const image_aim *images = current_aim(unit, plan, run);
    pixel_batch *batch = cutter.batch = &workspace_of(unit)->batch;
    batch->run = run;
    batch->list.one_by_one = images->one_by_one || plan->previous_memory;
    bool lists_rows = batch->list.one_by_one || plan->needs_rows;
    cutter.unit = unit;
    cutter.tests_early = plan->tests_early && !lists_rows && !images->same_image &&
                         batch->target.converts == NOT_CONVERTED;
    cutter.limits = images->limits;
    cutter.limits.slack = unit->shares_images ? 0 : images->limits.width;
    cutter.limits.needs = lists_rows ? WHOLE_SPANS : plan->aliased ? FIRST_SAMPLES : ANY_SAMPLES;

    /* Rectangles go a column at a time, and an 8-bit image would show that. */
    bool has_rectangles =
        plan->suits_rectangles && !images->one_by_one && batch->target.converts != FROM_8BIT;
    size_t first = 0;
    for (size_t i = 0; i < run->count && has_rectangles; i++) {
        if (!deserves_own_batches(run, &run->primitives[i]))
            continue;
        if (first < i)
            KERNEL(cut)(&cutter, first, i);
        first = i + KERNEL(draw_rectangle)(&cutter, &run->primitives[i]);
    }
    if (first < run->count)
        KERNEL(cut)(&cutter, first, run->count);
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
