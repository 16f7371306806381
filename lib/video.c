#include "lib/context.h"
#include "lib/rdp/backend.h"
#include "lib/scale/scale.h"

htx_status htx_set_vi_register(htx_context *context, unsigned index, uint32_t value)
{
    if (index > HTX_VI_STAGED_DATA)
        return htx_fail(&context->error, HTX_ERR_ARGUMENT, "VI register %u: the last is %d", index,
                        HTX_VI_STAGED_DATA);
    if (index < HTX_VI_REGISTER_COUNT)
        context->vi.registers[index] = value;
    return HTX_OK;
}

uint32_t htx_get_vi_register(const htx_context *context, unsigned index)
{
    return index < HTX_VI_REGISTER_COUNT ? context->vi.registers[index] : 0;
}

uint32_t htx_picture_width(const htx_context *context)
{
    return HTX_PICTURE_WIDTH * context->desc.scale;
}

uint32_t htx_picture_height(const htx_context *context)
{
    return htx_vi_height(&context->vi) * context->desc.scale;
}

/* The memory that a field shows, with the neighbours that its filters read. */
static htx_extent shown_by(const htx_vi_field *video)
{
    enum { COLUMNS_BESIDE = 4 };
    uint32_t start =
        vi_address(video, vi_whole(video->x, 0) - COLUMNS_BESIDE, vi_whole(video->y, 0) - 1);
    uint32_t end = vi_address(video, vi_whole(video->x, video->x.count) + COLUMNS_BESIDE,
                              vi_whole(video->y, video->y.count) + 2);
    /* A field that goes round the end of the addresses may be anywhere. */
    if (start > end || end > HTX_ADDRESS_MASK)
        return (htx_extent){0,
                            start > end && end < HTX_RDRAM_MAX ? (end + 7) & ~7U : HTX_RDRAM_MAX};
    return (htx_extent){start & ~7U, (end - (start & ~7U) + 7) & ~7U};
}

static htx_status scan_out(htx_context *context, uint8_t *pixels, size_t stride, size_t size,
                           bool blue_first)
{
    uint32_t width = htx_picture_width(context);
    size_t row_size = (size_t)4 * width;
    uint32_t height = htx_picture_height(context);
    if (!pixels || stride < row_size || size < row_size || (size - row_size) / stride < height - 1)
        return htx_fail(&context->error, HTX_ERR_ARGUMENT,
                        "scanout: a %ux%u picture does not fit %zu bytes with rows %zu apart",
                        (unsigned)width, (unsigned)height, pixels ? size : 0, stride);

    htx_rdp_finish(&context->rdp);
    htx_vi_field video;
    bool lit = htx_vi_begin_field(&context->vi, &context->rdp.memory, pixels, stride,
                                  context->desc.scale, &video);
    video.blue_first = blue_first;
    NOTIFY(context, on_scanout, context, lit ? shown_by(&video) : (htx_extent){0});
    if (lit && context->scale)
        htx_scale_scanout(context->scale, &video, stride);
    else if (lit)
        context->rdp.backend->scanout(&video);
    return HTX_OK;
}

htx_status htx_scanout(htx_context *context, uint8_t *pixels, size_t stride, size_t size)
{
    return scan_out(context, pixels, stride, size, false);
}

htx_status htx_scanout_bgra(htx_context *context, uint8_t *pixels, size_t stride, size_t size)
{
    return scan_out(context, pixels, stride, size, true);
}

void htx_video_archive(htx_context *context, htx_archive *archive, bool commit)
{
    htx_vi vi = context->vi;
    for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
        ARCHIVE(archive, vi.registers[i], 0, UINT32_MAX);
    ARCHIVE(archive, vi.fields, 0, UINT32_MAX);
    ARCHIVE(archive, vi.woven_height, 0, HTX_PICTURE_HEIGHT_MAX);
    ARCHIVE(archive, vi.odd_rows, 0, 1);
    ARCHIVE(archive, vi.current_bit, 0, 1);
    ARCHIVE(archive, vi.top_line, 0, HTX_PICTURE_HEIGHT_MAX);
    ARCHIVE(archive, vi.lines, 0, HTX_PICTURE_HEIGHT_MAX);
    if (commit)
        context->vi = vi;
}
