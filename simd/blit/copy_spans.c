/* Copy mode for any primitive. The clocks of several spans lie end to end in a batch, so that short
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
__attribute__((noinline)) static void read_levels(const copy_job *job, texture_room *room,
                                                  size_t vectors, vec *words)
{
    const htx_state *state = &job->unit->state;
    KERNEL(find_lod)(state, job->primitive, room, vectors, room->packed.lod_fraction);
    for (uint32_t level = 0; level <= job->primitive->max_level + 1; level++) {
        uint32_t tile = (job->primitive->tile + level) & 7;
        vec *of_tile = room->one_tile[0];
        read_words(job->unit, &state->tile[tile], &room->here, vectors, of_tile);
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
    bool may_be_joined;
} batched_span;

typedef struct copy_batch {
    const copy_job *job;
    bool backwards, projected, has_levels, random;
    span_writer writer;
    uint32_t clocks, span_count;
    batched_span spans[BATCH_CLOCKS];
    plane randoms, words;
} copy_batch;

INLINE void put_points(point_planes *points, size_t lane, quad start, quad step, vec clocks,
                       bool with_w)
{
    store(lanes_of(points->s) + lane, stepped(start[0], step[0], clocks));
    store(lanes_of(points->t) + lane, stepped(start[1], step[1], clocks));
    if (with_w)
        store(lanes_of(points->w) + lane, stepped(start[2], step[2], clocks));
}

/* Adds a span's clocks from `first` up to `end`. */
INLINE void add_clocks(copy_batch *batch, const span_walk *span, quad start, quad step,
                       uint32_t first, uint32_t end)
{
    const copy_job *job = batch->job;
    texture_room *room = &workspace_of(job->unit)->texture;
    size_t lane = batch->clocks * 4;
    batch->clocks += end - first;
    for (uint32_t clock = first; clock < end; clock += VECTOR_CLOCKS, lane += LANES) {
        vec clocks = (lane_numbers() >> 2) + splat(clock);
        put_points(&room->here, lane, start, step, clocks, batch->projected);
        if (RARELY(batch->has_levels)) {
            put_points(&room->lod_points[0], lane, start, step, clocks + 1, true);
            put_points(&room->lod_points[1], lane, start, step, clocks + 2, true);
        }
        if (RARELY(batch->random)) {
            vec x = batch->backwards
                        ? splat(span->left + (int32_t)span->length - 1) - clocks * CLOCK_BYTES
                        : splat(span->left) + clocks * CLOCK_BYTES;
            store(lanes_of(batch->randoms) + lane,
                  random_at(x, splat(span->y), splat(job->primitive->noise_seed)));
        }
    }
}

/* The alpha test decides for each halfword. On an 8-bit image the four alphas are the bytes of the
 * word's last two lanes, and a random threshold turns by two bits for each. */
INLINE mask passes_as_bytes(const copy_batch *batch, size_t i)
{
    vec pairs = pick(has_bit(lane_numbers(), 2), batch->words[i], swap_words(batch->words[i]));
    pairs = pick(is_zero((lane_numbers() + 1) & 2), pairs, swap_halves(pairs));
    vec alpha = pick(odd_lanes(), pairs & 255, pairs >> 8);
    vec threshold = splat(batch->job->unit->state.blend.a);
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
    htx_unit *unit = batch->job->unit;
    bool tests_alpha = has_render(&unit->state, HTX_RENDER_ALPHA_COMPARE);
    bool backwards = batch->backwards;
    vec *values = workspace_of(unit)->row_room.values;
    vec *passes = workspace_of(unit)->row_room.passes;
    for (size_t i = 0; i < vectors; i++) {
        put_bytes(values, i, batch->words[i], backwards);
        if (tests_alpha) {
            mask passed = eight_bit ? passes_as_bytes(batch, i) : has_bit(batch->words[i], 1);
            put_bytes(passes, i, keep(passed, splat(-1)), backwards);
        }
    }

    span_writer writer = batch->writer;
    for (const batched_span *span = batch->spans, *end = span + batch->span_count; span < end;
         span++) {
        size_t at = span->first_clock * (size_t)CLOCK_BYTES;
        at = VECTOR_BYTES + (backwards ? sizeof(plane) - at - span->bytes : at);
        span_bytes source = {(uint8_t *)values + at, tests_alpha ? (uint8_t *)passes + at : NULL,
                             false};
        write_span(&writer, span->address, span->bytes, source, eight_bit, span->may_be_joined);
    }
    batch->writer = writer;
}

