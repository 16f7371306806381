/* Fill mode. Every word of memory gets the same four bytes, and so the same two of hidden bits.
 *
 * A span is its two ends, and the whole words between them in pieces that may overlap. What is done
 * depends on its length alone, since a branch on its address would mostly be mispredicted. */
#include "simd/blit/narrower.h"
#include "simd/blit/walk.h"
#include "simd/blit/writer.h"

typedef struct fill_pattern {
    htx_memory memory; /* a copy, which no store can change */
    uint32_t word;     /* as it lies in RDRAM */
    uint32_t hidden;   /* and as four halfwords' bits lie in theirs */
} fill_pattern;

INLINE fill_pattern pattern_of(const htx_unit *unit, uint32_t color)
{
    uint32_t hidden = (color >> 16 & 1) << 8 * LOW_HALF | (color & 1) << 8 * HIGH_HALF;
    return (fill_pattern){unit->memory, memory_word_at(&unit->memory, (const uint8_t *)&color),
                          hidden * 0x30003};
}

INLINE void put_piece(uint8_t *to, uint32_t word, size_t size)
{
    const quad words = (quad){0} + word;
    if (size == VECTOR_BYTES) {
        store(to, (vec)splat_wide(word));
    } else if (size >= sizeof words) {
#pragma GCC unroll 2
        for (size_t at = 0; at < size; at += sizeof words)
            memcpy(to + at, &words, sizeof words);
    } else {
        memcpy(to, &(uint64_t){word * UINT64_C(0x100000001)}, size);
    }
}

/* Two pieces, which may overlap, cover up to twice their size. */
INLINE void fill_by_two(const fill_pattern *with, size_t first, size_t end, size_t piece)
{
    put_piece(with->memory.rdram + first, with->word, piece);
    put_piece(with->memory.rdram + end - piece, with->word, piece);
    put_piece(with->memory.hidden + first / 2, with->hidden, piece / 2);
    put_piece(with->memory.hidden + end / 2 - piece / 2, with->hidden, piece / 2);
}

/* `vectors` whole ones, and at most one more. The word repeats after `period` bytes. */
INLINE void fill_vectors(uint8_t *to, uint8_t *end, size_t vectors, uint32_t word, size_t period)
{
    const vec words = (vec)splat_wide(word);
    uint8_t *last = end - VECTOR_BYTES;
    store(to, words);
    to += VECTOR_BYTES - ((uintptr_t)to & (VECTOR_BYTES - period)); /* aligned */
#pragma GCC unroll 4
    for (; --vectors; to += VECTOR_BYTES)
        store(to, words);
    store(to < last ? to : last, words);
    store(last, words);
}

/* They are `least` bytes, or four more. */
INLINE void fill_words(const fill_pattern *with, size_t first, size_t end, size_t least)
{
    const htx_memory *memory = &with->memory;
    if (least >= 2 * VECTOR_BYTES) {
        fill_vectors(memory->rdram + first, memory->rdram + end, least / VECTOR_BYTES, with->word,
                     4);
        fill_vectors(memory->hidden + first / 2, memory->hidden + end / 2, least / 2 / VECTOR_BYTES,
                     with->hidden, 2);
    } else if (VECTOR_BYTES >= 64 && least >= 64) {
        fill_by_two(with, first, end, 64);
    } else if (VECTOR_BYTES >= 32 && least >= 32) {
        fill_by_two(with, first, end, 32);
    } else if (least >= 16) {
        fill_by_two(with, first, end, 16);
    } else if (least >= 8) {
        fill_by_two(with, first, end, 8);
    } else {
        fill_by_two(with, first, end, 4);
    }
}

INLINE void fill_halfword(const fill_pattern *with, size_t word, size_t half)
{
    size_t place = half * 2 ^ (with->memory.swizzle & 2);
    uint16_t value = (uint16_t)(with->word >> (place ^ 2 * LOW_HALF) * 8);
    memcpy(with->memory.rdram + word + place, &value, sizeof value);
    with->memory.hidden[word / 2 + half] = (uint8_t)(with->hidden >> (half ^ LOW_HALF) * 8);
}

/* At least a halfword, all in RDRAM. */
INLINE void fill_inside(const fill_pattern *with, size_t start, size_t size)
{
    const size_t words = ~(size_t)3;
    if (size == 2) {
        fill_halfword(with, start & words, start >> 1 & 1);
        return;
    }
    fill_halfword(with, start & words, 1);
    fill_halfword(with, (start + size - 2) & words, 0);
    if (size > 4)
        fill_words(with, (start + 2) & words, (start + size) & words, (size - 2) & words);
}

/* What is in RDRAM of any halfwords, before and after their addresses wrap. */
__attribute__((noinline)) static void fill_near_end(const htx_unit *unit, uint32_t color,
                                                    uint32_t start, uint32_t size)
{
    const fill_pattern with = pattern_of(unit, color);
    for (uint32_t part; size; size -= part, start += part) {
        start = memory_wrap(&with.memory, start);
        uint32_t to_wrap = memory_wrap(&with.memory, ~start) + 1;
        part = size < to_wrap ? size : to_wrap;
        if (start < with.memory.size)
            fill_inside(&with, start,
                        part < with.memory.size - start ? part : with.memory.size - start);
    }
}

