/* Reading texels from TMEM and widening them to colours.
 *
 * Odd rows are stored with the halves of each 64-bit word exchanged, so that any square of four
 * texels lies in four different banks and can be read at once. */
#include "ref/rdp/stages.h"

enum { HIGH_HALF_BYTE = TMEM_HIGH_HALF * 2, ALL_BYTES = 0xFFF, LOW_HALF_BYTES = 0x7FF };

typedef struct texel_place {
    int32_t column, row;
    int32_t chroma_column; /* YUV has one U and V for two texels, so its neighbour is two away */
} texel_place;

static uint32_t byte_address(const htx_tile *tile, int32_t row, int32_t byte_in_row)
{
    int32_t address = (tile->tmem + tile->line * row) * 8 + byte_in_row;
    return (uint32_t)(address ^ (row & 1) * 4) & ALL_BYTES;
}

static uint32_t halfword_at(const htx_unit *unit, uint32_t address)
{
    return unit->tmem[address >> 1];
}

static uint32_t byte_at(const htx_unit *unit, uint32_t address)
{
    return field(halfword_at(unit, address), address & 1 ? 0 : 8, 8);
}

static uint32_t nibble_at(const htx_unit *unit, uint32_t address, int32_t column)
{
    return field(byte_at(unit, address), column & 1 ? 0 : 4, 4);
}

/* Where a texel starts. Half of a 32-bit texel is in each half of TMEM, as is half of YUV. */
static uint32_t texel_address(const htx_tile *tile, texel_place place)
{
    if (tile->format == HTX_YUV)
        return byte_address(tile, place.row, place.chroma_column);
    switch (tile->size) {
    case HTX_4BIT: return byte_address(tile, place.row, place.column >> 1);
    case HTX_8BIT: return byte_address(tile, place.row, place.column);
    default: return byte_address(tile, place.row, place.column * 2);
    }
}

static htx_color gray(int32_t intensity, int32_t alpha)
{
    return (htx_color){intensity, intensity, intensity, alpha};
}

static htx_color from_rgba16(uint32_t texel)
{
    return (htx_color){widen(field(texel, 11, 5), 5), widen(field(texel, 6, 5), 5),
                       widen(field(texel, 1, 5), 5), texel & 1 ? 255 : 0};
}

static htx_color from_ia16(uint32_t texel)
{
    return gray((int32_t)(texel >> 8), (int32_t)(texel & 0xFF));
}

static htx_color from_two_halfwords(uint32_t rg, uint32_t ba)
{
    return (htx_color){(int32_t)(rg >> 8), (int32_t)(rg & 0xFF), (int32_t)(ba >> 8),
                       (int32_t)(ba & 0xFF)};
}

/* U and V, less 128, go in red and green; Y goes in blue and alpha. Only 16-bit YUV is defined. */
static htx_color fetch_yuv(const htx_unit *unit, const htx_tile *tile, texel_place place,
                           uint32_t address)
{
    address &= LOW_HALF_BYTES;
    if (tile->size < HTX_16BIT) {
        uint32_t byte = byte_at(unit, address);
        int32_t value = tile->size == HTX_4BIT ? widen(byte >> 4, 4) : (int32_t)byte;
        return (htx_color){value - 128, value - 128, value, value};
    }

    uint32_t luma_address = byte_address(tile, place.row, place.column) | HIGH_HALF_BYTE;
    uint32_t luma = byte_at(unit, luma_address);
    uint32_t alpha = luma;
    if (tile->size == HTX_32BIT && !(place.column & 1))
        alpha = (byte_at(unit, luma_address + 1) & 0xF0) | (luma & 0x0F);

    htx_color color = from_two_halfwords(halfword_at(unit, address), luma << 8 | alpha);
    color.r -= 128;
    color.g -= 128;
    return color;
}

