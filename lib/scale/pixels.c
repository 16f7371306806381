#include "lib/scale/pixels.h"

#include "lib/base/hints.h"

/* Calls `function` with the factor and the size of a pixel as constants after its arguments. */
#define SPECIALIZED(function, factor, pixel_size, ...)                                             \
    ((pixel_size) == 2 ? FOR_FACTOR(function, factor, 2, __VA_ARGS__)                              \
                       : FOR_FACTOR(function, factor, 4, __VA_ARGS__))
#define FOR_FACTOR(function, factor, size, ...)                                                    \
    ((factor) == 2   ? function(__VA_ARGS__, 2, size)                                              \
     : (factor) == 3 ? function(__VA_ARGS__, 3, size)                                              \
                     : function(__VA_ARGS__, 4, size))

/* The whole words of a range. In swizzled memory, a halfword outside them is elsewhere. */
static htx_range words_of(htx_range range)
{
    uint32_t start = (range.start + 3) & ~3U;
    return (htx_range){start, range.end > start ? range.end & ~3U : start};
}

void htx_copy_halfwords(uint8_t *to, const uint8_t *from, uint32_t swizzle, htx_range range)
{
    if (range_is_empty(range))
        return;
    htx_range words = words_of(range);
    uint32_t first = range.start ^ (swizzle & 2);
    uint32_t last = (range.end - 2) ^ (swizzle & 2);
    memcpy(to + first, from + first, 2);
    memcpy(to + words.start, from + words.start, words.end - words.start);
    memcpy(to + last, from + last, 2);
}

bool htx_same_halfwords(const uint8_t *a, const uint8_t *b, uint32_t swizzle, htx_range range)
{
    if (range_is_empty(range))
        return true;
    htx_range words = words_of(range);
    uint32_t first = range.start ^ (swizzle & 2);
    uint32_t last = (range.end - 2) ^ (swizzle & 2);
    return memcmp(a + first, b + first, 2) == 0 && memcmp(a + last, b + last, 2) == 0 &&
           memcmp(a + words.start, b + words.start, words.end - words.start) == 0;
}

/* A pixel's bytes in the console's order, as the host would load them. */
INLINE uint32_t pixel_at(const uint8_t *rdram, uint32_t swizzle, uint32_t address, size_t size)
{
    if (size == 4) {
        uint32_t word;
        memcpy(&word, rdram + address, sizeof word);
        return swizzle ? __builtin_bswap32(word) : word;
    }
    uint16_t halfword;
    memcpy(&halfword, rdram + (address ^ (swizzle & 2)), sizeof halfword);
    return swizzle ? __builtin_bswap16(halfword) : halfword;
}

INLINE void put_pixel(uint8_t *to, uint32_t pixel, size_t size)
{
    if (size == 4)
        memcpy(to, &pixel, size);
    else
        memcpy(to, &(uint16_t){(uint16_t)pixel}, size);
}

/* A pixel as many times over as a fine row can hold it. */
typedef struct repeated_pixel {
    uint64_t pixels[2], hidden;
} repeated_pixel;

INLINE repeated_pixel repeated_at(const htx_memory *rdram, uint32_t address, size_t size)
{
    uint64_t pixel = pixel_at(rdram->rdram, rdram->swizzle, address, size);
    uint64_t hidden = size == 2 ? rdram->hidden[address / 2] * 0x0101U
                                : pixel_at(rdram->hidden, 0, address / 2, 2);
    pixel *= size == 2 ? 0x0001000100010001 : 0x0000000100000001;
    return (repeated_pixel){{pixel, pixel}, hidden * 0x0001000100010001};
}

/* Into one fine row. */
INLINE void widen(htx_memory rdram, uint32_t from, uint32_t count, uint8_t *restrict to,
                  uint8_t *restrict hidden, size_t factor, size_t size)
{
    for (size_t i = 0; i < count; i++, from += (uint32_t)size) {
        repeated_pixel wide = repeated_at(&rdram, from, size);
        memcpy(to + i * factor * size, wide.pixels, factor * size);
        memcpy(hidden + i * factor * size / 2, &wide.hidden, factor * size / 2);
    }
}

