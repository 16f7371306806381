/* Copy mode where each texel is the one after the last: a row of TMEM becomes a run of memory. */
#include "simd/blit/copy.h"
#include "simd/blit/runs.h"

enum { ONE_TEXEL = 1 << 21, SHORTEST_LONE_ROW = 48 /* a grid is quicker below this */ };

/* The rows that a rectangle takes, with a halfword for each texel. The odd ones are still swapped,
 * as they are in TMEM. */
typedef struct row_copy {
    const uint16_t *texels;
    ptrdiff_t pitch;
    int32_t column, swap;
    int32_t height;
    bool starts_odd;
    uint8_t *bytes, *hidden;
    size_t width;
} row_copy;

INLINE void copy_row(row_copy *copy, const run_shape *shape, const mask *behind, run_kind kind)
{
    put_run(shape, copy->bytes, copy->hidden,
            (run_source){copy->texels, (size_t)copy->swap, behind}, kind);
    copy->texels += copy->pitch;
    copy->bytes += copy->width * 2;
    copy->hidden += copy->width;
}

INLINE void copy_rows(row_copy copy, run_shape shape, run_size size, run_kind kind)
{
    shape.size = size;
    vec columns = lane_numbers() + splat(copy.column);
    const mask behind[3] = {has_bit(columns, copy.swap),
                            has_bit(columns + splat((int64_t)shape.middle), copy.swap),
                            has_bit(columns + splat((int64_t)shape.tail), copy.swap)};
    for (bool odd = copy.starts_odd;; odd = false) {
        if (!odd) {
            copy_row(&copy, &shape, NULL, kind);
            if (--copy.height == 0)
                return;
        }
        copy_row(&copy, &shape, behind, kind);
        if (--copy.height == 0)
            return;
    }
}

INLINE void copy_rows_of_any_size(const row_copy *copy, const run_shape *shape, run_kind kind)
{
    if (shape->size == RUN_HEAD_ALONE)
        copy_rows(*copy, *shape, RUN_HEAD_ALONE, kind);
    else if (shape->size == RUN_ENDS_ALONE)
        copy_rows(*copy, *shape, RUN_ENDS_ALONE, kind);
    else
        copy_rows(*copy, *shape, RUN_WITH_MIDDLE, kind);
}

/* Sixteen entries take one shuffle for their low bytes, and one for their high. */
INLINE void look_up_nibbles(const uint16_t *palette, const uint16_t *from, const uint16_t *end,
                            vec *to)
{
    vec low = (vec)repeat(load_quad(palette));
    vec high = (vec)repeat(load_quad(palette + 8));
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) /* four zips are one unzip */
        zip_bytes(low, high, &low, &high);

    for (; from < end; from += LANES) {
        vec bytes = deal_words(high_byte_first(load(from)));
        vec indices[2];
        zip_bytes(bytes >> 4 & 0x0F0F, bytes & 0x0F0F, &indices[0], &indices[1]);
#pragma GCC unroll 2
        for (size_t i = 0; i < 2; i++, to += 2) {
            if (HAS_SHUFFLES) {
                zip_bytes(pick_bytes(low, indices[i]), pick_bytes(high, indices[i]), to, to + 1);
            } else {
                zip_bytes(LOW_HALF ? splat(0) : indices[i], LOW_HALF ? indices[i] : splat(0), to,
                          to + 1);
                look_up(palette, palette_size(HTX_4BIT), to, 2);
            }
        }
    }
}

/* Not inlined: the loop needs every register. */
__attribute__((noinline)) static void
look_up_whole_bytes(const uint16_t *palette, const uint16_t *from, const uint16_t *end, vec *to)
{
#pragma GCC unroll 2
    for (; from < end; from += LANES / 2)
        *to++ = look_up_bytes(palette, from);
}

INLINE int32_t texel_at(const htx_tile_axis *axis, uint32_t coordinate)
{
    return (((int32_t)coordinate >> 19) - axis->low_10_2) >> 2;
}

/* Whether `count` texels from `first` on are clear of the mask, and of the coordinate's wrap. */
INLINE bool is_straight(const htx_tile_axis *axis, int32_t first, int32_t count)
{
    int32_t end = first + count;
    return !axis->shift && first >= 0 && end * 4 + axis->low_10_2 <= 4096 &&
           (!axis->mask || end <= 1 << axis->mask);
}

/* Here and below, `size` is that of an index, or HTX_16BIT for texels that need no palette. */
INLINE int32_t per_word_log2(unsigned size)
{
    return 4 - (int32_t)size;
}

INLINE int32_t words_in_reach(unsigned size)
{
    return (size == HTX_16BIT ? TMEM_HALFWORDS : TMEM_HIGH_HALF) / 4;
}

INLINE const uint16_t *texels_of(const copy_job *job, unsigned size, const uint16_t *from,
                                 int32_t words)
{
    vec *room = workspace_of(job->unit)->row_room.looked_up + 2;
    if (size == HTX_4BIT)
        look_up_nibbles(job->palette, from, from + words * 4, room);
    else if (size == HTX_8BIT)
        look_up_whole_bytes(job->palette, from, from + words * 4, room);
    return size == HTX_16BIT ? from : lanes_of(room);
}

/* The 64-bit words that a row takes, and how far into them its run's head starts. */
typedef struct row_part {
    int32_t first_word, words, head;
} row_part;

