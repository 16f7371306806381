/* One-cycle and two-cycle mode: what a primitive needs, where it is drawn, and by which way. */
#include "ref/rdp/bytes.h"
#include "simd/kernels.h"

static bool stays_in_rows(const htx_state *state)
{
    uint32_t width = state->color_image.width;
    return (uint32_t)state->scissor.right_10_2 <= width * 4 && width % 8 == 0;
}

/* How far to the right of x = 0 a primitive's granules can reach. */
static int32_t reach_of(const htx_state *state)
{
    int32_t width = (int32_t)state->color_image.width;
    return stays_in_rows(state) ? width : max32(width, (state->scissor.right_10_2 >> 2) + 8);
}

/* Whether one pixel's colour can be another's depth. */
static bool images_collide(const htx_state *state, int32_t top, int32_t end)
{
    const htx_image *image = &state->color_image;
    uint32_t pixels = (uint32_t)((end - 1 - top) * (int32_t)image->width + reach_of(state));
    uint32_t color = pixel_address(image, 0, top);
    uint32_t depth = depth_address(state, 0, top);
    if (color == depth && image->size == HTX_16BIT)
        return false;
    return ((depth - color) & HTX_ADDRESS_MASK) < pixels * bytes_per_pixel(image) ||
           ((color - depth) & HTX_ADDRESS_MASK) < pixels * 2;
}

/* Chooses between drawing rows in place and staging them. Returns false if neither will do. */
static bool aim(htx_unit *unit, int32_t top, int32_t end)
{
    const htx_state *state = &unit->state;
    const draw_plan *plan = &workspace_of(unit)->plan;
    if (plan->recurrent || (plan->uses_depth && images_collide(state, top, end)))
        return false;

    pixel_batch *batch = &workspace_of(unit)->batch;
    const htx_image *image = &state->color_image;
    const htx_memory *memory = &unit->memory;
    bool deep = image->size == HTX_32BIT;
    uint32_t color = pixel_address(image, 0, 0);
    uint32_t depth = plan->uses_depth ? depth_address(state, 0, 0) : color;
    uint32_t pixels = (uint32_t)((end - 1) * (int32_t)image->width + reach_of(state));
    bool in_pairs = memory->swizzle && (!deep || plan->uses_depth);

    batch->staged = !(deep || (image->size == HTX_16BIT && image->format == HTX_RGBA)) ||
                    color + (pixels << (1 + deep)) > memory->size ||
                    depth + pixels * 2 > memory->size ||
                    (in_pairs && ((color | depth) & 2 || image->width & 1));
    batch->deep = deep || batch->staged;
    batch->alignment_mask = in_pairs && !batch->staged ? ~1 : ~0;
    if (batch->staged)
        return true;
    batch->target =
        (draw_target){memory->rdram + color, memory->hidden + color / 2, memory->rdram + depth,
                      memory->hidden + depth / 2, memory->swizzle != 0};
    return true;
}

static void follow_changes(htx_unit *unit)
{
    workspace *work = workspace_of(unit);
    if (unit->changed & CHANGED_MODES) {
        KERNEL(make_plan)(&unit->state, &work->batch, &work->plan);
        work->batch.culls_to_skip = 0;
    }
    if (unit->changed & (CHANGED_MODES | CHANGED_COLORS))
        KERNEL(refresh_constants)(&work->plan);
    if (unit->changed & (CHANGED_MODES | CHANGED_BOUNDS))
        work->aimed = aim(unit, 0, scissor_end_row(&unit->state)) && !work->batch.staged;
    unit->changed &= CHANGED_TMEM;
}

INLINE const draw_plan *current_plan(htx_unit *unit)
{
    if (unit->changed & ~(uint32_t)CHANGED_TMEM)
        follow_changes(unit);
    return &workspace_of(unit)->plan;
}

bool KERNEL(draw_spans)(htx_unit *unit, const htx_primitive *primitive)
{
    const draw_plan *plan = current_plan(unit);
    if (!workspace_of(unit)->aimed && !aim(unit, first_row_of(primitive), end_row_of(primitive)))
        return false;
    if (unit->state.color_image.size == HTX_8BIT)
        begin_byte_writes(unit);

    pixel_batch *batch = &workspace_of(unit)->batch;
    batch->primitive = primitive;
    batch->direction = primitive->left_major ? 1 : -1;
    if (!primitive->rectangle || !KERNEL(draw_upright)(unit, plan, batch))
        KERNEL(draw_rows)(unit, plan, batch);
    return true;
}

bool KERNEL(can_share)(htx_unit *unit)
{
    const htx_state *state = &unit->state;
    if (cycle_type(state) >= HTX_COPY || state->color_image.size < HTX_16BIT)
        return false;
    const draw_plan *plan = current_plan(unit);
    return !plan->recurrent && !plan->previous_memory && !plan->sees_next_span &&
           stays_in_rows(state);
}
