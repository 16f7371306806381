/* Copy mode for any primitive, a span at a time. */
#include "simd/blit/copy.h"
#include "simd/blit/writer.h"
#include "simd/pixel/random.h"

/* One of each clock's lanes, in all four. */
INLINE vec lane_of_clock(vec value, int lane)
{
    value = keep(equal(lane_numbers() & 3, splat(lane)), value);
    value |= swap_halves(value);
    return value | swap_words(value);
}

/* --- Reading TMEM --- */

/* With YUV the odd lanes reach for the next pair's chroma. */
static vec with_chroma_columns(vec columns)
{
    vec further = lane_of_clock(columns, 1) - lane_of_clock(columns, 0);
    return columns + keep(odd_lanes(), further * (((lane_numbers() & 3) + 1) >> 1));
}

/* So they can want the same bank of TMEM, which serves the first to ask. */
static vec served_addresses(vec wanted)
{
    enum { BANK_BITS = 12 };
    vec served = wanted;
    for (int lane = 3; lane >= 0; lane--) {
        vec rival = lane_of_clock(wanted, lane);
        served = pick(is_zero((rival ^ wanted) & BANK_BITS), rival, served);
    }
    return served;
}

/* Texels of other sizes than 16 bits become four bytes, which replace a clock's first two lanes:
 *
 *     halfwords   hh  ii  jj  kk
 *     bytes       a   b   c   d
 *     result      ab  cd  jj  kk
 */
INLINE vec with_bytes_first(vec halfwords, vec bytes)
{
    vec pairs = bytes << 8 | swap_halves(bytes);
    pairs = pick(odd_lanes(), swap_halves(swap_words(pairs)), pairs);
    return pick(has_bit(lane_numbers(), 2), halfwords, pairs);
}

typedef struct tile_reader {
    tile_layout layout;
    tile_axis s, t;
    tmem_window tmem;
    const htx_unit *unit;
    htx_tile tile;
    texel_kind kind;
    bool indexed;
    const uint16_t *palette; /* NULL if the TLUT's banks differ */
} tile_reader;

INLINE void begin_reading(tile_reader *reader, htx_unit *unit, const htx_tile *tile)
{
    int32_t reach = reach_in_tmem(&unit->state, tile);
    reader->layout = layout_of(tile);
    reader->s = axis_of(&tile->s);
    reader->t = axis_of(&tile->t);
    reader->tmem = window_of(unit->tmem, reach, 0, reach);
    reader->unit = unit;
    reader->tile = *tile;
    reader->kind = kind_of(tile);
    reader->indexed = has_mode(&unit->state, HTX_MODE_TLUT);
    reader->palette = reader->indexed ? KERNEL(palette_for)(unit, tile) : NULL;
}

/* The 64-bit words of the clocks that sample at these coordinates. */
INLINE vec read_words(const tile_reader *reader, vec s, vec t)
{
    const htx_tile *tile = &reader->tile;
    bool yuv = tile->format == HTX_YUV;
    vec columns = copied_columns(&reader->s, s, lane_numbers());
    vec address = address_of(&reader->layout, RARELY(yuv) ? with_chroma_columns(columns) : columns,
                             wrapped(&reader->t, copied_texel(&reader->t, t)));
    vec halfwords = fetch(&reader->tmem, RARELY(yuv) ? served_addresses(address) : address);
    if (!reader->indexed && tile->size == HTX_16BIT)
        return halfwords;
    if (!reader->indexed) {
        vec texels = to_top(halfwords, address, tile->size);
        return with_bytes_first(halfwords, widened(reader->kind, texels, splat(tile->palette)).r);
    }
    vec texels = to_top(halfwords, address, (unsigned)min32(tile->size, HTX_8BIT));
    if (reader->palette)
        return through_palette(reader->palette, tile->size, texels);
    return banked_entry(reader->unit, tile, index_of(texels, tile->size), lane_numbers() & 3);
}

/* --- With perspective or levels of detail --- */

static void find_points(quad start, quad step, size_t vectors, point_planes *found)
{
    vec clocks = lane_numbers() >> 2;
    for (size_t i = 0; i < vectors; i++, clocks += LANES / 4) {
        found->s[i] = stepped(start[0], step[0], clocks);
        found->t[i] = stepped(start[1], step[1], clocks);
        found->w[i] = stepped(start[2], step[2], clocks);
    }
}

__attribute__((noinline)) static void
read_at_points(const tile_reader *reader, const point_planes *points, size_t vectors, vec *words)
{
    for (size_t i = 0; i < vectors; i++)
        words[i] = read_words(reader, points->s[i], points->t[i]);
}

/* Up to BATCH_VECTORS. */
static void read_projected(const copy_job *job, const tile_reader *reader, quad start, quad step,
                           size_t vectors, vec *words)
{
    const htx_state *state = &job->unit->state;
    texture_room *room = &workspace_of(job->unit)->texture;
    find_points(start, step, vectors, &room->here);
    if (has_mode(state, HTX_MODE_PERSPECTIVE))
        KERNEL(project)(room, vectors);
    if (!has_levels(state, job->primitive)) {
        read_at_points(reader, &room->here, vectors, words);
        return;
    }

    find_points(start + step, step, vectors, &room->lod_points[0]);
    find_points(start + step * 2, step, vectors, &room->lod_points[1]);
    KERNEL(find_lod)(state, job->primitive, room, vectors, room->packed.lod_fraction);
    for (uint32_t level = 0; level <= job->primitive->max_level + 1; level++) {
        uint32_t tile = (job->primitive->tile + level) & 7;
        tile_reader of_level;
        begin_reading(&of_level, job->unit, &state->tile[tile]);
        read_at_points(&of_level, &room->here, vectors, room->one_tile[0]);
        for (size_t i = 0; i < vectors; i++)
            words[i] =
                pick(equal(room->lod_tile[0][i], splat(tile)), room->one_tile[0][i], words[i]);
    }
}

