/* Copy mode where each texel is the one after the last: a row of TMEM becomes a run of memory. */
#include "simd/copy.h"
#include "simd/runs.h"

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
        vec bytes = deal_words(swap_bytes(load(from)));
        vec indices[2];
        zip_bytes(bytes >> 4 & 0x0F0F, bytes & 0x0F0F, &indices[0], &indices[1]);
#pragma GCC unroll 2
        for (size_t i = 0; i < 2; i++, to += 2) {
            if (HAS_SHUFFLES) {
                zip_bytes(pick_bytes(low, indices[i]), pick_bytes(high, indices[i]), to, to + 1);
            } else {
                zip_bytes(indices[i], splat(0), to, to + 1);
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

/* `size` is that of an index, or HTX_16BIT for texels that need no palette. */
INLINE bool copy_texels(const copy_job *job, unsigned size)
{
    enum { ONE_TEXEL = 1 << 21 };
    bool indexed = size != HTX_16BIT;
    htx_unit *unit = job->unit;
    const htx_primitive *primitive = job->primitive;
    const htx_image *image = &unit->state.color_image;
    const htx_tile *tile = job->tile;
    int32_t per_row = (int32_t)primitive->per_edge[ATTR_T];
    if (primitive->per_x[ATTR_S] != 4 * ONE_TEXEL ||
        (per_row != ONE_TEXEL && per_row != -ONE_TEXEL) || image->width & 1)
        return false;

    int32_t top = first_row_of(primitive);
    int32_t height = end_row_of(primitive) - top;
    int32_t length = job->right - job->left + 1;
    int32_t column = texel_at(&tile->s, primitive->start[ATTR_S]);
    int32_t step = per_row >> 21;
    int32_t row =
        texel_at(&tile->t, primitive->start[ATTR_T]) + step * (top - (primitive->start_y >> 2));
    int32_t lowest = step > 0 ? row : row - (height - 1);
    if (!is_straight(&tile->s, column, length) || !is_straight(&tile->t, lowest, height))
        return false;

    int32_t per_word_log2 = 4 - (int32_t)size;
    int32_t pitch = tile->line << per_word_log2;
    int32_t first_word = tile->tmem + tile->line * lowest + (column >> per_word_log2);
    int32_t skipped = column & ((1 << per_word_log2) - 1);
    int32_t texels = skipped + pitch * (height - 1) + length;
    int32_t end_word = first_word + ((texels - 1) >> per_word_log2) + 1;
    uint32_t address = pixel_address(image, job->left, top);
    const run_shape shape = shape_of_run(&unit->memory, address, (size_t)length);
    size_t start = address - shape.skipped * 2;
    size_t reach = (size_t)(height - 1) * image->width + shape.tail + LANES;
    /* What lies between the rows goes through the palette too, so it must be little. */
    if (end_word * 4 > (indexed ? TMEM_HIGH_HALF : TMEM_HALFWORDS) ||
        (indexed && pitch > 2 * (length + LANES)) || start + reach * 2 > unit->memory.size)
        return false;

    ran(unit, indexed ? "copy-in-order-indexed" : "copy-in-order");
    row_copy copy = {.texels = unit->tmem + first_word * 4,
                     .pitch = pitch * step,
                     .column = column - (int32_t)shape.skipped,
                     .swap = 1 << (per_word_log2 - 1),
                     .height = height,
                     .starts_odd = row & 1,
                     .bytes = unit->memory.rdram + start,
                     .hidden = unit->memory.hidden + start / 2,
                     .width = image->width};
    if (indexed) {
        vec *room = workspace_of(unit)->row_room.looked_up + 2;
        if (size == HTX_4BIT)
            look_up_nibbles(job->palette, copy.texels, unit->tmem + end_word * 4, room);
        else
            look_up_whole_bytes(job->palette, copy.texels, unit->tmem + end_word * 4, room);
        copy.texels = lanes_of(room);
    }
    copy.texels += (row - lowest) * pitch + skipped - (int32_t)shape.skipped;
    if (has_render(&unit->state, HTX_RENDER_ALPHA_COMPARE))
        copy_rows_of_any_size(&copy, &shape, RUN_CUT_OUT);
    else
        copy_rows_of_any_size(&copy, &shape, RUN_OPAQUE);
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