void htx_enlarge_pixels(const htx_scale *scale, const row_range *image, uint32_t address,
                        uint32_t left, uint32_t right)
{
    uint32_t factor = scale->factor;
    uint32_t size = image->pixel_size;
    uint32_t first = fine_address(scale, address) + left * factor * size;
    uint32_t length = (right - left) * factor * size;
    uint8_t *pixels = scale->fine.rdram + first;
    uint8_t *hidden = scale->fine.hidden + first / 2;
    SPECIALIZED(widen, factor, size, scale->rdp->memory, address + left * size, right - left,
                pixels, hidden);
    for (uint32_t i = 1; i < factor; i++) {
        uint32_t down = i * factor * image->row_bytes;
        memcpy(pixels + down, pixels, length);
        memcpy(hidden + down / 2, hidden, length / 2);
    }
}

/* One row, now and as it was seen. */
typedef struct row_pair {
    const uint8_t *now, *seen;
    uint32_t swizzle, address, pixel_size;
} row_pair;

INLINE uint32_t value_of(const row_pair *row, uint32_t x)
{
    return pixel_at(row->now, row->swizzle, row->address + x * row->pixel_size, row->pixel_size);
}

INLINE bool has_changed(const row_pair *row, uint32_t x)
{
    return value_of(row, x) !=
           pixel_at(row->seen, row->swizzle, row->address + x * row->pixel_size, row->pixel_size);
}

/* A write of the value that a pixel already had cannot be seen, and would leave a ghost of its fine
 * pixels. So a whole row counts as written if most of it changed, and so does a stretch of one
 * value if any pixel in it, or above or below it, has changed to that value. */
static void enlarge_written_in_row(const htx_scale *scale, const row_range *rows,
                                   const row_pair around[3])
{
    const row_pair *row = &around[1];
    uint32_t width = rows->row_bytes / rows->pixel_size;
    uint32_t changes = 0;
    for (uint32_t x = 0; x < width; x++)
        changes += has_changed(row, x);
    if (changes > width - width / 4) {
        htx_enlarge_pixels(scale, rows, row->address, 0, width);
        return;
    }
    uint32_t first_written = 0;
    for (uint32_t start = 0, x = 0; start < width; start = x) {
        uint32_t value = value_of(row, start);
        bool written = false;
        for (; x < width && value_of(row, x) == value; x++)
            for (size_t i = 0; i < 3 && !written; i++)
                written = value_of(&around[i], x) == value && has_changed(&around[i], x);
        uint32_t end = written ? x : start;
        if ((!written || x == width) && first_written < end)
            htx_enlarge_pixels(scale, rows, row->address, first_written, end);
        first_written = written ? first_written : x;
    }
}

void htx_enlarge_written_pixels(const htx_scale *scale, const row_range *rows)
{
    const htx_memory *rdram = &scale->rdp->memory;
    for (uint32_t at = rows->bytes.start; at < rows->bytes.end; at += rows->row_bytes) {
        row_pair row = {rdram->rdram, scale->seen, rdram->swizzle, at, rows->pixel_size};
        row_pair around[3] = {row, row, row};
        around[0].address -= at > rows->bytes.start ? rows->row_bytes : 0;
        around[2].address += at + rows->row_bytes < rows->bytes.end ? rows->row_bytes : 0;
        htx_range all = {around[0].address, around[2].address + rows->row_bytes};
        if (!htx_same_halfwords(row.now, row.seen, row.swizzle, all))
            enlarge_written_in_row(scale, rows, around);
    }
}

#define FOR_EACH_ROW(address, box)                                                                 \
    for (uint32_t address = (box)->rows.bytes.start; (address) < (box)->rows.bytes.end;            \
         (address) += (box)->rows.row_bytes)

INLINE bool is_plain(const htx_scale *scale, pixel_box box, size_t factor, size_t size)
{
    const htx_memory rdram = scale->rdp->memory;
    size_t length = (box.right - box.left) * factor * size;
    FOR_EACH_ROW(address, &box)
    {
        size_t first = (address * factor + box.left * size) * factor;
        const uint8_t *pixels = scale->fine.rdram + first;
        const uint8_t *hidden = scale->fine.hidden + first / 2;
        for (size_t i = 1, down = factor * box.rows.row_bytes; i < factor; i++)
            if (memcmp(pixels + i * down, pixels, length) != 0 ||
                memcmp(hidden + i * down / 2, hidden, length / 2) != 0)
                return false;
        for (uint32_t x = box.left; x < box.right;
             x++, pixels += factor * size, hidden += factor * size / 2) {
            repeated_pixel wide = repeated_at(&rdram, address + x * (uint32_t)size, size);
            if (memcmp(pixels, wide.pixels, factor * size) != 0 ||
                memcmp(hidden, &wide.hidden, factor * size / 2) != 0)
                return false;
        }
    }
    return true;
}

