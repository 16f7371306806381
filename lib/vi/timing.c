/* From the VI's registers to a field: where it lies in the picture, and what it shows. Every back
 * end starts from this. */
#include "lib/vi/vi.h"

/* Where a television's picture starts, in pixels after horizontal sync and in half lines after
 * vertical sync. */
typedef struct standard {
    int32_t left, top;
    uint32_t lines;
} standard;

/* The filters need a run-up, so the chip blanks this much of each end of a line. */
enum { BLANK_LEFT = 8, BLANK_RIGHT = 7 };

static standard standard_of(const htx_vi *vi)
{
    bool pal = field(vi->registers[HTX_VI_V_SYNC], 0, 10) > 550;
    return pal ? (standard){128, 44, 288} : (standard){108, 34, 240};
}

static bool has_control(const htx_vi *vi, uint32_t bits)
{
    return (vi->registers[HTX_VI_CONTROL] & bits) == bits;
}

uint32_t htx_vi_height(const htx_vi *vi)
{
    return standard_of(vi).lines * (has_control(vi, HTX_VI_INTERLACE) ? 2 : 1);
}

static htx_vi_axis scaled_axis(uint32_t scale, int32_t skipped, int32_t count)
{
    uint32_t step = field(scale, 0, 12);
    return (htx_vi_axis){field(scale, 16, 12) + (uint32_t)skipped * step, step,
                         (uint32_t)max32(count, 0)};
}

/* Returns the picture's first column that is not black. */
static uint32_t place_columns(const htx_vi *vi, htx_vi_axis *x)
{
    uint32_t window = vi->registers[HTX_VI_H_VIDEO];
    int32_t start = (int32_t)field(window, 16, 10) - standard_of(vi).left;
    int32_t end = (int32_t)field(window, 0, 10) - standard_of(vi).left;
    int32_t left = start < 0 ? 0 : start + BLANK_LEFT;
    int32_t right = end > HTX_PICTURE_WIDTH ? HTX_PICTURE_WIDTH : end - BLANK_RIGHT;
    *x = scaled_axis(vi->registers[HTX_VI_X_SCALE], left - start, right - left);
    return (uint32_t)left;
}

/* Returns the field's first line that is not black. A window that starts above the picture keeps
 * its full height, and one that ends before it starts runs to the bottom. */
static uint32_t place_lines(const htx_vi *vi, htx_vi_axis *y)
{
    uint32_t window = vi->registers[HTX_VI_V_VIDEO];
    int32_t start_half_lines = (int32_t)field(window, 16, 10);
    int32_t end_half_lines = (int32_t)field(window, 0, 10);
    int32_t height =
        end_half_lines < start_half_lines ? INT32_MAX : (end_half_lines - start_half_lines) / 2;
    int32_t start = (start_half_lines - standard_of(vi).top) / 2;
    int32_t top = max32(start, 0);
    *y = scaled_axis(vi->registers[HTX_VI_Y_SCALE], top - start,
                     min32(height, (int32_t)standard_of(vi).lines - top));
    return (uint32_t)top;
}

static bool has_signal(const htx_vi *vi)
{
    return has_control(vi, HTX_VI_16BIT) && (vi->registers[HTX_VI_ORIGIN] & HTX_ADDRESS_MASK) &&
           (int32_t)field(vi->registers[HTX_VI_V_SYNC], 0, 10) >= standard_of(vi).top;
}

/* Chooses the rows of the next field. Returns whether the others hold the field before. */
static bool weave(htx_vi *vi, bool interlaced, uint32_t top_line, uint32_t lines)
{
    bool follows = interlaced && vi->woven_height == htx_vi_height(vi);
    bool current_bit = bit(vi->registers[HTX_VI_V_CURRENT], 0);
    if (!follows)
        vi->odd_rows = false;
    else if (current_bit != vi->current_bit)
        vi->odd_rows = !current_bit;
    else if (vi->lines && top_line != vi->top_line)
        vi->odd_rows = top_line < vi->top_line; /* games start that field a line sooner */
    else
        vi->odd_rows = !vi->odd_rows;
    vi->current_bit = current_bit;
    vi->top_line = top_line;
    vi->lines = lines;
    vi->woven_height = interlaced ? htx_vi_height(vi) : 0;
    return follows;
}

/* Whether a row that a woven field does not light keeps what it has. It does for one field after it
 * was lit, and while the fields repeat the other rows. */
static bool lingers(const htx_vi *last, bool odd_rows, size_t y)
{
    bool odd = y & 1;
    if (odd == last->odd_rows && last->lines)
        return y / 2 - last->top_line < last->lines;
    return odd != odd_rows;
}

static void paint_black(uint8_t *row, uint32_t from, uint32_t to)
{
    static const uint8_t black[16] = {[3] = 255, [7] = 255, [11] = 255, [15] = 255};
    uint8_t *pixel = row + (size_t)4 * from;
    for (uint32_t fours = (to - from) / 4; fours; fours--, pixel += 16)
        memcpy(pixel, black, 16);
    memcpy(pixel, black, (size_t)4 * ((to - from) % 4));
}

static void paint_band(uint8_t *band, size_t stride, uint32_t scale, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < scale; i++)
        paint_black(band + i * stride, from * scale, to * scale);
}

bool htx_vi_begin_field(htx_vi *vi, const htx_memory *memory, uint8_t *picture, size_t stride,
                        uint32_t scale, htx_vi_field *video)
{
    uint32_t pixel_size = has_control(vi, HTX_VI_32BIT) ? 4 : 2;
    bool antialias = !has_control(vi, HTX_VI_RESAMPLE);
    *video = (htx_vi_field){
        .memory = *memory,
        .origin = vi->registers[HTX_VI_ORIGIN] & ~(pixel_size - 1),
        .pixel_size = pixel_size,
        .width = field(vi->registers[HTX_VI_WIDTH], 0, 12),
        .antialias = antialias,
        .dither_filter = has_control(vi, HTX_VI_DITHER_FILTER),
        .divot = antialias && has_control(vi, HTX_VI_DIVOT),
        .interpolate = !has_control(vi, HTX_VI_REPLICATE),
        .gamma = has_control(vi, HTX_VI_GAMMA),
        .gamma_dither = has_control(vi, HTX_VI_GAMMA_DITHER),
        .number = vi->fields++,
    };
    uint32_t left = place_columns(vi, &video->x);
    size_t top = place_lines(vi, &video->y);
    bool visible = has_signal(vi) && video->x.count && video->y.count;
    bool interlaced = visible && has_control(vi, HTX_VI_INTERLACE);
    const htx_vi last = *vi;
    bool woven = weave(vi, interlaced, (uint32_t)top, video->y.count);

    for (size_t y = 0, height = htx_vi_height(vi); y < height; y++) {
        uint8_t *band = picture + y * stride * scale;
        bool own = !interlaced || (y & 1) == vi->odd_rows;
        size_t line = y >> interlaced;
        if (visible && own && line >= top && line < top + video->y.count) {
            paint_band(band, stride, scale, 0, left);
            paint_band(band, stride, scale, left + video->x.count, HTX_PICTURE_WIDTH);
        } else if (!woven || !lingers(&last, vi->odd_rows, y)) {
            paint_band(band, stride, scale, 0, HTX_PICTURE_WIDTH);
        }
    }
    if (visible) {
        video->stride = stride * scale << interlaced;
        video->pixels =
            picture + top * video->stride + (vi->odd_rows * stride + (size_t)4 * left) * scale;
    }
    return visible;
}
