#include "lib/scene/commands.h"

htx_status htx_commands_submit(htx_commands *commands)
{
    if (commands->status == HTX_OK)
        commands->status = htx_submit(commands->context, commands->words, commands->count);
    commands->count = 0;
    return commands->status;
}

void htx_emit_tile(htx_commands *commands, uint32_t tile, const htx_tile_setup *setup)
{
    /* With no mask, an axis clamps. */
    uint32_t s_axis = setup->mirror_log2 ? 1U << 8 | setup->mirror_log2 << 4 : 0;
    emit(commands, HTX_OP_SYNC_TILE, 0, 0);
    emit(commands, HTX_OP_SET_TILE,
         tile_fields(setup->format, setup->size, setup->row_bytes / 8, 0),
         tile << 24 | setup->palette << 20 | setup->shift_t << 10 | s_axis | setup->shift_s);
}

void htx_emit_tlut(htx_commands *commands, uint32_t address, uint32_t count)
{
    enum { TLUT_TILE = 6 };
    emit(commands, HTX_OP_SYNC_LOAD, 0, 0);
    emit(commands, HTX_OP_SET_TEXTURE_IMAGE, image_fields(HTX_RGBA, HTX_16BIT, 1), address);
    emit(commands, HTX_OP_SET_TILE, TMEM_BYTES_BESIDE_TLUT / 8, TLUT_TILE << 24);
    emit(commands, HTX_OP_LOAD_TLUT, 0, TLUT_TILE << 24 | pixel_corner(count - 1, 0));
}

void htx_emit_target(htx_commands *commands, const htx_image *image)
{
    emit(commands, HTX_OP_SYNC_PIPE, 0, 0);
    emit(commands, HTX_OP_SET_COLOR_IMAGE, image_fields(HTX_RGBA, image->size, image->width),
         image->address);
    emit(commands, HTX_OP_SET_SCISSOR, 0, pixel_corner(image->width, image->height));
}

void htx_emit_clear(htx_commands *commands, const htx_image *image, uint32_t pixels)
{
    htx_emit_modes(commands, HTX_MODE_FILL, 0);
    emit(commands, HTX_OP_SET_FILL_COLOR, 0, pixels);
    emit(commands, HTX_OP_FILL_RECTANGLE, pixel_corner(image->width - 1, image->height - 1), 0);
}

void htx_emit_modes(htx_commands *commands, uint32_t cycle_and_texture, uint32_t render)
{
    emit(commands, HTX_OP_SYNC_PIPE, 0, 0);
    emit(commands, HTX_OP_SET_OTHER_MODES,
         cycle_and_texture | HTX_MODE_FILTER_0 | HTX_MODE_FILTER_1 | HTX_MODE_COLOR_DITHER_OFF,
         render | HTX_RENDER_COVERAGE_FULL);
}

/* The combiner computes (a - b) * c + d. Every slot reads all ones as zero. */
typedef struct slots {
    uint32_t a, b, c, d;
} slots;

static slots product_slots(product_term input, product_term factor, uint32_t ones)
{
    if (factor == TERM_NONE)
        return (slots){ones, ones, TERM_NONE, input};
    return (slots){input, ones, factor, 7};
}

void htx_emit_product(htx_commands *commands, product_term color, product_term color_factor,
                      product_term alpha, product_term alpha_factor)
{
    slots rgb = product_slots(color, color_factor, 15), a = product_slots(alpha, alpha_factor, 7);
    a.c &= 7;
    emit(commands, HTX_OP_SET_COMBINE,
         rgb.a << 20 | rgb.c << 15 | a.a << 12 | a.c << 9 | rgb.a << 5 | rgb.c,
         rgb.b << 28 | rgb.b << 24 | a.a << 21 | a.c << 18 | rgb.d << 15 | a.b << 12 | a.d << 9 |
             rgb.d << 6 | a.b << 3 | a.d);
}

htx_status htx_check_range(htx_context *context, const char *what, uint32_t address, size_t size)
{
    size_t rdram_size = htx_get_desc(context)->rdram_size;
    if (address % 8)
        return htx_fail(htx_error_of(context), HTX_ERR_ARGUMENT,
                        "%s at 0x%06x: the address is not a multiple of 8", what, address);
    if (address > rdram_size || size > rdram_size - address)
        return htx_fail(htx_error_of(context), HTX_ERR_ADDRESS,
                        "%s at 0x%06x: its %zu bytes are not all in RDRAM", what, address, size);
    return HTX_OK;
}

htx_status htx_check_target(htx_context *context, const htx_image *image, uint32_t width_max,
                            uint32_t height_max)
{
    if (image->format != HTX_RGBA || (image->size != HTX_16BIT && image->size != HTX_32BIT))
        return htx_fail(htx_error_of(context), HTX_ERR_ARGUMENT,
                        "screen at 0x%06x: it is neither RGBA16 nor RGBA32", image->address);
    if (!image->width || image->width > width_max || !image->height || image->height > height_max)
        return htx_fail(htx_error_of(context), HTX_ERR_ARGUMENT,
                        "screen at 0x%06x: %ux%u is not from 1x1 to %ux%u", image->address,
                        image->width, image->height, width_max, height_max);
    return htx_check_range(context, "screen", image->address,
                           (size_t)image->width * image->height << (image->size - 1));
}
