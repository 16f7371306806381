/* An image in RDRAM as it is, a vector of its halfwords at a time. */
#include "simd/blit/source.h"
#include "simd/vi/vi.h"

/* Each lane of `first_two` is a pixel's first byte and, above it, its second. */
INLINE void put_pixels(uint8_t *to, vec first_two, vec third)
{
    vec pixels[2];
    zip(deal(low_byte_first(first_two)), deal(low_byte_first(third | 0xFF00)), &pixels[0],
        &pixels[1]);
    store(to, pixels[0]);
    store(to + VECTOR_BYTES, pixels[1]);
}

/* From the top five bits of a lane. Times 33 repeats them. */
INLINE vec top_five_bits(vec pixels)
{
    return mul_high_unsigned(pixels & 0xF800, splat(33 << 3));
}

INLINE void put_greys(uint8_t *to, vec greys)
{
    put_pixels(to, greys * 0x0101, greys);
}

/* Converts the pixels that one vector of memory holds. */
INLINE void convert(uint8_t *to, vec halfwords, pixels_kind kind, bool blue_first)
{
    if (kind == PIXELS_RGBA16) {
        vec red = top_five_bits(halfwords);
        vec green = top_five_bits(halfwords << 5);
        vec blue = top_five_bits(halfwords << 10);
        put_pixels(to, (blue_first ? blue : red) | green << 8, blue_first ? red : blue);
    } else if (kind == PIXELS_RGBA32) {
        vec pixels = high_byte_first(halfwords | keep(odd_lanes(), splat(0xFF)));
        store(to, blue_first ? red_for_blue(pixels) : pixels);
    } else if (kind == PIXELS_GREY16) {
        put_greys(to, halfwords >> 8);
    } else {
        vec greys[2];
        zip(deal(halfwords) >> 8, deal(halfwords) & 0xFF, &greys[0], &greys[1]);
        put_greys(to, greys[0]);
        put_greys(to + 4 * LANES, greys[1]);
    }
}

INLINE void read_rows(htx_image_read read, pixels_kind kind, bool blue_first, source_order reading)
{
    const size_t step = VECTOR_BYTES / pixel_bytes_of(kind);
    size_t address = read.address;
    for (size_t y = 0; y < read.height; y++) {
        uint8_t *row = read.pixels + y * read.stride;
        size_t x = 0;
        for (; x + step <= read.width; x += step, address += VECTOR_BYTES)
            convert(row + 4 * x, read_source(&read.memory, address, reading), kind, blue_first);
        if (x < read.width) {
            uint8_t last[4 * VECTOR_BYTES];
            convert(last, read_source(&read.memory, address, reading), kind, blue_first);
            memcpy(row + 4 * x, last, 4 * (read.width - x));
            address += (read.width - x) * pixel_bytes_of(kind);
        }
    }
}

/* The two usual kinds get loops of their own. */
INLINE void read_in_order(const htx_image_read *read, pixels_kind kind, source_order reading)
{
    if (read->blue_first)
        read_rows(*read, kind, true, reading);
    else
        read_rows(*read, kind, false, reading);
}

void KERNEL(read_image)(const htx_image_read *read)
{
    uint32_t row_bytes = read->width * pixel_bytes_of(read->kind);
    source_order reading = order_of_source(&read->memory, read->address, row_bytes,
                                           (uint64_t)row_bytes * read->height + VECTOR_BYTES);
    if (read->kind == PIXELS_RGBA16 && reading == READ_IN_PLACE)
        read_in_order(read, PIXELS_RGBA16, READ_IN_PLACE);
    else if (read->kind == PIXELS_RGBA32 && reading == READ_IN_PLACE)
        read_in_order(read, PIXELS_RGBA32, READ_IN_PLACE);
    else
        read_rows(*read, read->kind, read->blue_first, reading);
}
