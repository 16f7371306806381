/* Copy mode: the choice of a route. */
#include "simd/blit/narrower.h"
#include "simd/texture/grid.h"

/* Whether each texel and each pixel is a halfword, and every row starts at the same place in a
 * word. */
INLINE bool suits_halfwords(const htx_state *state, const htx_primitive *any, const htx_tile *tile)
{
    const htx_image *image = &state->color_image;
    return !has_mode(state, HTX_MODE_PERSPECTIVE) && !has_levels(state, any) &&
           tile->format != HTX_YUV && (has_mode(state, HTX_MODE_TLUT) || tile->size == HTX_16BIT) &&
           image->size == HTX_16BIT && !((image->address | image->width) & 1);
}

/* Whether it is a rectangle whose S depends on x alone and T on y alone, all in RDRAM. */
INLINE bool is_upright(const htx_unit *unit, const htx_primitive *primitive)
{
    const htx_image *image = &unit->state.color_image;
    return suits_grid(&unit->state, primitive) &&
           image->address + (uint32_t)end_row_of(primitive) * image->width * 2 <= unit->memory.size;
}

INLINE bool is_tiny(const htx_primitive *rectangle)
{
    return rectangle->end_y - rectangle->top_y <= 2 * 4 &&
           rectangle->upper.x_s11_16 - rectangle->major.x_s11_16 < 4U << 16;
}

__attribute__((noinline)) static void copy_last_rows(const copy_job *job)
{
    htx_primitive rest = *job->primitive;
    rest.top_y = max32(rest.top_y, job->top * 4);
    KERNEL(copy_spans)(job->unit, &rest, &rest + 1);
}

/* Returns whether that finished the job. */
INLINE bool try_route(copy_job *job, int32_t (*route)(const copy_job *), const char *name)
{
    int32_t top = job->top;
    job->top = route(job);
    if (job->top > top)
        ran(job->unit, name);
    return job->top == job->end_y;
}

/* Only AVX-512 can shuffle a whole palette, and store less than a vector to a tiny image. */
INLINE bool needs_widest(const copy_job *job)
{
    return job->size == HTX_8BIT || job->unit->state.color_image.width < LANES / 2;
}

INLINE void copy_upright(copy_job *job, const htx_primitive *rectangle)
{
    row_span span;
    if (!rectangle_span(&rectangle->scissor, rectangle, &span))
        return;
    job->primitive = rectangle;
    job->top = first_row_of(rectangle);
    job->end_y = end_row_of(rectangle);
    job->left = span.left;
    job->right = span.right;
    bool is_narrow = has_short_rows(rectangle, LANES / 4);
    bool is_low = job->end_y - job->top <= (is_narrow ? 2 * GRANULES : GRANULES / 2);
    if (needs_widest(job))
        is_narrow = is_low = false;
    if (!try_route(job, NARROWER_IF(is_narrow, copy_in_order), "copy-in-order") &&
        !try_route(job, NARROWER_IF(is_low, copy_grid), "copy-grid"))
        copy_last_rows(job);
}

void KERNEL(copy)(htx_unit *unit, const htx_run *run)
{
    const htx_primitive *end = run->primitives + run->count;
    const htx_tile *tile = &unit->state.tile[run->primitives->tile];
    bool indexed = has_mode(&unit->state, HTX_MODE_TLUT);
    copy_job job; /* copy_upright() has the rest */
    job.unit = unit;
    job.tile = tile;
    job.size = indexed ? (unsigned)min32(tile->size, HTX_8BIT) : HTX_16BIT;
    job.palette = NULL;
    if (!suits_halfwords(&unit->state, run->primitives, tile) ||
        (indexed && !(job.palette = KERNEL(palette_for)(unit, tile)))) {
        KERNEL(copy_spans)(unit, run->primitives, end);
        return;
    }
    for (const htx_primitive *first = run->primitives, *next; first < end; first = next) {
        /* Tiny rectangles are quicker as spans, if there are enough of them to share vectors. */
        bool has_company =
            end - first >= 3 && is_tiny(first) && is_tiny(first + 1) && is_tiny(first + 2);
        next = first + 1;
        if (!has_company && is_upright(unit, first)) {
            copy_upright(&job, first);
            continue;
        }
        while (next < end && (is_tiny(next) || !is_upright(unit, next)))
            next++;
        KERNEL(copy_spans)(unit, first, next);
    }
}