/* --- The alpha test, which decides for each halfword --- */

/* On an 8-bit image the four alphas are the bytes of the word's last two lanes. A random threshold
 * turns by two bits for each. */
INLINE mask passes_as_bytes(const copy_job *job, vec words, vec clock_x, int32_t y)
{
    const htx_state *state = &job->unit->state;
    vec pairs = pick(has_bit(lane_numbers(), 2), words, swap_words(words));
    pairs = pick(is_zero((lane_numbers() + 1) & 2), pairs, swap_halves(pairs));
    vec alpha = pick(odd_lanes(), pairs & 255, pairs >> 8);
    vec threshold = splat(state->blend.a);
    if (has_render(state, HTX_RENDER_RANDOM_THRESHOLD)) {
        vec random = random_at(clock_x, splat(y), splat(job->primitive->noise_seed));
        threshold = (random & 255) * 0x0101 * power_of_two(8 - (lane_numbers() & 3) * 2) >> 8;
    }
    return ~greater(threshold, alpha);
}

/* --- Writing --- */

enum { ROW_END = 1 + WIDEST_ROW / LANES }; /* where a row that is stored backwards starts */

/* Puts vector `i` of a span's halfwords in the order of memory. */
INLINE void put_bytes(vec *row, size_t i, vec halfwords, bool backwards)
{
    static const uint32_t countdown[4] = {3, 2, 1, 0};
    if (backwards)
        scatter((uint8_t *)&row[ROW_END - 1 - i], countdown + 4 - GRANULES, GRANULE_BYTES,
                low_byte_first(swap_doublewords(swap_words(swap_halves(halfwords)))));
    else
        row[1 + i] = high_byte_first(halfwords);
}

INLINE const uint8_t *first_byte_in(const vec *row, uint32_t count, bool backwards)
{
    return backwards ? (const uint8_t *)&row[ROW_END] - count : (const uint8_t *)&row[1];
}

INLINE void copy_each_span(const copy_job *job, bool eight_bit)
{
    htx_unit *unit = job->unit;
    const htx_state *state = &unit->state;
    const htx_primitive *primitive = job->primitive;
    const htx_image image = state->color_image;
    const bool backwards = !primitive->left_major;
    const bool tests_alpha = has_render(state, HTX_RENDER_ALPHA_COMPARE);
    const bool projected = has_mode(state, HTX_MODE_PERSPECTIVE) || has_levels(state, primitive);
    const uint32_t halfwords = image.size == HTX_16BIT;
    gradient_set gradients;
    set_up_gradients(primitive, &gradients);
    const quad per_x = load_quad(primitive->per_x + ATTR_S);
    const quad step = backwards ? -per_x : per_x;
    row_room *room = &workspace_of(unit)->row_room;
    tile_reader reader;
    begin_reading(&reader, unit, job->tile);
    span_writer writer = begin_writing(unit, primitive);
    /* Only this mode keeps an odd image address. */
    const uint32_t odd = image.address & halfwords;
    writer.rows.start += odd;

    span_walk walk;
    start_walk(&walk, state, primitive);
    for (walk.y = job->top; walk_on(&walk);) {
        const row_span span = walk.span;
        uint32_t count = length_of(&span) << halfwords;
        size_t vectors = (count - 1) / VECTOR_BYTES + 1;
        wide origin = repeat(point_at_origin(&gradients, (uint32_t)span.y, 0));
        quad start = {origin[0], origin[1], origin[2]};
        for (size_t i = 0; RARELY(projected) && i < vectors; i += BATCH_VECTORS)
            read_projected(job, &reader, start + step * (uint32_t)(i * LANES / 4), step,
                           (size_t)min32((int32_t)(vectors - i), BATCH_VECTORS),
                           room->looked_up + i);

        vec clocks = lane_numbers() >> 2;
        for (size_t i = 0; i < vectors; i++, clocks += LANES / 4) {
            vec words = image.size == HTX_4BIT ? splat(0)
                        : projected            ? room->looked_up[i]
                                    : read_words(&reader, stepped(start[0], step[0], clocks),
                                                 stepped(start[1], step[1], clocks));
            put_bytes(room->values, i, words, backwards);
            if (!tests_alpha)
                continue;
            vec x = backwards ? splat(span.right) - clocks * 8 : splat(span.left) + clocks * 8;
            mask passes = eight_bit ? passes_as_bytes(job, words, x, span.y) : has_bit(words, 1);
            put_bytes(room->passes, i, keep(passes, splat(-1)), backwards);
        }

        /* Backwards, the first byte of the rightmost pixel is still the first to be stored. */
        uint32_t address = pixel_address(&image, span.left, span.y) + odd - (backwards & halfwords);
        span_bytes source = {first_byte_in(room->values, count, backwards),
                             tests_alpha ? first_byte_in(room->passes, count, backwards) : NULL,
                             false};
        write_span(&writer, address, count, source, eight_bit,
                   span.right + 1 >= (int32_t)image.width);
        unit->stats.pixels += length_of(&span);
    }
    if (eight_bit)
        end_writing(unit, &writer);
}

int32_t KERNEL(copy_spans)(const copy_job *job)
{
    if (job->unit->state.color_image.size == HTX_8BIT)
        copy_each_span(job, true);
    else
        copy_each_span(job, false);
    return job->end_y;
}
