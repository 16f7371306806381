/* Loading TMEM. In the usual loads each step goes to the place after the last, so they move whole
 * vectors. The others go step by step. */
#include "simd/blit/narrower.h"
#include "simd/blit/source.h"
#include "simd/texture/texels.h"

enum {
    ODD_ROW = 0x800, /* the bit of a block load's counter that says so */
    LONG_ROWS_DXT = ODD_ROW / (2 * LANES)
};

INLINE mask in_odd_row(uint32_t counter, uint32_t dxt, vec steps)
{
    return has_bit(splat(counter) + steps * splat(dxt), ODD_ROW);
}

INLINE vec swapped_where(mask odd, vec halfwords)
{
    return pick(odd, swap_words(halfwords), halfwords);
}

/* Words that are all in one row of the tile, up to a last vector at `last`. */
INLINE void load_alike(const htx_memory *source, source_order reading, size_t address, uint16_t *to,
                       size_t last, bool odd)
{
#pragma GCC unroll 2
    for (size_t at = 0; at < last; at += LANES) {
        vec halfwords = read_further(source, address, at * 2, reading);
        store(to + at, odd ? swap_words(halfwords) : halfwords);
    }
    vec halfwords = read_further(source, address, last * 2, reading);
    store(to + last, odd ? swap_words(halfwords) : halfwords);
}

/* The first `size` halfwords, a multiple of four. Merging them into a whole vector would wait for
 * the store of the row before. */
INLINE void store_words(uint16_t *to, vec words, size_t size)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES / 4; i++) {
        if (i > 0 && i * 4 >= size)
            return;
        memcpy(to + i * 4, &(uint64_t){((doublewords)words)[i]}, sizeof(uint64_t));
    }
}

/* `size` halfwords, a multiple of four. The last vector overlaps the one before. */
INLINE void load_whole(const htx_memory *source, source_order reading, size_t address, uint16_t *to,
                       size_t size, uint32_t counter, uint32_t dxt)
{
    vec steps = lane_numbers() >> 2;
    if (size < LANES) {
        /* A wider vector would more often cross a line of the cache. */
        vec words =
            reading == READ_IN_PLACE && size <= 8
                ? in_layout((vec)repeat(load_quad(source->rdram + address)), source->swizzle)
                : read_source(source, address, reading);
        if (dxt)
            words = swapped_where(in_odd_row(counter, dxt, steps), words);
        else if (counter & ODD_ROW)
            words = swap_words(words);
        store_words(to, words, size);
        return;
    }
    size_t last = size - LANES;
    if (!dxt) {
        if (counter & ODD_ROW)
            load_alike(source, reading, address, to, last, true);
        else
            load_alike(source, reading, address, to, last, false);
        return;
    }
    vec counters = (splat(counter) + steps * splat(dxt)) * (0x8000 / ODD_ROW);
    for (size_t at = 0; at < last;
         at += LANES, counters += splat(dxt) * (LANES / 4 * 0x8000 / ODD_ROW))
        store(to + at, swapped_where(greater(splat(0), counters),
                                     read_further(source, address, at * 2, reading)));
    store(to + last, swapped_where(in_odd_row(counter, dxt, steps + splat((int64_t)last / 4)),
                                   read_further(source, address, last * 2, reading)));
}

/* From two vectors of texels to one for each half of TMEM. The low one gets chroma, or red and
 * green. */
INLINE void split_texels(vec both[2], bool yuv)
{
    vec even;
    vec odd;
    load_unzipped(both, &even, &odd);
    both[0] = yuv ? (even & 0xFF00) | odd >> 8 : even;
    both[1] = yuv ? even << 8 | (odd & 255) : odd;
}

/* Each step gives two halfwords to each half of TMEM. Two steps share a word, and in a block load
 * they can fall on the same half of it. */
