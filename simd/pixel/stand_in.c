/* Single pixels of any image: for the stand-in, and for what the last pixel leaves in the chip. */
#include "simd/pixel/stand_in.h"
#include "simd/pixel/bytes.h"

enum { UNTOUCHED = 0xFFFF }; /* in the stand-in's hidden bits, which a write makes 0 or 3 */

/* memory_read16(), with one check and one load. RDRAM is whole words. */
INLINE uint32_t read_halfword(const htx_memory *memory, uint32_t address)
{
    address = memory_wrap(memory, address);
    if (address >= memory->size)
        return 0;
    return memory_word_at(memory, memory->rdram + (address & ~3U)) >> (~address & 2) * 8 & 0xFFFF;
}

INLINE uint32_t read_as_32_bits(const htx_memory *memory, unsigned format, unsigned size,
                                uint32_t address)
{
    if (size == HTX_32BIT)
        return memory_read32(memory, address);
    if (size != HTX_16BIT)
        return (size == HTX_8BIT ? memory_read8(memory, address) * 0x01010100 : 0) | 0xE0;
    uint32_t value = read_halfword(memory, address);
    if (format != HTX_RGBA)
        return (value >> 8) * 0x01010100 | (value & 0xE0);
    return (value & 0xF800) << 16 | (value & 0x7C0) << 13 | (value & 0x3E) << 10 |
           (value & 1) << 7 | memory_read_hidden(memory, address) << 5;
}

/* Not for an 8-bit image. */
INLINE void write_from_32_bits(const htx_memory *memory, const htx_image *image, uint32_t address,
                               uint32_t value)
{
    if (image->size == HTX_4BIT) {
        memory_write8(memory, address, 0);
    } else if (image->size == HTX_32BIT) {
        memory_write16(memory, address, value >> 16, bit(value, 16) * 3U);
        memory_write16(memory, address + 2, value, 0);
    } else if (image->format == HTX_RGBA) {
        uint32_t color = (value >> 16 & 0xF800) | (value >> 13 & 0x7C0) | (value >> 10 & 0x3E);
        memory_write16(memory, address, color | bit(value, 7), field(value, 5, 2));
    } else {
        memory_write16(memory, address, (value >> 16 & 0xFF00) | (value & 0xE0), 0);
    }
}

/* Bytes travel on the lanes of a 32-bit pixel's red and green. */
static void copy_back_bytes(htx_unit *unit, row_piece piece)
{
    const htx_memory memory = unit->memory;
    const stand_in_images *images = &workspace_of(unit)->stand_in;
    const listed_row *row = piece.row;
    const htx_primitive *primitive = primitive_of(&workspace_of(unit)->batch, row->owner);
    byte_writer writer = resume_bytes(unit, primitive);
    uint32_t start = pixel_address(&unit->state.color_image, 0, row->y);
    for (int32_t x = piece.first; x != piece.last + row->direction; x += row->direction) {
        uint32_t address = memory_wrap(&memory, start + (uint32_t)x);
        size_t lane = lane_of(row, x);
        if (images->color_hidden[lane] != UNTOUCHED)
            put_byte(&memory, &writer, address, images->color[lane] >> (address & 1 ? 16 : 24));
    }
    pause_bytes(unit, primitive, &writer);
}

void KERNEL(copy_to_stand_in)(htx_unit *unit, const draw_plan *plan, row_piece piece)
{
    const htx_state *state = &unit->state;
    const htx_memory memory = unit->memory;
    const htx_image image = state->color_image;
    stand_in_images *images = &workspace_of(unit)->stand_in;
    int32_t left = min32(piece.first, piece.last);
    size_t first = lane_of(piece.row, left);
    int32_t right = max32(piece.first, piece.last);
    size_t end = lane_of(piece.row, right) + 1;

    for (size_t lane = first; lane < end; lane += LANES)
        store(images->color_hidden + lane, splat(UNTOUCHED));
    end -= unit->shares_images && right >= (int32_t)image.width; /* bare, and another thread's */
    uint32_t address = pixel_address(&image, left, piece.row->y);
    for (size_t lane = first; lane < end && plan->reads_color;
         lane++, address += bytes_per_pixel(&image))
        images->color[lane] = read_as_32_bits(&memory, image.format, image.size, address);
    address = depth_address(state, left, piece.row->y);
    for (size_t lane = first; lane < end && plan->reads_depth; lane++, address += 2) {
        images->depth[lane ^ HIGH_HALF] = (uint16_t)read_halfword(&memory, address);
        images->depth_hidden[lane] = (uint8_t)memory_read_hidden(&memory, address);
    }
}

void KERNEL(copy_from_stand_in)(htx_unit *unit, row_piece piece)
{
    const htx_memory memory = unit->memory;
    const htx_image image = unit->state.color_image;
    const stand_in_images *images = &workspace_of(unit)->stand_in;
    int32_t left = min32(piece.first, piece.last);
    size_t first = lane_of(piece.row, left);
    size_t end = lane_of(piece.row, max32(piece.first, piece.last)) + 1;

    if (image.size == HTX_8BIT)
        copy_back_bytes(unit, piece);
    uint32_t address = pixel_address(&image, left, piece.row->y);
    for (size_t lane = first; lane < end && image.size != HTX_8BIT;
         lane++, address += bytes_per_pixel(&image)) {
        if (images->color_hidden[lane] != UNTOUCHED)
            write_from_32_bits(&memory, &image, address, images->color[lane]);
    }
    if (!has_render(&unit->state, HTX_RENDER_DEPTH_UPDATE))
        return;
    address = depth_address(&unit->state, left, piece.row->y);
    for (size_t lane = first; lane < end; lane++, address += 2) {
        if (images->color_hidden[lane] != UNTOUCHED)
            memory_write16(&memory, address, images->depth[lane ^ HIGH_HALF],
                           images->depth_hidden[lane]);
    }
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
        slope_log2 = (read_halfword(memory, site->depth_address) & 3) << 2 |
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
