/* The RDP's state while a DS scene is painted, and the work area behind TMEM. */
#include "lib/scene/ds/ds.h"

/* RDRAM itself is the record of what was converted, so nothing can go stale. A write would make
 * the other threads stop, and a recording grow. */
static void store(ds_painter *painter, uint32_t address, const uint8_t *bytes, uint32_t size)
{
    htx_commands *commands = &painter->commands;
    uint8_t stored[DS_BLOCK];
    if (commands->status == HTX_OK)
        commands->status = htx_read_rdram(commands->context, address, stored, size);
    if (commands->status == HTX_OK && memcmp(stored, bytes, size) != 0)
        commands->status = htx_write_rdram(commands->context, address, bytes, size);
}

static uint32_t opaque_rgba16(const htx_ds_palette *palette, size_t index)
{
    uint32_t color = index < palette->count ? palette->colors[index] : 0;
    return (color & 31) << 11 | (color >> 5 & 31) << 6 | (color >> 10 & 31) << 1 | 1;
}

static uint32_t tlut_address(const ds_painter *painter, bool is_sprite, bool is_8bit)
{
    return painter->work_address + DS_WORK_TLUTS + (2U * is_sprite + is_8bit) * DS_TLUT_BYTES;
}

/* Colours 16, 32 and so on are opaque to 8-bit tiles and transparent to 4-bit ones. */
static void store_tluts(ds_painter *painter, const htx_ds_palette *palette, bool is_sprite)
{
    uint8_t tlut[DS_TLUT_BYTES] = {0};
    for (size_t i = 1; i < 256; i++) {
        uint32_t color = opaque_rgba16(palette, i);
        tlut[2 * i] = (uint8_t)(color >> 8);
        tlut[2 * i + 1] = (uint8_t)color;
    }
    store(painter, tlut_address(painter, is_sprite, true), tlut, sizeof tlut);
    for (size_t i = 16; i < 256; i += 16)
        memset(tlut + 2 * i, 0, 2);
    store(painter, tlut_address(painter, is_sprite, false), tlut, sizeof tlut);
}

void htx_ds_begin(ds_painter *painter, const htx_image *screen)
{
    const htx_ds_scene *scene = painter->scene;
    htx_commands *commands = &painter->commands;
    store_tluts(painter, &scene->palette, false);
    store_tluts(painter, &scene->sprites.palette, true);
    painter->mode = DS_MODE_UNSET;
    painter->tlut_address = UINT32_MAX;

    htx_emit_target(commands, screen);
    htx_emit_product(commands, TERM_TEXEL, TERM_NONE, TERM_TEXEL, TERM_NONE);
    emit(commands, HTX_OP_SET_BLEND_COLOR, 0, 1); /* the alpha test's threshold */
    emit(commands, HTX_OP_SET_FOG_COLOR, 0, scene->sprites.opacity * 16 & 255);
    htx_emit_tile(commands, LOADING_TILE, &(htx_tile_setup){.size = HTX_16BIT});
    htx_emit_clear(commands, screen, opaque_rgba16(&scene->palette, 0) * 0x10001);
}

void htx_ds_set_mode(ds_painter *painter, ds_mode mode, bool is_sprite, bool is_8bit)
{
    if (mode != painter->mode)
        htx_emit_modes(&painter->commands,
                       (mode == DS_MODE_COPY ? HTX_MODE_COPY : HTX_MODE_1CYCLE) | HTX_MODE_TLUT |
                           HTX_MODE_ALPHA_DITHER_OFF,
                       HTX_RENDER_ALPHA_COMPARE |
                           (mode == DS_MODE_BLEND ? RENDER_MIX_BY_FOG_ALPHA : 0));
    painter->mode = mode;

    uint32_t address = tlut_address(painter, is_sprite, is_8bit);
    if (address != painter->tlut_address)
        htx_emit_tlut(&painter->commands, address, 256);
    painter->tlut_address = address;
}

void htx_ds_load_block(ds_painter *painter, uint32_t offset, const uint8_t *block, uint32_t size)
{
    htx_commands *commands = &painter->commands;
    store(painter, painter->work_address + offset, block, size);
    emit(commands, HTX_OP_SYNC_LOAD, 0, 0);
    emit(commands, HTX_OP_SET_TEXTURE_IMAGE, image_fields(HTX_RGBA, HTX_16BIT, 1),
         painter->work_address + offset);
    emit(commands, HTX_OP_LOAD_BLOCK, 0, LOADING_TILE << 24 | (size / 2 - 1) << 12);
}
