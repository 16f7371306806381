/* Loading TMEM. Each clock reads 64 bits of the texture image and stores them where the tile would
 * look for the texel that the load has reached. */
#include "ref/rdp/stages.h"

static uint64_t read_word(const htx_load *load, uint32_t address)
{
    /* A TLUT entry is copied to all four banks. */
    if (load->kind == LOADS_TLUT && !(address & 1))
        return memory_read16(load->source, address) * UINT64_C(0x0001000100010001);

    uint64_t aligned = (uint64_t)memory_read32(load->source, address) << 32 |
                       memory_read32(load->source, address + 4);
    uint64_t after = memory_read32(load->source, address + 8);
    unsigned skipped = (address & 3) * 8;
    return aligned << skipped | after >> (32 - skipped);
}

/* Coordinates count from the tile's corner in 16 bits, which can wrap on the way. */
static int32_t from_corner(uint16_t corner_10_2, uint32_t distance)
{
    return sign_extend(corner_10_2 * 8U + distance, 16) - corner_10_2 * 8;
}

/* The column and row of the tile that a step of the load goes to. LoadBlock and LoadTLUT read their
 * coordinates as whole texels, and LoadBlock adds its last field to the row at each step. */
static void find_texel(const htx_load *load, uint32_t row, uint32_t step, int32_t *s, int32_t *t)
{
    const htx_tile *tile = load->tile;
    unsigned fraction_bits = load->kind == LOADS_TILE ? 5 : 3;
    uint32_t s_per_step = (load->kind == LOADS_BLOCK ? 128U : 512U) >> load->image_size;
    uint32_t t_distance = load->kind == LOADS_BLOCK ? step * tile->t.high_10_2 >> 8 : row * 32;
    *s = from_corner(tile->s.low_10_2, step * s_per_step) >> fraction_bits;
    *t = from_corner(tile->t.low_10_2, t_distance) >> fraction_bits;
}

/* Bytes `first`, `first + 2` and so on, or the same in halfwords. */
static uint32_t every_other(uint64_t word, unsigned width, unsigned first)
{
    uint32_t result = 0;
    for (unsigned at = first * width; at < 64; at += 2 * width)
        result = result << width | field((uint32_t)(word >> (64 - width - at)), 0, width);
    return result;
}

static void store_word(htx_unit *unit, const htx_tile *tile, int32_t s, int32_t t, uint64_t word)
{
    bool yuv = tile->format == HTX_YUV;
    bool split = yuv || (tile->format == HTX_RGBA && tile->size == HTX_32BIT);
    int32_t texels_log2 = yuv ? 1 : max32(HTX_16BIT - tile->size, 0);
    uint32_t halfword = (uint32_t)((tile->tmem + tile->line * t) * 4 + (s >> texels_log2));
    uint32_t odd_row_swap = (uint32_t)(t & 1) * 2;

    for (uint32_t i = 0; i < 4; i++) {
        /* From an odd halfword, the first bank is already in the next word. */
        uint32_t first = halfword & ~3U;
        uint32_t place = (first + (i == 0 && halfword & 1 ? 4 : i)) ^ odd_row_swap;
        place %= TMEM_HIGH_HALF;
        if (!split) {
            unit->tmem[place | (first & TMEM_HIGH_HALF)] = (uint16_t)(word >> (48 - 16 * i));
        } else if ((i & 2) == (halfword & 2)) {
            /* Chroma, or red and green, go to the low half; the rest to the high half. */
            unsigned width = yuv ? 8 : 16;
            unsigned shift = i & 1 ? 0 : 16;
            unit->tmem[place] = (uint16_t)(every_other(word, width, 0) >> shift);
            unit->tmem[place | TMEM_HIGH_HALF] = (uint16_t)(every_other(word, width, 1) >> shift);
        }
    }
}

htx_tmem_words htx_ref_load(htx_unit *unit, const htx_load *load)
{
    for (uint32_t row = 0; row < load->rows; row++) {
        for (uint32_t step = 0; step < load->steps; step++) {
            int32_t s = 0;
            int32_t t = 0;
            find_texel(load, row, step, &s, &t);
            uint32_t address = load->address + row * load->row_bytes + step * load->step_bytes;
            store_word(unit, load->tile, s, t, read_word(load, address));
        }
    }
    unit->changed |= CHANGED_TMEM;
    return all_of_tmem();
}
