/* Copy mode for any primitive. The clocks of a run's spans lie end to end in a batch, so that short
 * ones share vectors. Here spans of 6, 3 and 9 pixels have the lanes:
 *
 *     span     0 0 0 0   0 0 0 0   1 1 1 1   2 2 2 2   2 2 2 2   2 2 2 2
 *     pixel    0 1 2 3   4 5 . .   0 1 2 .   0 1 2 3   4 5 6 7   8 . . .
 *
 * Each lane's texel is read and tested, and then each span is written from its place. */
#include "simd/blit/copy.h"
#include "simd/blit/walk.h"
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

/* The 64-bit words of the clocks that sample at these points. */
static void read_words(htx_unit *unit, const htx_tile *tile, const point_planes *points,
                       size_t vectors, vec *words)
{
    const tile_layout layout = layout_of(tile);
    const tile_axis s = axis_of(&tile->s);
    const tile_axis t = axis_of(&tile->t);
    int32_t reach = reach_in_tmem(&unit->state, tile);
    const tmem_window all = window_of(unit->tmem, reach, 0, reach);
    bool yuv = tile->format == HTX_YUV;
    bool indexed = has_mode(&unit->state, HTX_MODE_TLUT);
    unsigned size = indexed && tile->size > HTX_8BIT ? HTX_8BIT : tile->size;
    texel_kind kind = kind_of(tile);
    const uint16_t *palette = indexed ? KERNEL(palette_for)(unit, tile) : NULL;

    /* Two loops, so that no look-up waits for its addresses to be worked out. */
    for (size_t i = 0; i < vectors; i++) {
        vec columns = copied_columns(&s, points->s[i], lane_numbers());
        words[i] = address_of(&layout, RARELY(yuv) ? with_chroma_columns(columns) : columns,
                              wrapped(&t, copied_texel(&t, points->t[i])));
    }
    for (size_t i = 0; i < vectors; i++) {
        vec halfwords = fetch(&all, RARELY(yuv) ? served_addresses(words[i]) : words[i]);
        vec texels = to_top(halfwords, words[i], size);
        if (palette)
            words[i] = through_palette(palette, size, texels);
        else if (indexed)
            words[i] = banked_entry(unit, tile, index_of(texels, size), lane_numbers() & 3);
        else if (size == HTX_16BIT)
            words[i] = halfwords;
        else
            words[i] = with_bytes_first(halfwords, widened(kind, texels, splat(tile->palette)).r);
    }
}

/* Each lane from the tile of its level of detail. */
__attribute__((noinline)) static void read_levels(htx_unit *unit, const htx_primitive *any,
                                                  texture_room *room, size_t vectors, vec *words)
{
    const htx_state *state = &unit->state;
    KERNEL(find_lod)(state, any, room, vectors, room->packed.lod_fraction);
    for (uint32_t level = 0; level <= any->max_level + 1; level++) {
        uint32_t tile = (any->tile + level) & 7;
        vec *of_tile = room->one_tile[0];
        read_words(unit, &state->tile[tile], &room->here, vectors, of_tile);
        for (size_t i = 0; i < vectors; i++)
            words[i] = pick(equal(room->lod_tile[0][i], splat(tile)), of_tile[i], words[i]);
    }
}

/* --- Batches --- */

enum {
    VECTOR_CLOCKS = LANES / 4,
    /* A span's last vector may run over. */
    BATCH_CLOCKS = (BATCH_VECTORS - 1) * VECTOR_CLOCKS
};

/* A span, or as much of one as a batch had room for. */
typedef struct batched_span {
    uint32_t address; /* its lowest */
    uint16_t bytes, first_clock;
    htx_range rows; /* see span_writer */
    bool backwards, starts_primitive, may_be_joined;
} batched_span;

typedef struct copy_batch {
    htx_unit *unit;
    const htx_primitive *any; /* for the tile and the levels */
    bool projected, has_levels, random;
    bool has_direction[2]; /* forwards, and backwards */
    bool starts_primitive; /* the next span does */
    span_writer writer;
    batched_span spans[BATCH_CLOCKS];
    /* S, T and W of each clock; and with levels, of the next two. */
    quad points[3][BATCH_CLOCKS];
    plane randoms, words;
} copy_batch;

/* From a point for each clock to one for each lane. */
INLINE void spread_points(const quad *points, size_t vectors, bool with_w, point_planes *planes)
{
    static const uint32_t every_other[4] = {0, 2, 4, 6};
    for (size_t i = 0; i < vectors; i++, points += VECTOR_CLOCKS) {
        wide even = (wide)gather((const uint8_t *)points, every_other, sizeof *points) >> 16;
        wide odd = (wide)gather((const uint8_t *)(points + 1), every_other, sizeof *points) >> 16;
        even |= even << 16;
        odd |= odd << 16;
        planes->s[i] = SPREAD_WORDS((vec)even, (vec)odd, 0);
        planes->t[i] = SPREAD_WORDS((vec)even, (vec)odd, 1);
        if (with_w)
            planes->w[i] = SPREAD_WORDS((vec)even, (vec)odd, 2);
    }
}

