/* Single pixels of any image: for the stand-in, and for what the last pixel leaves in the chip. */
#include "simd/pixel/stand_in.h"

enum { UNTOUCHED = 0xFFFF }; /* in the stand-in's hidden bits, which a write makes 0 or 3 */

INLINE uint32_t read_as_32_bits(const htx_memory *memory, unsigned format, unsigned size,
                                uint32_t address)
{
    if (size == HTX_32BIT)
        return memory_read32(memory, address);
    if (size != HTX_16BIT)
        return (size == HTX_8BIT ? memory_read8(memory, address) * 0x01010100 : 0) | 0xE0;
    uint32_t value = memory_read16(memory, address);
    if (format != HTX_RGBA)
        return (value >> 8) * 0x01010100 | (value & 0xE0);
    return (value & 0xF800) << 16 | (value & 0x7C0) << 13 | (value & 0x3E) << 10 |
           (value & 1) << 7 | memory_read_hidden(memory, address) << 5;
}

/* For images of whole halfwords. */
INLINE void write_from_32_bits(const htx_memory *memory, const htx_image *image, uint32_t address,
                               uint32_t value)
{
    if (image->size == HTX_32BIT) {
        memory_write16(memory, address, value >> 16, bit(value, 16) * 3U);
        memory_write16(memory, address + 2, value, 0);
    } else if (image->format == HTX_RGBA) {
        uint32_t color = (value >> 16 & 0xF800) | (value >> 13 & 0x7C0) | (value >> 10 & 0x3E);
        memory_write16(memory, address, color | bit(value, 7), field(value, 5, 2));
    } else {
        memory_write16(memory, address, (value >> 16 & 0xFF00) | (value & 0xE0), 0);
    }
}

/* On an 8-bit image, an even byte's hidden bit is what an earlier odd byte left in a buffer of
 * eight halfwords. Its own odd byte mends that only if it is the very next to be written. */
typedef struct byte_writer {
    uint32_t odd_bits, last_address;
} byte_writer;

INLINE void write_byte(const htx_memory *memory, byte_writer *writer, uint32_t address,
                       uint32_t pixel)
{
    uint32_t slot = 1U << field(address, 1, 3);
    uint32_t even_bit = 0;
    uint32_t odd_bit = 0;
    if (address & 1) {
        odd_bit = bit(pixel, 16);
        even_bit = writer->last_address == address - 1 ? odd_bit
                                                       : memory_read_hidden(memory, address) >> 1;
        writer->odd_bits = (writer->odd_bits & ~slot) | (slot & -odd_bit);
    } else {
        odd_bit = memory_read_hidden(memory, address) & 1;
        even_bit = (writer->odd_bits & slot) != 0;
    }
    writer->last_address = address;
    memory_write8(memory, address, pixel >> (address & 1 ? 16 : 24)); /* green, or red */
    memory_write_hidden(memory, address, even_bit << 1 | odd_bit);
}

/* Each primitive starts by losing the first of each 64-bit word in that buffer. */
static void begin_bytes_of(htx_unit *unit, const htx_primitive *primitive)
{
    stand_in_images *images = &workspace_of(unit)->stand_in;
    if (images->writing_for == primitive)
        return;
    images->writing_for = primitive;
    unit->leftovers.odd_bits &= ~0x11U;
    unit->last_byte_written = UINT32_MAX;
}

void KERNEL(end_byte_writes)(htx_unit *unit, const htx_run *run)
{
    begin_bytes_of(unit, &run->primitives[run->count - 1]); /* which may have had no span */
    workspace_of(unit)->stand_in.writing_for = NULL;
}

