/* How a run reaches the colour and depth images. */
#include "simd/kernels.h"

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

/* Whether addresses wrap within the first `bytes` of an image, which brings it back into RDRAM. */
static bool wraps(const htx_memory *memory, uint32_t address, uint32_t bytes)
{
    return memory_wrap(memory, address + bytes) != address + bytes;
}

static uint32_t pixels_in_memory(const htx_memory *memory, uint32_t address, uint32_t pixel_bytes)
{
    return address < memory->size ? (memory->size - address) / pixel_bytes : 0;
}

static conversion conversion_of(const htx_image *image, bool is_usual)
{
    switch (image->size) {
    case HTX_4BIT: return FROM_4BIT;
    case HTX_8BIT: return FROM_8BIT;
    case HTX_16BIT:
        return image->format != HTX_RGBA ? FROM_IA16 : is_usual ? NOT_CONVERTED : FROM_RGBA16;
    default: return is_usual ? NOT_CONVERTED : FROM_RGBA32;
    }
}

/* Finds out how the images are reached, down to `end_y` and across to `end_x`. */
static void aim(htx_unit *unit, const draw_plan *plan, int32_t end_x, int32_t end_y)
{
    const htx_state *state = &unit->state;
    const htx_image *image = &state->color_image;
    const htx_memory *memory = &unit->memory;
    const int32_t width = (int32_t)image->width;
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

    uint32_t reach = (uint32_t)(end_y * width); /* the width is 0 until an image is set */
    uint32_t color_end = pixels_in_memory(memory, color, bytes);
    uint32_t depth_end = plan->uses_depth ? pixels_in_memory(memory, depth, 2) : color_end;
    uint32_t end = color_end < depth_end ? color_end : depth_end;
    int32_t rows = end < reach ? (int32_t)(end / image->width) : end_y;
    /* Without depth, rows past the end are skipped, and the others need not wait for them. */
    bool is_cut_off = rows < end_y && (plan->uses_depth || !rows);
    bool comes_back = wraps(memory, color, reach * bytes) || wraps(memory, depth, reach * 2);

    int32_t distance = (int32_t)(depth - color);
    uint32_t pixels = (uint32_t)((end_y - 1) * width + end_x);
    bool collide = plan->uses_depth && images_collide(state, memory, pixels);
    bool are_neighbors = collide && bytes == 2 && distance > -4 && distance < 4;
    bool one_by_one = are_neighbors || ((collide || is_cut_off) && comes_back) ||
                      (is_cut_off && bytes == 1 && color_end < reach);
    conversion converts = conversion_of(image, !odd_depth && !is_cut_off);

    workspace *work = workspace_of(unit);
    work->aim =
        (image_aim){.end_x = end_x,
                    .end_y = end_y,
                    .serves_with_depth = plan->uses_depth,
                    .serves_without_depth = !plan->uses_depth ||
                                            (bytes == 2 && rows == end_y && !collide && !odd_depth),
                    .collide = collide,
                    .awkward = collide || is_cut_off,
                    .one_by_one = one_by_one,
                    .same_image = plan->uses_depth && color == depth,
                    .distance = distance,
                    .pixel_bytes_log2 = (uint32_t)log2_floor(bytes),
                    .limits = {.width = width,
                               .end_y = rows,
                               .rows_in_span = width && end_x > width ? (end_x + 3) / width + 1 : 0,
                               .pair_mask = (int32_t)word_pixels - 1,
                               .parity = (int32_t)(first_pixel & 3)}};
    color = color_end ? color : 0;
    depth = depth_end ? depth : 0;
    work->batch.target = (draw_target){.color = memory->rdram + color,
                                       .color_hidden = memory->hidden + color / 2,
                                       .depth = memory->rdram + depth,
                                       .depth_hidden = memory->hidden + depth / 2,
                                       .swizzled = memory->swizzle != 0,
                                       .deep = bytes == 4 || converts != NOT_CONVERTED,
                                       .odd_depth = odd_depth,
                                       .converts = converts,
                                       .is_cut_off = is_cut_off,
                                       .color_end = color_end,
                                       .depth_end = depth_end};
}

void KERNEL(keep_aim)(htx_unit *unit, const draw_plan *plan, const htx_primitive *first,
                      const htx_primitive *end)
{
    image_aim *found = &workspace_of(unit)->aim;
    if (!serves(found, plan))
        found->end_x = found->end_y = 0;
    int32_t right = max32(found->end_x, (int32_t)unit->state.color_image.width) * 4;
    int32_t bottom = found->end_y * 4;
    for (const htx_primitive *one = first; one < end; one++) {
        right = max32(right, one->scissor.right_10_2);
        bottom = max32(bottom, one->end_y);
    }
    if (right > found->end_x * 4 || bottom > found->end_y * 4)
        aim(unit, plan, (right + 3) >> 2, (bottom + 3) >> 2);
}