INLINE void load_split(const htx_memory *source, source_order reading, bool yuv, uint32_t address,
                       uint16_t *to, uint32_t size, uint32_t counter, uint32_t dxt)
{
    for (uint32_t at = 0; at < size; at += LANES) {
        vec halves[2] = {read_further(source, address, at * 4, reading)};
        if (size - at > LANES / 2)
            halves[1] = read_further(source, address, at * 4 + VECTOR_BYTES, reading);
        split_texels(halves, yuv);

        if (!dxt && size % 4 == 0) { /* whole words, all of one row */
#pragma GCC unroll 2
            for (size_t half = 0; half < 2; half++)
                store_words(to + half * TMEM_HIGH_HALF + at,
                            counter & ODD_ROW ? swap_words(halves[half]) : halves[half], size - at);
            continue;
        }

        vec step = (lane_numbers() + splat(at)) >> 1;
        vec steps = splat(size / 2);
        mask own = greater(steps, step) & ~in_odd_row(counter, dxt, step);
        mask other = greater(steps, step ^ 1) & in_odd_row(counter, dxt, step ^ 1) &
                     ~(own & has_bit(step, 1));
        for (size_t half = 0; half < 2; half++) {
            uint16_t *place = to + half * TMEM_HIGH_HALF + at;
            store(place,
                  pick(other, swap_words(halves[half]), pick(own, halves[half], load(place))));
        }
    }
}

INLINE uint32_t dxt_of(const htx_load *load)
{
    return load->kind == LOADS_BLOCK ? load->tile->t.high_10_2 : 0;
}

/* For loads that wrap round TMEM or come near the end of their source, and split ones that start
 * inside a word. */
__attribute__((noinline)) static void load_in_parts(htx_unit *unit, const htx_load *load,
                                                    bool split)
{
    const htx_memory source = *load->source;
    const htx_tile tile = *load->tile;
    uint32_t dxt = dxt_of(load);
    uint32_t reach = split ? TMEM_HIGH_HALF : TMEM_HALFWORDS;
    uint32_t row_size = load->steps * (split ? 2 : 4);
    uint32_t start = tile.tmem * 4U;
    uint32_t address = load->address;

    for (uint32_t row = 0; row < load->rows;
         row++, start += tile.line * 4U, address += load->row_bytes) {
        for (uint32_t done = 0, size; done < row_size; done += size) {
            uint32_t at = (start + done) & (reach - 1);
            size = row_size - done < reach - at ? row_size - done : reach - at;
            if (split)
                load_split(&source, READ_NEAR_END, tile.format == HTX_YUV, address + done * 4,
                           unit->tmem + at, size, row * ODD_ROW + done / 2 * dxt, dxt);
            else
                load_whole(&source, READ_NEAR_END, address + done * 2, unit->tmem + at, size,
                           row * ODD_ROW + done / 4 * dxt, dxt);
        }
    }
}

INLINE void load_rows(htx_unit *unit, const htx_load *load, source_order reading)
{
    const htx_memory source = *load->source;
    uint16_t *to = unit->tmem + load->tile->tmem * 4;
    size_t address = load->address;
    size_t size = load->steps * 4;
    uint32_t dxt = dxt_of(load);
    if (dxt) {
        uint32_t step = 0;
        /* Long rows go one by one, while a whole vector is left after them. */
        for (uint32_t end; dxt <= LONG_ROWS_DXT; step = end) {
            end = ((step * dxt | (ODD_ROW - 1)) + dxt) / dxt;
            if (end * 4 + LANES > size)
                break;
            load_whole(&source, reading, address + step * 8, to + step * 4, (end - step) * 4,
                       step * dxt, 0);
        }
        load_whole(&source, reading, address + step * 8, to + step * 4, size - step * 4, step * dxt,
                   dxt);
        return;
    }
    size_t pitch = load->tile->line * 4U;
    size_t row_bytes = load->row_bytes;
    for (uint32_t rows = load->rows;; to += 2 * pitch, address += 2 * row_bytes) {
        load_whole(&source, reading, address, to, size, 0, 0);
        if (--rows == 0)
            return;
        load_whole(&source, reading, address + row_bytes, to + pitch, size, ODD_ROW, 0);
        if (--rows == 0)
            return;
    }
}

__attribute__((noinline)) static void load_split_rows(htx_unit *unit, const htx_load *load)
{
    const htx_memory source = *load->source;
    uint16_t *to = unit->tmem + load->tile->tmem * 4;
    size_t pitch = load->tile->line * 4U;
    bool yuv = load->tile->format == HTX_YUV;
    uint32_t address = load->address;
    uint32_t size = load->steps * 2;
    uint32_t dxt = dxt_of(load);
    for (uint32_t row = 0, rows = load->rows; row < rows;
         row++, to += pitch, address += load->row_bytes)
        load_split(&source, READ_IN_PLACE, yuv, address, to, size, row * ODD_ROW, dxt);
}

/* Each entry of the first `granules` goes to the four halfwords of a word. The other granules are
 * stored where the first then covers them. */