draw_target KERNEL(copy_to_stand_in)(htx_unit *unit, const draw_plan *plan, row_piece piece)
{
    const htx_state *state = &unit->state;
    const htx_memory memory = unit->memory;
    const htx_image image = state->color_image;
    stand_in_images *images = &workspace_of(unit)->stand_in;
    int32_t left = min32(piece.first, piece.last);
    size_t first = lane_of(piece.row, left);
    size_t end = lane_of(piece.row, max32(piece.first, piece.last)) + 1;

    for (size_t lane = first; lane < end; lane += LANES)
        store(images->color_hidden + lane, splat(UNTOUCHED));
    uint32_t address = pixel_address(&image, left, piece.row->y);
    for (size_t lane = first; lane < end && plan->reads_color;
         lane++, address += bytes_per_pixel(&image))
        images->color[lane] = read_as_32_bits(&memory, image.format, image.size, address);
    address = depth_address(state, left, piece.row->y);
    for (size_t lane = first; lane < end && plan->reads_depth; lane++, address += 2) {
        images->depth[lane ^ HIGH_HALF] = (uint16_t)memory_read16(&memory, address);
        images->depth_hidden[lane] = (uint8_t)memory_read_hidden(&memory, address);
    }
    return (draw_target){(uint8_t *)images->color, (uint8_t *)images->color_hidden,
                         (uint8_t *)images->depth, images->depth_hidden,
                         .swizzled = HIGH_HALF,    .deep = true};
}

INLINE void copy_back(htx_unit *unit, row_piece piece, unsigned size, bool with_depth)
{
    const htx_memory memory = unit->memory;
    htx_image image = unit->state.color_image;
    image.size = (uint8_t)size;
    const stand_in_images *images = &workspace_of(unit)->stand_in;
    const listed_row *row = piece.row;
    uint32_t color = pixel_address(&image, 0, row->y);
    uint32_t depth = depth_address(&unit->state, 0, row->y);
    byte_writer bytes = {unit->leftovers.odd_bits, unit->last_byte_written};
    int32_t direction = row->direction;
    size_t lane = lane_of(row, piece.first);

    for (int32_t x = piece.first; x != piece.last + direction;
         x += direction, lane += (size_t)direction) {
        if (images->color_hidden[lane] == UNTOUCHED)
            continue;
        uint32_t address = memory_wrap(&memory, color + (uint32_t)x * bytes_per_pixel(&image));
        if (size == HTX_4BIT)
            memory_write8(&memory, address, 0);
        else if (size == HTX_8BIT)
            write_byte(&memory, &bytes, address, images->color[lane]);
        else
            write_from_32_bits(&memory, &image, address, images->color[lane]);
        if (with_depth)
            memory_write16(&memory, depth + (uint32_t)x * 2, images->depth[lane ^ HIGH_HALF],
                           images->depth_hidden[lane]);
    }
    unit->leftovers.odd_bits = bytes.odd_bits;
    unit->last_byte_written = bytes.last_address;
}

void KERNEL(copy_from_stand_in)(htx_unit *unit, row_piece piece)
{
    unsigned size = unit->state.color_image.size;
    bool with_depth = has_render(&unit->state, HTX_RENDER_DEPTH_UPDATE);
    if (size == HTX_8BIT)
        begin_bytes_of(unit, primitive_of(&workspace_of(unit)->batch, piece.row->owner));
    if (size == HTX_8BIT)
        copy_back(unit, piece, HTX_8BIT, with_depth);
    else if (size == HTX_16BIT)
        copy_back(unit, piece, HTX_16BIT, with_depth);
    else
        copy_back(unit, piece, size, with_depth);
}

void KERNEL(read_leftovers)(htx_unit *unit, const htx_site *site)
{
    const htx_memory *memory = &unit->memory;
    uint32_t pixel = read_as_32_bits(memory, site->format, site->size, site->color_address);
    uint32_t coverage = site->render & HTX_RENDER_IMAGE_READ ? pixel & 0xE0 : 0xE0;
    unit->leftovers.memory = (htx_color){(int32_t)(pixel >> 24), (int32_t)field(pixel, 16, 8),
                                         (int32_t)field(pixel, 8, 8), (int32_t)coverage};
    uint32_t slope_log2 = 15;
    if (site->render & HTX_RENDER_DEPTH_COMPARE)
        slope_log2 = (memory_read16(memory, site->depth_address) & 3) << 2 |
                     memory_read_hidden(memory, site->depth_address);
    unit->leftovers.memory_slope_log2 = (int32_t)slope_log2;
}

void KERNEL(keep_last_pixel)(htx_unit *unit, const htx_primitive *primitive, int32_t x, int32_t y)
{
    const htx_state *state = &unit->state;
    bool is_anothers = unit->shares_images && x >= (int32_t)state->color_image.width;
    unit->last_pixel = (htx_last_pixel){primitive->number, y, site_of(state, x, y), is_anothers};
    if (!is_anothers)
        KERNEL(read_leftovers)(unit, &unit->last_pixel.site);
}