bool htx_box_is_plain(const htx_scale *scale, const pixel_box *box)
{
    return SPECIALIZED(is_plain, scale->factor, box->rows.pixel_size, scale, *box);
}

void htx_enlarge_box(const htx_scale *scale, const pixel_box *box)
{
    FOR_EACH_ROW(address, box)
    {
        htx_enlarge_pixels(scale, &box->rows, address, box->left, box->right);
    }
}

void htx_copy_row_starts(const htx_scale *scale, const row_range *rows)
{
    const htx_memory *rdram = &scale->rdp->memory;
    for (uint32_t row = rows->bytes.start; row < rows->bytes.end; row += rows->row_bytes)
        for (uint32_t at = row; at < row + rows->pixel_size; at += 2)
            memory_write16(&scale->plane, at, memory_read16(rdram, at),
                           memory_read_hidden(rdram, at));
}

INLINE void oppose(htx_memory rdram, uint8_t *restrict plane, pixel_box box, size_t size)
{
    FOR_EACH_ROW(address, &box)
    for (uint32_t x = box.left; x < box.right; x++) {
        uint32_t at = address + x * (uint32_t)size;
        put_pixel(plane + at, ~pixel_at(rdram.rdram, rdram.swizzle, at, size), size);
    }
}

void htx_oppose_plane(const htx_scale *scale, const pixel_box *box)
{
    if (box->rows.pixel_size == 2)
        oppose(scale->rdp->memory, scale->plane.rdram, *box, 2);
    else
        oppose(scale->rdp->memory, scale->plane.rdram, *box, 4);
}

INLINE void enlarge_agreeing(const htx_scale *scale, pixel_box box, size_t size)
{
    const htx_memory rdram = scale->rdp->memory;
    const uint8_t *plane = scale->plane.rdram;
    FOR_EACH_ROW(address, &box)
    for (uint32_t x = box.left; x < box.right; x++) {
        uint32_t first = x;
        for (uint32_t at = address + x * (uint32_t)size;
             x < box.right &&
             pixel_at(plane, 0, at, size) == pixel_at(rdram.rdram, rdram.swizzle, at, size);
             at += (uint32_t)size)
            x++;
        if (first < x)
            htx_enlarge_pixels(scale, &box.rows, address, first, x);
    }
}

void htx_enlarge_where_plane_agrees(const htx_scale *scale, const pixel_box *box)
{
    if (box->rows.pixel_size == 2)
        enlarge_agreeing(scale, *box, 2);
    else
        enlarge_agreeing(scale, *box, 4);
}

INLINE void move_part(const htx_scale *scale, pixel_box box, uint32_t part, bool to_plane,
                      size_t factor, size_t size)
{
    const htx_memory fine = scale->fine;
    const htx_memory plane = scale->plane;
    size_t offset = part / factor * factor * box.rows.row_bytes + part % factor * size;
    FOR_EACH_ROW(address, &box)
    {
        size_t one = address + box.left * size;
        size_t many = (address * factor + box.left * size) * factor + offset;
        for (uint32_t x = box.left; x < box.right; x++, one += size, many += factor * size) {
            if (to_plane) {
                memcpy(plane.rdram + one, fine.rdram + many, size);
                memcpy(plane.hidden + one / 2, fine.hidden + many / 2, size / 2);
            } else {
                memcpy(fine.rdram + many, plane.rdram + one, size);
                memcpy(fine.hidden + many / 2, plane.hidden + one / 2, size / 2);
            }
        }
    }
}

void htx_fill_plane(const htx_scale *scale, const pixel_box *box, uint32_t part)
{
    SPECIALIZED(move_part, scale->factor, box->rows.pixel_size, scale, *box, part, true);
}

void htx_return_plane(const htx_scale *scale, const pixel_box *box, uint32_t part)
{
    SPECIALIZED(move_part, scale->factor, box->rows.pixel_size, scale, *box, part, false);
}
