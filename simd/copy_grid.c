/* Copy mode for upright rectangles, eight columns of GRANULES rows at a time. */
#include "simd/copy.h"
#include "simd/grid.h"
#include "simd/pixels.h"

typedef struct grid_copy {
    texel_grid grid;
    const uint16_t *palette;
    uint8_t *image, *hidden;
    bool swizzled;
    uint32_t width;
    int32_t x;
    size_t granules;
    vec opaque; /* all ones if there is no alpha test */
} grid_copy;

/* `size` is that of an index, or HTX_16BIT for texels that need no palette. */
INLINE void copy_rows(const grid_copy *copy, int32_t top, int32_t end_y, unsigned size,
                      bool shuffled)
{
    const texel_grid *grid = &copy->grid;
    const tmem_window all = window_of(grid->tmem, grid->reach, 0, grid->reach);
    const uint16_t *palette = copy->palette;
    uint8_t *image = copy->image;
    uint8_t *hidden = copy->hidden;
    bool swizzled = copy->swizzled;
    int32_t shuffles = grid->shuffles;
    size_t granules = copy->granules;
    vec rows_left = splat(end_y - top) - (lane_numbers() >> 3);

    for (int32_t y = top; y < end_y; y += GRANULES, rows_left -= GRANULES) {
        const grid_rows rows = grid_rows_at(grid, 0, (size_t)(y - top));
        vec row_exists = keep(greater(rows_left, splat(0)), splat(1));
        uint32_t offsets[GRANULES];
        offsets_of_rows(copy->x, y, end_y, copy->width, offsets);

        /* From the right, so that where a row runs into the next, the next is written last. */
        for (size_t column = granules; column-- > 0;) {
            vec texels;
            if (shuffled) {
                shuffle_texels(grid, &rows, column, shuffles, size == HTX_4BIT, 1, &texels);
            } else {
                vec address = grid_address(grid, &rows, 0, column);
                texels = to_top(fetch(&all, address), address, size);
            }
            if (size != HTX_16BIT)
                texels = through_palette(palette, size, texels);

            vec inside = column_value(grid->columns->first_sample, column) & row_exists;
            mask written = greater((texels | copy->opaque) & inside, splat(0));
            write_halfwords(
                image + column * 16, hidden + column * 8, offsets, swizzled, written,
                (halfwords){texels, (texels & 1) * 3},
                read_halfwords(image + column * 16, hidden + column * 8, offsets, swizzled));
        }
    }
}

INLINE void copy_all(const copy_job *job, grid_copy *copy, unsigned size)
{
    int32_t end_y = end_row_of(job->primitive);
    for (int32_t top = first_row_of(job->primitive); top < end_y; top += LANES) {
        vec rows = copied_rows(job, top, end_y);
        set_rows(&copy->grid, rows, rows);
        if (HAS_SHUFFLES && copy->grid.shuffled)
            copy_rows(copy, top, min32(top + LANES, end_y), size, true);
        else
            copy_rows(copy, top, min32(top + LANES, end_y), size, false);
    }
}

INLINE void plan_columns(const copy_job *job, const row_span *span, grid_copy *copy)
{
    const htx_primitive *primitive = job->primitive;
    const tile_axis s = axis_of(&job->tile->s);
    vec pixel = lane_numbers() + splat(copy->x - span->left);
    for (size_t i = 0; i * GRANULES < copy->granules; i++, pixel += LANES) {
        vec inside = clamp(pixel, 0, span->right - span->left);
        vec column = copied_columns(&s, primitive->start[ATTR_S], primitive->per_x[ATTR_S], inside);
        set_columns(&copy->grid, i, column, column);
        copy->grid.columns->first_sample[i] = keep(equal(inside, pixel), splat(1));
    }
    end_columns(&copy->grid);
}

bool KERNEL(copy_grid)(const copy_job *job, const row_span *span)
{
    htx_unit *unit = job->unit;
    const htx_image *image = &unit->state.color_image;
    const htx_memory *memory = &unit->memory;
    grid_copy copy;
    copy.swizzled = memory->swizzle;
    copy.x = copy.swizzled ? span->left & ~1 : span->left;
    copy.granules = (size_t)(span->right - copy.x) / 8 + 1;
    uint32_t end =
        pixel_address(image, copy.x + (int32_t)copy.granules * 8, end_row_of(job->primitive) - 1);
    if (image->size != HTX_16BIT || image->width < 8 || end > memory->size ||
        (copy.swizzled && (image->address & 2 || image->width & 1)) ||
        (job->indexed ? !job->palette : job->tile->size != HTX_16BIT))
        return false;

    copy.palette = job->palette;
    copy.image = memory->rdram + image->address;
    copy.hidden = memory->hidden + image->address / 2;
    copy.width = image->width;
    copy.opaque = splat(has_render(&unit->state, HTX_RENDER_ALPHA_COMPARE) ? 0 : -1);
    begin_grid(&copy.grid, unit, job->tile);
    plan_columns(job, span, &copy);

    ran(unit, job->indexed ? "copy-grid-indexed" : "copy-grid");
    if (!job->indexed)
        copy_all(job, &copy, HTX_16BIT);
    else if (job->tile->size == HTX_4BIT)
        copy_all(job, &copy, HTX_4BIT);
    else
        copy_all(job, &copy, HTX_8BIT);
    return true;
}
