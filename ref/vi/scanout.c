/* The VI, one line at a time: filter the two rows of the frame that the line lies between,
 * interpolate down and then across, and correct the gamma. */
#include "ref/vi/vi.h"

/* A step is under four pixels, and the last position needs the pixel after it too. */
enum { ROW_MAX = 4 * HTX_PICTURE_WIDTH + 1 };

/* Gives the pixels of a row that a line uses, from the leftmost on. */
static void filter_row(const htx_vi_field *video, uint32_t row, bool misses_row_below,
                       htx_vi_pixel pixels[ROW_MAX])
{
    uint32_t first = vi_whole(video->x, 0);
    uint32_t last = vi_whole(video->x, video->x.count - 1) + 1;
    htx_vi_pixel left =
        htx_ref_vi_filter(video, vi_address(video, first - 1, row), misses_row_below);
    htx_vi_pixel center = htx_ref_vi_filter(video, vi_address(video, first, row), misses_row_below);
    for (uint32_t column = first; column <= last; column++) {
        htx_vi_pixel right =
            htx_ref_vi_filter(video, vi_address(video, column + 1, row), misses_row_below);
        pixels[column - first] = video->divot ? htx_ref_vi_divot(left, center, right) : center;
        left = center;
        center = right;
    }
}

static int32_t interpolate(int32_t from, int32_t to, uint32_t fraction)
{
    return from + (((to - from) * (int32_t)fraction + 16) >> 5);
}

/* Six bits for each channel of each pixel. The console's noise depends on the clock, so no renderer
 * can match it. */
static int32_t noise(uint32_t seed, uint32_t x, unsigned channel)
{
    uint32_t hash = ((2 * x + channel / 2) * 0x9E37 + seed) & 0xFFFF;
    hash = (hash ^ hash >> 7) * 0x6D2B & 0xFFFF;
    return (int32_t)field(hash ^ hash >> 8, channel % 2 * 8, 6);
}

/* Of a 14-bit number, rounded down. */
static int32_t square_root(int32_t square)
{
    int32_t root = 0;
    for (int32_t step = 64; step; step >>= 1)
        root += (root + step) * (root + step) <= square ? step : 0;
    return root;
}

/* Gamma is a square root with seven bits of result, and the dither goes in below the value. With
 * gamma off, the dither is one bit. */
static int32_t correct_gamma(const htx_vi_field *video, int32_t value, int32_t dither)
{
    return video->gamma ? 2 * square_root(value << 6 | dither) : min32(value + (dither & 1), 255);
}

static void scan_line(const htx_vi_field *video, uint32_t line, uint8_t *out)
{
    htx_vi_pixel upper[ROW_MAX] = {0};
    htx_vi_pixel lower[ROW_MAX] = {0};
    uint32_t row = vi_whole(video->y, line);
    uint32_t down = vi_fraction(video, video->y, line);
    filter_row(video, row, false, upper);
    if (down)
        filter_row(video, row + 1, vi_misses_row_below(video, line), lower);

    uint32_t seed = vi_noise_seed(video, line);
    for (uint32_t x = 0; x < video->x.count; x++, out += 4) {
        uint32_t at = vi_whole(video->x, x) - vi_whole(video->x, 0);
        uint32_t across = vi_fraction(video, video->x, x);
        for (unsigned c = 0; c < 3; c++) {
            int32_t left = upper[at].channel[c];
            int32_t right = upper[at + 1].channel[c];
            if (down) {
                left = interpolate(left, lower[at].channel[c], down);
                right = interpolate(right, lower[at + 1].channel[c], down);
            }
            int32_t dither = video->gamma_dither ? noise(seed, x, c) : 0;
            out[place_of_channel(c, video->blue_first)] =
                (uint8_t)correct_gamma(video, interpolate(left, right, across), dither);
        }
        out[3] = 255;
    }
}

void htx_ref_scanout(const htx_vi_field *video)
{
    for (uint32_t line = 0; line < video->y.count; line++)
        scan_line(video, line, video->pixels + line * video->stride);
}
