/* A tile decoded so that one load gives the four texels round a point.
 *
 * Each word of the table has a texel and the one below it, as RGBA16 or IA16, with the palette,
 * the mirror and the odd rows' order already applied. There is one more column and row than the
 * tile has, for what follows its last:
 *
 *     texels   a b c (a)        table   a d | b e | c f | a d
 *              d e f (d)                d g | e h | f i | d g
 *              g h i (g)                g a | h b | i c | g a
 *             (a b c  a)
 *
 * A table lasts until the next load, and is made only once its tile has been sampled enough. */
#include "simd/texture/texels.h"

/* How many different places a point can have on an axis. */
static int32_t places_on(const htx_tile_axis *axis)
{
    int32_t cycle = axis->mask ? 1 << min32(axis->mask, 10) << axis->mirror : INT32_MAX;
    int32_t limit = ((axis->high_10_2 >> 2) - (axis->low_10_2 >> 2)) & 0x3FF;
    return axis->clamp || !axis->mask ? min32(limit + 1, cycle) : cycle;
}

static int32_t texel_at_place(const htx_tile_axis *axis, int32_t place)
{
    int32_t period = 1 << min32(axis->mask, 10);
    if (!axis->mask)
        return place;
    return (axis->mirror && place & period ? ~place : place) & (period - 1);
}

/* From a row of TMEM, each to the top of its halfword. It writes whole vectors. */
INLINE void spread_texels(const uint16_t *from, bool odd_row, unsigned size, int32_t count,
                          uint16_t *to)
{
    int32_t per_vector = LANES << (HTX_16BIT - size);
    for (int32_t done = 0; done < count; done += per_vector, from += LANES, to += per_vector) {
        vec halfwords = odd_row ? swap_words(load(from)) : load(from);
        if (size == HTX_16BIT) {
            store(to, halfwords);
            continue;
        }
        vec bytes[2];
        halfwords = deal(halfwords);
        zip(halfwords, halfwords << 8, &bytes[0], &bytes[1]);
#pragma GCC unroll 2
        for (size_t half = 0; half < 2; half++) {
            vec nibbles[2];
            zip(deal(bytes[half]), deal(bytes[half]) << 4, &nibbles[0], &nibbles[1]);
            store(to + (size == HTX_4BIT ? 2 * half : half) * LANES,
                  size == HTX_4BIT ? nibbles[0] : bytes[half]);
            if (size == HTX_4BIT)
                store(to + (2 * half + 1) * LANES, nibbles[1]);
        }
    }
}

/* Reads the rows that TMEM has, with `pitch` halfwords to each. */
INLINE void read_rows(const htx_unit *unit, const htx_tile *tile, unsigned size, int32_t columns,
                      int32_t rows, int32_t pitch, uint16_t *image)
{
    int32_t reach = reach_in_tmem(&unit->state, tile);
    int32_t halfwords = (((columns << size) + 15) >> 4) * 4;
    for (int32_t row = 0; row < rows; row++) {
        int32_t start = (tile->tmem + row * tile->line) * 4 & (reach - 1);
        int32_t before_end = min32(columns, (reach - start) * 4 >> size);
        spread_texels(unit->tmem + start, row & 1, size, before_end, image + row * pitch);
        if (RARELY(start + halfwords > reach))
            spread_texels(unit->tmem, row & 1, size, columns - before_end,
                          image + row * pitch + before_end);
    }
}

INLINE void widen_to_ia16(texel_kind kind, uint16_t *image, int32_t count)
{
    for (int32_t i = 0; i < count; i += LANES) {
        colors color = widened(kind, load(image + i), splat(0));
        store(image + i, color.r << 8 | color.a);
    }
}

static void decode(const htx_tile *tile, const tap_filter *filter, vec *image, int32_t count)
{
    if (filter->palette) {
        KERNEL(apply_palette)
        (filter->palette, tile->size, image, (size_t)(count + LANES - 1) / LANES);
        return;
    }
    switch (kind_of(tile)) {
    case TEXEL_IA8: widen_to_ia16(TEXEL_IA8, lanes_of(image), count); break;
    case TEXEL_IA4: widen_to_ia16(TEXEL_IA4, lanes_of(image), count); break;
    case TEXEL_I8: widen_to_ia16(TEXEL_I8, lanes_of(image), count); break;
    case TEXEL_I4: widen_to_ia16(TEXEL_I4, lanes_of(image), count); break;
    default: break;
    }
}

