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
    work->aim =
        (image_aim){.end_x = end_x,
                    .end_y = end_y,
                    .serves_with_depth = plan->uses_depth,
                    .serves_without_depth = !plan->uses_depth ||
                                            (bytes == 2 && rows == end_y && !collide && !odd_depth),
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
