/* Copy mode for upright rectangles, eight columns of GRANULES rows at a time. With two:
 *
 *     x   8 9 10 11 12 13 14 15   8 9 10 11 12 13 14 15
 *     y   4 4 4  4  4  4  4  4    5 5 5  5  5  5  5  5
 */
#include "simd/blit/copy.h"
#include "simd/pixel/pixels.h"
#include "simd/texture/grid.h"

typedef struct grid_copy {
    texel_grid grid;
    const uint16_t *palette;
    uint8_t *image, *hidden;
    bool swizzled;
    uint32_t width;
    int32_t x, end_y;
    size_t granules;
    vec opaque; /* all ones if there is no alpha test */
} grid_copy;

/* Up to LANES rows. `size` is the job's. */
INLINE void copy_rows(const grid_copy *copy, int32_t top, int32_t end_y, unsigned size,
                      int32_t shuffles)
{
    const texel_grid *grid = &copy->grid;
    const tmem_window all = window_of(grid->tmem, grid->reach, 0, grid->reach);
    uint16_t small_palette[LOOK_UP_SLACK]; /* which no store can change */
    const uint16_t *palette = size == HTX_4BIT
                                  ? memcpy(small_palette, copy->palette, sizeof small_palette)
                                  : copy->palette;
    bool swizzled = copy->swizzled;
    vec opaque = copy->opaque;
    size_t rows = (size_t)(end_y - top);
    uint32_t offsets[LANES];
    offsets_of_rows(top, end_y, copy->width, offsets);

    /* From the right, so that where a row runs into the next, the next is written last. A row that
     * is repeated to fill a vector only writes the same again. */
    for (size_t granule = copy->granules; granule-- > 0;) {
        const grid_column column = grid_column_at(grid, 0, granule);
        vec inside = column_value(grid->columns->first_sample, granule);
        uint8_t *image = copy->image + granule * 16;
        uint8_t *hidden = copy->hidden + granule * 8;
        for (size_t row = 0; row < rows; row += GRANULES) {
            vec texels;
            if (shuffles) {
                shuffle_texels(grid, &column, 1, 0, row, shuffles, size == HTX_4BIT, &texels);
            } else {
                vec address = grid_address(grid, &column, 0, row);
                texels = to_top(fetch(&all, address), address, size);
            }
            if (size != HTX_16BIT)
                texels = through_palette(palette, size, texels);

            uint32_t at[GRANULES];
            memcpy(at, offsets + row, sizeof at);
            write_halfwords(
                image, hidden, at, swizzled, greater((texels | opaque) & inside, splat(0)),
                (halfwords){texels, (texels & 1) * 3}, read_halfwords(image, hidden, at, swizzled));
        }
    }
}

/* The tile's rows for LANES rows of the rectangle. Those from `end_y` on repeat the last before. */
INLINE vec copied_rows(const copy_job *job, int32_t y, int32_t end_y)
{
    const htx_primitive *primitive = job->primitive;
    const tile_axis t = axis_of(&job->tile->t);
    vec steps =
        minimum(lane_numbers() + splat(y), splat(end_y - 1)) - splat(primitive->start_y >> 2);
    return wrapped(&t, copied_texel(&t, stepped(primitive->start[ATTR_T],
                                                primitive->per_edge[ATTR_T], steps)));
}

INLINE void copy_all(const copy_job *job, grid_copy *copy, unsigned size)
{
    for (int32_t top = job->top; top < copy->end_y; top += LANES) {
        int32_t end_y = min32(top + LANES, copy->end_y);
        vec rows = copied_rows(job, top, end_y);
        set_rows(&copy->grid, rows, rows);
        if (!HAS_SHUFFLES || !copy->grid.shuffled)
            copy_rows(copy, top, end_y, size, 0);
        else if (copy->grid.shuffles == 1)
            copy_rows(copy, top, end_y, size, 1);
        else
            copy_rows(copy, top, end_y, size, max32(copy->grid.shuffles, 2));
    }
}

INLINE void plan_columns(const copy_job *job, grid_copy *copy)
{
    const htx_primitive *primitive = job->primitive;
    const tile_axis s = axis_of(&job->tile->s);
    vec pixel = lane_numbers() + splat(copy->x - job->left);
    for (size_t i = 0; i * GRANULES < copy->granules; i++, pixel += LANES) {
        vec inside = clamp(pixel, 0, job->right - job->left);
        vec column = copied_columns(
            &s, stepped(primitive->start[ATTR_S], primitive->per_x[ATTR_S], inside >> 2), inside);
        set_columns(&copy->grid, i, column, column);
        copy->grid.columns->first_sample[i] = keep(equal(inside, pixel), splat(1));
    }
    end_columns(&copy->grid);
}

int32_t KERNEL(copy_grid)(const copy_job *job)
{
    htx_unit *unit = job->unit;
    const htx_image *image = &unit->state.color_image;
    const htx_memory *memory = &unit->memory;
    grid_copy copy;
    copy.swizzled = memory->swizzle;
    copy.x = job->left - (int32_t)(((uint32_t)job->left + image->address / 2) & 1); /* on a word */
    copy.granules = (size_t)(job->right - copy.x) / 8 + 1;
    copy.end_y = end_of_safe_rows(job, copy.x, copy.x + (int32_t)copy.granules * 8);
    if (image->width < 8 || copy.end_y == job->top)
        return job->top;

    copy.palette = job->palette;
    copy.image = memory->rdram + pixel_address(image, copy.x, 0);
    copy.hidden = memory->hidden + pixel_address(image, copy.x, 0) / 2;
    copy.width = image->width;
    copy.opaque = splat(has_render(&unit->state, HTX_RENDER_ALPHA_COMPARE) ? 0 : -1);
    begin_grid(&copy.grid, unit, job->tile);
    plan_columns(job, &copy);

    unit->stats.pixels += (uint32_t)((copy.end_y - job->top) * (job->right - job->left + 1));
    if (job->size == HTX_16BIT)
        copy_all(job, &copy, HTX_16BIT);
    else if (job->size == HTX_4BIT)
        copy_all(job, &copy, HTX_4BIT);
    else
        copy_all(job, &copy, HTX_8BIT);
    return copy.end_y;
}
