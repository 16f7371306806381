/* A tile decoded so that one load gives the four texels round a point.
 *
 * Each word of the table has a texel and the one below it, with the palette, the mirror and the odd
 * rows' order already applied. There is one more column and row than the tile has, for what follows
 * its last:
 *
 *     texels   a b c (a)        table   a d | b e | c f | a d
 *              d e f (d)                d g | e h | f i | d g
 *              g h i (g)                g a | h b | i c | g a
 *             (a b c  a)
 *
 * The two texels are RGBA16, or in a gray table their bytes of intensity and of alpha, each beside
 * its like, where one multiplication weighs both. An RGBA16 table that is much used gets a wide
 * form too, with four such pairs of bytes.
 *
 * A table lasts until the next load, and is made only once its tile has been sampled enough. */
#include "simd/texture/texels.h"

/* How many different places a point can have on an axis. */
static int32_t places_on(const htx_tile_axis *axis)
{
    int32_t cycle = axis->mask ? 1 << min32(axis->mask, 10) << axis->mirror : INT32_MAX;
    int32_t limit = ((axis->high_10_2 >> 2) - (axis->low_10_2 >> 2)) & 0x3FF;
    return clamps(axis) ? min32(limit + 1, cycle) : cycle;
}

static int32_t texel_at_place(const htx_tile_axis *axis, int32_t place)
{
    int32_t period = 1 << min32(axis->mask, 10);
    if (!axis->mask)
        return place;
    return (axis->mirror && place & period ? ~place : place) & (period - 1);
}

