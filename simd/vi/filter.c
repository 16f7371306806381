/* From RDRAM to filtered rows. Each row is split into planes once, and filtered once. */
#include "simd/vi/vi.h"

enum { REACH = 2 }; /* of anti-aliasing, to either side */

/* No row has this number: the one above row 0 is UINT32_MAX. */
#define NO_ROW (UINT32_MAX - 1)

void KERNEL(vi_begin_strip)(vi_strip *strip, const htx_vi_field *video, uint32_t first,
                            uint32_t count)
{
    strip->video = video;
    strip->first = first;
    strip->count = count;
    for (size_t i = 0; i < 4; i++)
        strip->planes[i].row = NO_ROW;
    for (size_t i = 0; i < 3; i++)
        strip->filtered[i].row = NO_ROW;
}

INLINE void split_bytes(vec a, vec b, vec *low, vec *high)
{
    *low = narrow_pair(a & 0xFF, b & 0xFF);
    *high = narrow_pair(a >> 8, b >> 8);
}

INLINE void store_channels(const htx_vi_field *video, vi_planes *to, size_t at, const vec value[3])
{
#pragma GCC unroll 3
    for (size_t c = 0; c < 3; c++) {
        store(to->value[c] + at, value[c]);
        if (video->dither_filter)
            store(to->top_bits[c] + at, value[c] >> 3 & 0x1F1F);
    }
}

/* split_bytes() by their places in memory. */
INLINE void unzip_bytes(vec a, vec b, vec *even, vec *odd)
{
    split_bytes(low_byte_first(a), low_byte_first(b), even, odd);
}

static void split_16_bits(htx_vi_field video, const uint8_t *from, const uint8_t *hidden,
                          size_t count, vi_planes *to)
{
    bool swizzled = video.memory.swizzle;
    for (size_t at = 0; at < count; at += VECTOR_BYTES) {
        vec low;
        vec high;
        split_bytes(in_layout(load(from + 2 * at), swizzled),
                    in_layout(load(from + 2 * at + VECTOR_BYTES), swizzled), &low, &high);
        vec value[3] = {high & 0xF8F8, (high << 5 & 0xE0E0) | (low >> 3 & 0x1818),
                        low << 2 & 0xF8F8};
        store_channels(&video, to, at, value);
        if (video.antialias)
            store(to->uncovered + at, (~low << 2 & 0x0404) | (~load(hidden + at) & 0x0303));
    }
}

static void split_32_bits(htx_vi_field video, const uint8_t *from, size_t count, vi_planes *to)
{
    bool swizzled = video.memory.swizzle;
    for (size_t at = 0; at < count; at += VECTOR_BYTES) {
        vec even[2];
        vec odd[2];
        vec byte[4];
#pragma GCC unroll 2
        for (size_t i = 0; i < 2; i++) {
            const uint8_t *pair = from + 4 * at + i * 2 * VECTOR_BYTES;
            unzip_bytes(load(pair), load(pair + VECTOR_BYTES), &even[i], &odd[i]);
        }
        unzip_bytes(even[0], even[1], &byte[0], &byte[2]);
        unzip_bytes(odd[0], odd[1], &byte[1], &byte[3]);
        vec value[3] = {swizzled ? byte[3] : byte[0], swizzled ? byte[2] : byte[1],
                        swizzled ? byte[1] : byte[2]};
        store_channels(&video, to, at, value);
        if (video.antialias)
            store(to->uncovered + at, ~(swizzled ? byte[0] : byte[3]) >> 5 & 0x0707);
    }
}

