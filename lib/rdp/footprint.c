#include "lib/rdp/footprint.h"
#include "lib/rdp/backend.h"

/* The first `columns` pixels of each row, which may be more than the width. */
static htx_range pixels_of(const htx_image *image, htx_rows rows, uint32_t columns)
{
    if (rows.top >= rows.end)
        return (htx_range){0, 0};
    return (htx_range){pixel_address(image, 0, rows.top),
                       pixel_address(image, (int32_t)columns, rows.end - 1)};
}

htx_range htx_spans_footprint(const htx_image *image, htx_rows rows, uint32_t right_10_2)
{
    /* A span includes the pixel that the scissor's right side is in. Copy mode keeps an odd image
     * address, and stores a span from the right backwards: each moves its bytes by one. */
    htx_range range = pixels_of(image, rows, right_10_2 / 4 + 1);
    return range_is_empty(range) ? range : (htx_range){range.start - 1, range.end + 1};
}

static htx_rows depth_rows(const htx_state *state, htx_rows rows)
{
    bool used = cycle_type(state) < HTX_COPY &&
                has_render(state, HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE);
    return used ? rows : (htx_rows){0, 0};
}

htx_footprint htx_rows_footprint(const htx_state *state, htx_rows rows)
{
    const htx_image depth = depth_image(state);
    return (htx_footprint){pixels_of(&state->color_image, rows, depth.width),
                           pixels_of(&depth, depth_rows(state, rows), depth.width)};
}

htx_footprint htx_primitive_footprint(const htx_state *state, htx_rows rows)
{
    const htx_image depth = depth_image(state);
    uint32_t right_10_2 = (uint32_t)state->scissor.right_10_2;
    return (htx_footprint){htx_spans_footprint(&state->color_image, rows, right_10_2),
                           htx_spans_footprint(&depth, depth_rows(state, rows), right_10_2)};
}

htx_range htx_load_footprint(const htx_load *load)
{
    enum { STEP_READS = 8 }; /* bytes, even where it then moves on by only two */
    if (!load->rows || !load->steps)
        return (htx_range){0, 0};
    uint32_t last_step = (load->rows - 1) * load->row_bytes + (load->steps - 1) * load->step_bytes;
    return (htx_range){load->address, load->address + last_step + STEP_READS};
}
