/* The first generation's triangle set-up, with a triangle in each lane. The planes are those that
 * triangles.c describes. Corners are never 2^15 quarter pixels apart. */
#include "simd/geometry/first.h"
#include "simd/geometry/triangles.h"

typedef struct first_shape {
    wide upper_x_11_4, upper_y_11_4, major_x_11_4, major_y_11_4; /* the edges; they saturate */
    fixed inverse_area;
    fixed major_slope;
    wide drop_0_16;  /* from the first scanline to the top corner */
    bool whole_rows; /* then nothing is moved up to that scanline */
} first_shape;

/* Level corners keep their order, except that after Fast3D the last passes the first. */
INLINE void first_sort_corners(corner corners[3], uint32_t traits)
{
    if (!(traits & F3D_FAST3D))
        exchange(is_equal(y_of(&corners[0]), y_of(&corners[2])) &
                     ~is_equal(y_of(&corners[0]), y_of(&corners[1])),
                 &corners[0], &corners[2]);
    exchange(is_higher(&corners[1], &corners[0]), &corners[0], &corners[1]);
    exchange(is_higher(&corners[2], &corners[1]), &corners[1], &corners[2]);
    exchange(is_higher(&corners[1], &corners[0]), &corners[0], &corners[1]);
}

/* dx / dy, with only the table's reciprocal. It saturates with two bits to spare. */
INLINE fixed first_slope(const corner *from, const corner *to, bool whole_rows)
{
    enum { LIMIT = 0x1CC };
    wide inverse_dy = rough_reciprocal(y_of(to) - y_of(from));
    sum fourfold = times(split((x_of(to) - x_of(from)) << 14), split(inverse_dy >> 11));
    fixed slope =
        split(shift_words(joined(whole_rows ? saturated(fourfold) : saturated_late(fourfold)), 2));
    slope.whole = clamp_words(slope.whole, ~LIMIT, LIMIT);
    return slope;
}

/* A value at the top corner, moved up the major edge to the first scanline. */
INLINE fixed on_first_scanline(const first_shape *form, fixed at_top, fixed per_edge)
{
    return form->whole_rows ? at_top
                            : subtracted(at_top, times_fraction(per_edge, form->drop_0_16));
}

INLINE wide first_start_of_edge(const first_shape *form, const corner *top, fixed slope)
{
    slope.fraction &= 0xFFF8;
    return (x_of(top) << 14) - joined(times_fraction(slope, form->drop_0_16));
}

INLINE first_shape first_set_up_edges(destination *to, const corner sorted[3], uint32_t traits)
{
    const corner *top = &sorted[TOP];
    const corner *middle = &sorted[MIDDLE];
    const corner *bottom = &sorted[BOTTOM];
    bool whole_rows = traits & F3D_WHOLE_ROWS;
    wide upper_x = x_of(middle) - x_of(top);
    wide upper_y = y_of(middle) - y_of(top);
    wide major_x = x_of(bottom) - x_of(top);
    wide major_y = y_of(bottom) - y_of(top);
    wide area = major_x * upper_y - upper_x * major_y;
    first_shape form = {.upper_x_11_4 = clamp16(upper_x << 2),
                        .upper_y_11_4 = clamp16(upper_y << 2),
                        .major_x_11_4 = clamp16(major_x << 2),
                        .major_y_11_4 = clamp16(major_y << 2),
                        .inverse_area = first_reciprocal(split(area)),
                        .major_slope = first_slope(top, bottom, whole_rows),
                        .drop_0_16 = whole_rows ? all(0) : low_half(y_of(top) << 14),
                        .whole_rows = whole_rows};

    fixed upper_slope = first_slope(top, middle, whole_rows);
    wide slopes[3] = {[LOWER_EDGE] = joined(first_slope(middle, bottom, whole_rows)),
                      [MAJOR_EDGE] = joined(form.major_slope),
                      [UPPER_EDGE] = joined(upper_slope)};
    wide x[3] = {[LOWER_EDGE] = x_of(middle) << 14,
                 [MAJOR_EDGE] = first_start_of_edge(&form, top, form.major_slope),
                 [UPPER_EDGE] = first_start_of_edge(&form, top, upper_slope)};
    write_edges(to, is_negative(area), sorted, x, slopes);
    return form;
}

/* An attribute's differences between the top corner and another. They saturate, so each is not
 * always the other's negative. */
typedef struct change {
    fixed from_top, to_top;
} change;

INLINE gradient first_gradient(const first_shape *form, fixed at_top, change middle, change bottom)
{
    sum across = plus_times_whole(times_whole(bottom.from_top, form->upper_y_11_4), middle.to_top,
                                  form->major_y_11_4);
    sum down = plus_times_whole(times_whole(middle.from_top, form->major_x_11_4), bottom.to_top,
                                form->upper_x_11_4);
    gradient plane = {.per_x = product(split(across.whole), form->inverse_area),
                      .per_y = product(split(down.whole), form->inverse_area)};
    plane.per_edge = saturated(plus(as_sum(plane.per_y), times(plane.per_x, form->major_slope)));
    plane.start = on_first_scanline(form, at_top, plane.per_edge);
    return plane;
}

INLINE gradient first_gradient_through(const first_shape *form, const fixed values[3])
{
    fixed top = values[TOP];
    return first_gradient(
        form, top, (change){subtracted(values[MIDDLE], top), subtracted(top, values[MIDDLE])},
        (change){subtracted(values[BOTTOM], top), subtracted(top, values[BOTTOM])});
}

