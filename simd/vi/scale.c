/* From filtered rows to the picture: interpolation and gamma. */
#include "simd/vi/vi.h"

enum { HALF = 16, LINE_ROOM = HTX_PICTURE_WIDTH + 2 * VECTOR_PIXELS };

/* Some of each line's pixels, and where they lie in a strip's rows. */
typedef struct columns {
    _Alignas(64) uint32_t weight[LINE_ROOM]; /* of the next pixel, in 256ths, in both halves */
    uint16_t source[LINE_ROOM];
    uint32_t first, count;
} columns;

INLINE vec mix(vec from, vec to, vec weight)
{
    return (vec)((bytes)from + part_of_difference(to, from, weight, weight));
}

INLINE vec mix_evenly(const uint32_t *from, const uint32_t *to, uint32_t fraction)
{
    if (fraction == 0)
        return load(from);
    if (fraction == HALF)
        return average_bytes(load(from), load(to));
    return mix(load(from), load(to), splat((int64_t)fraction * 8));
}

/* These return `from` itself if there is nothing to do, and otherwise `room`. */

static const uint32_t *mix_rows(const uint32_t *from, const uint32_t *to, uint32_t fraction,
                                size_t count, uint32_t *restrict room)
{
    if (!fraction)
        return from;
    for (size_t at = 0; at < count; at += VECTOR_PIXELS)
        store(room + at, mix_evenly(from + at, to + at, fraction));
    return room;
}

/* At half steps, the even pixels and the odd ones each keep one weight. */
static const uint32_t *double_width(const uint32_t *from, const columns *part,
                                    uint32_t *restrict room)
{
    uint32_t even_fraction = (part->weight[0] & 0xFFFF) / 8;
    uint32_t odd_fraction = (part->weight[1] & 0xFFFF) / 8;
    const uint32_t *odd = from + part->source[1];
    for (size_t at = 0, end = part->count; 2 * at < end; at += VECTOR_PIXELS) {
        vec first;
        vec second;
        zip_words(deal(mix_evenly(from + at, from + at + 1, even_fraction)),
                  deal(mix_evenly(odd + at, odd + at + 1, odd_fraction)), &first, &second);
        store(room + 2 * at, first);
        store(room + 2 * at + VECTOR_PIXELS, second);
    }
    return room;
}

INLINE uint64_t pair_at(const uint32_t *pixel)
{
    uint64_t pair;
    memcpy(&pair, pixel, sizeof pair);
    return pair;
}

/* Each of these pixels, and the one after it. */
INLINE void gather_pairs(const uint32_t *from, const uint16_t *source, vec *left, vec *right)
{
    typedef uint64_t pairs __attribute__((vector_size(VECTOR_BYTES)));
    pairs first = {0};
    pairs second = {0};
#pragma GCC unroll 8
    for (size_t i = 0; i < VECTOR_PIXELS / 2; i++) {
        first[i] = pair_at(from + source[i / 2 * 4 + i % 2]);
        second[i] = pair_at(from + source[i / 2 * 4 + i % 2 + 2]);
    }
    vec even;
    vec odd;
    zip_words((vec)first, (vec)second, &even, &odd);
    zip_words(even, odd, left, right);
}

static const uint32_t *resample(const uint32_t *from, const columns *part, uint32_t *restrict room)
{
    for (size_t at = 0, end = part->count; at < end; at += VECTOR_PIXELS) {
        vec left;
        vec right;
        gather_pairs(from, part->source + at, &left, &right);
        store(room + at, mix(left, right, load(part->weight + at)));
    }
    return room;
}

static const uint32_t *scale_across(uint32_t step, const uint32_t *from, const columns *part,
                                    uint32_t *room)
{
    if (step == VI_STEP_ONE)
        return mix_rows(from, from + 1, (part->weight[0] & 0xFFFF) / 8, part->count, room);
    return step == VI_STEP_ONE / 2 ? double_width(from, part, room) : resample(from, part, room);
}

INLINE vec gamma_of(vec in_order, vec noise)
{
    wide pixels = (wide)low_lane_first(low_byte_first(in_order));
    wide dither = (wide)low_lane_first(noise);
    wide result = splat_wide(0xFF000000);
#pragma GCC unroll 3
    for (unsigned shift = 0; shift < 24; shift += 8) {
        wide square = (pixels >> shift & 0xFF) << 6 | (dither >> shift & 0x3F);
        result |= square_root(square) << (shift + 1);
    }
    return low_byte_first(low_lane_first((vec)result));
}

