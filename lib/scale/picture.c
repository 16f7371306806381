/* Pictures of the fine pixels. Where there are none, the plain picture is enlarged. */
#include "lib/scale/shadows.h"

/* Each band of `factor` rows has a plain row at its start. */
static void enlarge_picture(uint8_t *pixels, size_t width, size_t bands, size_t band_stride,
                            size_t row_stride, size_t factor)
{
    for (; bands--; pixels += band_stride) {
        for (size_t x = width; x--;) {
            uint32_t pixel;
            memcpy(&pixel, pixels + 4 * x, sizeof pixel);
            for (size_t i = 0; i < factor; i++)
                memcpy(pixels + 4 * (x * factor + i), &pixel, sizeof pixel);
        }
        for (size_t i = 1; i < factor; i++)
            memcpy(pixels + i * row_stride, pixels, 4 * width * factor);
    }
}

void htx_scale_read_image(htx_scale *scale, const htx_image_read *read)
{
    uint32_t pixel_size = read->kind == PIXELS_GREY8 ? 1 : read->kind == PIXELS_RGBA32 ? 4 : 2;
    uint32_t row_bytes = read->width * pixel_size;
    uint32_t address = memory_wrap(&read->memory, read->address);
    row_range rows = {{address, address + read->height * row_bytes}, row_bytes, pixel_size};
    const row_range *shadow = htx_find_shadow(scale, &rows);
    htx_image_read larger = *read;
    if (!shadow || !rows_line_up(shadow, &rows) || rows.bytes.start >= rows.bytes.end ||
        rows.bytes.end > read->memory.size) {
        larger.stride *= scale->factor;
        scale->inner->read_image(&larger);
        enlarge_picture(read->pixels, read->width, read->height, larger.stride, read->stride,
                        scale->factor);
        return;
    }
    htx_show_rows(scale, rows);
    larger.memory = scale->fine;
    larger.address = fine_address(scale, address);
    larger.width *= scale->factor;
    larger.height *= scale->factor;
    scale->inner->read_image(&larger);
}

/* Turns a field into one on the fine pixels, with as many pixels and lines as before and so only
 * the top left of the frame. It may take every `rows_apart`th row of an image. */
static bool aim_at_fine_pixels(htx_scale *scale, uint32_t rows_apart, htx_vi_field *video)
{
    enum { STRAY_COLUMNS = 8 }; /* games often show a little of the next row, or the last */
    uint32_t size = video->pixel_size;
    uint32_t width = video->width / rows_apart;
    uint32_t top = vi_whole(video->y, 0);
    uint32_t left = vi_whole(video->x, 0);
    uint32_t right = vi_whole(video->x, video->x.count - 1);
    uint32_t height = (vi_whole(video->y, video->y.count - 1) - top) * rows_apart + 1;
    uint32_t middle = vi_address(video, (left + right) / 2, top) & HTX_ADDRESS_MASK;
    row_range rows = {{middle, middle + height * width * size}, width * size, size};
    const row_range *shadow = video->width % rows_apart ? NULL : htx_find_shadow(scale, &rows);
    if (!shadow)
        return false;

    /* The frame's origin need not be at the start of the image's rows. */
    uint32_t into_row =
        (middle + rows.row_bytes - shadow->bytes.start % rows.row_bytes) % rows.row_bytes;
    int32_t shift = (int32_t)(into_row / size - (left + right) / 2);
    rows.bytes = (htx_range){middle - into_row, rows.bytes.end - into_row};
    if (shift + (int32_t)left < -STRAY_COLUMNS ||
        shift + (int32_t)right >= (int32_t)width + STRAY_COLUMNS || middle < into_row ||
        rows.bytes.end > video->memory.size)
        return false;

    htx_show_rows(scale, rows);
    video->memory = scale->fine;
    video->origin = fine_address(scale, rows.bytes.start) + (uint32_t)shift * size * scale->factor;
    video->width = width * scale->factor;
    video->x.start_22_10 *= scale->factor;
    video->y.start_22_10 = video->y.start_22_10 % VI_STEP_ONE * rows_apart * scale->factor;
    video->y.step_2_10 *= rows_apart;
    return true;
}

/* Back ends take lines no longer than the console's. Each piece gets noise of its own. */
static void scan_in_pieces(const htx_scale *scale, htx_vi_field video)
{
    for (uint32_t i = 0; i < scale->factor; i++) {
        scale->inner->scanout(&video);
        video.x.start_22_10 += video.x.count * video.x.step_2_10;
        video.pixels += (size_t)4 * video.x.count;
        video.number += 1U << 24;
    }
}

void htx_scale_scanout(htx_scale *scale, const htx_vi_field *video, size_t row_stride)
{
    uint32_t factor = scale->factor;
    htx_vi_field fine = *video;
    if (!aim_at_fine_pixels(scale, 1, &fine) && !aim_at_fine_pixels(scale, 2, &fine)) {
        scale->inner->scanout(video);
        enlarge_picture(video->pixels, video->x.count, video->y.count, video->stride, row_stride,
                        factor);
    } else if (video->stride == row_stride * factor) {
        fine.y.count *= factor;
        fine.stride = row_stride;
        scan_in_pieces(scale, fine);
    } else {
        /* Interlaced: a line's band shows the first half of the way to the next line. */
        uint32_t step = fine.y.step_2_10;
        fine.y.step_2_10 *= factor;
        for (uint32_t i = 0; i < factor; i++) {
            scan_in_pieces(scale, fine);
            fine.y.start_22_10 += step / 2;
            fine.pixels += row_stride;
            fine.number += 1U << 28;
        }
    }
}
