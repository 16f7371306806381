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

/* Swizzled memory is in order only a word at a time, so granules start with one: of the colour
 * image, unless all its pixels do. Returns whether they then start in the middle of the depth
 * image's. */
static bool align_granules(const htx_unit *unit, bool uses_depth, row_limits *limits)
{
    const htx_image *image = &unit->state.color_image;
    const bool swizzled = unit->memory.swizzle;
    uint32_t bytes = bytes_per_pixel(image);
    uint32_t first_depth = depth_address(&unit->state, 0, 0) / 2;
    uint32_t first = bytes == 4 ? first_depth : pixel_address(image, 0, 0) / bytes;
    limits->pair_mask = bytes == 1 ? 3 : swizzled && (bytes == 2 || uses_depth);
    limits->parity = (int32_t)(first & 3);
    return uses_depth && swizzled && (first ^ first_depth) & 1;
}

/* The images where they lie, as far as they are in RDRAM. */
static draw_target target_at(const htx_memory *memory, uint32_t color, uint32_t pixel_bytes,
                             uint32_t depth)
{
    uint32_t color_end = pixels_in_memory(memory, color, pixel_bytes);
    uint32_t depth_end = pixels_in_memory(memory, depth, 2);
    color = color_end ? color : 0;
    depth = depth_end ? depth : 0;
    return (draw_target){.color = memory->rdram + color,
                         .color_hidden = memory->hidden + color / 2,
                         .depth = memory->rdram + depth,
                         .depth_hidden = memory->hidden + depth / 2,
                         .swizzled = memory->swizzle != 0,
                         .color_end = color_end,
                         .depth_end = depth_end};
}

/* Finds out how the images are reached, down to `end_y` and across to `end_x`. */
static void aim(htx_unit *unit, bool uses_depth, int32_t end_x, int32_t end_y)
{
    const htx_state *state = &unit->state;
    const htx_image *image = &state->color_image;
    const htx_memory *memory = &unit->memory;
    const int32_t width = (int32_t)image->width; /* 0 until an image is set */
    const uint32_t bytes = bytes_per_pixel(image);
    const uint32_t color = pixel_address(image, 0, 0);
    const uint32_t depth = uses_depth ? depth_address(state, 0, 0) : color;
    const uint32_t pixels = (uint32_t)(end_y * width);

    draw_target target = target_at(memory, color, bytes, depth);
    target.depth_end = uses_depth ? target.depth_end : target.color_end;
    uint32_t inside = target.color_end < target.depth_end ? target.color_end : target.depth_end;
    row_limits limits = {.width = width,
                         .end_y = inside < pixels ? (int32_t)(inside / image->width) : end_y,
                         .rows_in_span = width && end_x > width ? (end_x + 3) / width + 1 : 0};
    target.odd_depth = align_granules(unit, uses_depth, &limits);
    /* Without depth, rows past the end are skipped, and the others keep their fast kernels. */
    target.is_cut_off = inside < pixels && (uses_depth || !limits.end_y);
    target.converts = conversion_of(image, !target.odd_depth && !target.is_cut_off);
    target.deep = bytes == 4 || target.converts != NOT_CONVERTED;

    int32_t distance = (int32_t)(depth - color);
    bool collide = uses_depth && images_collide(state, memory, pixels + (uint32_t)(end_x - width));
    bool awkward = collide || target.is_cut_off;
    bool comes_back = wraps(memory, color, pixels * bytes) || wraps(memory, depth, pixels * 2);
    bool loses_bytes = bytes == 1 && target.color_end < pixels; /* which still leave hidden bits */
    workspace_of(unit)->batch.target = target;
    workspace_of(unit)->aim = (image_aim){
        .end_x = end_x,
        .end_y = end_y,
        .serves_with_depth = uses_depth,
        .serves_without_depth = !uses_depth || (bytes == 2 && !awkward && !target.odd_depth),
        .collide = collide,
        .awkward = awkward,
        .one_by_one = awkward && (comes_back || loses_bytes),
        .same_image = uses_depth && color == depth,
        .distance = distance,
        .pixel_bytes_log2 = (uint32_t)log2_floor(bytes),
        .limits = limits};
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
        aim(unit, plan->uses_depth, (right + 3) >> 2, (bottom + 3) >> 2);
}
