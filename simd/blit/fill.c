/* Fill mode. */
#include "simd/blit/runs.h"

typedef struct fill_job {
    htx_unit *unit;
    htx_memory memory;
    htx_image image;
    bool from_left;
    const uint16_t *pattern;
} fill_job;

INLINE void fill_pixels(const fill_job *filler, int32_t x, int32_t y, uint32_t count)
{
    uint32_t address = pixel_address(&filler->image, x, y);
    if (filler->image.size == HTX_8BIT) {
        const uint16_t *pattern = filler->pattern + (address >> 1 & 1);
        KERNEL(write_byte_run)(filler->unit, address, count, filler->from_left, pattern);
    } else {
        write_run(&filler->memory, address, count << (filler->image.size - HTX_16BIT),
                  filler->pattern, RUN_PATTERN);
    }
    filler->unit->stats.pixels += count;
}

void KERNEL(fill)(htx_unit *unit, const htx_primitive *primitive)
{
    const htx_state *state = &unit->state;
    vec *pattern = workspace_of(unit)->row_room.texels + 1;
    const fill_job filler = {unit, unit->memory, state->color_image, primitive->left_major,
                             lanes_of(pattern)};
    bool bytes = filler.image.size == HTX_8BIT;
    for (size_t i = 0; i < (bytes ? WIDEST_ROW / 2 / LANES + 1 : 1); i++)
        pattern[i] = swap_halves(low_lane_first((vec)splat_wide(state->fill_color)));
    if (bytes)
        begin_byte_writes(unit);
    ran(unit, bytes ? "fill-bytes" : "fill");

    row_span span;
    uint32_t rows = (uint32_t)(end_row_of(primitive) - first_row_of(primitive));
    if (primitive->rectangle && !bytes && !state->scissor.one_field &&
        rectangle_span(&state->scissor, primitive, &span) &&
        length_of(&span) >= filler.image.width) {
        /* The rows join up, as in most clears. */
        uint32_t joined = (rows - 1) * filler.image.width + length_of(&span);
        fill_pixels(&filler, span.left, first_row_of(primitive), joined);
        unit->stats.pixels += rows * length_of(&span) - joined;
        return;
    }
    span_walk walk;
    for (start_walk(&walk, &state->scissor, primitive); walk_on(&walk);)
        fill_pixels(&filler, walk.span.left, walk.span.y, length_of(&walk.span));
}
