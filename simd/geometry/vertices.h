/* What every microcode does with vertices, a lane each: reading, transforming and storing them. */
#ifndef HTX_SIMD_GEOMETRY_VERTICES_H
#define HTX_SIMD_GEOMETRY_VERTICES_H

#include "simd/geometry/kernels.h"

enum { AXIS_X, AXIS_Y, AXIS_Z, AXIS_W };

typedef struct model_vertex {
    wide position[3];
    wide s_10_5, t_10_5;
    wide color; /* RGBA, or a normal's three signed bytes and alpha */
} model_vertex;

/* WORD_LANES vertices of a load, from its `index` on. */
INLINE model_vertex read_vertices(const htx_f3d_load *load, uint32_t index)
{
    wide words[4];
    load_records(load->bytes + 16 * index, words);
    if (load->byte_swapped) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            words[i] = (wide)swap_halves(swap_bytes((vec)words[i]));
    }
    return (model_vertex){{high_half(words[0]), signed_low_half(words[0]), high_half(words[1])},
                          high_half(words[2]),
                          signed_low_half(words[2]),
                          words[3]};
}

INLINE fixed element(const htx_f3d_matrix *matrix, size_t row, size_t column)
{
    return split(all_of(&matrix->rows_15_16[row][column]));
}

/* One coordinate of (x, y, z, 1) times the matrix. */
INLINE sum transformed(const htx_f3d_matrix *matrix, const wide position[3], size_t axis)
{
    sum total = as_sum(element(matrix, 3, axis));
#pragma GCC unroll 3
    for (size_t row = 0; row < 3; row++)
        total = plus_times_whole(total, element(matrix, row, axis), position[row]);
    return total;
}

INLINE floats row_magnitudes(const htx_f3d_matrix *matrix, size_t row)
{
    return (floats)((wide)to_floats(repeat(load_quad(matrix->rows_15_16[row]))) & INT32_MAX);
}

/* No part of transformed() overflows while each coordinate is nearer to 0 than this. A fraction
 * that is read early has had up to one coordinate more added to it. */
INLINE wide safe_reach(const htx_f3d_matrix *matrix)
{
    floats gain = row_magnitudes(matrix, 0) + row_magnitudes(matrix, 1) +
                  (row_magnitudes(matrix, 2) + 0x1p16F);
    wide reach = from_floats((0x1.FFp30F - row_magnitudes(matrix, 3)) / gain);
    return least_words(least_words(SPREAD_WORD(reach, 0), SPREAD_WORD(reach, 1)),
                       least_words(SPREAD_WORD(reach, 2), SPREAD_WORD(reach, 3)));
}

/* Where the lanes go: `count` of them, or all, to the slots from `first` on. */
typedef struct slots {
    uint32_t first;
    wide used;
} slots;

INLINE slots slots_from(uint32_t first, uint32_t count)
{
    return (slots){first, is_less(word_numbers(), all(count))};
}

/* The position in clip space, s15.16. */
INLINE void transform(const htx_f3d_matrix *matrix, const wide position[3], slots to,
                      bool translation_last, wide clip[4])
{
    wide farthest =
        greatest_words(magnitude_of(position[0]),
                       greatest_words(magnitude_of(position[1]), magnitude_of(position[2])));
    if (RARELY(any_has(~is_less(farthest, safe_reach(matrix)) & to.used, UINT32_MAX))) {
#pragma GCC unroll 4
        for (size_t axis = 0; axis < 4; axis++) {
            sum total = transformed(matrix, position, axis);
            if (translation_last)
                total.early_whole = total.whole - element(matrix, 3, axis).whole;
            clip[axis] = joined(saturated(total));
        }
        return;
    }
    const uint32_t(*rows)[4] = matrix->rows_15_16;
#pragma GCC unroll 4
    for (size_t axis = 0; axis < 4; axis++)
        clip[axis] = (position[0] * all_of(&rows[0][axis]) + all_of(&rows[3][axis])) +
                     (position[1] * all_of(&rows[1][axis]) + position[2] * all_of(&rows[2][axis]));
}

/* Halfword `index` of some words, signed, in every lane. */
INLINE wide halfword(const uint32_t *words, size_t index)
{
    return index % 2 ? signed_low_half(all_of(words + index / 2))
                     : high_half(all_of(words + index / 2));
}

