/* Copy mode: the choice of a way. */
#include "simd/blit/copy.h"
#include "simd/texture/grid.h"

bool KERNEL(copy)(htx_unit *unit, const htx_primitive *primitive)
{
    const htx_state *state = &unit->state;
    const htx_image *image = &state->color_image;
    /* A rejected byte's neighbour takes a hidden bit from the bytes before. */
    if (image->size == HTX_8BIT && has_render(state, HTX_RENDER_ALPHA_COMPARE))
        return false;

    const htx_tile *tile = &state->tile[primitive->tile];
    bool indexed = has_mode(state, HTX_MODE_TLUT);
    row_span span = {0};
    bool upright = suits_grid(state, primitive) && image->size == HTX_16BIT &&
                   writes_in_runs(image, primitive) && tile->format != HTX_YUV &&
                   !has_mode(state, HTX_MODE_PERSPECTIVE) && !has_levels(state, primitive) &&
                   rectangle_span(&state->scissor, primitive, &span);
    const copy_job job = {.unit = unit,
                          .primitive = primitive,
                          .tile = tile,
                          .indexed = indexed,
                          .palette = indexed ? KERNEL(palette_for)(unit, tile) : NULL,
                          .left = span.left,
                          .right = span.right};
    if (upright && (KERNEL(copy_in_order)(&job) || KERNEL(copy_grid)(&job)))
        unit->stats.pixels +=
            (uint32_t)(end_row_of(primitive) - first_row_of(primitive)) * length_of(&span);
    else
        KERNEL(copy_spans)(&job);
    return true;
}
