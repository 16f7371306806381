/* Sampling the tables of squares.c. One loop finds each point's square, and another fetches and
 * filters it. */
#include "simd/texture/texels.h"

/* The table for the job's tile, or NULL if it is not worth making yet. */
INLINE square_table *find_table(htx_unit *unit, const sampling *job)
{
    square_tables *tables = &workspace_of(unit)->squares;
    if (needs_four_taps(&unit->state, job))
        return NULL;
    follow_tmem(unit);
    size_t index = (size_t)(job->tile - unit->state.tile);
    square_table *table = &tables->of_tile[index];
    uint32_t palette_modes = unit->state.modes & (HTX_MODE_TLUT | HTX_MODE_TLUT_IA);
    if (!bit(tables->known, (unsigned)index) || table->palette_modes != palette_modes ||
        memcmp(&table->tile, job->tile, offsetof(htx_tile, palette) + 1) != 0) {
        tables->used = tables->known ? tables->used : 0;
        tables->known |= 1U << index;
        table->tile = *job->tile;
        table->palette_modes = palette_modes;
        table->made = false;
        table->sampled = 0;
    }
    if (!table->made)
        KERNEL(make_squares)(unit, job, table);
    return table->made ? table : NULL;
}

INLINE tile_axis spread_axis(const table_axis *kept, bool shifts)
{
    return (tile_axis){.floor = (vec)repeat(kept->floor),
                       .low = (vec)repeat(kept->low),
                       .last = (vec)repeat(kept->last),
                       .limit = (vec)repeat(kept->limit),
                       .mask = (vec)repeat(kept->mask),
                       .left_shift = kept->left_shift,
                       .right_shift = kept->right_shift,
                       .shifts = shifts};
}

INLINE position place_on(const tile_axis *axis, vec coordinate, bool may_clamp)
{
    if (may_clamp)
        return position_on(axis, coordinate);
    vec in_tile = shifted(axis, coordinate) - axis->low;
    return (position){{in_tile >> 5 & axis->mask}, in_tile & 31};
}

/* With `tiles`, it changes only the lanes that chose this one. */
INLINE void locate(const sampling *job, const square_table *table, vec start, const vec *tiles,
                   vec number, bool shifts, bool may_clamp)
{
    texture_room *room = job->room;
    const tile_axis s = spread_axis(&table->s, shifts);
    const tile_axis t = spread_axis(&table->t, shifts);
    vec pitch = splat(table->pitch);
    for (size_t i = job->first, end = job->end; i < end; i++) {
        mask chosen = tiles ? equal(tiles[i], number) : everywhere();
        if (tiles && !any(chosen))
            continue;
        position column = place_on(&s, room->here.s[i], may_clamp);
        position row = place_on(&t, room->here.t[i], may_clamp);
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
    if (table->shifts)
        locate(job, table, splat(start), NULL, splat(0), true, true);
    else if (table->clamps)
        locate(job, table, splat(start), NULL, splat(0), false, true);
    else
        locate(job, table, splat(start), NULL, splat(0), false, false);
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

void KERNEL(sample)(htx_unit *unit, const draw_plan *plan, const sampling *job)
{
    square_table *table = find_table(unit, job);
    if (!table) {
        KERNEL(sample_tmem)(unit, plan, job);
        return;
    }
    bool may_widen = HAS_DOT_BYTES && !table->gray && has_mode(&unit->state, HTX_MODE_BILERP);
    if (may_widen && !table->wide_start)
        KERNEL(widen_squares)(unit, table, job->end - job->first);
    bool is_wide = may_widen && table->wide_start;
    locate_all(job, table, is_wide ? table->wide_start : table->start);
    if (is_wide)
        fetch_as(unit, plan, job, WIDE, "squares-wide");
    else
        fetch_narrow(unit, plan, job, table->gray);
}

bool KERNEL(sample_level_squares)(htx_unit *unit, const draw_plan *plan, const sampling *job,
                                  const vec *tiles, int first_tile, int last_tile)
{
    const square_table *tables = workspace_of(unit)->squares.of_tile;
    sampling of_tile = *job;
    for (int tile = first_tile; tile <= last_tile; tile++) {
        of_tile.tile = &unit->state.tile[tile];
        if (!find_table(unit, &of_tile) || tables[tile].gray != tables[first_tile].gray)
            return false;
    }
    locate_all(job, &tables[first_tile], tables[first_tile].start);
    for (int tile = first_tile + 1; tile <= last_tile; tile++) {
        const square_table *table = &tables[tile];
        if (table->clamps)
            locate(job, table, splat(table->start), tiles, splat(tile), true, true);
        else
            locate(job, table, splat(table->start), tiles, splat(tile), true, false);
    }
    fetch_narrow(unit, plan, job, tables[first_tile].gray);
    return true;
}