/* `address` is a multiple of four, and `count` of VECTOR_BYTES. */
static void split_row(const htx_vi_field *video, uint32_t address, uint32_t count, vi_planes *to)
{
    const htx_memory *memory = &video->memory;
    uint32_t size = count * video->pixel_size;
    uint8_t padded[4 * STRIP_ROOM];
    uint8_t padded_hidden[2 * STRIP_ROOM];
    const uint8_t *from = padded;
    const uint8_t *hidden = padded_hidden;
    if (address + size <= memory->size) {
        from = memory->rdram + address;
        hidden = memory->hidden + address / 2;
    } else {
        memset(padded, 0, size);
        memset(padded_hidden, 0, size / 2);
        for (uint32_t at = 0; at < size; at += 4) {
            uint32_t word = memory_wrap(memory, address + at);
            if (word < memory->size) {
                memcpy(padded + at, memory->rdram + word, 4);
                memcpy(padded_hidden + at / 2, memory->hidden + word / 2, 2);
            }
        }
    }
    if (video->pixel_size == 2)
        split_16_bits(*video, from, hidden, count, to);
    else
        split_32_bits(*video, from, count, to);
}

/* The divot filter needs one more column on each side of the strip. */
INLINE uint32_t columns_to_filter(const vi_strip *strip)
{
    return strip->count + 2;
}

static const vi_planes *planes_of(vi_strip *strip, uint32_t row)
{
    vi_planes *planes = &strip->planes[row % 4];
    if (planes->row != row) {
        uint32_t address = vi_address(strip->video, strip->first - 1 - REACH, row);
        planes->row = row;
        planes->start = REACH + address % 4 / 2;
        uint32_t count = planes->start + columns_to_filter(strip) + REACH;
        split_row(strip->video, memory_wrap(&strip->video->memory, address) & ~3U,
                  (count + VECTOR_BYTES - 1) / VECTOR_BYTES * VECTOR_BYTES, planes);
    }
    return planes;
}

/* A place in a row's planes, as a pointer into the first of them. */
typedef const uint8_t *place;

INLINE place start_of(const vi_planes *planes)
{
    return (place)planes + planes->start;
}

INLINE vec value_at(place at, size_t c)
{
    return load(at + offsetof(vi_planes, value) + c * STRIP_ROOM);
}

INLINE vec top_bits_at(place at, size_t c)
{
    return load(at + offsetof(vi_planes, top_bits) + c * STRIP_ROOM);
}

INLINE vec uncovered_at(place at)
{
    return load(at + offsetof(vi_planes, uncovered));
}

INLINE bool any_uncovered(vec uncovered)
{
    return any(greater(uncovered, splat(0)));
}

/* `if_full` where nothing is uncovered. */
INLINE vec choose(vec uncovered, vec if_full, vec otherwise)
{
    vec full = (vec)((bytes)uncovered == 0);
    return (if_full & full) | (otherwise & ~full);
}

INLINE vec median(vec a, vec b, vec c)
{
    return max_bytes(min_bytes(a, b), min_bytes(max_bytes(a, b), c));
}

/* Each neighbour's top bits are held to within one of the pixel's. The eight of them then add up to
 * those bits in their place, plus the pull. */
INLINE vec without_dither(place above, place here, place below, size_t c)
{
    vec own = top_bits_at(here, c);
    vec low = max_bytes(own, splat(0x0101)) - 0x0101;
    vec high = own + 0x0101;
    place neighbors[8] = {above - 1, above,     above + 1, here - 1,
                          here + 1,  below - 1, below,     below + 1};
    vec sum = value_at(here, c) & 0x0707;
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        sum += min_bytes(max_bytes(top_bits_at(neighbors[i], c), low), high);
    return sum;
}

/* What anti-aliasing adds. Of three pairs, the second highest is the middle of their highs or the
 * highest of their lows. A neighbour that is not full stands in as the pixel itself. */
INLINE bytes edge_correction(const place neighbors[6], vec own, vec uncovered, size_t c)
{
    vec high[3];
    vec low[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        vec a = choose(uncovered_at(neighbors[i]), value_at(neighbors[i], c), own);
        vec b = choose(uncovered_at(neighbors[i + 3]), value_at(neighbors[i + 3], c), own);
        high[i] = max_bytes(a, b);
        low[i] = min_bytes(a, b);
    }
    vec top = max_bytes(max_bytes(median(high[0], high[1], high[2]), own),
                        max_bytes(max_bytes(low[0], low[1]), low[2]));
    vec bottom = min_bytes(min_bytes(median(low[0], low[1], low[2]), own),
                           min_bytes(min_bytes(high[0], high[1]), high[2]));
    return part_of_difference(top - own, own - bottom, (uncovered & 0xFF) << 5,
                              uncovered >> 8 << 5);
}