/* What only some states need of `count` clocks, from the batch's `first` on. They start at pixel
 * `x`. */
__attribute__((noinline)) static void add_extras(copy_batch *batch, const htx_primitive *primitive,
                                                 size_t first, size_t count, int32_t x, int32_t y)
{
    const quad per_x = load_quad(primitive->per_x + ATTR_S);
    const quad step = primitive->left_major ? per_x : -per_x;
    for (size_t i = first; batch->has_levels && i < first + count; i++) {
        batch->points[1][i] = batch->points[0][i] + step;
        batch->points[2][i] = batch->points[1][i] + step;
    }
    for (size_t i = 0; batch->random && i < count; i += VECTOR_CLOCKS) {
        vec steps = ((lane_numbers() >> 2) + splat((int64_t)i)) * CLOCK_BYTES;
        store(lanes_of(batch->randoms) + (first + i) * 4,
              random_at(primitive->left_major ? splat(x) + steps : splat(x) - steps, splat(y),
                        splat(primitive->noise_seed)));
    }
}

/* The alpha test decides for each halfword. On an 8-bit image the four alphas are the bytes of the
 * word's last two lanes, and a random threshold turns by two bits for each. */
INLINE mask passes_as_bytes(const copy_batch *batch, size_t i)
{
    vec pairs = pick(has_bit(lane_numbers(), 2), batch->words[i], swap_words(batch->words[i]));
    pairs = pick(is_zero((lane_numbers() + 1) & 2), pairs, swap_halves(pairs));
    vec alpha = pick(odd_lanes(), pairs & 255, pairs >> 8);
    vec threshold = splat(batch->unit->state.blend.a);
    if (RARELY(batch->random)) {
        vec twice = (batch->randoms[i] & 255) * 0x0101;
        threshold = twice * power_of_two(8 - (lane_numbers() & 3) * 2) >> 8;
    }
    return ~greater(threshold, alpha);
}

/* Puts vector `i` of a batch in the order of memory: from the room's start, or down from its end.
 */
INLINE void put_bytes(vec *room, size_t i, vec halfwords, bool backwards)
{
    static const uint32_t countdown[4] = {3, 2, 1, 0};
    if (backwards)
        scatter((uint8_t *)&room[BATCH_VECTORS - i], countdown + 4 - GRANULES, GRANULE_BYTES,
                low_byte_first(swap_doublewords(swap_words(swap_halves(halfwords)))));
    else
        room[1 + i] = high_byte_first(halfwords);
}

INLINE void write_batch(copy_batch *batch, size_t vectors, const batched_span *end, bool eight_bit)
{
    bool tests_alpha = has_render(&batch->unit->state, HTX_RENDER_ALPHA_COMPARE);
    row_room *room = &workspace_of(batch->unit)->row_room;
    for (size_t backwards = 0; backwards < 2; backwards++) {
        for (size_t i = 0; batch->has_direction[backwards] && i < vectors; i++) {
            put_bytes(room->values[backwards], i, batch->words[i], backwards);
            if (tests_alpha) {
                mask passed = eight_bit ? passes_as_bytes(batch, i) : has_bit(batch->words[i], 1);
                put_bytes(room->passes[backwards], i, keep(passed, splat(-1)), backwards);
            }
        }
    }

    span_writer writer = batch->writer;
    for (const batched_span *span = batch->spans; span < end; span++) {
        size_t at = span->first_clock * (size_t)CLOCK_BYTES;
        at = VECTOR_BYTES + (span->backwards ? sizeof(plane) - at - span->bytes : at);
        span_bytes source = {(uint8_t *)room->values[span->backwards] + at,
                             tests_alpha ? (uint8_t *)room->passes[span->backwards] + at : NULL};
        if (eight_bit && span->starts_primitive)
            begin_primitive(&writer);
        writer.rows = span->rows;
        writer.backwards = span->backwards;
        write_span(&writer, span->address, span->bytes, source, eight_bit, span->may_be_joined);
    }
    batch->writer = writer;
}