INLINE void store_four_times(uint16_t *to, vec entries, size_t granules)
{
    static const uint32_t places[5][4] = {{0}, {0}, {0, 4}, {0, 4, 8}, {0, 4, 8, 12}};
    vec twice[2];
    zip(entries, entries, &twice[0], &twice[1]);
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++) {
        vec first;
        vec second;
        zip(twice[half], twice[half], &first, &second);
        scatter((uint8_t *)to + half * 32, places[granules], 16, first);
        scatter((uint8_t *)to + half * 32 + 16, places[granules], 16, second);
    }
}

INLINE void load_entries(htx_unit *unit, const htx_load *load)
{
    const uint32_t start = load->tile->tmem;
    for (uint32_t first = 0; first < load->steps; first += LANES) {
        vec entries = read_source(load->source, load->address + first * 2, READ_NEAR_END);
        uint32_t word = start + first;
        uint32_t count = load->steps - first < LANES ? load->steps - first : LANES;
        uint32_t granules = (word + count) * 4 > TMEM_HALFWORDS ? 0 : count / 8;
        if (granules == GRANULES) {
            store_four_times(unit->tmem + word * 4, entries, GRANULES);
            continue;
        }
        if (granules)
            store_four_times(unit->tmem + word * 4, entries, granules);
        for (uint32_t i = granules * 8; i < count; i++) {
            uint64_t copies = entries[i] * UINT64_C(0x0001000100010001);
            memcpy(unit->tmem + (word + i) * 4 % TMEM_HALFWORDS, &copies, sizeof copies);
        }
    }
}

/* How far a step moves S, which has five bits of fraction in a tile load and three in the others.
 */
INLINE uint32_t s_per_step(const htx_load *load)
{
    return (load->kind == LOADS_BLOCK ? 128U : 512U) >> load->image_size;
}

enum { STEPS_AT_ONCE = LANES / 2 };

/* The texels at some distances from the tile's corner. Their sums wrap at 16 bits. */
INLINE wide texels_along(const htx_tile_axis *axis, wide distances, int fraction_bits)
{
    uint32_t corner = axis->low_10_2 * 8U;
    signed_wide places = (signed_wide)((distances + corner) << 16) >> 16;
    return (wide)((places - (int32_t)corner) >> fraction_bits);
}

/* A step's four halfwords go to the word that holds `halfword`, each to its own bank. They are
 * already swapped in an odd row, where `swap` is 2. */
INLINE void put_whole(uint16_t *tmem, uint32_t halfword, uint32_t swap, const uint16_t *step)
{
    uint32_t word = halfword & (TMEM_HALFWORDS - 4);
    uint16_t kept = tmem[word + swap];
    memcpy(tmem + word, step, 4 * sizeof *step);
    if (halfword & 1) { /* the first bank has moved on, within its half of TMEM */
        tmem[(word & TMEM_HIGH_HALF) | (word + swap + 4) % TMEM_HIGH_HALF] = step[swap];
        tmem[word + swap] = kept;
    }
}

/* Or two go to each half of TMEM. */
INLINE void put_split(uint16_t *tmem, uint32_t halfword, uint32_t swap, const uint16_t *low,
                      const uint16_t *high)
{
    uint32_t pair = (halfword & (TMEM_HIGH_HALF - 2)) ^ swap;
    if ((halfword & 3) == 1) {
        tmem[(pair + 4) % TMEM_HIGH_HALF] = low[0];
        tmem[(pair + 4) % TMEM_HIGH_HALF + TMEM_HIGH_HALF] = high[0];
        tmem[pair + 1] = low[1];
        tmem[pair + 1 + TMEM_HIGH_HALF] = high[1];
    } else {
        memcpy(tmem + pair, low, 2 * sizeof *low);
        memcpy(tmem + pair + TMEM_HIGH_HALF, high, 2 * sizeof *high);
    }
}

/* Gives each step of a TLUT four halfwords of its own: its entry four times, unless its address is
 * odd. */
INLINE uint64_t tlut_step(const htx_load *load, const vec read[2], size_t i)
{
    const uint16_t *entry = (const uint16_t *)read + i * load->step_bytes / 2;
    uint64_t step = *entry * UINT64_C(0x0001000100010001);
    if (load->address & 1)
        memcpy(&step, entry, sizeof step);
    return step;
}

