/* The second generation's triangle set-up, with a triangle in each lane. The RDP starts on the
 * scanline at or above the top corner, so each edge and attribute is moved up to that. Distances on
 * the screen are s13.2, and saturate. */
#include "simd/geometry/triangles.h"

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
    fixed major_slope = slope_between(top, bottom, traits);
    shape form = {.middle_for_x = clamp16(y_of(top) - y_of(bottom)),
                  .bottom_for_x = clamp16(y_of(middle) - y_of(top)),
                  .middle_for_y = clamp16(x_of(bottom) - x_of(top)),
                  .bottom_for_y = clamp16(x_of(top) - x_of(middle)),
                  .major_slope_15_16 = joined(major_slope),
                  .drop_0_16 = low_half(y_of(top) << 14)};
    wide area = form.bottom_for_x * form.middle_for_y +
                clamp16(y_of(bottom) - y_of(top)) * form.bottom_for_y;
    form.inverse_area_15_16 = joined(saturated(refined_reciprocal(split(area), 16)));

    fixed upper_slope = slope_between(top, middle, traits);
    fixed rise = split(-form.drop_0_16);
    wide slopes[3] = {[LOWER_EDGE] = joined(slope_between(middle, bottom, traits)),
                      [MAJOR_EDGE] = form.major_slope_15_16,
                      [UPPER_EDGE] = joined(upper_slope)};
    wide x[3] = {[LOWER_EDGE] = x_of(middle) << 14,
                 [MAJOR_EDGE] = start_of_edge(x_of(top), major_slope, rise, traits),
                 [UPPER_EDGE] = start_of_edge(x_of(top), upper_slope, rise, traits)};
    write_edges(to, is_negative(area), sorted, x, slopes);
    return form;
}

static __attribute__((noinline)) gradient saturating_gradient(const shape *form,
                                                              const wide values[3])
{
    fixed top = split(values[TOP]);
    fixed to_middle = subtracted(split(values[MIDDLE]), top);
    fixed to_bottom = subtracted(split(values[BOTTOM]), top);
    sum across =
        plus_times_whole(times_whole(to_middle, form->middle_for_x), to_bottom, form->bottom_for_x);
    sum down =
        plus_times_whole(times_whole(to_middle, form->middle_for_y), to_bottom, form->bottom_for_y);
    fixed per_x = product(split(across.whole), split(form->inverse_area_15_16));
    sum per_y = times(split(down.whole), split(form->inverse_area_15_16));
    fixed per_edge = saturated(plus(per_y, times(per_x, split(form->major_slope_15_16))));
    fixed start = saturated(plus(as_sum(top), times(per_edge, split(-form->drop_0_16))));
    return (gradient){joined(start), joined(per_x), joined(per_edge), joined(saturated(per_y))};
}

INLINE wide quick_start(const shape *form, wide at_top, wide per_edge)
{
    return at_top + wrapped_product(per_edge, -form->drop_0_16);
}

#define RULES ((gradient_rules){saturating_gradient, quick_start})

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
    wide values[3][3];
    weigh_corners(sorted, rough_reciprocal(nearest), values);
    gradient coordinates[4] = {gradient_through(form, values[0], RULES),
                               gradient_through(form, values[1], RULES),
                               gradient_through(form, values[2], RULES), *depth};
    write_gradients(to, HAS_TEXTURE, coordinates);
}

/* The RDP's depth has five bits more than the screen's. Only the whole half saturates. */
INLINE wide finer_depth(wide depth_15_16, wide extra_bits)
{
    return paired(clamp16(shift_words(depth_15_16, 11)), depth_15_16 << 5 | extra_bits);
}

/* The start gets back what its move up to the first scanline had rounded off. */
INLINE void set_up_depth(destination *to, const shape *form, const gradient *depth)
{
    wide lost = low_half(depth->per_edge * -form->drop_0_16) >> 11;
    write_depth(to, &(gradient){finer_depth(depth->start, lost), finer_depth(depth->per_x, all(0)),
                                finer_depth(depth->per_edge, all(0)),
                                finer_depth(depth->per_y, all(0))});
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
            set_up_shade(&to, &form, corners, RULES);
        if (!(to.parts & (HAS_TEXTURE | HAS_DEPTH)))
            continue;
        gradient depth = depth_gradient(&form, corners, RULES);
        if (to.parts & HAS_TEXTURE)
            set_up_texture(&to, &form, corners, &depth);
        if (to.parts & HAS_DEPTH)
            set_up_depth(&to, &form, &depth);
    }
}