/* Fills in the places after the texels that TMEM has, which mirror or repeat those. */
static void repeat_columns(const htx_tile_axis *axis, int32_t known, int32_t rows, int32_t pitch,
                           uint16_t *image)
{
    for (int32_t place = known; place < pitch; place++) {
        int32_t texel = texel_at_place(axis, place);
        bool mirrors_granule = axis->mirror && texel % 8 == 7 && known >= 8 && place + 8 <= pitch;
        for (uint16_t *row = image; row < image + rows * pitch && !mirrors_granule; row += pitch)
            row[place] = row[texel];
        for (uint16_t *row = image; row < image + rows * pitch && mirrors_granule; row += pitch) {
            vec reversed =
                swap_halves(swap_words(swap_doublewords((vec)repeat(load_quad(row + texel - 7)))));
            memcpy(row + place, &reversed, sizeof(quad));
        }
        place += mirrors_granule ? 7 : 0;
    }
}

static void make_table(const htx_unit *unit, const htx_tile *tile, const tap_filter *filter,
                       square_tables *tables, square_table *table)
{
    int32_t pitch = table->pitch;
    int32_t rows = table->rows;
    /* Those up to the mask's period are different texels. */
    int32_t known_columns = tile->s.mask ? min32(pitch, 1 << min32(tile->s.mask, 10)) : pitch;
    int32_t known_rows = tile->t.mask ? min32(rows + 1, 1 << min32(tile->t.mask, 10)) : rows + 1;
    uint16_t *image = lanes_of(tables->image);
    if (tile->size == HTX_4BIT)
        read_rows(unit, tile, HTX_4BIT, known_columns, known_rows, pitch, image);
    else if (tile->size == HTX_8BIT)
        read_rows(unit, tile, HTX_8BIT, known_columns, known_rows, pitch, image);
    else
        read_rows(unit, tile, HTX_16BIT, known_columns, known_rows, pitch, image);
    decode(tile, filter, tables->image, known_rows * pitch);
    repeat_columns(&tile->s, known_columns, known_rows, pitch, image);
    for (int32_t row = known_rows; row <= rows; row++) {
        const uint16_t *from = image + texel_at_place(&tile->t, row) * pitch;
        for (int32_t i = 0; i < pitch; i += LANES)
            store(image + row * pitch + i, load(from + i));
    }

    table->start = tables->used;
    uint32_t *words = tables->words + table->start;
    for (int32_t i = 0; i < rows * pitch; i += LANES) {
        vec pairs[2];
        zip(deal(load(image + i)), deal(load(image + i + pitch)), &pairs[0], &pairs[1]);
        store(words + i, pairs[0]);
        store(words + i + LANES / 2, pairs[1]);
    }
    tables->used += (rows * pitch + LANES - 1) & -LANES;
    table->made = true;
}

static bool is_for(const square_table *table, const htx_tile *tile, uint32_t palette_modes)
{
    return table->palette_modes == palette_modes &&
           memcmp(&table->tile, tile, offsetof(htx_tile, palette) + 1) == 0;
}

