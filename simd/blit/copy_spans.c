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
    BATCH_CLOCKS = (BATCH_VECTORS - 1) * VECTOR_CLOCKS,
    BACKWARD_END = (2 * BATCH_VECTORS + 3) * VECTOR_BYTES /* see put_bytes() */
};

/* A span, or as much of one as a batch had room for. */
typedef struct batched_span {
    uint32_t address;       /* its lowest */
    uint16_t bytes, source; /* where they are among the row_room's values */
    htx_range rows;         /* see span_writer */
    bool backwards, starts_primitive, may_be_joined;
} batched_span;

typedef struct copy_batch {
    htx_unit *unit;
    const htx_primitive *any; /* for the tile and the levels */
    bool projected, has_levels, random;
    bool goes_backwards;  /* any of its spans */
    uint32_t quick_bytes; /* how full it can get without add_in_parts() */
    uint32_t clocks;
    batched_span *end; /* of the spans */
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

INLINE void write_batch(copy_batch *batch, size_t vectors, bool eight_bit)
{
    bool tests_alpha = has_render(&batch->unit->state, HTX_RENDER_ALPHA_COMPARE);
    row_room *room = &workspace_of(batch->unit)->row_room;
    for (size_t backwards = 0; backwards <= batch->goes_backwards; backwards++) {
        for (size_t i = 0; i < vectors; i++) {
            put_bytes(room->values[backwards], i, batch->words[i], backwards);
            if (tests_alpha) {
                mask passed = eight_bit ? passes_as_bytes(batch, i) : has_bit(batch->words[i], 1);
                put_bytes(room->passes[backwards], i, keep(passed, splat(-1)), backwards);
            }
        }
    }

    span_writer writer = batch->writer;
    for (const batched_span *span = batch->spans, *end = batch->end; span < end; span++) {
        span_bytes source = {.values = (uint8_t *)room->values + span->source,
                             .passes = tests_alpha ? (uint8_t *)room->passes + span->source : NULL};
        if (eight_bit && span->starts_primitive)
            begin_primitive(&writer);
        writer.rows = span->rows;
        writer.backwards = span->backwards;
        write_span(&writer, span->address, span->bytes, source, eight_bit, span->may_be_joined);
    }
    batch->writer.odd_bits = writer.odd_bits;
    batch->writer.last_byte = writer.last_byte;
}

__attribute__((noinline)) static void draw_batch(copy_batch *batch)
{
    size_t clocks = batch->clocks;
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
        write_batch(batch, vectors, true);
    else
        write_batch(batch, vectors, false);
    batch->clocks = 0;
    batch->end = batch->spans;
}

/* There must be room for its clocks. Returns the point after them. */
INLINE quad add_clocks(copy_batch *batch, const batched_span *span, quad point, quad step)
{
    uint32_t clock = batch->clocks;
    uint32_t at = clock * CLOCK_BYTES;
    batched_span *added = batch->end++;
    *added = *span;
    added->source =
        (uint16_t)(span->backwards ? BACKWARD_END - at - span->bytes : VECTOR_BYTES + at);
    uint32_t end = at + span->bytes;
    do {
        batch->points[0][clock++] = point;
        point += step;
    } while (clock * CLOCK_BYTES < end);
    batch->clocks = clock;
    return point;
}

/* For a span that needs more than one point for each clock, or another batch. It starts at pixel
 * `x`. */
__attribute__((noinline)) static void add_in_parts(copy_batch *batch,
                                                   const htx_primitive *primitive,
                                                   batched_span span, quad point, quad step,
                                                   int32_t x, int32_t y)
{
    int32_t direction = span.backwards ? -1 : 1;
    for (uint32_t left = span.bytes; left; span.starts_primitive = false) {
        if (batch->clocks == BATCH_CLOCKS)
            draw_batch(batch);
        uint32_t first = batch->clocks;
        batched_span part = span;
        part.bytes = (uint16_t)min32((int32_t)left, (int32_t)(BATCH_CLOCKS - first) * CLOCK_BYTES);
        part.address += span.backwards ? left - part.bytes : span.bytes - left;
        left -= part.bytes;
        part.may_be_joined |= left > 0;
        point = add_clocks(batch, &part, point, step);

        for (uint32_t i = first; batch->has_levels && i < batch->clocks; i++) {
            batch->points[1][i] = batch->points[0][i] + step;
            batch->points[2][i] = batch->points[1][i] + step;
        }
        for (uint32_t i = first; batch->random && i < batch->clocks; i += VECTOR_CLOCKS) {
            vec steps = (lane_numbers() >> 2) + splat(i - first);
            store(lanes_of(batch->randoms) + i * 4,
                  random_at(splat(x) + steps * splat(direction * CLOCK_BYTES), splat(y),
                            splat(primitive->noise_seed)));
        }
        x += direction * part.bytes;
    }
}

/* Where a run draws. Only this mode keeps an odd image address. */
typedef struct copy_target {
    htx_image image;
    uint32_t size_log2, pitch, memory_size;
} copy_target;

/* Returns whether it had any span. */
INLINE bool add_primitive(copy_batch *batch, const copy_target *to, const htx_primitive *primitive,
                          walked_rows *walked, bool rectangle)
{
    bool backwards = !rectangle && !primitive->left_major;
    batched_span added = {.rows = safe_rows(&to->image, to->pitch, primitive, to->memory_size),
                          .backwards = backwards,
                          .starts_primitive = true};
    gradient_set gradients;
    set_up_gradients(primitive, &gradients);
    const quad per_x = load_quad(primitive->per_x + ATTR_S);
    const quad step = backwards ? -per_x : per_x;
    batch->goes_backwards |= backwards;

    for (span_walk span = start_walk(walked, primitive, rectangle); walk_on(&span);
         added.starts_primitive = false) {
        /* A rectangle's coordinates have no low bits to lose. */
        const quad point = rectangle ? load_quad(primitive->start + ATTR_S) +
                                           load_quad(primitive->per_edge + ATTR_S) *
                                               (uint32_t)(span.y - (primitive->start_y >> 2))
                                     : point_at_origin(&gradients, (uint32_t)span.y, 0);
        uint32_t end_x = (uint32_t)span.left + span.length;
        /* Backwards, the first byte of the rightmost pixel is still the first to be stored. */
        added.address = to->image.address + (uint32_t)span.y * to->pitch +
                        ((uint32_t)span.left << to->size_log2) - (backwards & to->size_log2);
        added.bytes = (uint16_t)(span.length << to->size_log2);
        added.may_be_joined = end_x >= to->image.width;
        batch->unit->stats.pixels += span.length;
        if (RARELY(batch->clocks * CLOCK_BYTES + added.bytes > batch->quick_bytes))
            add_in_parts(batch, primitive, added, point, step,
                         backwards ? (int32_t)end_x - 1 : span.left, span.y);
        else
            add_clocks(batch, &added, point, step);
    }
    return !added.starts_primitive;
}

void KERNEL(copy_spans)(htx_unit *unit, const htx_primitive *first, const htx_primitive *end)
{
    const htx_state *state = &unit->state;
    uint32_t size_log2 = state->color_image.size == HTX_16BIT;
    const copy_target to = {state->color_image, size_log2, state->color_image.width << size_log2,
                            unit->memory.size};
    bool levels = has_levels(state, first);
    bool is_random = has_random_alphas(state);
    copy_batch batch;
    batch.unit = unit;
    batch.any = first;
    batch.projected = has_mode(state, HTX_MODE_PERSPECTIVE);
    batch.has_levels = levels;
    batch.random = is_random;
    batch.quick_bytes = levels || is_random ? 0 : BATCH_CLOCKS * CLOCK_BYTES;
    batch.goes_backwards = false;
    batch.clocks = 0;
    batch.end = batch.spans;
    begin_writing(&batch.writer, unit);

    walked_rows walked;
    begin_rows(&walked, state, end);
    bool last_had_span = false;
    for (const htx_primitive *primitive = first; primitive < end; primitive++)
        last_had_span = primitive->rectangle
                            ? add_primitive(&batch, &to, primitive, &walked, true)
                            : add_primitive(&batch, &to, primitive, &walked, false);
    draw_batch(&batch);
    if (to.image.size == HTX_8BIT) {
        if (!last_had_span)
            begin_primitive(&batch.writer);
        end_writing(unit, &batch.writer);
    }
    ran(unit, "copy-spans");
}