/* Each channel starts half a level up. */
INLINE void first_set_up_shade(destination *to, const first_shape *form, const corner sorted[3])
{
    gradient channels[4];
    for (int i = 0; i < 4; i++) {
        wide top = byte_of(sorted[TOP].field[CORNER_COLOR], i);
        wide middle = byte_of(sorted[MIDDLE].field[CORNER_COLOR], i) - top;
        wide bottom = byte_of(sorted[BOTTOM].field[CORNER_COLOR], i) - top;
        channels[i] = first_gradient(form, (fixed){top, all(0x8000)},
                                     (change){from_whole(middle), from_whole(-middle)},
                                     (change){from_whole(bottom), from_whole(-bottom)});
    }
    write_gradients(to, HAS_SHADE, channels);
}

INLINE wide magnitude16(wide value)
{
    return least_words(greatest_words(value, -value), all(INT16_MAX));
}

/* The value whose whole half is farthest from zero, with that half made positive. */
INLINE wide largest_15_16(const fixed values[3])
{
    static const size_t later[2] = {BOTTOM, MIDDLE};
    fixed largest = {magnitude16(values[TOP].whole), values[TOP].fraction};
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        fixed next = {magnitude16(values[later[i]].whole), values[later[i]].fraction};
        largest = choose_fixed(is_less(largest.whole, next.whole), next, largest);
    }
    return joined(largest);
}

/* A bound on a coordinate just outside the triangle, where the RDP evaluates it too. */
INLINE wide reach_20_11(const gradient *plane, wide largest_at_corners_15_16)
{
    return (magnitude16(plane->per_x.whole) << 12) + (magnitude16(plane->per_y.whole) << 11) +
           shift_words(largest_at_corners_15_16, 5);
}

INLINE fixed shrunk(wide where, fixed value, wide factor_0_16)
{
    return choose_fixed(where, times_fraction(value, factor_0_16), value);
}

/* S, T and W are scaled down together if any might overflow, which leaves S / W and T / W alone. */
INLINE void keep_in_range(gradient coordinates[4], wide reach_20_11, wide textured)
{
    wide too_large = is_less(all((1 << 26) - 1), reach_20_11) & textured;
    if (!bits_in_any(too_large))
        return;
    wide factor_0_16 = low_half(rough_reciprocal(reach_20_11 >> 10) << 1);
    for (gradient *plane = coordinates; plane < coordinates + 4; plane++)
        *plane = (gradient){shrunk(too_large, plane->start, factor_0_16),
                            shrunk(too_large, plane->per_x, factor_0_16),
                            shrunk(too_large, plane->per_edge, factor_0_16),
                            shrunk(too_large, plane->per_y, factor_0_16)};
}

/* S / w, T / w and 1 / w, all scaled so that the nearest corner's 1 / w is about a half. The fourth
 * place in the command gets the depth. */
INLINE void first_set_up_texture(destination *to, const first_shape *form, const corner sorted[3],
                                 wide nearest_w_15_16, const gradient *depth)
{
    wide half_w = shift_words(nearest_w_15_16, 1);
    fixed values[3][3];
    for (size_t i = 0; i < 3; i++)
        weigh_corner(values, i, &sorted[i],
                     product(split(sorted[i].field[CORNER_INVERSE_W]), split(half_w)));
    gradient coordinates[4];
    wide reach = all(0);
    for (size_t i = 0; i < 3; i++) {
        coordinates[i] = first_gradient_through(form, values[i]);
        /* For 1 / w the microcode takes w itself. */
        reach = greatest_words(
            reach, reach_20_11(&coordinates[i], i < 2 ? largest_15_16(values[i]) : half_w));
    }
    coordinates[3] = *depth;
    keep_in_range(coordinates, reach, ~is_equal(to->header & HAS_TEXTURE, all(0)));
    write_gradients(to, HAS_TEXTURE, coordinates);
}

/* The RDP's depth has five bits more than the screen's. */
INLINE fixed finer(fixed depth)
{
    return saturated_late(times_whole(depth, all(32)));
}

INLINE void first_set_up_depth(destination *to, const first_shape *form, fixed at_top,
                               const gradient *plane, uint32_t least_slope)
{
    gradient depth = {.per_x = finer(plane->per_x),
                      .per_edge = finer(plane->per_edge),
                      .per_y = finer(plane->per_y)};
    depth.start = on_first_scanline(form, finer(at_top), depth.per_edge);
    if (least_slope) {
        wide slope = joined(depth.per_y);
        wide least = all(least_slope << 16);
        depth.per_y = split(
            choose(is_negative(slope), least_words(slope, -least), greatest_words(slope, least)));
    }
    write_depth(to, &depth);
}

void KERNEL(first_set_up)(const htx_f3d_queue *queue, uint32_t *words, uint32_t spare)
{
    for (uint32_t first = 0; first < queue->count; first += WORD_LANES) {
        destination to = destination_of(queue, first, words, spare);
        corner corners[3] = {read_corner(queue, 0, first), read_corner(queue, 1, first),
                             read_corner(queue, 2, first)};
        first_sort_corners(corners, queue->traits);
        first_shape form = first_set_up_edges(&to, corners, queue->traits);
        if (to.parts & HAS_SHADE)
            first_set_up_shade(&to, &form, corners);
        if (!(to.parts & (HAS_TEXTURE | HAS_DEPTH)))
            continue;
        fixed z[3] = {split(corners[TOP].field[CORNER_Z]), split(corners[MIDDLE].field[CORNER_Z]),
                      split(corners[BOTTOM].field[CORNER_Z])};
        gradient depth = first_gradient_through(&form, z);
        if (to.parts & HAS_TEXTURE)
            first_set_up_texture(&to, &form, corners, load_words(queue->nearest_w_15_16 + first),
                                 &depth);
        if (to.parts & HAS_DEPTH)
            first_set_up_depth(&to, &form, z[TOP], &depth, queue->least_depth_slope);
    }
}
