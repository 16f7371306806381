/* Fill mode: the 32-bit fill colour is laid over memory as a repeating pattern of bytes. */
#include "ref/rdp/stages.h"

void htx_ref_span_fill(htx_unit *unit, htx_cursor at)
{
    const htx_image image = unit->state.color_image;
    const htx_memory memory = unit->memory;
    const htx_span span = *at.span;
    uint32_t color = unit->state.fill_color;
    uint32_t bytes = bytes_per_pixel(&image);

    for (int32_t i = 0; i < span.length; i++) {
        int32_t x = span.first_x + i * span.direction;
        uint32_t address = pixel_address(&image, x, span.y);
        uint32_t value = color << (address & 3) * 8 >> (32 - bytes * 8);

        if (image.size == HTX_8BIT)
            write_image_byte(unit, address, value);
        else
            memory_write16(&memory, address + bytes - 2, value, (value & 1) * 3);
        if (image.size == HTX_32BIT)
            memory_write16(&memory, address, value >> 16, bit(value, 16) * 3U);

        if (is_watched(unit, x, span.y)) {
            htx_pixel pixel = {
                .x = x, .y = span.y, .cycle = HTX_FILL, .address = address, .value = value};
            unit->observer->on_pixel(unit->observer->user, &pixel);
        }
    }
}
