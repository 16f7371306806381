#include "tools/cli/texture/tiles.h"

#include <halftexel/ds.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { TILE_PIXELS = TILE_SIDE * TILE_SIDE, CELL_PIXELS_MAX = 64 * 64, SLOTS = 4 * TILE_NUMBERS };

/* Where pixel (x, y) of the picture is among the sheet's. */
static size_t place_in_sheet(const cell_sheet *sheet, size_t x, size_t y)
{
    size_t cell = y / sheet->cell_height * sheet->columns + x / sheet->cell_width;
    x %= sheet->cell_width;
    y %= sheet->cell_height;
    size_t tile = y / TILE_SIDE * (sheet->cell_width / TILE_SIDE) + x / TILE_SIDE;
    return cell * sheet->cell_pixels + tile * TILE_PIXELS + y % TILE_SIDE * TILE_SIDE +
           x % TILE_SIDE;
}

static void fill_sheet(cell_sheet *sheet, const picture *from, const png_palette *own)
{
    size_t count = (size_t)from->width * from->height;
    sheet->columns = from->width / sheet->cell_width;
    sheet->rows = from->height / sheet->cell_height;
    sheet->cell_count = (size_t)sheet->columns * sheet->rows;
    sheet->cell_pixels = count / sheet->cell_count;
    sheet->colors = allocate(count * sizeof *sheet->colors);
    sheet->indices = allocate(count);
    sheet->banks = allocate(sheet->cell_count);
    for (size_t y = 0, i = 0; y < from->height; y++) {
        for (size_t x = 0; x < from->width; x++, i++) {
            size_t at = place_in_sheet(sheet, x, y);
            uint16_t color = rgba16_of(from->pixels + 4 * i);
            sheet->colors[at] = color & 1 ? color : CLEAR;
            sheet->indices[at] = own->indices ? own->indices[i] : 0;
        }
    }
    if (own->indices && keep_banks(sheet, own))
        return;
    if (own->indices)
        warn("warning: the PNG gets a new palette: to keep its own, only index 0 of a bank of %zu "
             "colours may be clear, and a cell may use one bank",
             sheet->bank_size);
    if (!choose_banks(sheet))
        warn("warning: the picture's colours do not fit, and were reduced");
}

/* `flips` is of HTX_DS_MAP_FLIP_ flags. */
static void pack_cell(const cell_sheet *sheet, size_t cell, unsigned flips, uint8_t *bytes)
{
    const uint8_t *indices = sheet->indices + cell * sheet->cell_pixels;
    size_t reversed = (flips & HTX_DS_MAP_FLIP_X ? TILE_SIDE - 1U : 0) |
                      (flips & HTX_DS_MAP_FLIP_Y ? (TILE_SIDE - 1U) * TILE_SIDE : 0);
    for (size_t i = 0; i < sheet->cell_pixels; i += 2) {
        uint8_t left = indices[i ^ reversed], right = indices[(i + 1) ^ reversed];
        if (sheet->bank_size == 256)
            memcpy(bytes + i, (uint8_t[]){left, right}, 2);
        else
            bytes[i / 2] = (uint8_t)(right << 4 | left);
    }
}

/* A hash table of the cells in `made`: each slot holds where one ends, or 0. Returns the slot that
 * holds these bytes, or the free one for them. */
static size_t *slot_of(size_t slots[SLOTS], const tile_set *made, const uint8_t *bytes, size_t size)
{
    size_t slot = crc32(0, bytes, (unsigned)size) % SLOTS;
    while (slots[slot] && memcmp(made->tiles + slots[slot] - size, bytes, size) != 0)
        slot = (slot + 1) % SLOTS;
    return &slots[slot];
}

/* A map entry can flip its tile, and counts whole tiles. A sprite's number counts 32 bytes. */
static bool number_cells(const cell_sheet *sheet, bool is_map, tile_set *made)
{
    size_t size = sheet->bank_size == 256 ? sheet->cell_pixels : sheet->cell_pixels / 2;
    size_t unit = is_map ? size : 32, slots[SLOTS] = {0};
    for (size_t cell = 0; cell < sheet->cell_count; cell++) {
        uint8_t bytes[CELL_PIXELS_MAX];
        unsigned flips = is_map ? HTX_DS_MAP_FLIP_X | HTX_DS_MAP_FLIP_Y : 0;
        size_t *slot = NULL;
        for (;; flips -= HTX_DS_MAP_FLIP_X) {
            pack_cell(sheet, cell, flips, bytes);
            slot = slot_of(slots, made, bytes, size);
            if (*slot || !flips)
                break;
        }
        if (!*slot && made->tiles_size + size > TILE_NUMBERS * unit)
            return complain(
                "the cell at %zu,%zu is one too many: the 1024 tile numbers reach %zu bytes",
                cell % sheet->columns * sheet->cell_width,
                cell / sheet->columns * sheet->cell_height, TILE_NUMBERS * unit);
        if (!*slot) {
            memcpy(made->tiles + made->tiles_size, bytes, size);
            *slot = made->tiles_size += size;
        }
        made->map[cell] = (uint16_t)((*slot - size) / unit | flips |
                                     (size_t)sheet->banks[cell] << HTX_DS_MAP_PALETTE_SHIFT);
    }
    return true;
}

bool cut_tiles(const picture *from, const png_palette *own, const tile_request *asked,
               tile_set *made)
{
    bool is_map = !asked->sprite_width;
    cell_sheet sheet = {.cell_width = is_map ? TILE_SIDE : asked->sprite_width,
                        .cell_height = is_map ? TILE_SIDE : asked->sprite_height,
                        .bank_size = asked->is_8bit ? 256 : 16};
    if (from->width % sheet.cell_width || from->height % sheet.cell_height)
        return complain("its %ux%u pixels are not whole cells of %ux%u", from->width, from->height,
                        sheet.cell_width, sheet.cell_height);
    fill_sheet(&sheet, from, own);
    made->columns = sheet.columns;
    made->rows = sheet.rows;
    made->map = allocate(sheet.cell_count * sizeof *made->map);
    made->color_count = sheet.bank_count * sheet.bank_size;
    for (size_t i = 0; i < made->color_count; i++) {
        unsigned color = sheet.palette[i];
        made->palette[i] =
            (uint16_t)(color >> 11 | (color >> 6 & 31) << 5 | (color >> 1 & 31) << 10);
    }
    bool numbered = number_cells(&sheet, is_map, made);
    free(sheet.colors);
    free(sheet.indices);
    free(sheet.banks);
    return numbered;
}