const square_table *KERNEL(find_squares)(htx_unit *unit, const htx_tile *tile,
                                         const tap_filter *filter, size_t vectors)
{
    square_tables *tables = &workspace_of(unit)->squares;
    if (!filter->kernel || filter->taps != 3 || tile->size > HTX_16BIT)
        return NULL;
    follow_tmem(unit);
    size_t index = (size_t)(tile - unit->state.tile);
    square_table *table = &tables->of_tile[index];
    uint32_t palette_modes = unit->state.modes & (HTX_MODE_TLUT | HTX_MODE_TLUT_IA);
    if (!tables->known)
        tables->used = 0;
    if (!bit(tables->known, (unsigned)index) || !is_for(table, tile, palette_modes)) {
        tables->known |= 1U << index;
        table->tile = *tile;
        table->palette_modes = palette_modes;
        table->pitch = places_on(&tile->s) + 1;
        table->rows = places_on(&tile->t);
        table->made = false;
        table->sampled = 0;
    }
    if (table->made)
        return table;

    /* Making it costs about as much as it saves on a sixteenth as many points. */
    int32_t size = table->pitch * table->rows;
    table->sampled += (uint32_t)vectors * LANES;
    if (table->sampled < (uint32_t)(size + 32 * table->rows) / 16 || table->rows > 255 ||
        size + table->pitch > DECODED_TEXELS || tables->used + size > SQUARE_WORDS)
        return NULL;
    ran(unit, "make-squares");
    make_table(unit, tile, filter, tables, table);
    table->kind = (uint8_t)(filter->palette                 ? tlut_kind(&unit->state)
                            : kind_of(tile) == TEXEL_RGBA16 ? TEXEL_RGBA16
                                                            : TEXEL_IA16);
    return table;
}

/* An axis with no mirror, which the table has applied, and a mask that wraps at its end. */
INLINE tile_axis axis_in_table(const htx_tile_axis *axis)
{
    tile_axis in_table = axis_of(axis);
    in_table.mirrors = false;
    in_table.mask = splat(axis->mask ? (1 << min32(axis->mask, 10) << axis->mirror) - 1 : 0x3FF);
    return in_table;
}

INLINE position place_on(const tile_axis *axis, vec coordinate, bool only_wraps)
{
    if (!only_wraps)
        return position_on(axis, coordinate);
    vec in_tile = coordinate - axis->low;
    return (position){{in_tile >> 5 & axis->mask}, in_tile & 31};
}

/* With `tiles`, it changes only the lanes that chose this one. */
INLINE void locate(const sampling *job, const square_table *table, const vec *tiles, vec number,
                   bool only_wraps)
{
    texture_room *room = job->room;
    const tile_axis s = axis_in_table(&table->tile.s);
    const tile_axis t = axis_in_table(&table->tile.t);
    vec start = splat(table->start);
    vec pitch = splat(table->pitch);
    for (size_t i = job->first, end = job->end; i < end; i++) {
        mask chosen = tiles ? equal(tiles[i], number) : everywhere();
        if (tiles && !any(chosen))
            continue;
        position column = place_on(&s, room->here.s[i], only_wraps);
        position row = place_on(&t, room->here.t[i], only_wraps);
        vec found[] = {start + row.texel[0] * pitch + column.texel[0], column.fraction,
                       row.fraction};
        vec *planes[] = {room->square, room->weights[0], room->weights[1]};
#pragma GCC unroll 3
        for (size_t n = 0; n < 3; n++)
            planes[n][i] = tiles ? pick(chosen, found[n], planes[n][i]) : found[n];
    }
}

static bool only_wraps(const htx_tile_axis *axis)
{
    return axis->mask && !axis->clamp && !axis->shift;
}

void KERNEL(locate_squares)(const sampling *job, const square_table *table, const vec *tiles,
                            int number)
{
    if (tiles)
        locate(job, table, tiles, splat(number), false);
    else if (only_wraps(&table->tile.s) && only_wraps(&table->tile.t))
        locate(job, table, NULL, splat(0), true);
    else
        locate(job, table, NULL, splat(0), false);
}

void KERNEL(filter_squares)(htx_unit *unit, const draw_plan *plan, const sampling *job,
                            const square_table *table)
{
    texture_room *room = job->room;
    const uint32_t *words = workspace_of(unit)->squares.words;
    ran(unit, "squares");
    for (size_t i = job->first, end = job->end; i < end; i++) {
        enum { NEAR_CORNER, BELOW, BESIDE, FAR_CORNER };
        vec corners[4];
        look_up_four(words, &room->square[i], corners);
        mask is_far = weigh_corners(room, i, room->weights[0][i], room->weights[1][i]);
        room->taps[3 * i] = pick(is_far, corners[FAR_CORNER], corners[NEAR_CORNER]);
        room->taps[3 * i + 1] = corners[BESIDE];
        room->taps[3 * i + 2] = corners[BELOW];
    }
    KERNEL(filter_decoded)(unit, plan, job, (texel_kind)table->kind);
}
