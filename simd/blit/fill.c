/* Fill mode. Every word of memory gets the same four bytes, and so the same two of hidden bits.
 * A rectangle reads nothing, and stores nothing outside its spans. */
#include "simd/blit/writer.h"
#include "simd/raster/edges.h"

typedef struct fill_pattern {
    htx_memory memory;
    uint32_t word;   /* as it lies in RDRAM */
    uint16_t hidden; /* and as its two lie in theirs */
} fill_pattern;

INLINE fill_pattern pattern_of(const htx_unit *unit)
{
    uint32_t color = unit->state.fill_color;
    uint32_t first = bit(color, 16) * 3U;
    uint32_t second = bit(color, 0) * 3U;
    return (fill_pattern){unit->memory, memory_word_at(&unit->memory, (const uint8_t *)&color),
                          (uint16_t)(first << 8 * LOW_HALF | second << 8 * HIGH_HALF)};
}

/* Two pieces, which may overlap, cover up to twice their size. */
INLINE void fill_ends(uint8_t *to, size_t size, uint32_t word, size_t piece)
{
    const quad words = (quad){0} + word;
    const size_t part = piece < sizeof words ? piece : sizeof words;
#pragma GCC unroll 2
    for (size_t at = 0; at < piece; at += part) {
        memcpy(to + at, &words, part);
        memcpy(to + size - piece + at, &words, part);
    }
}

/* `size` is a multiple of `period`, the bytes after which the word repeats. */
INLINE void repeat_over(uint8_t *to, size_t size, uint32_t word, size_t period)
{
    if (size >= VECTOR_BYTES) {
        const vec words = (vec)splat_wide(word);
        store(to, words);
        store(to + size - VECTOR_BYTES, words);
        size_t aligned = VECTOR_BYTES - ((uintptr_t)to & (VECTOR_BYTES - period));
#pragma GCC unroll 2
        for (size_t at = aligned; at + VECTOR_BYTES < size; at += VECTOR_BYTES)
            store(to + at, words);
        return;
    }
#pragma GCC unroll 5
    for (size_t piece = VECTOR_BYTES / 2; piece >= period; piece /= 2) {
        if (size >= piece) {
            fill_ends(to, size, word, piece);
            return;
        }
    }
}

INLINE void fill_halfword(const fill_pattern *with, size_t address)
{
    /* Shifted, as picking its bytes from memory would wait for them to be stored there. */
    size_t place = address ^ (with->memory.swizzle & 2);
    uint16_t value = (uint16_t)(with->word >> ((place & 2) ^ 2 * LOW_HALF) * 8);
    memcpy(with->memory.rdram + place, &value, sizeof value);
    with->memory.hidden[address / 2] =
        (uint8_t)(with->hidden >> ((address & 2) ^ 2 * LOW_HALF) * 4);
}

/* At least a halfword, all in RDRAM. Its first and last are stored alone whether they need it or
 * not, which is quicker than finding out. */
INLINE void fill_inside(const fill_pattern *with, size_t start, size_t end)
{
    fill_halfword(with, start);
    fill_halfword(with, end - 2);
    if (end - start <= 4)
        return;
    size_t first = (start + 2) & ~(size_t)3;
    size_t size = (end & ~(size_t)3) - first;
    repeat_over(with->memory.rdram + first, size, with->word, 4);
    repeat_over(with->memory.hidden + first / 2, size / 2, with->hidden * 0x10001U, 2);
}

/* Returns false if it passes the end of RDRAM. */
INLINE bool fill_rectangle(htx_unit *unit, const htx_primitive *primitive, const row_span *span)
{
    const htx_image *image = &unit->state.color_image;
    uint32_t rows = (uint32_t)(end_row_of(primitive) - first_row_of(primitive));
    size_t start = pixel_address(image, span->left, first_row_of(primitive));
    size_t size = length_of(span) * bytes_per_pixel(image);
    size_t pitch = image->width * bytes_per_pixel(image);
    size_t last = start + (rows - 1) * pitch;
    if (last + size > unit->memory.size)
        return false;
    unit->stats.pixels += rows * length_of(span);

    const fill_pattern with = pattern_of(unit);
    if (size >= pitch) { /* the rows join up, as in most clears */
        size += last - start;
        last = start;
    }
    for (;; start += pitch) {
        fill_inside(&with, start, start + size);
        if (start == last)
            return true;
    }
}

INLINE void fill_each_span(htx_unit *unit, const htx_primitive *primitive, bool eight_bit)
{
    const htx_image image = unit->state.color_image;
    const vec pattern =
        high_byte_first(low_lane_first(swap_halves((vec)splat_wide(unit->state.fill_color))));
    const span_bytes source = {.values = (const uint8_t *)&pattern, .repeats = true};
    span_writer writer = begin_writing(unit, primitive);
    span_walk walk;
    for (start_walk(&walk, &unit->state, primitive); walk_on(&walk);) {
        const row_span *span = &walk.span;
        write_span(&writer, pixel_address(&image, span->left, span->y),
                   length_of(span) * bytes_per_pixel(&image), source, eight_bit,
                   span->right + 1 >= (int32_t)image.width);
        unit->stats.pixels += length_of(span);
    }
    if (eight_bit)
        end_writing(unit, &writer);
}

__attribute__((noinline)) static void fill_spans(htx_unit *unit, const htx_primitive *primitive)
{
    if (unit->state.color_image.size == HTX_8BIT)
        fill_each_span(unit, primitive, true);
    else
        fill_each_span(unit, primitive, false);
    ran(unit, "fill-spans");
}

void KERNEL(fill)(htx_unit *unit, const htx_primitive *primitive)
{
    const htx_state *state = &unit->state;
    row_span span;
    if (state->color_image.size != HTX_8BIT && primitive->rectangle && !state->scissor.one_field &&
        rectangle_span(&state->scissor, primitive, &span) && fill_rectangle(unit, primitive, &span))
        ran(unit, "fill");
    else
        fill_spans(unit, primitive);
}