INLINE wide scaled_texture_coordinates(const htx_f3d_view *view, const model_vertex *vertex)
{
    wide scale = all_of(&view->texture_scale);
    return (vertex->s_10_5 * (scale >> 16) & 0xFFFF0000) | vertex->t_10_5 * low_half(scale) >> 16;
}

/* The RSP's tests of a coordinate against -w and w. The first is false where both are zero. */
INLINE wide is_below(wide coordinate_15_16, wide w_15_16)
{
    /* The least w has no negative either. */
    return ~is_less(is_equal(w_15_16 << 1, all(0)) - w_15_16, coordinate_15_16);
}

INLINE wide is_above(wide coordinate_15_16, wide w_15_16)
{
    return ~is_less(coordinate_15_16, w_15_16);
}

/* The bits of PLANE_LEFT to PLANE_TOP. */
INLINE wide side_codes(wide x_15_16, wide y_15_16, wide w_15_16)
{
    return (is_below(x_15_16, w_15_16) & 1 << PLANE_LEFT) |
           (is_below(y_15_16, w_15_16) & 1 << PLANE_BOTTOM) |
           (is_above(x_15_16, w_15_16) & 1 << PLANE_RIGHT) |
           (is_above(y_15_16, w_15_16) & 1 << PLANE_TOP);
}

INLINE wide guard_band_w(const htx_f3d_view *view, wide w_15_16)
{
    return joined(scaled(split(w_15_16), halfword(view->planes[PLANE_LEFT], AXIS_W)));
}

INLINE wide clip_code(const htx_f3d_view *view, const wide clip[4])
{
    wide x = clip[AXIS_X];
    wide y = clip[AXIS_Y];
    wide z = clip[AXIS_Z];
    wide w = clip[AXIS_W];
    wide too_near = view->traits & F3D_NO_NEAR_PLANE ? is_negative(w) : is_below(z, w);
    return side_codes(x, y, guard_band_w(view, w)) | side_codes(x, y, w) << VIEW_SIDES_SHIFT |
           (is_above(z, w) & 1 << PLANE_FAR) | (too_near & 1 << PLANE_NEAR);
}

INLINE sum stretched(fixed coordinate, wide scale, wide offset)
{
    return plus_times_whole(as_sum(from_whole(offset)), coordinate, scale);
}

/* One coordinate, after the division by w, on the screen: where y points down. */
INLINE sum in_viewport(const htx_f3d_view *view, fixed coordinate, size_t axis, wide displaced)
{
    enum { VIEWPORT_OFFSETS = 4 /* in halfwords */ };
    wide scale = halfword(view->viewport, axis);
    return stretched(coordinate, axis == AXIS_Y ? clamp16(-scale) : scale,
                     halfword(view->viewport, VIEWPORT_OFFSETS + axis) + displaced);
}

/* W is scaled down by this so that its reciprocal keeps more bits, and each quotient is scaled
 * back. */
INLINE fixed normalized(const htx_f3d_view *view, fixed value)
{
    return times_fraction(value, all_of(&view->w_scale_0_16));
}

INLINE fixed divided_by_w(const htx_f3d_view *view, wide coordinate_15_16, fixed inverse_w)
{
    return normalized(view, product(split(coordinate_15_16), inverse_w));
}

INLINE wide odd_places(void)
{
    return is_negative(word_numbers() << 31);
}

INLINE void store_field(uint32_t *field, slots to, wide value)
{
    store_words(field + to.first, choose(to.used, value, load_words(field + to.first)));
}

INLINE void store_position(htx_f3d_vertices *vertices, slots to, const wide clip[4])
{
#pragma GCC unroll 4
    for (size_t axis = 0; axis < 4; axis++)
        store_field(vertices->clip_15_16[axis], to, clip[axis]);
}

/* Lane n has the slot that indices[n] names, for the first `count` lanes. */
INLINE wide gather_field(const uint32_t *field, const uint8_t *indices, uint32_t count)
{
    wide values = all(field[indices[0]]);
    for (uint32_t lane = 1; lane < count; lane++)
        values = choose(is_equal(word_numbers(), all(lane)), all(field[indices[lane]]), values);
    return values;
}

#endif