__attribute__((noinline)) static void fill_spans(htx_unit *unit, const htx_primitive *primitive,
                                                 walked_rows *walked)
{
    const htx_image *image = &unit->state.color_image;
    const fill_pattern with = pattern_of(unit, primitive->fill_color);
    uint32_t size_log2 = image->size - 1U;
    uint32_t address = pixel_address(image, 0, 0);
    uint32_t width = image->width;
    uint32_t pixels = 0;
    for (span_walk span = start_walk(walked, primitive, primitive->rectangle); walk_on(&span);
         pixels += span.length) {
        uint32_t start = address + (((uint32_t)span.y * width + (uint32_t)span.left) << size_log2);
        uint32_t size = span.length << size_log2;
        if (RARELY((uint64_t)start + size > with.memory.size))
            fill_near_end(unit, primitive->fill_color, start, size);
        else
            fill_inside(&with, start, size);
    }
    unit->stats.pixels += pixels;
    ran(unit, "fill-spans");
}

INLINE void fill_rows(const htx_unit *unit, uint32_t color, size_t start, size_t size, size_t last,
                      size_t pitch)
{
    const fill_pattern with = pattern_of(unit, color);
    for (; start <= last; start += pitch)
        fill_inside(&with, start, size);
}

/* Apart, so that the narrowest rectangles do not pay for getting vectors ready. */
__attribute__((noinline)) static void fill_wide_rows(const htx_unit *unit, uint32_t color,
                                                     size_t start, size_t size, size_t last,
                                                     size_t pitch)
{
    if (size >= pitch) { /* the rows join up, as in most clears */
        size += last - start;
        last = start;
    }
    fill_rows(unit, color, start, size, last, pitch);
}

/* Returns false if it passes the end of RDRAM. */
INLINE bool fill_rectangle(htx_unit *unit, const htx_image *image, const htx_primitive *primitive)
{
    row_span span;
    if (!rectangle_span(&primitive->scissor, primitive, &span))
        return true;
    uint32_t rows = (uint32_t)(end_row_of(primitive) - first_row_of(primitive));
    size_t start = pixel_address(image, span.left, first_row_of(primitive));
    size_t size = length_of(&span) * bytes_per_pixel(image);
    size_t pitch = image->width * bytes_per_pixel(image);
    size_t last = start + (rows - 1) * pitch;
    if (last + size > unit->memory.size)
        return false;
    unit->stats.pixels += rows * length_of(&span);
    if (size == 2)
        fill_rows(unit, primitive->fill_color, start, 2, last, pitch);
    else if (size == 4)
        fill_rows(unit, primitive->fill_color, start, 4, last, pitch);
    else
        fill_wide_rows(unit, primitive->fill_color, start, size, last, pitch);
    ran(unit, "fill");
    return true;
}

/* Its hidden bits depend on the order in which bytes are written, so it is filled as it is copied
 * to. */
__attribute__((noinline)) static void fill_8_bit_image(htx_unit *unit, const htx_run *run)
{
    const htx_image image = unit->state.color_image;
    const htx_primitive *end = run->primitives + run->count;
    span_writer writer;
    begin_writing(&writer, unit);
    walked_rows walked;
    begin_rows(&walked, &unit->state, end);
    for (const htx_primitive *primitive = run->primitives; primitive < end; primitive++) {
        const quad pattern = (quad){0} + (LOW_HALF ? primitive->fill_color
                                                   : __builtin_bswap32(primitive->fill_color));
        const span_bytes source = {.values = (const uint8_t *)&pattern, .repeats = true};
        begin_primitive(&writer);
        writer.rows = safe_rows(&image, image.width, primitive, writer.memory.size);
        writer.backwards = !primitive->left_major;
        for (span_walk span = start_walk(&walked, primitive, primitive->rectangle);
             walk_on(&span);) {
            write_span(&writer,
                       image.address + (uint32_t)span.y * image.width + (uint32_t)span.left,
                       span.length, source, true, (uint32_t)span.left + span.length >= image.width);
            unit->stats.pixels += span.length;
        }
    }
    end_writing(unit, &writer);
    ran(unit, "fill-8-bit");
}

__attribute__((noinline)) static void fill_run(htx_unit *unit, const htx_run *run)
{
    const htx_image image = unit->state.color_image;
    walked_rows walked;
    begin_rows(&walked, &unit->state, run->primitives + run->count);
    for (const htx_primitive *primitive = run->primitives, *end = primitive + run->count;
         primitive < end; primitive++) {
        if (!primitive->rectangle || primitive->scissor.one_field ||
            !fill_rectangle(unit, &image, primitive))
            fill_spans(unit, primitive, &walked);
    }
}

/* A run is judged by its first primitive. */
void KERNEL(fill)(htx_unit *unit, const htx_run *run)
{
    if (unit->state.color_image.size < HTX_16BIT)
        fill_8_bit_image(unit, run);
    else if (HAS_NARROWER && has_short_rows(run->primitives, LANES / 2))
        NARROWER(fill)(unit, run);
    else
        fill_run(unit, run);
}
