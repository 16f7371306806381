/* The first generation's triangle set-up, with a triangle in each lane. The planes are those that
 * triangles.h describes. Corners are never 2^15 quarter pixels apart. */
#include "simd/geometry/first.h"
#include "simd/geometry/triangles.h"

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
INLINE wide on_first_scanline(const shape *form, wide at_top, wide per_edge)
{
    return at_top - wrapped_product(per_edge, form->drop_0_16);
}

INLINE wide saturating_start(const shape *form, wide at_top, wide per_edge)
{
    return joined(subtracted(split(at_top), times_fraction(split(per_edge), form->drop_0_16)));
}

/* Distances are s11.4 here, and saturate. With F3D_WHOLE_ROWS nothing is moved up. */
INLINE shape first_set_up_edges(destination *to, const corner sorted[3], uint32_t traits)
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
    wide slopes[3] = {[LOWER_EDGE] = joined(first_slope(middle, bottom, whole_rows)),
                      [MAJOR_EDGE] = joined(first_slope(top, bottom, whole_rows)),
                      [UPPER_EDGE] = joined(first_slope(top, middle, whole_rows))};
    shape form = {.middle_for_x = -clamp16(major_y << 2),
                  .bottom_for_x = clamp16(upper_y << 2),
                  .middle_for_y = clamp16(major_x << 2),
                  .bottom_for_y = -clamp16(upper_x << 2),
                  .inverse_area_15_16 = joined(first_reciprocal(split(area))),
                  .major_slope_15_16 = slopes[MAJOR_EDGE],
                  .drop_0_16 = whole_rows ? all(0) : low_half(y_of(top) << 14)};
    wide x[3] = {[LOWER_EDGE] = x_of(middle) << 14,
                 [MAJOR_EDGE] = on_first_scanline(&form, x_of(top) << 14, slopes[MAJOR_EDGE] & ~7U),
                 [UPPER_EDGE] =
                     on_first_scanline(&form, x_of(top) << 14, slopes[UPPER_EDGE] & ~7U)};
    write_edges(to, is_negative(area), sorted, x, slopes);
    return form;
}

/* It negates differences and not their factors, which is not the same once they saturate. */
static __attribute__((noinline)) gradient first_saturating_gradient(const shape *form,
                                                                    const wide values[3])
{
    fixed top = split(values[TOP]);
    fixed middle = split(values[MIDDLE]);
    fixed bottom = split(values[BOTTOM]);
    sum across = plus_times_whole(times_whole(subtracted(bottom, top), form->bottom_for_x),
                                  subtracted(top, middle), -form->middle_for_x);
    sum down = plus_times_whole(times_whole(subtracted(middle, top), form->middle_for_y),
                                subtracted(top, bottom), -form->bottom_for_y);
    fixed per_x = product(split(across.whole), split(form->inverse_area_15_16));
    fixed per_y = product(split(down.whole), split(form->inverse_area_15_16));
    wide per_edge =
        joined(saturated(plus(as_sum(per_y), times(per_x, split(form->major_slope_15_16)))));
    return (gradient){saturating_start(form, values[TOP], per_edge), joined(per_x), per_edge,
                      joined(per_y)};
}

#define FIRST_RULES ((gradient_rules){first_saturating_gradient, on_first_scanline})

INLINE wide magnitude16(wide value)
{
    return least_words(greatest_words(value, -value), all(INT16_MAX));
}

/* The value whose whole half is farthest from zero, with that half made positive. */
INLINE wide largest_15_16(const wide values[3])
{
    static const size_t later[2] = {BOTTOM, MIDDLE};
    wide largest = paired(magnitude16(high_half(values[TOP])), values[TOP]);
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        wide next = paired(magnitude16(high_half(values[later[i]])), values[later[i]]);
        largest = choose(is_less(largest | 0xFFFF, next), next, largest);
    }
    return largest;
}

/* A bound on a coordinate just outside the triangle, where the RDP evaluates it too. */
INLINE wide reach_20_11(const gradient *plane, wide largest_at_corners_15_16)
{
    return (magnitude16(high_half(plane->per_x)) << 12) +
           (magnitude16(high_half(plane->per_y)) << 11) + shift_words(largest_at_corners_15_16, 5);
}

INLINE wide shrunk(wide where, wide value, wide factor_0_16)
{
    return choose(where, wrapped_product(value, factor_0_16), value);
}

/* S, T and W are scaled down together if any might overflow, which leaves S / W and T / W alone. */
INLINE void keep_in_range(gradient coordinates[4], wide reach_20_11, wide textured)
{
    wide too_large = is_less(all((1 << 26) - 1), reach_20_11) & textured;
    if (!any_has(too_large, UINT32_MAX))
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
INLINE void first_set_up_texture(destination *to, const shape *form, const corner sorted[3],
                                 wide nearest_w_15_16, const gradient *depth)
{
    wide half_w = shift_words(nearest_w_15_16, 1);
    wide values[3][3];
    weigh_corners(sorted, half_w, values);
    gradient coordinates[4];
    wide reach = all(0);
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        coordinates[i] = gradient_through(form, values[i], FIRST_RULES);
        /* For 1 / w the microcode takes w itself. */
        reach = greatest_words(
            reach, reach_20_11(&coordinates[i], i < 2 ? largest_15_16(values[i]) : half_w));
    }
    coordinates[3] = *depth;
    keep_in_range(coordinates, reach, ~is_equal(to->header & HAS_TEXTURE, all(0)));
    write_gradients(to, HAS_TEXTURE, coordinates);
}

/* The RDP's depth has five bits more than the screen's. */
INLINE wide finer(wide depth_15_16)
{
    return joined(
        saturated_late((sum){shift_words(depth_15_16, 11), low_half(depth_15_16 << 5), all(0)}));
}

INLINE void first_set_up_depth(destination *to, const shape *form, wide at_top,
                               const gradient *plane, uint32_t least_slope)
{
    gradient depth = {.per_x = finer(plane->per_x),
                      .per_edge = finer(plane->per_edge),
                      .per_y = finer(plane->per_y)};
    depth.start = saturating_start(form, finer(at_top), depth.per_edge);
    if (least_slope) {
        wide least = all(least_slope << 16);
        depth.per_y = choose(is_negative(depth.per_y), least_words(depth.per_y, -least),
                             greatest_words(depth.per_y, least));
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
        shape form = first_set_up_edges(&to, corners, queue->traits);
        if (to.parts & HAS_SHADE)
            set_up_shade(&to, &form, corners, FIRST_RULES);
        if (!(to.parts & (HAS_TEXTURE | HAS_DEPTH)))
            continue;
        gradient depth = depth_gradient(&form, corners, FIRST_RULES);
        if (to.parts & HAS_TEXTURE)
            first_set_up_texture(&to, &form, corners, load_words(queue->nearest_w_15_16 + first),
                                 &depth);
        if (to.parts & HAS_DEPTH)
            first_set_up_depth(&to, &form, corners[TOP].field[CORNER_Z], &depth,
                               queue->least_depth_slope);
    }
}