/* A pixel takes two lanes of noise, so each of its channels has a byte. */
static const uint32_t *correct_gamma(const htx_vi_field *video, const uint32_t *from,
                                     const columns *part, uint32_t line, uint32_t *room)
{
    bool gamma = video->gamma;
    bool dithers = video->gamma_dither;
    if (!gamma && !dithers)
        return from;
    vec counter = (lane_numbers() + splat((int64_t)part->first * 2)) * 0x9E37 +
                  splat(vi_noise_seed(video, line));
    for (size_t at = 0, end = part->count; at < end; at += VECTOR_PIXELS) {
        vec pixels = load(from + at);
        vec noise = splat(0);
        if (dithers) {
            noise = (counter ^ counter >> 7) * 0x6D2B;
            noise ^= noise >> 8;
            counter += splat((int64_t)LANES * 0x9E37);
        }
        store(room + at, gamma ? gamma_of(pixels, noise)
                               : pixels + min_bytes(low_byte_first(noise) & 0x0101, ~pixels));
    }
    return room;
}

static void place_columns(const htx_vi_field *video, columns *part)
{
    /* Past the end the last vector's pixels are thrown away, but they must read from the row. */
    for (uint32_t i = 0; i < part->count + VECTOR_PIXELS; i++) {
        uint32_t x = part->first + (i < part->count ? i : 0);
        part->source[i] = (uint16_t)(vi_whole(video->x, x) - vi_whole(video->x, part->first));
        part->weight[i] = vi_fraction(video, video->x, x) * 0x00080008;
    }
}

/* At the length of a line, memcpy() turns to string instructions that are much slower. */
INLINE void copy_out(uint8_t *to, const uint32_t *from, size_t count, bool blue_first)
{
    size_t last = count < VECTOR_PIXELS ? 0 : count - VECTOR_PIXELS;
#pragma GCC unroll 4
    for (size_t at = 0; at < last; at += VECTOR_PIXELS)
        store(to + 4 * at, blue_first ? red_for_blue(load(from + at)) : load(from + at));
    vec pixels = blue_first ? red_for_blue(load(from + last)) : load(from + last);
    if (count < VECTOR_PIXELS)
        memcpy(to, &pixels, 4 * count);
    else
        store(to + 4 * last, pixels);
}

static void scan_columns(const htx_vi_field *video, const columns *part)
{
    vi_strip strip;
    _Alignas(64) uint32_t between[STRIP_ROOM];
    _Alignas(64) uint32_t scaled[LINE_ROOM];
    uint32_t first = vi_whole(video->x, part->first);
    uint32_t last = vi_whole(video->x, part->first + part->count - 1) + 1;
    KERNEL(vi_begin_strip)(&strip, video, first, last + 1 - first);

    for (uint32_t line = 0; line < video->y.count; line++) {
        uint32_t row = vi_whole(video->y, line);
        uint32_t down = vi_fraction(video, video->y, line);
        const uint32_t *pixels = KERNEL(vi_filtered_row)(&strip, row, false);
        if (down) {
            const uint32_t *lower =
                KERNEL(vi_filtered_row)(&strip, row + 1, vi_misses_row_below(video, line));
            pixels = mix_rows(pixels, lower, down, strip.count, between);
        }
        pixels = scale_across(video->x.step_2_10, pixels, part, scaled);
        pixels = correct_gamma(video, pixels, part, line, scaled);
        uint8_t *to = video->pixels + line * video->stride + (size_t)4 * part->first;
        if (video->blue_first)
            copy_out(to, pixels, part->count, true);
        else
            copy_out(to, pixels, part->count, false);
    }
}

void KERNEL(scanout)(const htx_vi_field *video)
{
    uint32_t step = video->x.step_2_10;
    uint32_t most = HTX_PICTURE_WIDTH * VI_STEP_ONE / (step > VI_STEP_ONE ? step : VI_STEP_ONE);
    columns part = {0};
    for (part.first = 0; part.first < video->x.count; part.first += part.count) {
        part.count = (uint32_t)min32((int32_t)most, (int32_t)(video->x.count - part.first));
        place_columns(video, &part);
        scan_columns(video, &part);
    }
}
