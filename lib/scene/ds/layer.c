/* Scrolling layers. Tiles of one layer never overlap, so they are drawn in the order that needs the
 * fewest loads: a block of tiles at a time, and within it a palette at a time.
 *
 * A block is 8 bytes wide and 32 tiles tall: one column of 8-bit tiles, or two of 4-bit ones. */
#include "lib/scene/ds/ds.h"

enum { TILE_MASK = 1023, BLOCK_ROWS = 32, PALETTES = 16, NO_CELL = 0xFFFF };

/* The part of a map that is on the screen. */
typedef struct view {
    uint32_t column, row; /* of the first entry */
    uint32_t columns, rows;
    int32_t left, top; /* of its tile on the screen: -7 to 0 */
} view;

static view view_of(const ds_painter *painter, const htx_ds_layer *layer)
{
    uint32_t x = (uint32_t)layer->x, y = (uint32_t)layer->y;
    return (view){.column = x / 8 % 64,
                  .row = y / 8 % 64,
                  .columns = (x % 8 + (uint32_t)painter->width + 7) / 8,
                  .rows = (y % 8 + (uint32_t)painter->height + 7) / 8,
                  .left = -(int32_t)(x % 8),
                  .top = -(int32_t)(y % 8)};
}

static uint32_t entry_index(htx_ds_map_size size, uint32_t column, uint32_t row)
{
    uint32_t is_wide = size & HTX_DS_64X32, is_tall = size >> 1;
    uint32_t block = (column / 32 & is_wide) + ((row / 32 & is_tall) << is_wide);
    return block * 1024 + row % 32 * 32 + column % 32;
}

static size_t tile_count(const htx_ds_layer *layer)
{
    return layer->tiles.size / (layer->is_8bit ? 64 : 32);
}

htx_status htx_ds_check_layer(const ds_painter *painter, unsigned index)
{
    const htx_ds_layer *layer = &painter->scene->layers[index];
    htx_error *error = htx_error_of(painter->commands.context);
    if ((unsigned)layer->map_size > HTX_DS_64X64)
        return htx_fail(error, HTX_ERR_ARGUMENT, "layer %u: there is no map size %u", index,
                        (unsigned)layer->map_size);
    if (layer->priority > 3)
        return htx_fail(error, HTX_ERR_ARGUMENT, "layer %u: priority %u is above 3", index,
                        layer->priority);
    view shown = view_of(painter, layer);
    size_t count = tile_count(layer);
    for (uint32_t row = 0; row < shown.rows; row++)
        for (uint32_t column = 0; column < shown.columns; column++) {
            uint32_t at = entry_index(layer->map_size, shown.column + column, shown.row + row);
            unsigned tile = layer->map[at] & TILE_MASK;
            if (tile >= count)
                return htx_fail(error, HTX_ERR_ARGUMENT,
                                "layer %u: map entry %u names tile %u, and there are %zu", index,
                                at, tile, count);
        }
    return HTX_OK;
}

typedef struct cell {
    uint16_t entry, next;
    int16_t left, top;
} cell;

/* The visible entries, in one list for each block and palette. */
typedef struct cell_lists {
    uint16_t palettes_used[DS_LAYER_BLOCKS]; /* a bit for each list that is not empty */
    uint16_t first[DS_LAYER_BLOCKS][PALETTES];
    cell cells[DS_VIEW_COLUMNS * DS_VIEW_ROWS];
} cell_lists;

static void list_cells(const ds_painter *painter, const htx_ds_layer *layer, cell_lists *lists)
{
    memset(lists->palettes_used, 0, sizeof lists->palettes_used);
    memset(lists->first, 0xFF, sizeof lists->first);
    view shown = view_of(painter, layer);
    uint16_t count = 0;
    for (uint32_t row = shown.rows; row--;)
        for (uint32_t column = shown.columns; column--;) {
            uint16_t entry =
                layer->map[entry_index(layer->map_size, shown.column + column, shown.row + row)];
            unsigned block = (unsigned)(entry & TILE_MASK) >> (layer->is_8bit ? 5 : 6);
            unsigned palette = layer->is_8bit ? 0 : entry >> HTX_DS_MAP_PALETTE_SHIFT;
            lists->cells[count] =
                (cell){entry, lists->first[block][palette], (int16_t)(shown.left + (int)column * 8),
                       (int16_t)(shown.top + (int)row * 8)};
            lists->first[block][palette] = count++;
            lists->palettes_used[block] |= (uint16_t)(1U << palette);
        }
}

