/* Copy mode: each clock reads four neighbouring texels and stores them as one 64-bit word, with no
 * clamp, filter, combiner or blender. */
#include "ref/rdp/stages.h"

enum { LANES = 4, NIBBLE_MASK = 0x1FFF };

static void find_nibbles(const htx_tile *tile, const htx_sample *sample, uint32_t nibble[LANES])
{
    bool yuv = tile->format == HTX_YUV;
    int32_t width = yuv ? 2 : 1 << min32(tile->size, HTX_16BIT);
    int32_t column[LANES];
    for (int32_t lane = 0; lane < LANES; lane++)
        column[lane] = htx_ref_wrap_texel(&tile->s, sample->s[0] + lane);
    if (yuv) { /* the odd lanes reach for the next pair's chroma */
        int32_t further = column[1] - column[0];
        column[1] += further;
        column[3] += 2 * further;
    }

    int32_t row = sample->t[0];
    for (int32_t lane = 0; lane < LANES; lane++) {
        int32_t address = (tile->tmem + tile->line * row) * 16 + column[lane] * width;
        nibble[lane] = (uint32_t)(address ^ (row & 1) * 8) & NIBBLE_MASK;
    }
}

/* A bank serves one address a clock: that of the first lane to ask. Only YUV makes lanes collide.
 */
static uint32_t read_lane(const htx_unit *unit, const uint32_t nibble[LANES], int32_t lane,
                          bool low_half)
{
    int32_t winner = 0;
    while (field(nibble[winner], 2, 2) != field(nibble[lane], 2, 2))
        winner++;
    uint32_t half = low_half ? 0 : nibble[lane] >> 2 & TMEM_HIGH_HALF;
    return unit->tmem[half | field(nibble[winner], 2, 10)];
}

static uint32_t palette_index(const htx_tile *tile, uint32_t halfword, uint32_t nibble)
{
    if (tile->size == HTX_4BIT)
        return tile->palette * 16U + field(halfword, (~nibble & 3) * 4, 4);
    return field(halfword, (~nibble & 2) * 4, 8);
}

static uint32_t as_byte(const htx_tile *tile, uint32_t halfword, uint32_t nibble)
{
    if (tile->size == HTX_32BIT)
        return halfword >> 8;
    uint32_t index = palette_index(tile, halfword, nibble);
    if (tile->size == HTX_8BIT)
        return tile->format == HTX_IA ? (uint32_t)widen(index >> 4, 4) : index;
    if (tile->format == HTX_IA)
        return (uint32_t)widen(field(index, 1, 3), 3);
    return tile->format == HTX_CI ? index : (uint32_t)widen(index & 15, 4);
}

static uint64_t read_word(const htx_unit *unit, htx_sample *sample)
{
    const htx_tile *tile = &unit->state.tile[sample->tile];
    bool tlut = has_mode(&unit->state, HTX_MODE_TLUT);
    bool split = tile->format == HTX_YUV || (tile->format == HTX_RGBA && tile->size == HTX_32BIT);
    uint32_t nibble[LANES];
    find_nibbles(tile, sample, nibble);
    sample->tmem_address[0] = (int32_t)(nibble[0] >> 1);

    uint64_t halfwords = 0;
    uint64_t bytes = 0;
    for (int32_t lane = 0; lane < LANES; lane++) {
        uint32_t halfword = read_lane(unit, nibble, lane, tlut || split);
        if (tlut)
            halfword =
                tlut_entry(unit, palette_index(tile, halfword, nibble[lane]), (uint32_t)lane);
        else if (tile->size != HTX_16BIT)
            bytes = bytes << 8 | as_byte(tile, halfword, nibble[lane]);
        halfwords = halfwords << 16 | halfword;
    }
    /* Texels of other sizes become four bytes, which replace the first two halfwords. */
    return tlut || tile->size == HTX_16BIT ? halfwords : bytes << 32 | (uint32_t)halfwords;
}