__attribute__((noinline)) static void draw_batch(copy_batch *batch, size_t clocks,
                                                 const batched_span *end)
{
    htx_unit *unit = batch->unit;
    const htx_state *state = &unit->state;
    texture_room *room = &workspace_of(unit)->texture;
    size_t vectors = (clocks + VECTOR_CLOCKS - 1) / VECTOR_CLOCKS;
    for (size_t i = 0; i < (batch->has_levels ? 3U : 1U); i++) {
        for (size_t spare = clocks; spare % VECTOR_CLOCKS; spare++)
            batch->points[i][spare] = (quad){0};
        spread_points(batch->points[i], vectors, batch->projected,
                      i ? &room->lod_points[i - 1] : &room->here);
    }
    if (batch->projected)
        KERNEL(project)(room, vectors);
    if (state->color_image.size == HTX_4BIT) /* it gets zeros */
        memset(batch->words, 0, vectors * sizeof *batch->words);
    else if (batch->has_levels)
        read_levels(unit, batch->any, room, vectors, batch->words);
    else
        read_words(unit, &state->tile[batch->any->tile], &room->here, vectors, batch->words);

    if (state->color_image.size == HTX_8BIT)
        write_batch(batch, vectors, end, true);
    else
        write_batch(batch, vectors, end, false);
}

/* How full a batch is. It is apart so that it can stay in registers. */
typedef struct batch_end {
    size_t clocks;
    batched_span *span;
} batch_end;

INLINE void add_primitive(copy_batch *batch, batch_end *end, const htx_primitive *primitive,
                          walked_rows *walked)
{
    htx_unit *unit = batch->unit;
    const htx_image *image = &unit->state.color_image;
    uint32_t size_log2 = image->size == HTX_16BIT;
    uint32_t pitch = image->width << size_log2;
    bool backwards = !primitive->left_major;
    batch->starts_primitive = true;
    /* Only this mode keeps an odd image address. */
    htx_range rows = {image->address + (uint32_t)first_row_of(primitive) * pitch,
                      (uint32_t)min32((int32_t)((image->address & ~size_log2) +
                                                (uint32_t)end_row_of(primitive) * pitch),
                                      (int32_t)unit->memory.size)};
    gradient_set gradients;
    set_up_gradients(primitive, &gradients);
    const quad step = backwards ? -gradients.per_x.point : gradients.per_x.point;
    batch->has_direction[backwards] = true;

    for (span_walk span = start_walk(walked, primitive); walk_on(&span);) {
        quad point = point_at_origin(&gradients, (uint32_t)span.y, 0);
        /* Backwards, the first byte of the rightmost pixel is still the first to be stored. */
        uint32_t address = image->address + (uint32_t)span.y * pitch +
                           ((uint32_t)span.left << size_log2) - (backwards & size_log2);
        uint32_t left = span.length << size_log2;
        unit->stats.pixels += span.length;
        do {
            if (RARELY(end->clocks == BATCH_CLOCKS)) {
                draw_batch(batch, end->clocks, end->span);
                *end = (batch_end){0, batch->spans};
            }
            uint32_t bytes =
                (uint32_t)min32((int32_t)left, (int32_t)(BATCH_CLOCKS - end->clocks) * CLOCK_BYTES);
            size_t first = end->clocks;
            left -= bytes;
            *end->span++ =
                (batched_span){address + (backwards ? left : 0),
                               (uint16_t)bytes,
                               (uint16_t)first,
                               rows,
                               backwards,
                               batch->starts_primitive,
                               left || (uint32_t)span.left + span.length >= image->width};
            address += backwards ? 0 : bytes;
            batch->starts_primitive = false;
            for (uint32_t done = 0; done < bytes; done += CLOCK_BYTES, point += step)
                batch->points[0][end->clocks++] = point;
            if (RARELY(batch->has_levels || batch->random))
                add_extras(batch, primitive, first, end->clocks - first,
                           span.left +
                               (int32_t)(backwards ? left + bytes - 1 : span.length - left - bytes),
                           span.y);
        } while (RARELY(left));
    }
}

void KERNEL(copy_spans)(htx_unit *unit, const htx_primitive *first, const htx_primitive *end)
{
    const htx_state *state = &unit->state;
    copy_batch batch;
    batch.unit = unit;
    batch.any = first;
    batch.projected = has_mode(state, HTX_MODE_PERSPECTIVE);
    batch.has_levels = has_levels(state, first);
    batch.random = has_random_alphas(state);
    batch.has_direction[0] = batch.has_direction[1] = false;
    batch.writer = begin_writing(unit, first);

    walked_rows walked;
    begin_rows(&walked, state, end);
    batch_end filled = {0, batch.spans};
    for (const htx_primitive *primitive = first; primitive < end; primitive++)
        add_primitive(&batch, &filled, primitive, &walked);
    draw_batch(&batch, filled.clocks, filled.span);
    if (batch.starts_primitive) /* the last had no span */
        begin_primitive(&batch.writer);
    if (state->color_image.size == HTX_8BIT)
        end_writing(unit, &batch.writer);
    ran(unit, "copy-spans");
}
