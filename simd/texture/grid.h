/* The texels of a rectangle: one whose S depends on x alone, and whose T on y alone.
 *
 * Here a vector is the same eight columns on GRANULES rows. What depends on the column is worked
 * out once for the rectangle, and what depends on the row once for LANES rows. A granule's texels
 * then lie close together in one row of the tile, where a shuffle can pick them. */
#ifndef HTX_SIMD_TEXTURE_GRID_H
#define HTX_SIMD_TEXTURE_GRID_H

#include "simd/texture/texels.h"

enum { MOST_SHUFFLES = 4 }; /* past that, texels are fetched one by one */

/* Index 0 is for the texel's own column or row, and 1 for the one after. */
typedef struct texel_grid {
    const uint16_t *tmem;
    const htx_tile *tile;
    column_planes *columns;
    int32_t reach;
    int32_t shuffles; /* for each fetch */
    bool shuffled;    /* for these rows */
    vec widest, furthest;
    row_values start[2]; /* in halfwords */
    row_values swap[2];  /* what an odd row flips in a pair of byte addresses */
} texel_grid;

INLINE void begin_grid(texel_grid *grid, htx_unit *unit, const htx_tile *tile)
{
    grid->tmem = unit->tmem;
    grid->tile = tile;
    grid->columns = &workspace_of(unit)->columns;
    grid->reach = reach_in_tmem(&unit->state, tile);
    grid->widest = grid->furthest = splat(0);
}

INLINE vec least_in_granule(vec value)
{
    value = minimum(value, swap_doublewords(value));
    value = minimum(value, swap_words(value));
    return minimum(value, swap_halves(value));
}

INLINE void set_columns(texel_grid *grid, size_t vector, vec own, vec next)
{
    vec width = splat(nibbles_per_texel(grid->tile));
    own = own * width & 0x1FFF;
    next = next * width & 0x1FFF;
    vec word = least_in_granule(minimum(own, next)) & 0xFFF0;
    grid->columns->word[vector] = word;
    grid->columns->nibble[0][vector] = own - word;
    grid->columns->nibble[1][vector] = next - word;
    grid->furthest = maximum(grid->furthest, maximum(own, next));
    grid->widest = maximum(grid->widest, maximum(own, next) - word);
}

INLINE void end_columns(texel_grid *grid)
{
    grid->shuffles = greatest(grid->widest) / 32 + 1;
    grid->furthest = splat(greatest(grid->furthest) >> 2 | 3);
}

INLINE void set_rows(texel_grid *grid, vec own, vec next)
{
    vec last = splat(grid->reach - 1);
    vec first = splat(grid->tile->tmem * 4);
    vec per_row = splat(grid->tile->line * 4);
    vec starts[2] = {(first + own * per_row) & last, (first + next * per_row) & last};
    grid->start[0].all = starts[0];
    grid->start[1].all = starts[1];
    grid->swap[0].all = (own & 1) * 0x0404;
    grid->swap[1].all = (next & 1) * 0x0404;
    bool wraps = any(greater(maximum(starts[0], starts[1]) + grid->furthest, last));
    grid->shuffled = HAS_SHUFFLES && grid->shuffles <= MOST_SHUFFLES && !wraps;
}

INLINE vec column_value(vec *values, size_t column)
{
    return (vec)repeat(granules_of(values)[column]);
}

/* One of a granule's two columns. */
typedef struct grid_column {
    const uint8_t *window; /* in the first row of TMEM */
    vec address, nibble;   /* from the row's start, and from the window's */
    vec pickers;           /* the addressed byte goes on top, and the other of its halfword below */
    mask second_nibble;
} grid_column;

/* A shuffle's two byte numbers for the halfword that holds a nibble. */
INLINE vec pickers_of(vec nibble)
{
    vec byte = nibble >> 1; /* counts a halfword's top byte first, as the chip does */
    vec in_both = byte * 0x0101;
    vec top_takes_other = splat(0x0100); /* the host has the two the other way round */
    return in_both ^ top_takes_other;
}

INLINE grid_column grid_column_at(const texel_grid *grid, size_t which, size_t column)
{
    column_planes *columns = grid->columns;
    vec nibble = column_value(columns->nibble[which], column);
    return (grid_column){(const uint8_t *)grid->tmem + lanes_of(columns->word)[column * 8] / 2,
                         column_value(columns->word, column) + nibble, nibble, pickers_of(nibble),
                         has_bit(nibble, 1)};
}

/* In nibbles, for when the grid is not `shuffled`. `row` is the first of GRANULES. */
INLINE vec grid_address(const texel_grid *grid, const grid_column *column, size_t which, size_t row)
{
    return (per_granule(grid->start[which].row + row) * 4 + column->address) ^
           (per_granule(grid->swap[which].row + row) >> 7);
}

/* Fetches from one or two columns, each to the top of its halfword. */
INLINE void shuffle_texels(const texel_grid *grid, const grid_column *columns, size_t count,
                           size_t which, size_t row, int32_t shuffles, bool nibbles, vec *texels)
{
    uint32_t starts[GRANULES];
#pragma GCC unroll 4
    for (size_t i = 0; i < GRANULES; i++)
        starts[i] = (uint16_t)grid->start[which].row[row + i];
    vec swap = per_granule(grid->swap[which].row + row);
    vec window = gather(columns->window, starts, 2);
#pragma GCC unroll 2
    for (size_t n = 0; n < count; n++)
        texels[n] = pick_bytes(window, columns[n].pickers ^ swap);
#pragma GCC unroll 4
    for (int32_t round = 1; round < MOST_SHUFFLES; round++) {
        if (round >= shuffles)
            break;
        window = gather(columns->window + round * 16, starts, 2);
#pragma GCC unroll 2
        for (size_t n = 0; n < count; n++)
            texels[n] = pick(greater(columns[n].nibble, splat(round * 32 - 1)),
                             pick_bytes(window, columns[n].pickers ^ swap), texels[n]);
    }
#pragma GCC unroll 2
    for (size_t n = 0; n < count; n++)
        texels[n] = nibbles ? pick(columns[n].second_nibble, texels[n] << 4, texels[n]) : texels[n];
}

/* Where LANES rows start in the image. Those from `end_y` on repeat the last before. */
INLINE void offsets_of_rows(int32_t y, int32_t end_y, uint32_t width, uint32_t offsets[LANES])
{
    vec rows = minimum(lane_numbers() + splat(y), splat(end_y - 1));
    store_zipped(offsets, rows * splat(width), mul_high_unsigned(rows, splat(width)));
}

INLINE bool suits_grid(const htx_state *state, const htx_primitive *primitive)
{
    return primitive->rectangle && !primitive->per_x[ATTR_T] && !primitive->per_edge[ATTR_S] &&
           !state->scissor.one_field;
}

#endif