INLINE void put_steps(uint16_t *tmem, const htx_load *load, bool split, wide halfwords, wide swaps,
                      vec read[2], size_t count)
{
    if (load->kind == LOADS_TLUT && !split) { /* it has no odd row */
#pragma GCC unroll 2
        for (size_t i = 0; i < count; i++) {
            uint16_t step[4];
            memcpy(step, &(uint64_t){tlut_step(load, read, i)}, sizeof step);
            put_whole(tmem, halfwords[i], 0, step);
        }
        return;
    }
    if (load->kind == LOADS_TLUT) {
        uint64_t steps[STEPS_AT_ONCE];
        for (size_t i = 0; i < STEPS_AT_ONCE; i++)
            steps[i] = tlut_step(load, read, i);
        memcpy(read, steps, sizeof steps);
    }
    if (split) {
        split_texels(read, load->tile->format == HTX_YUV);
        for (size_t i = 0; i < count; i++)
            put_split(tmem, halfwords[i], swaps[i], lanes_of(read) + 2 * i,
                      lanes_of(read + 1) + 2 * i);
        return;
    }
    vec odd_rows[2];
    vec in_both_lanes = deal((vec)(swaps | swaps << 16));
    zip_words(in_both_lanes, in_both_lanes, &odd_rows[0], &odd_rows[1]);
    read[0] = swapped_where(~is_zero(odd_rows[0]), read[0]);
    read[1] = swapped_where(~is_zero(odd_rows[1]), read[1]);
#pragma GCC unroll 16
    for (size_t i = 0; i < STEPS_AT_ONCE; i++) {
        if (i < count)
            put_whole(tmem, halfwords[i], swaps[i], lanes_of(read) + 4 * i);
    }
}

INLINE void load_steps(htx_unit *unit, const htx_load *load, bool split)
{
    static const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const htx_tile tile = *load->tile;
    const htx_memory source = *load->source;
    int fraction_bits = load->kind == LOADS_TILE ? 5 : 3;
    int texels_per_halfword_log2 = 2 - log2_floor((uint32_t)nibbles_per_texel(&tile));
    for (uint32_t row = 0; row < load->rows; row++) {
        for (uint32_t first = 0; first < load->steps; first += STEPS_AT_ONCE) {
            wide steps;
            memcpy(&steps, numbers, sizeof steps);
            steps += first;
            wide s = texels_along(&tile.s, steps * s_per_step(load), fraction_bits);
            wide t = texels_along(&tile.t, row * 32 + (steps * dxt_of(load) >> 8), fraction_bits);
            const wide halfwords =
                (tile.tmem + tile.line * t) * 4 + (s >> texels_per_halfword_log2);

            size_t count = (size_t)min32(STEPS_AT_ONCE, (int32_t)(load->steps - first));
            uint32_t address = load->address + row * load->row_bytes + first * load->step_bytes;
            vec read[2] = {read_source(&source, address, READ_NEAR_END),
                           read_further(&source, address, VECTOR_BYTES, READ_NEAR_END)};
            put_steps(unit->tmem, load, split, halfwords, (t & 1) * 2, read, count);
        }
    }
}

/* For steps that overlap or leave gaps: a block whose tile has a line, or a tile of another size
 * than the image. Their places are worked out in vectors, and they are stored one by one. */
__attribute__((noinline)) static htx_tmem_words load_step_by_step(htx_unit *unit,
                                                                  const htx_load *given)
{
    const htx_load load = *given; /* which no store can change */
    if (is_split(load.tile))
        load_steps(unit, &load, true);
    else
        load_steps(unit, &load, false);
    unit->changed |= CHANGED_TMEM;
    ran(unit, "load-step-by-step");
    return all_of_tmem();
}

/* The chip counts coordinates in 16 bits, and a block load's rows move it on by the tile's line. */
INLINE bool goes_straight(const htx_load *load)
{
    const htx_tile *tile = load->tile;
    uint32_t last_step = load->steps - 1;
    uint32_t t_distance =
        load->kind == LOADS_BLOCK ? last_step * tile->t.high_10_2 >> 8 : (load->rows - 1) * 32;
    return tile->s.low_10_2 * 8U + last_step * s_per_step(load) <= INT16_MAX &&
           tile->t.low_10_2 * 8U + t_distance <= INT16_MAX &&
           (load->kind != LOADS_BLOCK || !tile->line || t_distance < 8);
}

/* Marks the entries of the TLUT that `words` of TMEM from `first` on may hold. */
static void outdate_palette(uint32_t *fresh, uint32_t first, uint32_t words)
{
    uint32_t groups = (first % 16 + words + 15) / 16;
    uint64_t marks = (groups >= 32 ? UINT32_MAX : (UINT64_C(1) << groups) - 1) << first / 16;
    *fresh &= ~(uint32_t)((marks | marks >> 32) >> 16);
}