static void locate(const htx_state *state, const htx_cursor *at, int32_t clock, htx_sample *sample)
{
    /* The scissor does not advance the coordinates in this mode. */
    htx_point point = htx_ref_project(state, at->primitive, at->span, clock, false);
    sample->tile = (int32_t)at->primitive->tile;
    if (has_mode(state, HTX_MODE_LOD)) {
        htx_point from = htx_ref_project(state, at->primitive, at->span, clock + 1, false);
        htx_point to = htx_ref_project(state, at->primitive, at->span, clock + 2, false);
        sample->tile = (int32_t)htx_ref_lod(state, at->primitive, from, to, to).tile[0];
    }

    const htx_tile *tile = &state->tile[sample->tile];
    sample->s_10_5 = clamp32(point.s, INT16_MIN, INT16_MAX);
    sample->t_10_5 = clamp32(point.t, INT16_MIN, INT16_MAX);
    int32_t s = htx_ref_shift_coordinate(&tile->s, sample->s_10_5) - tile->s.low_10_2 * 8;
    int32_t t = htx_ref_shift_coordinate(&tile->t, sample->t_10_5) - tile->t.low_10_2 * 8;
    sample->s[0] = s >> 5;
    sample->t[0] = htx_ref_wrap_texel(&tile->t, t >> 5);
}

/* The alpha test, for the pair of bytes that is halfword `lane` of the word. */
static bool passes(const htx_state *state, uint64_t word, int32_t lane, uint32_t random)
{
    if (!has_render(state, HTX_RENDER_ALPHA_COMPARE))
        return true;
    if (state->color_image.size != HTX_8BIT)
        return word >> (48 - 16 * lane) & 1;

    /* The four alphas are taken from the low half. A random threshold turns by two bits a lane. */
    uint32_t threshold = has_render(state, HTX_RENDER_RANDOM_THRESHOLD)
                             ? field((random & 0xFF) * 0x101, (unsigned)lane * 2, 8)
                             : (uint32_t)state->blend.a;
    return field((uint32_t)word, (unsigned)(24 - 8 * lane), 8) >= threshold;
}

static void report(const htx_unit *unit, htx_pixel *pixel, uint64_t word, int32_t byte,
                   bool written)
{
    uint32_t bytes = bytes_per_pixel(&unit->state.color_image);
    pixel->verdict = written ? HTX_WRITTEN : HTX_REJECTED_ALPHA;
    pixel->value = (uint32_t)(word << byte * 8 >> (64 - bytes * 8));
    unit->observer->on_pixel(unit->observer->user, pixel);
}

void htx_ref_span_copy(htx_unit *unit, htx_cursor at)
{
    const htx_state *state = &unit->state;
    const htx_image *image = &state->color_image;
    const htx_span *span = at.span;
    htx_memory memory = unit->memory;
    int32_t size_log2 = image->size == HTX_16BIT;
    htx_pixel pixel = {.y = span->y, .cycle = HTX_COPY, .sample[0].corners = 1};

    /* Only this mode keeps an odd image address. From a major edge on the right, the bytes of the
     * word are stored backwards. */
    uint32_t start =
        pixel_address(image, span->first_x, span->y) + (image->address & (uint32_t)size_log2);
    uint64_t word = 0;
    uint32_t random = 0;
    for (int32_t byte = 0; byte < span->length << size_log2; byte++) {
        pixel.x = span->first_x + (byte >> size_log2) * span->direction;
        pixel.address = start + (uint32_t)(byte * span->direction);
        if (byte % 8 == 0) {
            locate(state, &at, byte / 8, &pixel.sample[0]);
            word = image->size == HTX_4BIT ? 0 : read_word(unit, &pixel.sample[0]);
            random = htx_ref_random(at.primitive, pixel.x, pixel.y);
        }
        bool written = passes(state, word, byte % 8 / 2, random);
        uint32_t value = (uint32_t)(word >> (56 - byte % 8 * 8));
        if (written && image->size == HTX_8BIT)
            write_image_byte(unit, pixel.address, value);
        else if (written)
            memory_write_plain8(&memory, pixel.address, value);
        if (is_watched(unit, pixel.x, pixel.y) && !(byte & size_log2))
            report(unit, &pixel, word, byte % 8, written);
    }
}
