/* Reading and writing the colour image. It holds no alpha: in its place are three bits of coverage,
 * less one, which the blender and the video interface use to smooth edges. */
#include "ref/rdp/stages.h"

enum { FULL_COVERAGE = 7 };

static htx_color pixel_of(uint32_t r, uint32_t g, uint32_t b, uint32_t coverage)
{
    return (htx_color){(int32_t)r, (int32_t)g, (int32_t)b, (int32_t)coverage * 32};
}

static htx_color read_stored(const htx_memory *memory, const htx_site *site)
{
    uint32_t address = site->color_address;
    uint32_t value = 0;
    switch (site->size) {
    case HTX_4BIT: return pixel_of(0, 0, 0, FULL_COVERAGE);
    case HTX_8BIT:
        value = memory_read8(memory, address);
        return pixel_of(value, value, value, FULL_COVERAGE);
    case HTX_16BIT:
        value = memory_read16(memory, address);
        if (site->format != HTX_RGBA)
            return pixel_of(value >> 8, value >> 8, value >> 8, field(value, 5, 3));
        return pixel_of(field(value, 11, 5) * 8, field(value, 6, 5) * 8, field(value, 1, 5) * 8,
                        (value & 1) * 4 + memory_read_hidden(memory, address));
    default:
        value = memory_read32(memory, address);
        return pixel_of(value >> 24, field(value, 16, 8), field(value, 8, 8), field(value, 5, 3));
    }
}

void htx_ref_read_pixel(const htx_memory *memory, const htx_site *site, htx_color *color)
{
    htx_color stored = read_stored(memory, site);
    if (!(site->render & HTX_RENDER_IMAGE_READ))
        stored.a = FULL_COVERAGE * 32;
    *color = stored;
}

static int32_t coverage_to_store(const htx_state *state, const htx_pixel *pixel)
{
    int32_t in_memory = pixel->memory.a >> 5;
    switch (state->render & COVERAGE_FIELD) {
    case HTX_RENDER_COVERAGE_CLAMP: {
        int32_t sum = pixel->coverage + (pixel->blend_enabled ? in_memory : -1);
        return sum & 8 ? FULL_COVERAGE : sum & 7;
    }
    case HTX_RENDER_COVERAGE_WRAP: return (pixel->coverage + in_memory) & 7;
    case HTX_RENDER_COVERAGE_FULL: return FULL_COVERAGE;
    default: return in_memory;
    }
}

void htx_ref_write_pixel(htx_unit *unit, htx_pixel *pixel)
{
    const htx_image *image = &unit->state.color_image;
    const htx_memory *memory = &unit->memory;
    pixel->stored_coverage = coverage_to_store(&unit->state, pixel);
    uint32_t address = pixel->address;
    uint32_t coverage = (uint32_t)pixel->stored_coverage;
    uint32_t r = (uint32_t)pixel->dithered.r;
    uint32_t g = (uint32_t)pixel->dithered.g;
    uint32_t b = (uint32_t)pixel->dithered.b;

    if (image->size == HTX_4BIT) {
        pixel->value = 0;
        memory_write8(memory, address, 0);
    } else if (image->size == HTX_8BIT) {
        /* Bytes travel on the lanes of a 32-bit pixel's red and green. */
        pixel->value = address & 1 ? g : r;
        write_image_byte(unit, address, pixel->value);
    } else if (image->size == HTX_32BIT) {
        pixel->value = r << 24 | g << 16 | b << 8 | coverage << 5;
        memory_write16(memory, address, pixel->value >> 16, (g & 1) * 3);
        memory_write16(memory, address + 2, pixel->value, 0);
    } else if (image->format == HTX_RGBA) {
        pixel->value = r >> 3 << 11 | g >> 3 << 6 | b >> 3 << 1 | coverage >> 2;
        memory_write16(memory, address, pixel->value, coverage & 3);
    } else {
        pixel->value = r << 8 | coverage << 5;
        memory_write16(memory, address, pixel->value, 0);
    }
}