__attribute__((noinline)) static void draw_batch(copy_batch *batch)
{
    const copy_job *job = batch->job;
    const htx_state *state = &job->unit->state;
    texture_room *room = &workspace_of(job->unit)->texture;
    size_t vectors = (batch->clocks + VECTOR_CLOCKS - 1) / VECTOR_CLOCKS;
    if (batch->projected)
        KERNEL(project)(room, vectors);
    if (state->color_image.size == HTX_4BIT) /* it gets zeros */
        memset(batch->words, 0, vectors * sizeof *batch->words);
    else if (batch->has_levels)
        read_levels(job, room, vectors, batch->words);
    else
        read_words(job->unit, job->tile, &room->here, vectors, batch->words);

    if (state->color_image.size == HTX_8BIT)
        write_batch(batch, vectors, true);
    else
        write_batch(batch, vectors, false);
    batch->clocks = batch->span_count = 0;
}

INLINE void add_span(copy_batch *batch, const htx_image *image, const span_walk *span, quad start,
                     quad step)
{
    /* Only this mode keeps an odd image address. Backwards, the first byte of the rightmost pixel
     * is still the first to be stored. */
    uint32_t halfwords = image->size == HTX_16BIT;
    uint32_t address = pixel_address(image, span->left, span->y) + (image->address & halfwords) -
                       (batch->backwards & halfwords);
    uint32_t bytes = span->length << halfwords;
    for (uint32_t done = 0, end; done < bytes; done = end) {
        if (batch->clocks == BATCH_CLOCKS)
            draw_batch(batch);
        end = (uint32_t)min32((int32_t)bytes,
                              (int32_t)(done + (BATCH_CLOCKS - batch->clocks) * CLOCK_BYTES));
        batch->spans[batch->span_count++] = (batched_span){
            address + (batch->backwards ? bytes - end : done), (uint16_t)(end - done),
            (uint16_t)batch->clocks,
            end < bytes || span->left + (int32_t)span->length >= (int32_t)image->width};
        add_clocks(batch, span, start, step, done / CLOCK_BYTES,
                   (end + CLOCK_BYTES - 1) / CLOCK_BYTES);
    }
}

int32_t KERNEL(copy_spans)(const copy_job *job)
{
    htx_unit *unit = job->unit;
    const htx_state *state = &unit->state;
    const htx_primitive *primitive = job->primitive;
    const htx_image image = state->color_image;
    copy_batch batch;
    batch.job = job;
    batch.backwards = !primitive->left_major;
    batch.projected = has_mode(state, HTX_MODE_PERSPECTIVE);
    batch.has_levels = has_levels(state, primitive);
    batch.random = has_random_alphas(state);
    batch.writer = begin_writing(unit, primitive);
    batch.writer.rows.start += image.address & (image.size == HTX_16BIT);
    batch.clocks = batch.span_count = 0;

    gradient_set gradients;
    set_up_gradients(primitive, &gradients);
    const quad per_x = load_quad(primitive->per_x + ATTR_S);
    const quad step = batch.backwards ? -per_x : per_x;
    walked_rows ends;
    for (span_walk span = start_walk(state, primitive, job->top, &ends); walk_on(&span);) {
        add_span(&batch, &image, &span, point_at_origin(&gradients, (uint32_t)span.y, 0), step);
        unit->stats.pixels += span.length;
    }
    draw_batch(&batch);
    if (image.size == HTX_8BIT)
        end_writing(unit, &batch.writer);
    return job->end_y;
}