/* A vector from a row of TMEM, each texel to the top of its halfword. */
INLINE void spread_texels(vec halfwords, unsigned size, uint16_t *to)
{
    if (size == HTX_16BIT) {
        store(to, halfwords);
        return;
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

/* TMEM, or a copy that goes on round its end if the rows would. */
static const uint16_t *unwrapped_tmem(htx_unit *unit, const htx_tile *tile, int32_t columns,
                                      int32_t rows)
{
    int32_t reach = reach_in_tmem(&unit->state, tile);
    int32_t words = ((columns << tile->size) + 15) >> 4;
    if (USUALLY((tile->tmem + (rows - 1) * tile->line + words) * 4 <= reach))
        return unit->tmem;
    uint16_t *copy = workspace_of(unit)->columns.tmem_twice;
    for (int32_t i = 0; i < reach + words * 4; i += LANES)
        store(copy + i, load(unit->tmem + (i & (reach - 1))));
    return copy;
}

/* Reads the rows that TMEM has, with `pitch` halfwords to each. It goes down them a vector wide,
 * from the right, so that what spills into the next row is written over. */
INLINE void read_rows(htx_unit *unit, const htx_tile *tile, unsigned size, int32_t columns,
                      int32_t rows, int32_t pitch, uint16_t *image)
{
    const uint16_t *tmem = unwrapped_tmem(unit, tile, columns, rows);
    size_t last = (size_t)reach_in_tmem(&unit->state, tile) - 1;
    size_t per_row = tile->line * 4U;
    int32_t per_vector = LANES << (HTX_16BIT - size);
    for (int32_t column = (columns - 1) & -per_vector; column >= 0; column -= per_vector) {
        const uint16_t *from = tmem + (column >> (HTX_16BIT - size));
        uint16_t *to = image + column;
        size_t start = tile->tmem * 4U;
        for (int32_t row = 0; row < rows; row += 2, start += 2 * per_row, to += 2 * pitch) {
            spread_texels(load(from + (start & last)), size, to);
            if (row + 1 < rows)
                spread_texels(swap_words(load(from + ((start + per_row) & last))), size,
                              to + pitch);
        }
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

/* With no mirror, which the table has applied, and a mask that wraps at its end. */
static table_axis axis_in_table(const htx_tile_axis *axis)
{
    tile_axis own = axis_of(axis);
    own.mask = splat(axis->mask ? (1 << min32(axis->mask, 10) << axis->mirror) - 1 : 0x3FF);
    return (table_axis){load_quad(&own.floor),   load_quad(&own.low),  load_quad(&own.last),
                        load_quad(&own.limit),   load_quad(&own.mask), (uint8_t)own.left_shift,
                        (uint8_t)own.right_shift};
}

/* In whole vectors. */
static int32_t words_of(const square_table *table)
{
    return (table->rows * table->pitch + LANES - 1) & -LANES;
}

INLINE void pair_rows(const uint16_t *image, const square_table *table, bool bytes, uint32_t *words)
{
    const uint16_t *next_row = image + table->pitch;
    for (int32_t i = 0, end = words_of(table); i < end; i += LANES) {
        vec pairs[2];
        if (bytes)
            zip_bytes(deal(load(image + i)), deal(load(next_row + i)), &pairs[0], &pairs[1]);
        else
            zip(deal(load(image + i)), deal(load(next_row + i)), &pairs[0], &pairs[1]);
        store(words + i, pairs[0]);
        store(words + i + LANES / 2, pairs[1]);
    }
}

static void make_table(htx_unit *unit, const htx_tile *tile, const tap_filter *filter,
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
    table->gray = (filter->palette ? tlut_kind(&unit->state) : kind_of(tile)) != TEXEL_RGBA16;
    if (table->gray)
        pair_rows(image, table, true, tables->words + table->start);
    else
        pair_rows(image, table, false, tables->words + table->start);
    table->s = axis_in_table(&tile->s);
    table->t = axis_in_table(&tile->t);
    table->shifts = tile->s.shift || tile->t.shift;
    table->clamps = clamps(&tile->s) || clamps(&tile->t);
    table->made = true;
    table->sampled = 0;
    tables->used += words_of(table);

    tables->used_with_wide = tables->used;
    for (size_t i = 0; i < 8; i++) {
        square_table *other = &tables->of_tile[i];
        other->sampled = other->wide_start ? 0 : other->sampled;
        other->wide_start = 0;
    }
}

/* Whether a few shuffles reach all of the tile in TMEM, which no table can beat for one tap. */
static bool is_soon_shuffled(const htx_tile *tile)
{
#ifdef WIDE_SHUFFLES
    const int32_t halfwords = SHUFFLED_TABLE;
#else
    const int32_t halfwords = SHUFFLED_TABLE / 2;
#endif
    return tile->line * 4 * places_on(&tile->t) <= halfwords;
}

void KERNEL(make_squares)(htx_unit *unit, const sampling *job, square_table *table)
{
    square_tables *tables = &workspace_of(unit)->squares;
    const htx_tile *tile = job->tile;
    bool bilerp = has_mode(&unit->state, HTX_MODE_BILERP);
    if (tile->size > HTX_16BIT || (!bilerp && is_soon_shuffled(tile)))
        return;
    table->pitch = places_on(&tile->s) + 1;
    table->rows = places_on(&tile->t);

    /* Making it costs about as much as it saves on a sixteenth as many filtered points. */
    int32_t size = table->pitch * table->rows;
    table->sampled += (uint32_t)((job->end - job->first) * LANES / (bilerp ? 1 : 3));
    if (table->sampled < (uint32_t)(size + 32 * table->rows) / 16 || table->rows > 255 ||
        size + table->pitch > DECODED_TEXELS || tables->used + size > SQUARE_WORDS)
        return;
    tap_filter filter;
    KERNEL(choose_filter)(unit, job, &filter);
    if (!filter.kernel)
        return;
    ran(unit, "make-squares");
    make_table(unit, tile, &filter, tables, table);
}

/* Widening costs about as much as it saves on as many points as the table has texels. */
void KERNEL(widen_squares)(htx_unit *unit, square_table *table, size_t vectors)
{
    square_tables *tables = &workspace_of(unit)->squares;
    int32_t size = words_of(table);
    table->sampled += (uint32_t)vectors * LANES;
    if (table->sampled < (uint32_t)size || tables->used_with_wide + 2 * size > TABLE_WORDS)
        return;

    ran(unit, "widen-squares");
    const uint32_t *from = tables->words + table->start;
    uint32_t *to = tables->words + tables->used_with_wide;
    for (int32_t i = 0; i < size; i += LANES / 2, to += LANES) {
        colors color = widened(TEXEL_RGBA16, deal(load(from + i)), splat(0));
        vec red_green;
        vec blue_alpha;
        vec texels[2];
        zip(clamp_to_bytes(color.r, color.b), clamp_to_bytes(color.g, color.a), &red_green,
            &blue_alpha);
        zip_words(red_green, blue_alpha, &texels[0], &texels[1]);
        store(to, texels[0]);
        store(to + LANES / 2, texels[1]);
    }
    table->wide_start = tables->used_with_wide / 2;
    tables->used_with_wide += 2 * size;
}
