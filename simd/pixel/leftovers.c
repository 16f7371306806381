/* The memory that the last pixel found, which stays in the chip. */
#include "simd/kernels.h"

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