static void smooth_row(vi_strip *strip, uint32_t row, bool misses_row_below,
                       uint8_t smoothed[restrict 3][STRIP_ROOM])
{
    bool antialias = strip->video->antialias;
    bool dither_filter = strip->video->dither_filter;
    place above = start_of(planes_of(strip, row - 1));
    place here = start_of(planes_of(strip, row));
    place below = misses_row_below ? here : start_of(planes_of(strip, row + 1));
    size_t aside = misses_row_below ? 2 : 1;

    for (size_t at = 0, end = columns_to_filter(strip); at < end; at += VECTOR_BYTES) {
        vec value[3];
#pragma GCC unroll 3
        for (size_t c = 0; c < 3; c++)
            value[c] = dither_filter ? without_dither(above, here, below, c) : value_at(here, c);

        if (antialias && any_uncovered(uncovered_at(here))) {
            place neighbors[6] = {above - 1, above + 1,     here - 2,
                                  here + 2,  below - aside, below + aside};
            vec uncovered = uncovered_at(here);
#pragma GCC unroll 3
            for (size_t c = 0; c < 3; c++) {
                vec own = value_at(here, c);
                bytes blended = (bytes)own + edge_correction(neighbors, own, uncovered, c);
                value[c] = choose(uncovered, value[c], (vec)blended);
            }
        }
#pragma GCC unroll 3
        for (size_t c = 0; c < 3; c++)
            store(smoothed[c] + at, value[c]);
        above += VECTOR_BYTES;
        here += VECTOR_BYTES;
        below += VECTOR_BYTES;
    }
}

INLINE void store_rgba(uint32_t *to, const vec value[3])
{
    vec red_green[2];
    vec blue_alpha[2];
    zip_bytes(deal_words(value[0]), deal_words(value[1]), &red_green[0], &red_green[1]);
    zip_bytes(deal_words(value[2]), splat(0xFFFF), &blue_alpha[0], &blue_alpha[1]);
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        vec first;
        vec second;
        zip(red_green[i], blue_alpha[i], &first, &second);
        store(to + 2 * i * VECTOR_PIXELS, first);
        store(to + (2 * i + 1) * VECTOR_PIXELS, second);
    }
}

/* Applies the divot filter on the way. Both places are one column before the strip. */
static void join_row(const vi_strip *strip, place colors, place coverage, uint32_t *restrict pixels)
{
    bool divot = strip->video->divot;
    for (size_t at = 0, end = strip->count; at < end; at += VECTOR_BYTES) {
        place center = colors + at + 1;
        vec value[3] = {value_at(center, 0), value_at(center, 1), value_at(center, 2)};
        if (divot) {
            vec near_edge = uncovered_at(coverage + at) | uncovered_at(coverage + at + 1) |
                            uncovered_at(coverage + at + 2);
#pragma GCC unroll 3
            for (size_t c = 0; c < 3; c++)
                value[c] =
                    choose(near_edge, value[c],
                           median(value_at(center - 1, c), value_at(center + 1, c), value[c]));
        }
        store_rgba(pixels + at, value);
    }
}

const uint32_t *KERNEL(vi_filtered_row)(vi_strip *strip, uint32_t row, bool misses_row_below)
{
    bool smooths = strip->video->antialias || strip->video->dither_filter;
    vi_filtered *filtered = &strip->filtered[smooths && misses_row_below ? 2 : row % 2];
    if (filtered->row != row) {
        _Alignas(64) uint8_t smoothed[3][STRIP_ROOM];
        place here = start_of(planes_of(strip, row));
        if (smooths)
            smooth_row(strip, row, misses_row_below, smoothed);
        join_row(strip, smooths ? (place)smoothed : here, here, filtered->pixels);
        filtered->row = row;
    }
    return filtered->pixels;
}