/* Returns a bit for each tile of the block that has an opaque pixel. */
static uint64_t load_tiles(ds_painter *painter, unsigned index, uint32_t block)
{
    static const uint8_t blank[64];
    const htx_ds_layer *layer = &painter->scene->layers[index];
    size_t tile_bytes = layer->is_8bit ? 64 : 32, capacity = DS_BLOCK / tile_bytes;
    size_t count = tile_count(layer) - block * capacity;
    const uint8_t *tile = (const uint8_t *)layer->tiles.bytes + (size_t)block * DS_BLOCK;

    uint8_t texels[DS_BLOCK];
    uint64_t visible = 0;
    for (size_t i = 0; i < capacity; i++) {
        const uint8_t *source = i < count ? tile + i * tile_bytes : blank;
        ds_place_tile(texels + i % BLOCK_ROWS * 64, 8, i / BLOCK_ROWS * 4, source, layer->is_8bit);
        bool is_blank = layer->is_8bit ? !memcmp(source, blank, 64) : !memcmp(source, blank, 32);
        visible |= (uint64_t)!is_blank << i;
    }
    htx_ds_load_block(painter, DS_WORK_LAYERS + (index * DS_LAYER_BLOCKS + block) * DS_BLOCK,
                      texels, DS_BLOCK);
    return visible;
}

static void paint_cells(ds_painter *painter, const cell_lists *lists, uint16_t first,
                        int32_t columns, uint64_t visible)
{
    for (uint16_t at = first; at != NO_CELL; at = lists->cells[at].next) {
        cell shown = lists->cells[at];
        int32_t tile = shown.entry & (columns * BLOCK_ROWS - 1);
        if (!(visible >> tile & 1))
            continue;
        int32_t s = tile / BLOCK_ROWS * 8, t = tile % BLOCK_ROWS * 8;
        bool flip_x = shown.entry & HTX_DS_MAP_FLIP_X, flip_y = shown.entry & HTX_DS_MAP_FLIP_Y;
        ds_emit_rectangle(painter, (ds_box){shown.left, shown.top, shown.left + 8, shown.top + 8},
                          flip_x ? columns * 16 - 8 - s : s, t + 7 * flip_y, 1 - 2 * flip_y);
    }
}

void htx_ds_paint_layer(ds_painter *painter, unsigned index)
{
    const htx_ds_layer *layer = &painter->scene->layers[index];
    cell_lists lists;
    list_cells(painter, layer, &lists);

    htx_ds_set_mode(painter, DS_MODE_COPY, false, layer->is_8bit);
    htx_tile_setup setup = {.format = HTX_CI,
                            .size = layer->is_8bit ? HTX_8BIT : HTX_4BIT,
                            .row_bytes = 8,
                            .mirror_log2 = layer->is_8bit ? 3 : 4};
    emit(&painter->commands, HTX_OP_SET_TILE_SIZE, 0,
         DRAW_TILE << 24 | pixel_corner((1U << setup.mirror_log2) - 1, BLOCK_ROWS * 8 - 1));
    for (uint32_t block = 0; block < DS_LAYER_BLOCKS; block++) {
        if (!lists.palettes_used[block])
            continue;
        uint64_t visible = load_tiles(painter, index, block);
        for (unsigned used = lists.palettes_used[block]; used; used &= used - 1) {
            setup.palette = (uint32_t)__builtin_ctz(used);
            htx_emit_tile(&painter->commands, DRAW_TILE, &setup);
            paint_cells(painter, &lists, lists.first[block][setup.palette], layer->is_8bit ? 1 : 2,
                        visible);
        }
    }
}

/* The tile, from 0 to `period` - 1, under a pixel of an axis that repeats. */
static uint32_t wrapped_tile(int64_t pixel, uint32_t period)
{
    int64_t tile = (pixel >> 3) % period;
    return (uint32_t)(tile < 0 ? tile + period : tile);
}

/* All that is in view is copied, which takes a microsecond or two. So there is no limit on the
 * step, and a change to the world shows at once. */
htx_status htx_ds_scroll_world(const htx_ds_world *world, int64_t x, int64_t y,
                               uint16_t window[HTX_DS_WINDOW_LENGTH], htx_ds_layer *layer)
{
    if (!world->map || !world->width || !world->height)
        return HTX_ERR_ARGUMENT;
    layer->map = window;
    layer->map_size = HTX_DS_64X64;
    layer->x = (int32_t)(x & 511);
    layer->y = (int32_t)(y & 511);

    uint32_t first_column = wrapped_tile(x, world->width), row = wrapped_tile(y, world->height);
    for (uint32_t down = 0; down < DS_VIEW_ROWS; down++) {
        const uint16_t *entries = world->map + (size_t)row * world->width;
        uint32_t column = first_column;
        for (uint32_t across = 0; across < DS_VIEW_COLUMNS; across++) {
            window[entry_index(HTX_DS_64X64, (uint32_t)layer->x / 8 + across,
                               (uint32_t)layer->y / 8 + down)] = entries[column];
            column = column + 1 < world->width ? column + 1 : 0;
        }
        row = row + 1 < world->height ? row + 1 : 0;
    }
    return HTX_OK;
}