/* For rows in any order, and any that wrap round TMEM. */
__attribute__((noinline)) static void copy_row_by_row(const copy_job *job, row_part part,
                                                      row_copy copy, run_shape shape)
{
    htx_unit *unit = job->unit;
    unsigned size = job->tile->size;
    uint16_t *joined = lanes_of(workspace_of(unit)->row_room.texels + 1);
    int32_t top = first_row_of(job->primitive);
    int32_t height = copy.height;
    copy.height = 1;
    row_values rows;
    for (int32_t i = 0; i < height; i++, copy.bytes += copy.width * 2, copy.hidden += copy.width) {
        if (i % LANES == 0)
            rows.all = copied_rows(job, top + i, top + height);
        int32_t row = rows.row[i % LANES];
        int32_t first = (part.first_word + job->tile->line * row) & (words_in_reach(size) - 1);
        int32_t before_end = words_in_reach(size) - first;
        const uint16_t *from = unit->tmem + first * 4;
        if (part.words > before_end) {
            memcpy(joined + before_end * 4, unit->tmem, (size_t)(part.words - before_end) * 8);
            from = memcpy(joined, from, (size_t)before_end * 8);
        }
        copy.texels = texels_of(job, size, from, part.words) + part.head;
        copy.starts_odd = row & 1;
        if (has_render(&unit->state, HTX_RENDER_ALPHA_COMPARE))
            copy_rows(copy, shape, RUN_WITH_MIDDLE, RUN_CUT_OUT);
        else
            copy_rows(copy, shape, RUN_WITH_MIDDLE, RUN_OPAQUE);
    }
}

/* For rows that follow each other in TMEM, upwards or downwards. Returns false for any others. */
INLINE bool copy_at_once(const copy_job *job, unsigned size, row_part part, row_copy copy,
                         const run_shape *shape)
{
    const htx_primitive *primitive = job->primitive;
    const htx_tile *tile = job->tile;
    int32_t per_row = (int32_t)primitive->per_edge[ATTR_T];
    if (per_row != ONE_TEXEL && per_row != -ONE_TEXEL)
        return false;
    int32_t step = per_row > 0 ? 1 : -1;
    int32_t row = texel_at(&tile->t, primitive->start[ATTR_T]) +
                  step * (first_row_of(primitive) - (primitive->start_y >> 2));
    int32_t lowest = step > 0 ? row : row - (copy.height - 1);
    int32_t first_word = part.first_word + tile->line * lowest;
    int32_t words = tile->line * (copy.height - 1) + part.words;
    /* What lies between the rows goes through the palette too, so it must be little. */
    if (!is_straight(&tile->t, lowest, copy.height) || first_word + words > words_in_reach(size) ||
        (size != HTX_16BIT && tile->line > 2 * part.words + 2))
        return false;

    int32_t pitch = tile->line << per_word_log2(size);
    copy.texels = texels_of(job, size, job->unit->tmem + first_word * 4, words) +
                  ((row - lowest) * pitch + part.head);
    copy.pitch = pitch * step;
    copy.starts_odd = row & 1;
    if (has_render(&job->unit->state, HTX_RENDER_ALPHA_COMPARE))
        copy_rows_of_any_size(&copy, shape, RUN_CUT_OUT);
    else
        copy_rows_of_any_size(&copy, shape, RUN_OPAQUE);
    return true;
}

INLINE bool copy_texels(const copy_job *job, unsigned size)
{
    htx_unit *unit = job->unit;
    const htx_primitive *primitive = job->primitive;
    const htx_image *image = &unit->state.color_image;
    int32_t length = job->right - job->left + 1;
    int32_t column = texel_at(&job->tile->s, primitive->start[ATTR_S]);
    if (primitive->per_x[ATTR_S] != 4 * ONE_TEXEL || !is_straight(&job->tile->s, column, length) ||
        image->width & 1)
        return false;

    int32_t top = first_row_of(primitive);
    int32_t height = end_row_of(primitive) - top;
    uint32_t address = pixel_address(image, job->left, top);
    const run_shape shape = shape_of_run(&unit->memory, address, (size_t)length);
    size_t start = address - shape.skipped * 2;
    if (start + ((size_t)(height - 1) * image->width + shape.tail + LANES) * 2 > unit->memory.size)
        return false;

    int32_t in_word = column & ((1 << per_word_log2(size)) - 1);
    const row_part part = {job->tile->tmem + (column >> per_word_log2(size)),
                           ((in_word + length - 1) >> per_word_log2(size)) + 1,
                           in_word - (int32_t)shape.skipped};
    const row_copy copy = {.column = column - (int32_t)shape.skipped,
                           .swap = 1 << (per_word_log2(size) - 1),
                           .height = height,
                           .bytes = unit->memory.rdram + start,
                           .hidden = unit->memory.hidden + start / 2,
                           .width = image->width};
    if (copy_at_once(job, size, part, copy, &shape)) {
        ran(unit, size == HTX_16BIT ? "copy-in-order" : "copy-in-order-indexed");
        return true;
    }
    if (length < SHORTEST_LONE_ROW || shape.size != RUN_WITH_MIDDLE)
        return false;
    ran(unit, "copy-row-by-row");
    copy_row_by_row(job, part, copy, shape);
    return true;
}

bool KERNEL(copy_in_order)(const copy_job *job)
{
    unsigned size = job->tile->size;
    if (!job->indexed)
        return size == HTX_16BIT && copy_texels(job, HTX_16BIT);
    if (!job->palette || size > HTX_8BIT)
        return false;
    return size == HTX_4BIT ? copy_texels(job, HTX_4BIT) : copy_texels(job, HTX_8BIT);
}
