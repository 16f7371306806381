/* Sampling the tables of squares.c. One loop finds each point's square, and another fetches and
 * filters it. */
#include "simd/texture/texels.h"

/* How much a tile does to coordinates. */
typedef enum addressing { WRAPS, CLAMPS, SHIFTS } addressing;

/* An axis with no mirror, which the table has applied, and a mask that wraps at its end. */
INLINE tile_axis axis_in_table(const htx_tile_axis *axis, addressing does)
{
    tile_axis in_table = axis_of(axis);
    in_table.shifts = does == SHIFTS;
    in_table.mirrors = false;
    in_table.mask = splat(axis->mask ? (1 << min32(axis->mask, 10) << axis->mirror) - 1 : 0x3FF);
    return in_table;
}

INLINE position place_on(const tile_axis *axis, vec coordinate, addressing does)
{
    if (does != WRAPS)
        return position_on(axis, coordinate);
    vec in_tile = coordinate - axis->low;
    return (position){{in_tile >> 5 & axis->mask}, in_tile & 31};
}

/* With `tiles`, it changes only the lanes that chose this one. */
INLINE void locate(const sampling *job, const square_table *table, vec start, const vec *tiles,
                   vec number, addressing does)
{
    texture_room *room = job->room;
    const tile_axis s = axis_in_table(&table->tile.s, does);
    const tile_axis t = axis_in_table(&table->tile.t, does);
    vec pitch = splat(table->pitch);
    for (size_t i = job->first, end = job->end; i < end; i++) {
        mask chosen = tiles ? equal(tiles[i], number) : everywhere();
        if (tiles && !any(chosen))
            continue;
        position column = place_on(&s, room->here.s[i], does);
        position row = place_on(&t, room->here.t[i], does);
        vec found[] = {start + row.texel[0] * pitch + column.texel[0], column.fraction,
                       row.fraction};
        vec *planes[] = {room->square, room->weights[0], room->weights[1]};
#pragma GCC unroll 3
        for (size_t n = 0; n < 3; n++)
            planes[n][i] = tiles ? pick(chosen, found[n], planes[n][i]) : found[n];
    }
}

static void locate_all(const sampling *job, const square_table *table, int32_t start)
{
    const htx_tile *tile = &table->tile;
    if (tile->s.shift || tile->t.shift)
        locate(job, table, splat(start), NULL, splat(0), SHIFTS);
    else if (tile->s.clamp || tile->t.clamp || !tile->s.mask || !tile->t.mask)
        locate(job, table, splat(start), NULL, splat(0), CLAMPS);
    else
        locate(job, table, splat(start), NULL, splat(0), WRAPS);
}

/* The square's halfwords in an RGBA16 table. */
enum { NEAR_CORNER, BELOW, BESIDE, FAR_CORNER };

INLINE colors filter_rgba16(const vec corners[4], vec s_fraction, vec t_fraction)
{
    vec weights[2];
    mask is_far = weigh_fractions(s_fraction, t_fraction, weights);
    vec taps[3] = {pick(is_far, corners[FAR_CORNER], corners[NEAR_CORNER]), corners[BESIDE],
                   corners[BELOW]};
    return three_point(TEXEL_RGBA16, taps, taps, weights);
}

/* For each column of a square, as a pair of bytes. One corner has none. */
typedef struct column_weights {
    vec left, right;
} column_weights;

INLINE column_weights weigh_columns(vec s_fraction, vec t_fraction)
{
    vec near_corner = sub_or_zero(32 - t_fraction, s_fraction);
    vec far_corner = sub_or_zero(s_fraction, 32 - t_fraction);
    return (column_weights){low_byte_first(near_corner | (t_fraction - far_corner) << 8),
                            low_byte_first((s_fraction - far_corner) | far_corner << 8)};
}

INLINE vec filter_pairs(column_weights weights, vec left, vec right)
{
    return shift_rounded(dot_bytes(left, weights.left) + dot_bytes(right, weights.right), 5);
}

typedef enum square_form { POINT_RGBA16, POINT_GRAY, RGBA16, GRAY, WIDE } square_form;

INLINE colors color_at(const uint32_t *words, const texture_room *room, size_t i, square_form form)
{
    vec found[8];
    look_up_eight(words, form == WIDE ? 8 : 4, &room->square[i], found);
    column_weights weights = weigh_columns(room->weights[0][i], room->weights[1][i]);
    switch (form) {
    case POINT_RGBA16: return widened(TEXEL_RGBA16, found[NEAR_CORNER], splat(0));
    case POINT_GRAY:
        return gray(low_byte_first(found[HIGH_HALF]) & 255, low_byte_first(found[LOW_HALF]) & 255);
    case RGBA16: return filter_rgba16(found, room->weights[0][i], room->weights[1][i]);
    case GRAY:
        return gray(filter_pairs(weights, found[HIGH_HALF], found[2 + HIGH_HALF]),
                    filter_pairs(weights, found[LOW_HALF], found[2 + LOW_HALF]));
    default:
        return (colors){filter_pairs(weights, found[RED], found[4 + RED]),
                        filter_pairs(weights, found[GREEN], found[4 + GREEN]),
                        filter_pairs(weights, found[BLUE], found[4 + BLUE]),
                        filter_pairs(weights, found[ALPHA], found[4 + ALPHA])};
    }
}

INLINE void fetch_as(htx_unit *unit, const draw_plan *plan, const sampling *job, square_form form,
                     const char *name)
{
    ran(unit, name);
    const uint32_t *words = workspace_of(unit)->squares.words;
    const texture_room *room = job->room;
    const color_target out = target_of(plan, job);
    for (size_t i = job->first, end = job->end; i < end; i++)
        put_color(&out, i, color_at(words, room, i, form));
}

static void fetch_narrow(htx_unit *unit, const draw_plan *plan, const sampling *job, bool is_gray)
{
    bool bilerp = has_mode(&unit->state, HTX_MODE_BILERP);
    if (bilerp && is_gray)
        fetch_as(unit, plan, job, GRAY, "squares-gray");
    else if (bilerp)
        fetch_as(unit, plan, job, RGBA16, "squares-rgba16");
    else if (is_gray)
        fetch_as(unit, plan, job, POINT_GRAY, "corners-gray");
    else
        fetch_as(unit, plan, job, POINT_RGBA16, "corners-rgba16");
}

void KERNEL(sample_squares)(htx_unit *unit, const draw_plan *plan, const sampling *job,
                            square_table *table)
{
    bool is_wide = HAS_DOT_BYTES && !table->gray && has_mode(&unit->state, HTX_MODE_BILERP) &&
                   KERNEL(widen_squares)(unit, table, job->end - job->first);
    locate_all(job, table, is_wide ? table->wide_start : table->start);
    if (is_wide)
        fetch_as(unit, plan, job, WIDE, "squares-wide");
    else
        fetch_narrow(unit, plan, job, table->gray);
}

void KERNEL(sample_level_squares)(htx_unit *unit, const draw_plan *plan, const sampling *job,
                                  const vec *tiles, int first_tile, int last_tile)
{
    const square_table *tables = workspace_of(unit)->squares.of_tile;
    locate_all(job, &tables[first_tile], tables[first_tile].start);
    for (int tile = first_tile + 1; tile <= last_tile; tile++)
        locate(job, &tables[tile], splat(tables[tile].start), tiles, splat(tile), SHIFTS);
    fetch_narrow(unit, plan, job, tables[first_tile].gray);
}
