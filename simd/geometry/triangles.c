/* The second generation's triangle set-up, with a triangle in each lane.
 *
 * An attribute is a plane over the screen. With d for differences from the top corner to the middle
 * (m) and the bottom (b), its slopes are
 *
 *     per_x = (db * ym - dm * yb) / area     per_y = (dm * xb - db * xm) / area
 *
 * where area = xb * ym - xm * yb. The RDP starts on the scanline at or above the top corner, so
 * each edge and attribute is then moved up to that. */
#include "simd/geometry/triangles.h"

/* Screen distances are s13.2, and saturate. */
typedef struct shape {
    wide top_to_middle_y, bottom_to_top_y, top_to_bottom_x, middle_to_top_x;
    fixed inverse_area;
    fixed major_slope;
    fixed rise; /* to the first scanline: 0, -1/4, -1/2 or -3/4 */
} shape;

/* The order of level corners shows in the words. */
INLINE void sort_corners(corner corners[3], uint32_t traits)
{
    exchange(~is_higher(&corners[0], &corners[1]), &corners[0], &corners[1]);
    exchange(~is_higher(&corners[0], &corners[2]), &corners[0], &corners[2]);
    exchange(traits & F3D_REJECTS ? ~is_higher(&corners[1], &corners[2])
                                  : is_higher(&corners[2], &corners[1]),
             &corners[1], &corners[2]);
}

/* dx / dy, with only the table's reciprocal. */
INLINE fixed slope_between(const corner *from, const corner *to, uint32_t traits)
{
    bool coarse = traits & F3D_COARSE_SLOPES;
    wide dx_13_2 = clamp16(x_of(to) - x_of(from));
    wide inverse_dy = rough_reciprocal(clamp16(y_of(to) - y_of(from)));
    fixed slope = product(split(dx_13_2 << (coarse ? 14 : 12)),
                          split(shift_words(inverse_dy, coarse ? 13 : 11)));
    if (!(traits & F3D_REJECTS)) {
        int32_t limit = coarse ? 0x1CC : 0x100;
        slope.whole = clamp_words(slope.whole, ~limit, limit);
    }
    return slope;
}

/* An edge's x on the first scanline. Later builds leave out the slope's last three bits here. */
INLINE wide start_of_edge(wide top_x_13_2, fixed slope, fixed rise, uint32_t traits)
{
    if (!(traits & F3D_COARSE_SLOPES))
        slope.fraction &= 0xFFF8;
    return joined(saturated(plus(as_sum(split(top_x_13_2 << 14)), times(slope, rise))));
}

INLINE shape set_up_edges(destination *to, const corner sorted[3], uint32_t traits)
{
    const corner *top = &sorted[TOP];
    const corner *middle = &sorted[MIDDLE];
    const corner *bottom = &sorted[BOTTOM];
    shape form = {.top_to_middle_y = clamp16(y_of(middle) - y_of(top)),
                  .bottom_to_top_y = clamp16(y_of(top) - y_of(bottom)),
                  .top_to_bottom_x = clamp16(x_of(bottom) - x_of(top)),
                  .middle_to_top_x = clamp16(x_of(top) - x_of(middle)),
                  .major_slope = slope_between(top, bottom, traits),
                  .rise = split(-((y_of(top) & 3) << 14))};
    wide area = form.top_to_middle_y * form.top_to_bottom_x +
                clamp16(y_of(bottom) - y_of(top)) * form.middle_to_top_x;
    form.inverse_area = saturated(refined_reciprocal(split(area), 16));

    fixed upper_slope = slope_between(top, middle, traits);
    wide slopes[3] = {[LOWER_EDGE] = joined(slope_between(middle, bottom, traits)),
                      [MAJOR_EDGE] = joined(form.major_slope),
                      [UPPER_EDGE] = joined(upper_slope)};
    wide x[3] = {[LOWER_EDGE] = x_of(middle) << 14,
                 [MAJOR_EDGE] = start_of_edge(x_of(top), form.major_slope, form.rise, traits),
                 [UPPER_EDGE] = start_of_edge(x_of(top), upper_slope, form.rise, traits)};
    write_edges(to, is_negative(area), sorted, x, slopes);
    return form;
}

