/* Copy mode where each texel is the one after the last: a row of TMEM becomes a run of memory. */
#include "simd/copy.h"
#include "simd/runs.h"

enum { SHORTEST_RUN = 64 }; /* a grid is quicker below this */

/* The 64-bit words of a tile's row that the span takes, and where in the first it starts. */
typedef struct row_part {
    int32_t first_word, words;
    size_t skipped_texels;
} row_part;

/* Lays the row's texels out in order. One that wraps round TMEM is read in two parts. */
INLINE void read_row(const copy_job *job, row_part part, uint32_t row, bool indexed, uint16_t *to)
{
    const uint16_t *tmem = job->unit->tmem;
    const uint16_t *palette = job->palette;
    size_t reach = indexed ? TMEM_HIGH_HALF : TMEM_HALFWORDS;
    size_t first =
        (job->tile->tmem + job->tile->line * row + (size_t)part.first_word) * 4 & (reach - 1);
    for (size_t left = (size_t)part.words * 4, size; left; left -= size, first = 0) {
        size = left < reach - first ? left : reach - first;
        const uint16_t *from = tmem + first;
        if (indexed && row & 1) {
            for (size_t i = 0; i < size; i += LANES / 2)
                store(to + 2 * i, look_up_bytes(palette, from + i, true));
        } else if (indexed) {
            for (size_t i = 0; i < size; i += LANES / 2)
                store(to + 2 * i, look_up_bytes(palette, from + i, false));
        } else {
#pragma GCC unroll 2
            for (size_t i = 0; i < size; i += LANES)
                store(to + i, row & 1 ? swap_words(load(from + i)) : load(from + i));
        }
        to += indexed ? 2 * size : size;
    }
}

/* An even row that needs no palette is written straight from TMEM. */
INLINE const uint16_t *row_texels(const copy_job *job, row_part part, uint32_t row, bool indexed)
{
    size_t first =
        (job->tile->tmem + job->tile->line * row + (size_t)part.first_word) * 4 % TMEM_HALFWORDS;
    if (!indexed && !(row & 1) && first > 0 && first + (size_t)part.words * 4 <= TMEM_HALFWORDS)
        return job->unit->tmem + first + part.skipped_texels;
    uint16_t *room = lanes_of(workspace_of(job->unit)->row_room.texels + 1);
    read_row(job, part, row, indexed, room);
    return room + part.skipped_texels;
}

INLINE void copy_rows(const copy_job *job, const row_span *span, row_part part, bool indexed)
{
    const htx_state *state = &job->unit->state;
    const htx_memory memory = job->unit->memory;
    bool cuts_out = has_render(state, HTX_RENDER_ALPHA_COMPARE);
    int32_t end_y = end_row_of(job->primitive);
    for (int32_t top = first_row_of(job->primitive); top < end_y; top += LANES) {
        vec rows = copied_rows(job, top, end_y);
        for (int32_t y = top; y < min32(top + LANES, end_y); y++) {
            const uint16_t *texels = row_texels(job, part, rows[y - top], indexed);
            uint32_t address = pixel_address(&state->color_image, span->left, y);
            if (cuts_out)
                write_run(&memory, address, length_of(span), texels, RUN_CUT_OUT);
            else
                write_run(&memory, address, length_of(span), texels, RUN_OPAQUE);
        }
    }
}

bool KERNEL(copy_in_order)(const copy_job *job, const row_span *span)
{
    const htx_tile *tile = job->tile;
    int32_t count = (int32_t)length_of(span);
    int32_t start = (int32_t)job->primitive->start[ATTR_S] >> 16;
    int32_t first = (start - tile->s.low_10_2 * 8) >> 5;
    bool plain = job->indexed ? job->palette && tile->size == HTX_8BIT : tile->size == HTX_16BIT;
    bool wraps = first < 0 || start + count * 32 > INT16_MAX ||
                 (tile->s.mask && first + count > 1 << min32(tile->s.mask, 10));
    if (count < SHORTEST_RUN || !plain || wraps || tile->s.shift ||
        job->primitive->per_x[ATTR_S] != 4 << 21 || job->unit->state.color_image.size != HTX_16BIT)
        return false;

    int32_t per_word = job->indexed ? 8 : 4;
    int32_t skipped = first % per_word;
    row_part part = {first / per_word, (skipped + count + per_word - 1) / per_word,
                     (size_t)skipped};
    ran(job->unit, job->indexed ? "copy-in-order-indexed" : "copy-in-order");
    if (job->indexed)
        copy_rows(job, span, part, true);
    else
        copy_rows(job, span, part, false);
    return true;
}
