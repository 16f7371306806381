/* Copy mode where each texel is the one after the last: a row of TMEM becomes a stretch of memory.
 *
 * An odd row has the halves of each 64-bit word exchanged. Each lane then takes its texel from one
 * of two loads, half a word behind or ahead:
 *
 *     column   0 1 2 3 4 5 6 7
 *     TMEM     2 3 0 1 6 7 4 5
 *     behind   . . x x . . x x
 */
#include "simd/blit/copy.h"
#include "simd/blit/stretch.h"

enum { ONE_TEXEL = 1 << 21 };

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

INLINE void copy_row(row_copy *copy, const stretch_shape *shape, const mask *behind,
                     stretch_kind kind)
{
    put_stretch(shape, copy->bytes, copy->hidden,
                (stretch_source){copy->texels, (size_t)copy->swap, behind}, kind);
    copy->texels += copy->pitch;
    copy->bytes += copy->width * 2;
    copy->hidden += copy->width;
}

INLINE void copy_rows(row_copy copy, stretch_shape shape, stretch_size size, stretch_kind kind)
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

INLINE void copy_rows_of_any_size(const row_copy *copy, const stretch_shape *shape,
                                  stretch_kind kind)
{
    if (shape->size == STRETCH_HEAD_ALONE)
        copy_rows(*copy, *shape, STRETCH_HEAD_ALONE, kind);
    else if (shape->size == STRETCH_ENDS_ALONE)
        copy_rows(*copy, *shape, STRETCH_ENDS_ALONE, kind);
    else
        copy_rows(*copy, *shape, STRETCH_WITH_MIDDLE, kind);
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

/* Here and below, `size` is the job's. */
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

/* Finds the texels of `copy->height` rows, which may go upwards, from `column` on. Returns false
 * unless they follow each other in TMEM. */
INLINE bool find_texels(const copy_job *job, unsigned size, int32_t column, int32_t length,
                        row_copy *copy)
{
    const htx_primitive *primitive = job->primitive;
    const htx_tile *tile = job->tile;
    const int32_t per_word_log2 = 4 - (int32_t)size;
    int32_t in_word = column & ((1 << per_word_log2) - 1);
    int32_t words_in_row = ((in_word + length - 1) >> per_word_log2) + 1;

    int32_t step = (int32_t)primitive->per_edge[ATTR_T] > 0 ? 1 : -1;
    int32_t row = texel_at(&tile->t, primitive->start[ATTR_T]) +
                  step * (job->top - (primitive->start_y >> 2));
    int32_t lowest = step > 0 ? row : row - (copy->height - 1);
    int32_t first_word = tile->tmem + tile->line * lowest + (column >> per_word_log2);
    int32_t words = tile->line * (copy->height - 1) + words_in_row;
    /* What lies between the rows goes through the palette too, so it must be little. */
    if (!is_straight(&tile->t, lowest, copy->height) ||
        (first_word + words) * 4 > reach_in_tmem(&job->unit->state, tile) ||
        (size != HTX_16BIT && tile->line > 2 * words_in_row + 2))
        return false;

    int32_t pitch = tile->line << per_word_log2;
    copy->texels = texels_of(job, size, job->unit->tmem + first_word * 4, words) +
                   ((row - lowest) * pitch + in_word);
    copy->pitch = pitch * step;
    copy->swap = 1 << (per_word_log2 - 1);
    copy->starts_odd = row & 1;
    return true;
}

INLINE int32_t copy_texels(const copy_job *job, unsigned size)
{
    htx_unit *unit = job->unit;
    const htx_image *image = &unit->state.color_image;
    int32_t length = job->right - job->left + 1;
    int32_t column = texel_at(&job->tile->s, job->primitive->start[ATTR_S]);
    uint32_t address =
        image->address + ((uint32_t)job->top * image->width + (uint32_t)job->left) * 2;
    const stretch_shape shape =
        shape_of_stretch(&unit->memory, address, (size_t)length, (int32_t)image->width - job->left);
    int32_t head_x = job->left - (int32_t)shape.skipped;
    int32_t end_y = HAS_MASKED_STORES
                        ? end_of_safe_rows(job, job->left, job->right + 1)
                        : end_of_safe_rows(job, head_x, head_x + (int32_t)shape.tail + LANES);
    if (end_y == job->top || !is_straight(&job->tile->s, column, length))
        return job->top;

    size_t start = address - shape.skipped * 2;
    row_copy copy = {.column = column - (int32_t)shape.skipped,
                     .height = end_y - job->top,
                     .bytes = unit->memory.rdram + start,
                     .hidden = unit->memory.hidden + start / 2,
                     .width = image->width};
    if (!find_texels(job, size, column, length, &copy))
        return job->top;
    copy.texels -= shape.skipped;
    unit->stats.pixels += (uint32_t)(copy.height * length);
    if (has_render(&unit->state, HTX_RENDER_ALPHA_COMPARE))
        copy_rows_of_any_size(&copy, &shape, STRETCH_CUT_OUT);
    else
        copy_rows_of_any_size(&copy, &shape, STRETCH_OPAQUE);
    return end_y;
}

int32_t KERNEL(copy_in_order)(const copy_job *job)
{
    int32_t per_row = (int32_t)job->primitive->per_edge[ATTR_T];
    if (job->primitive->per_x[ATTR_S] != 4 * ONE_TEXEL ||
        (per_row != ONE_TEXEL && per_row != -ONE_TEXEL) || job->size != job->tile->size)
        return job->top;
    if (job->size == HTX_16BIT)
        return copy_texels(job, HTX_16BIT);
    return job->size == HTX_4BIT ? copy_texels(job, HTX_4BIT) : copy_texels(job, HTX_8BIT);
}
