/* Sharing a picture's colours out among the banks of a palette. Index 0 of each bank is clear. */
#include "tools/cli/texture/tiles.h"

#include <stdlib.h>
#include <string.h>

enum { COLORS = 1 << 16, ROUNDS = 3 };

bool keep_banks(cell_sheet *sheet, const png_palette *own)
{
    sheet->bank_count = (own->count + sheet->bank_size - 1) / sheet->bank_size;
    for (size_t i = 0; i < own->count; i++)
        sheet->palette[i] = rgba16_of(own->colors[i]);
    for (size_t cell = 0, at = 0; cell < sheet->cell_count; cell++) {
        bool has_bank = false;
        for (size_t i = 0; i < sheet->cell_pixels; i++, at++) {
            size_t index = sheet->indices[at], bank = index / sheet->bank_size;
            bool is_clear = index % sheet->bank_size == CLEAR;
            sheet->indices[at] = (uint8_t)(index % sheet->bank_size);
            /* An opaque colour 0 is the backdrop, which shows where tiles are clear. */
            if (index && is_clear != (sheet->colors[at] == CLEAR))
                return false;
            if (is_clear)
                continue;
            if (index >= own->count || (has_bank && bank != sheet->banks[cell]))
                return false;
            sheet->banks[cell] = (uint8_t)bank;
            has_bank = true;
        }
    }
    return true;
}

/* Each bank's index for each colour. */
typedef uint8_t index_table[BANKS_MAX][COLORS];

static size_t banks_in(const cell_sheet *sheet)
{
    return COUNT(sheet->palette) / sheet->bank_size;
}

/* Lists a cell's opaque colours, and stops once they are too many for a bank. */
static size_t list_colors(const cell_sheet *sheet, size_t cell, uint16_t colors[256])
{
    size_t count = 0;
    for (size_t i = 0; i < sheet->cell_pixels && count < sheet->bank_size; i++) {
        size_t seen = 0;
        colors[count] = sheet->colors[cell * sheet->cell_pixels + i];
        while (colors[seen] != colors[count])
            seen++;
        count += seen == count && colors[count] != CLEAR;
    }
    return count;
}

typedef struct packing {
    bool spread; /* open a new bank for a cell that shares no colour, while there is one */
    size_t used[BANKS_MAX];
    index_table index;
} packing;

/* Into the bank that has room and lacks the fewest of its colours. */
static bool place_cell(cell_sheet *sheet, packing *packed, size_t cell)
{
    uint16_t colors[256];
    size_t count = list_colors(sheet, cell, colors), best = sheet->bank_count, fewest = count + 1;
    for (size_t bank = 0; bank < sheet->bank_count; bank++) {
        size_t lacking = 0;
        for (size_t i = 0; i < count; i++)
            lacking += !packed->index[bank][colors[i]];
        bool is_stranger = count && lacking == count && sheet->bank_count < banks_in(sheet);
        if (lacking < fewest && packed->used[bank] + lacking < sheet->bank_size &&
            !(packed->spread && is_stranger)) {
            best = bank;
            fewest = lacking;
        }
    }
    if (count == sheet->bank_size || best == banks_in(sheet))
        return false;
    sheet->bank_count += best == sheet->bank_count;
    sheet->banks[cell] = (uint8_t)best;
    for (size_t i = 0; i < count; i++) {
        if (packed->index[best][colors[i]])
            continue;
        packed->index[best][colors[i]] = (uint8_t)++packed->used[best];
        sheet->palette[best * sheet->bank_size + packed->used[best]] = colors[i];
    }
    return true;
}

/* The cells with the most colours go first, since the others often fit inside them. */
static bool pack_exactly(cell_sheet *sheet, packing *packed, const uint16_t *counts, bool spread)
{
    memset(packed, 0, sizeof *packed);
    memset(sheet->palette, 0, sizeof sheet->palette);
    packed->spread = spread;
    sheet->bank_count = 0;
    for (size_t count = sheet->bank_size + 1; count--;)
        for (size_t cell = 0; cell < sheet->cell_count; cell++)
            if (counts[cell] == count && !place_cell(sheet, packed, cell))
                return false;
    return true;
}

static int channel_of(uint16_t color, unsigned k)
{
    return color >> (11 - 5 * k) & 31;
}

static uint32_t distance(uint16_t one, uint16_t other)
{
    int sum = 0;
    for (unsigned k = 0; k < 3; k++) {
        int gap = channel_of(one, k) - channel_of(other, k);
        sum += gap * gap;
    }
    return (uint32_t)sum;
}

