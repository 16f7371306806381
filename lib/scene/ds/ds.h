/* The parts of the DS front end. A frame is checked whole, then painted from back to front. */
#ifndef HTX_SCENE_DS_DS_H
#define HTX_SCENE_DS_DS_H

#include "lib/base/bits.h"
#include "lib/scene/commands.h"

#include <halftexel/ds.h>

/* The work area holds blocks: TMEM's lower half as it is to be, so that one plain load brings it
 * in. Every block has a place of its own, and so none is overwritten within a frame. */
enum {
    DS_BLOCK = TMEM_BYTES_BESIDE_TLUT,
    DS_TLUT_BYTES = 512,
    DS_LAYER_BLOCKS = 32,
    DS_SPRITE_BLOCKS = 3,
    DS_WORK_TLUTS = 0,
    DS_WORK_LAYERS = DS_WORK_TLUTS + 4 * DS_TLUT_BYTES,
    DS_WORK_SPRITES = DS_WORK_LAYERS + HTX_DS_LAYERS * DS_LAYER_BLOCKS * DS_BLOCK,
    DS_WORK_END = DS_WORK_SPRITES + HTX_DS_SPRITES * DS_SPRITE_BLOCKS * DS_BLOCK,

    DS_VIEW_COLUMNS = HTX_DS_WIDTH_MAX / 8 + 1, /* the most tiles that show */
    DS_VIEW_ROWS = HTX_DS_SCREEN_MAX / 8 + 1
};
_Static_assert((int)DS_WORK_END == (int)HTX_DS_WORK_SIZE, "the work area's size is public");

typedef enum ds_mode { DS_MODE_UNSET, DS_MODE_COPY, DS_MODE_SAMPLE, DS_MODE_BLEND } ds_mode;

typedef struct ds_painter {
    const htx_ds_scene *scene;
    int32_t width, height;
    uint32_t work_address;
    ds_mode mode;
    uint32_t tlut_address; /* of the one in TMEM */
    htx_commands commands;
} ds_painter;

/* Whole pixels. `right` and `bottom` are one past the last. */
typedef struct ds_box {
    int32_t left, top, right, bottom;
} ds_box;

/* Cuts the box to the screen. False if nothing is left. */
static inline bool ds_clip(const ds_painter *painter, ds_box *box)
{
    *box = (ds_box){max32(box->left, 0), max32(box->top, 0), min32(box->right, painter->width),
                    min32(box->bottom, painter->height)};
    return box->left < box->right && box->top < box->bottom;
}

/* Copies a tile to byte `column` of eight rows, the first of them even. TMEM has a 4-bit pair's
 * left texel in the high nibble, and the halves of each doubleword swapped in odd rows. */
static inline void ds_place_tile(uint8_t *rows, size_t row_bytes, size_t column,
                                 const uint8_t *tile, bool is_8bit)
{
    for (size_t row = 0; row < 8; row += 2, rows += 2 * row_bytes) {
        if (is_8bit) {
            memcpy(rows + column, tile + row * 8, 8);
            memcpy(rows + row_bytes + (column ^ 4), tile + row * 8 + 8, 4);
            memcpy(rows + row_bytes + ((column + 4) ^ 4), tile + row * 8 + 12, 4);
        } else {
            uint32_t pair[2];
            memcpy(pair, tile + row * 4, sizeof pair);
            for (size_t i = 0; i < 2; i++)
                pair[i] = (pair[i] & 0x0F0F0F0F) << 4 | (pair[i] >> 4 & 0x0F0F0F0F);
            memcpy(rows + column, &pair[0], 4);
            memcpy(rows + row_bytes + (column ^ 4), &pair[1], 4);
        }
    }
}

/* Draws the part of `box` that is on the screen, a texel a pixel, with texel (s, t) at its top
 * left. T runs backwards if `t_step` is -1. S never does: the tile mirrors it. */
static inline void ds_emit_rectangle(ds_painter *painter, ds_box box, int32_t s, int32_t t,
                                     int32_t t_step)
{
    ds_box shown = box;
    if (!ds_clip(painter, &shown))
        return;
    /* Copy mode includes the far edges, and takes four texels a step. */
    int32_t copy = painter->mode == DS_MODE_COPY;
    emit_rectangle(
        &painter->commands, pixel_corner((uint32_t)shown.left, (uint32_t)shown.top),
        pixel_corner((uint32_t)(shown.right - copy), (uint32_t)(shown.bottom - copy)),
        halves((s + shown.left - box.left) * 32, (t + (shown.top - box.top) * t_step) * 32),
        halves(copy ? 4 << 10 : 1 << 10, t_step * 1024));
}

/* Writes the TLUTs, paints the backdrop, and sets the state that all else shares. */
void htx_ds_begin(ds_painter *painter, const htx_image *screen);
void htx_ds_set_mode(ds_painter *painter, ds_mode mode, bool is_sprite, bool is_8bit);

/* Brings the block into TMEM, by way of `offset` in the work area. */
void htx_ds_load_block(ds_painter *painter, uint32_t offset, const uint8_t *block, uint32_t size);

htx_status htx_ds_check_layer(const ds_painter *painter, unsigned index);
void htx_ds_paint_layer(ds_painter *painter, unsigned index);

htx_status htx_ds_check_sprites(const ds_painter *painter);
void htx_ds_paint_sprites(ds_painter *painter, unsigned priority);

#endif
