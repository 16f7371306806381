/* The VI's filters, which work on the frame before it is scaled. The RDP leaves each pixel's
 * coverage beside its colour: one that is partly covered lies on an edge, and is anti-aliased; one
 * that is fully covered has its dither smoothed out. */
#include "ref/vi/vi.h"

/* Five-bit channels are padded with zeros. Without anti-aliasing, all pixels count as full. */
static inline htx_vi_pixel fetch(const htx_vi_field *video, uint32_t address)
{
    uint32_t word = memory_read32(&video->memory, address);
    htx_vi_pixel pixel;
    if (video->pixel_size == 4) {
        pixel = (htx_vi_pixel){{(uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8)},
                               (uint8_t)field(word, 5, 3)};
    } else {
        uint32_t half = address & 2 ? word : word >> 16;
        uint32_t hidden = memory_read_hidden(&video->memory, address);
        pixel =
            (htx_vi_pixel){{(uint8_t)(field(half, 11, 5) << 3), (uint8_t)(field(half, 6, 5) << 3),
                            (uint8_t)(field(half, 1, 5) << 3)},
                           (uint8_t)((half & 1) << 2 | hidden)};
    }
    if (!video->antialias)
        pixel.coverage = VI_FULL_COVERAGE;
    return pixel;
}

static inline htx_vi_pixel fetch_near(const htx_vi_field *video, uint32_t address, int32_t dx,
                                      int32_t dy)
{
    return fetch(video, address + ((uint32_t)dy * video->width + (uint32_t)dx) * video->pixel_size);
}

/* An edge pixel holds the colour of what is in front. What is behind is guessed from the fully
 * covered pixels among six neighbours:
 *
 *     . n . n .
 *     n . P . n
 *     . n . n .
 *
 * Their highest and lowest values are dropped as strays. The next two are taken to be the front and
 * the back, so their sum less the pixel is the back. That fills the uncovered eighths. */
static htx_vi_pixel antialias(const htx_vi_field *video, uint32_t address, htx_vi_pixel pixel,
                              bool misses_row_below)
{
    int32_t below = misses_row_below ? 0 : 1;
    int32_t aside = misses_row_below ? 2 : 1;
    const htx_vi_pixel neighbors[6] = {
        fetch_near(video, address, -1, -1),        fetch_near(video, address, 1, -1),
        fetch_near(video, address, -2, 0),         fetch_near(video, address, 2, 0),
        fetch_near(video, address, -aside, below), fetch_near(video, address, aside, below)};

    for (unsigned c = 0; c < 3; c++) {
        int32_t front = pixel.channel[c];
        int32_t highest = front, next_highest = front, lowest = front, next_lowest = front;
        for (unsigned i = 0; i < 6; i++) {
            if (neighbors[i].coverage != VI_FULL_COVERAGE)
                continue;
            int32_t value = neighbors[i].channel[c];
            next_highest = clamp32(value, next_highest, highest);
            next_lowest = clamp32(value, lowest, next_lowest);
            highest = max32(highest, value);
            lowest = min32(lowest, value);
        }
        int32_t back = next_highest + next_lowest - front;
        int32_t uncovered = VI_FULL_COVERAGE - pixel.coverage;
        pixel.channel[c] = (uint8_t)(front + (((back - front) * uncovered + 4) >> 3));
    }
    return pixel;
}

/* Each of the eight pixels round this one pulls it a step its own way, going by the top five bits.
 * That brings back the three bits that dither spread over them. */
static htx_vi_pixel undo_dither(const htx_vi_field *video, uint32_t address, htx_vi_pixel pixel,
                                bool misses_row_below)
{
    int32_t pull[3] = {0, 0, 0};
    for (int32_t dy = -1; dy <= 1; dy++) {
        for (int32_t dx = -1; dx <= 1; dx++) {
            htx_vi_pixel near =
                fetch_near(video, address, dx, dy == 1 && misses_row_below ? 0 : dy);
            for (unsigned c = 0; c < 3; c++)
                pull[c] += clamp32((near.channel[c] >> 3) - (pixel.channel[c] >> 3), -1, 1);
        }
    }
    for (unsigned c = 0; c < 3; c++)
        pixel.channel[c] = (uint8_t)(pixel.channel[c] + pull[c]);
    return pixel;
}

htx_vi_pixel htx_ref_vi_filter(const htx_vi_field *video, uint32_t address, bool misses_row_below)
{
    htx_vi_pixel pixel = fetch(video, address);
    if (pixel.coverage != VI_FULL_COVERAGE)
        return antialias(video, address, pixel, misses_row_below);
    return video->dither_filter ? undo_dither(video, address, pixel, misses_row_below) : pixel;
}

/* Where two edges cross, anti-aliasing leaves a notch of one pixel. On or beside an edge, the
 * median of three pixels in a row fills it. */
htx_vi_pixel htx_ref_vi_divot(htx_vi_pixel left, htx_vi_pixel center, htx_vi_pixel right)
{
    if ((left.coverage & center.coverage & right.coverage) == VI_FULL_COVERAGE)
        return center;
    for (unsigned c = 0; c < 3; c++) {
        center.channel[c] =
            (uint8_t)clamp32(center.channel[c], min32(left.channel[c], right.channel[c]),
                             max32(left.channel[c], right.channel[c]));
    }
    return center;
}