/* Pairs of format and size that the manual leaves undefined read as intensity. */
static htx_color fetch_direct(const htx_unit *unit, const htx_tile *tile, texel_place place,
                              uint32_t address)
{
    if (tile->format == HTX_YUV)
        return fetch_yuv(unit, tile, place, address);

    if (tile->size == HTX_4BIT) {
        uint32_t texel = nibble_at(unit, address, place.column);
        if (tile->format == HTX_IA)
            return gray(widen(texel >> 1, 3), texel & 1 ? 255 : 0);
        int32_t value =
            tile->format == HTX_CI ? tile->palette * 16 + (int32_t)texel : widen(texel, 4);
        return gray(value, value);
    }
    if (tile->size == HTX_8BIT) {
        uint32_t texel = byte_at(unit, address);
        if (tile->format == HTX_IA)
            return gray(widen(texel >> 4, 4), widen(texel & 15, 4));
        return gray((int32_t)texel, (int32_t)texel);
    }

    uint32_t texel = halfword_at(unit, address);
    if (tile->format == HTX_RGBA && tile->size == HTX_16BIT)
        return from_rgba16(texel);
    if (tile->format == HTX_RGBA)
        return from_two_halfwords(halfword_at(unit, address & LOW_HALF_BYTES),
                                  halfword_at(unit, address | HIGH_HALF_BYTE));
    if (tile->format == HTX_IA && tile->size == HTX_16BIT)
        return from_ia16(texel);
    return from_two_halfwords(texel, texel);
}

/* With the TLUT on, a texel of any format is an index: its first byte, or its nibble within the
 * tile's palette. The TLUT fills the high half, with a copy of each entry in every bank. */
static htx_color fetch_indexed(const htx_unit *unit, const htx_tile *tile, texel_place place,
                               uint32_t address, uint32_t bank)
{
    address &= LOW_HALF_BYTES;
    uint32_t index = byte_at(unit, address);
    if (tile->size == HTX_4BIT)
        index = tile->palette * 16U +
                nibble_at(unit, address, tile->format == HTX_YUV ? 0 : place.column);

    uint32_t entry = tlut_entry(unit, index, bank);
    return has_mode(&unit->state, HTX_MODE_TLUT_IA) ? from_ia16(entry) : from_rgba16(entry);
}

void htx_ref_fetch(const htx_unit *unit, const htx_tile *tile, htx_halves halves, int32_t count,
                   htx_sample *sample)
{
    bool tlut = has_mode(&unit->state, HTX_MODE_TLUT);
    bool bilerp = has_mode(&unit->state, HTX_MODE_BILERP);
    for (uint32_t bank = 0; bank < (uint32_t)count; bank++) {
        uint32_t corner = halves.far_rg ? 3 - bank : bank;

        /* A point sample through the TLUT still reads four banks, with one index. */
        int32_t column = sample->s[bilerp ? corner & 1 : 0];
        texel_place place = {column, sample->t[bilerp ? corner >> 1 : 0],
                             column * 2 - sample->s[0]};
        uint32_t address = texel_address(tile, place);
        sample->tmem_address[corner] = (int32_t)address;
        sample->texel[corner] = tlut ? fetch_indexed(unit, tile, place, address, bank)
                                     : fetch_direct(unit, tile, place, address);
    }

    /* The corners are put in order once for each pair of channels. Where both pairs come from one
     * halfword, blue and alpha get the order meant for red and green. */
    bool one_halfword = tlut || tile->size < HTX_16BIT;
    if (halves.far_rg != halves.far_ba && one_halfword) {
        for (int32_t corner = 0; corner < 2; corner++) {
            htx_color *near = &sample->texel[corner];
            htx_color *far = &sample->texel[3 - corner];
            htx_color was_near = *near;
            *near = (htx_color){near->r, near->g, far->b, far->a};
            *far = (htx_color){far->r, far->g, was_near.b, was_near.a};
        }
    }
}

htx_color htx_ref_texel(const htx_unit *unit, const htx_tile *tile, int32_t column, int32_t row)
{
    htx_sample sample = {.s = {column}, .t = {row}};
    htx_ref_fetch(unit, tile, (htx_halves){false, false}, 1, &sample);
    return sample.texel[0];
}
