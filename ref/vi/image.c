/* An image in RDRAM as it is, without the video interface's filters. */
#include "ref/vi/vi.h"

/* Repeats the top bits of a five-bit channel to fill eight. */
static uint8_t five_bits_at(uint32_t pixel, unsigned lowest)
{
    uint32_t channel = field(pixel, lowest, 5);
    return (uint8_t)(channel << 3 | channel >> 2);
}

static uint8_t channel_at(const htx_image_read *read, uint32_t address, unsigned channel)
{
    if (read->kind == PIXELS_RGBA16)
        return five_bits_at(memory_read16(&read->memory, address), 11 - 5 * channel);
    return (uint8_t)memory_read8(&read->memory,
                                 address + (read->kind == PIXELS_RGBA32 ? channel : 0));
}

void htx_ref_read_image(const htx_image_read *read)
{
    uint32_t address = read->address;
    for (size_t y = 0; y < read->height; y++) {
        uint8_t *out = read->pixels + y * read->stride;
        for (size_t x = 0; x < read->width; x++, out += 4, address += pixel_bytes_of(read->kind)) {
            for (unsigned channel = 0; channel < 3; channel++)
                out[place_of_channel(channel, read->blue_first)] =
                    channel_at(read, address, channel);
            out[3] = 255;
        }
    }
}
