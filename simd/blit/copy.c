/* Copy mode: the choice of a route. */
#include "simd/blit/copy.h"
#include "simd/texture/grid.h"

/* Quickest first. Each leaves to those below it the rows that it cannot draw. */
static const struct copy_route {
    const char *name;
    bool needs_upright;
    int32_t (*draw)(const copy_job *job);
} routes[] = {
    {"copy-in-order", true, KERNEL(copy_in_order)}, /* neither scaled nor wrapped */
    {"copy-grid", true, KERNEL(copy_grid)},
    {"copy-spans", false, KERNEL(copy_spans)},
};

/* Whether it is a rectangle whose S depends on x alone and T on y alone, with a halfword for each
 * texel and each pixel, all in RDRAM. If so, fills in the rest of the job. */
INLINE bool find_upright(copy_job *job)
{
    const htx_state *state = &job->unit->state;
    const htx_image *image = &state->color_image;
    bool indexed = has_mode(state, HTX_MODE_TLUT);
    row_span span;
    if (!suits_grid(state, job->primitive) || has_mode(state, HTX_MODE_PERSPECTIVE) ||
        has_levels(state, job->primitive) || job->tile->format == HTX_YUV ||
        (!indexed && job->tile->size != HTX_16BIT) || image->size != HTX_16BIT ||
        (image->address | image->width) & 1 ||
        footprint_of_rows(image, rows_of(job->primitive)).end > job->unit->memory.size ||
        !rectangle_span(&state->scissor, job->primitive, &span))
        return false;
    job->left = span.left;
    job->right = span.right;
    job->size = indexed ? (unsigned)min32(job->tile->size, HTX_8BIT) : HTX_16BIT;
    job->palette = indexed ? KERNEL(palette_for)(job->unit, job->tile) : NULL;
    return !indexed || job->palette;
}

void KERNEL(copy)(htx_unit *unit, const htx_primitive *primitive)
{
    copy_job job = {unit, primitive, &unit->state.tile[primitive->tile], first_row_of(primitive),
                    .end_y = end_row_of(primitive)};
    bool upright = find_upright(&job);
#pragma GCC unroll 3
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++) {
        int32_t top = job.top;
        if (upright || !routes[i].needs_upright)
            job.top = routes[i].draw(&job);
        if (job.top > top)
            ran(unit, routes[i].name);
        if (job.top == job.end_y)
            return;
    }
}