static void group_by_mean_color(cell_sheet *sheet)
{
    uint16_t *means = allocate(sheet->cell_count * sizeof *means), centres[BANKS_MAX];
    for (size_t cell = 0; cell < sheet->cell_count; cell++) {
        const uint16_t *colors = sheet->colors + cell * sheet->cell_pixels;
        means[cell] = 1;
        for (unsigned k = 0; k < 3; k++) {
            int sum = 0, opaque = 0;
            for (size_t i = 0; i < sheet->cell_pixels; i++) {
                sum += channel_of(colors[i], k);
                opaque += colors[i] != CLEAR;
            }
            means[cell] |= (uint16_t)(opaque ? sum / opaque << (11 - 5 * k) : 0);
        }
    }
    index_colors(means, sheet->cell_count, HTX_RGBA, centres, banks_in(sheet));
    for (size_t cell = 0; cell < sheet->cell_count; cell++)
        sheet->banks[cell] = (uint8_t)means[cell];
    free(means);
}

static void fit_bank(cell_sheet *sheet, size_t bank, uint8_t index[COLORS])
{
    uint16_t *entries = sheet->palette + bank * sheet->bank_size;
    uint16_t *pixels = allocate(sheet->cell_count * sheet->cell_pixels * sizeof *pixels);
    size_t count = 0;
    for (size_t cell = 0; cell < sheet->cell_count; cell++)
        for (size_t i = 0; sheet->banks[cell] == bank && i < sheet->cell_pixels; i++) {
            pixels[count] = sheet->colors[cell * sheet->cell_pixels + i];
            count += pixels[count] != CLEAR;
        }
    index_colors(pixels, count, HTX_RGBA, entries + 1, sheet->bank_size - 1);
    free(pixels);
    for (uint32_t color = 1; color < COLORS; color += 2) {
        uint32_t least = UINT32_MAX; /* the distance, over the index */
        for (uint32_t n = 1; n < sheet->bank_size; n++) {
            uint32_t rank = distance((uint16_t)color, entries[n]) << 8 | n;
            least = rank < least ? rank : least;
        }
        index[color] = (uint8_t)least;
    }
}

static uint8_t nearest_bank(const cell_sheet *sheet, const packing *packed, size_t cell)
{
    const uint16_t *colors = sheet->colors + cell * sheet->cell_pixels;
    uint32_t least = UINT32_MAX; /* the error, over the bank */
    for (uint32_t bank = 0; bank < sheet->bank_count; bank++) {
        const uint16_t *entries = sheet->palette + bank * sheet->bank_size;
        uint32_t error = 0;
        for (size_t i = 0; i < sheet->cell_pixels; i++)
            error += distance(colors[i], entries[packed->index[bank][colors[i]]]);
        least = (error << 4 | bank) < least ? error << 4 | bank : least;
    }
    return least & 15;
}

/* Banks are fitted to their cells, and cells move to the bank that shows them best, in turn. */
static void pack_nearly(cell_sheet *sheet, packing *packed)
{
    memset(sheet->palette, 0, sizeof sheet->palette);
    sheet->bank_count = banks_in(sheet);
    group_by_mean_color(sheet);
    for (int round = 0; round < (sheet->bank_count > 1 ? ROUNDS : 1); round++) {
        for (size_t bank = 0; bank < sheet->bank_count; bank++)
            fit_bank(sheet, bank, packed->index[bank]);
        for (size_t cell = 0; cell < sheet->cell_count; cell++)
            sheet->banks[cell] = nearest_bank(sheet, packed, cell);
    }
}

bool choose_banks(cell_sheet *sheet)
{
    packing *packed = allocate(sizeof *packed);
    uint16_t *counts = allocate(sheet->cell_count * sizeof *counts), colors[256];
    for (size_t cell = 0; cell < sheet->cell_count; cell++)
        counts[cell] = (uint16_t)list_colors(sheet, cell, colors);
    bool exact =
        pack_exactly(sheet, packed, counts, false) || pack_exactly(sheet, packed, counts, true);
    if (!exact)
        pack_nearly(sheet, packed);
    for (size_t cell = 0, at = 0; cell < sheet->cell_count; cell++)
        for (size_t i = 0; i < sheet->cell_pixels; i++, at++)
            sheet->indices[at] = packed->index[sheet->banks[cell]][sheet->colors[at]];
    free(counts);
    free(packed);
    return exact;
}