/* The plane through a value at the top corner, and the differences to the other two. */
INLINE gradient gradient_of(const shape *form, fixed at_top, fixed to_middle, fixed to_bottom)
{
    sum across = plus_times_whole(times_whole(to_bottom, form->top_to_middle_y), to_middle,
                                  form->bottom_to_top_y);
    sum down = plus_times_whole(times_whole(to_middle, form->top_to_bottom_x), to_bottom,
                                form->middle_to_top_x);
    sum per_y = times(split(down.whole), form->inverse_area);
    gradient plane = {.per_x = product(split(across.whole), form->inverse_area),
                      .per_y = saturated(per_y)};
    plane.per_edge = saturated(plus(per_y, times(plane.per_x, form->major_slope)));
    plane.start = saturated(plus(as_sum(at_top), times(plane.per_edge, form->rise)));
    return plane;
}

INLINE gradient gradient_through(const shape *form, const fixed values[3])
{
    return gradient_of(form, values[TOP], subtracted(values[MIDDLE], values[TOP]),
                       subtracted(values[BOTTOM], values[TOP]));
}

/* Each channel starts half a level up. */
INLINE void set_up_shade(destination *to, const shape *form, const corner sorted[3])
{
    gradient channels[4];
    for (int i = 0; i < 4; i++) {
        wide top = byte_of(sorted[TOP].field[CORNER_COLOR], i);
        channels[i] = gradient_of(form, (fixed){top, all(0x8000)},
                                  from_whole(byte_of(sorted[MIDDLE].field[CORNER_COLOR], i) - top),
                                  from_whole(byte_of(sorted[BOTTOM].field[CORNER_COLOR], i) - top));
    }
    write_gradients(to, HAS_SHADE, channels);
}

/* By a difference that wraps. */
INLINE wide later_of(wide a, wide b)
{
    return choose(is_negative(a - b), b, a);
}

/* S / w, T / w and 1 / w, all scaled so that the nearest corner's 1 / w is about a half. The fourth
 * place in the command gets the depth. */
INLINE void set_up_texture(destination *to, const shape *form, const corner sorted[3],
                           const gradient *depth)
{
    wide nearest = later_of(
        later_of(sorted[TOP].field[CORNER_INVERSE_W], sorted[MIDDLE].field[CORNER_INVERSE_W]),
        sorted[BOTTOM].field[CORNER_INVERSE_W]);
    fixed scale = split(rough_reciprocal(nearest));
    fixed values[3][3];
    for (size_t i = 0; i < 3; i++)
        weigh_corner(values, i, &sorted[i],
                     product(split(sorted[i].field[CORNER_INVERSE_W]), scale));
    gradient coordinates[4];
    for (size_t i = 0; i < 3; i++)
        coordinates[i] = gradient_through(form, values[i]);
    coordinates[3] = *depth;
    write_gradients(to, HAS_TEXTURE, coordinates);
}

/* The RDP's depth has five bits more than the screen's. The start gets back what its move up to
 * the first scanline had rounded off. */
INLINE void set_up_depth(destination *to, const shape *form, gradient depth)
{
    wide scale = all(32);
    fixed lost = {all(0), low_half(depth.per_edge.fraction * form->rise.fraction) >> 11};
    depth.start = whole_saturated(plus_times_whole(as_sum(lost), depth.start, scale));
    depth.per_x = scaled(depth.per_x, scale);
    depth.per_edge = scaled(depth.per_edge, scale);
    depth.per_y = scaled(depth.per_y, scale);
    write_depth(to, &depth);
}

void KERNEL(set_up)(const htx_f3d_queue *queue, uint32_t *words, uint32_t spare)
{
    for (uint32_t first = 0; first < queue->count; first += WORD_LANES) {
        destination to = destination_of(queue, first, words, spare);
        corner corners[3] = {read_corner(queue, 0, first), read_corner(queue, 1, first),
                             read_corner(queue, 2, first)};
        sort_corners(corners, queue->traits);
        shape form = set_up_edges(&to, corners, queue->traits);
        if (to.parts & HAS_SHADE)
            set_up_shade(&to, &form, corners);
        if (!(to.parts & (HAS_TEXTURE | HAS_DEPTH)))
            continue;
        fixed z[3] = {split(corners[TOP].field[CORNER_Z]), split(corners[MIDDLE].field[CORNER_Z]),
                      split(corners[BOTTOM].field[CORNER_Z])};
        gradient depth = gradient_through(&form, z);
        if (to.parts & HAS_TEXTURE)
            set_up_texture(&to, &form, corners, &depth);
        if (to.parts & HAS_DEPTH)
            set_up_depth(&to, &form, depth);
    }
}