INLINE htx_tmem_words load_tmem(htx_unit *unit, const htx_load *load, const htx_load *as_given,
                                uint32_t *fresh)
{
    const htx_tile *tile = load->tile;
    if (!load->rows || !load->steps)
        return (htx_tmem_words){0, 0};
    bool yuv = tile->format == HTX_YUV;
    bool split = is_split(tile);
    uint32_t usual_size = yuv     ? HTX_16BIT
                          : split ? HTX_32BIT
                                  : (uint32_t)min32(tile->size, HTX_16BIT);
    bool usual = load->kind == LOADS_TLUT
                     ? load->image_size == HTX_16BIT && !yuv && tile->size == HTX_4BIT &&
                           !(load->address & 1)
                     : load->image_size == usual_size || (load->steps == 1 && !split);
    if (!usual || !goes_straight(load))
        return load_step_by_step(unit, as_given);

    /* A split load takes half as many words of each half. */
    uint32_t end =
        tile->tmem + (load->rows - 1) * tile->line + (split ? (load->steps + 1) / 2 : load->steps);
    bool wraps = end > (split ? TMEM_HIGH_HALF : TMEM_HALFWORDS) / 4;
    uint32_t words = split ? TMEM_HALFWORDS : end - tile->tmem;
    if (tile->tmem + words > TMEM_HIGH_HALF / 4)
        outdate_palette(fresh, tile->tmem, words);

    /* A split row is read in whole vectors from its start. */
    uint32_t row_size =
        (uint32_t)max32((int32_t)load->steps * 8 + split * VECTOR_BYTES, VECTOR_BYTES);
    source_order reading =
        order_of_source(load->source, load->address, load->rows > 1 ? load->row_bytes : 0,
                        (load->rows - 1) * load->row_bytes + row_size);
    if (load->kind == LOADS_TLUT)
        load_entries(unit, load);
    else if (wraps || reading == READ_NEAR_END || (split && reading != READ_IN_PLACE))
        load_in_parts(unit, as_given, split);
    else if (split)
        load_split_rows(unit, as_given);
    else if (reading == READ_IN_PLACE)
        load_rows(unit, load, READ_IN_PLACE);
    else
        load_rows(unit, load, READ_ACROSS_WORDS);
    ran(unit, load->kind == LOADS_TLUT ? "load-tlut" : split ? "load-split" : "load-words");
    return tile->tmem + words > TMEM_HALFWORDS / 4 ? all_of_tmem()
                                                   : (htx_tmem_words){tile->tmem, (uint16_t)words};
}

/* Each kind is built with its constants. Only a tile load has more than one row. */
INLINE htx_tmem_words load_of_kind(htx_unit *unit, const htx_load *load, uint32_t *fresh,
                                   htx_load_kind kind)
{
    htx_load known = *load;
    known.kind = kind;
    known.rows = kind == LOADS_TILE ? load->rows : kind == LOADS_BLOCK || load->rows;
    return load_tmem(unit, &known, load, fresh);
}

__attribute__((noinline)) static htx_tmem_words load_block(htx_unit *unit, const htx_load *load,
                                                           uint32_t *fresh)
{
    return load_of_kind(unit, load, fresh, LOADS_BLOCK);
}

__attribute__((noinline)) static htx_tmem_words load_tile(htx_unit *unit, const htx_load *load,
                                                          uint32_t *fresh)
{
    return load_of_kind(unit, load, fresh, LOADS_TILE);
}

__attribute__((noinline)) static htx_tmem_words load_tlut(htx_unit *unit, const htx_load *load,
                                                          uint32_t *fresh)
{
    return load_of_kind(unit, load, fresh, LOADS_TLUT);
}

htx_tmem_words KERNEL(load_any)(htx_unit *unit, const htx_load *load, uint32_t *fresh)
{
    if (load->kind == LOADS_BLOCK)
        return load_block(unit, load, fresh);
    return load->kind == LOADS_TILE ? load_tile(unit, load, fresh) : load_tlut(unit, load, fresh);
}

htx_tmem_words KERNEL(load)(htx_unit *unit, const htx_load *load)
{
    workspace *work = workspace_of(unit);
    work->squares.known = 0;
    return NARROWER_IF(load->steps < LANES, load_any)(unit, load, &work->palette.fresh);
}
