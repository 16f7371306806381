/* The second generation's vertices, a lane each: those that a list loads, and those that clipping
 * makes. Both go from clip space to the screen in the same way. The first generation's edges are
 * cut here too. */
#include "simd/geometry/first.h"
#include "simd/geometry/lighting.h"

/* Added to a whole part to saturate it: to 1 / w behind the eye, and to a rejected vertex's place
 * on the screen. */
enum { OUT_OF_REACH = INT16_MAX * INT16_MAX };

/* For F3D_REJECTS, whose guard band widens z too. */
INLINE wide is_rejected(const htx_f3d_view *view, const wide clip[4])
{
    wide w = guard_band_w(view, clip[AXIS_W]);
    wide outside = all(0);
#pragma GCC unroll 3
    for (size_t axis = AXIS_X; axis <= AXIS_Z; axis++)
        outside |= is_below(clip[axis], w) | is_above(clip[axis], w);
    return outside;
}

/* Stores all but the texture coordinates. */
INLINE void project(const htx_f3d_view *view, htx_f3d_vertices *vertices, slots to,
                    const wide clip[4], wide color, bool fogged)
{
    sum inverse = refined_reciprocal(normalized(view, split(clip[AXIS_W])), 4);
    fixed inverse_w = saturated(inverse);
    store_field(vertices->corner[CORNER_INVERSE_W], to, joined(inverse_w));

    wide displaced = all(0);
    if (view->traits & F3D_REJECTS) {
        displaced = is_rejected(view, clip) & OUT_OF_REACH;
        store_field(vertices->code, to, all(0));
    } else {
        inverse_w.whole = clamp16(inverse.whole + (is_negative(clip[AXIS_W]) & OUT_OF_REACH));
        store_field(vertices->code, to, clip_code(view, clip));
        store_position(vertices, to, clip);
    }

    fixed divided[3];
    sum screen[3];
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        divided[axis] = divided_by_w(view, clip[axis], inverse_w);
        screen[axis] = in_viewport(view, divided[axis], axis, displaced);
    }
    fixed z = saturated(screen[AXIS_Z]);
    if (!(view->traits & F3D_NEGATIVE_DEPTH))
        z.whole = greatest_words(z.whole, all(0));
    store_field(vertices->corner[CORNER_Z], to, joined(z));
    store_field(vertices->corner[CORNER_XY], to,
                paired(clamp16(screen[AXIS_X].whole), clamp16(screen[AXIS_Y].whole)));

    if (fogged) {
        sum fog = stretched(divided[AXIS_Z], halfword(&view->fog, 0),
                            halfword(&view->fog, 1) + displaced);
        color = (color & ~0xFFU) | clamp_words(fog.whole, 0, 0xFF);
    }
    store_field(vertices->corner[CORNER_COLOR], to, color);
}

/* Many loads fit one vector. In a loop, every constant would first be spread out on the stack. */
static __attribute__((noinline)) void load_lanes(const htx_f3d_view *view,
                                                 htx_f3d_vertices *vertices,
                                                 const htx_f3d_load *load, uint32_t done)
{
    slots to = slots_from(load->first + done, load->count - done);
    model_vertex vertex = read_vertices(load, done);
    wide clip[4];
    transform(&view->combined, vertex.position, to, false, clip);
    if (view->mode & F3D_LIGHTING)
        KERNEL(light_vertices)(view, &vertex);
    store_field(vertices->corner[CORNER_ST], to, scaled_texture_coordinates(view, &vertex));
    project(view, vertices, to, clip, vertex.color, view->mode & F3D_FOG);
}

void KERNEL(load_vertices)(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                           const htx_f3d_load *load)
{
    for (uint32_t done = 0; done < load->count; done += WORD_LANES)
        load_lanes(view, vertices, load, done);
}

/* --- Cutting edges, a lane each --- */

INLINE fixed total_of(const fixed terms[4])
{
    return added(added(terms[0], terms[1]), added(terms[2], terms[3]));
}

INLINE fixed inverse_of_span(fixed span, uint32_t traits)
{
    if (traits & F3D_FIRST_GENERATION)
        return first_reciprocal(span);
    if (!(traits & F3D_LINES))
        return saturated(refined_reciprocal(span, 4));
    /* The same step, but scaled before its product is rounded. */
    fixed rough = split(rough_reciprocal(joined(span)));
    sum correction = plus(as_sum(from_whole(all(4))), times(scaled(rough, all(-4)), span));
    return product(rough, saturated(correction));
}

/* How far along an edge the plane is, from the inner end: that end's distance from the plane, over
 * the difference between the two ends' distances. It is never quite 0 or 1. */
INLINE wide crossing_0_16(const htx_f3d_view *view, const uint32_t *plane, const fixed inside[4],
                          const fixed outside[4])
{
    fixed distances[4];
    fixed spans[4];
    bool first = view->traits & F3D_FIRST_GENERATION;
#pragma GCC unroll 4
    for (size_t axis = 0; axis < 4; axis++) {
        wide factor = halfword(plane, axis);
        sum distance = times_whole(inside[axis], factor);
        sum span = plus_times_whole(distance, outside[axis], clamp16(-factor));
        distances[axis] = first ? saturated_late(distance) : whole_saturated(distance);
        spans[axis] = first ? saturated_late(span) : saturated(span);
    }
    fixed span = total_of(spans);

    /* A long span is first brought near to 1, where its reciprocal is most exact. */
    wide twice_sign = (is_negative(span.whole) | 1) << 1;
    if (view->traits & F3D_LOSES_SHORT_CUTS)
        twice_sign &= ~is_equal(span.whole, all(0));
    fixed rough = scaled(split(rough_reciprocal(joined(span))), twice_sign);
    wide shrink_0_16 = choose(is_equal(rough.whole, all(0)), rough.fraction, all(0xFFFF));

    fixed inverse = inverse_of_span(times_fraction(span, shrink_0_16), view->traits);
    wide quotient = joined(times_fraction(product(total_of(distances), inverse), shrink_0_16));
    if (!first)
        return clamp_words(quotient, 1, 0xFFFF);
    /* The first generation cuts a little farther out, and takes less than 0 for 1. */
    quotient += 3;
    return choose(is_negative(quotient), all(0xFFFF), clamp_words(quotient, 1, 0xFFFF));
}

/* Between two signed 16-bit values. */
INLINE wide between(wide inside, wide outside, wide crossing)
{
    return high_half((inside << 16) + (outside - inside) * crossing);
}

void KERNEL(cut_edges)(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                       const htx_f3d_cuts *cuts)
{
    for (uint32_t done = 0; done < cuts->count; done += WORD_LANES) {
        uint32_t count = cuts->count - done < WORD_LANES ? cuts->count - done : WORD_LANES;
        const uint8_t *ends[2] = {cuts->inside + done, cuts->outside + done};
        fixed positions[2][4];
        wide colors[2];
        wide st[2];
        for (size_t end = 0; end < 2; end++) {
#pragma GCC unroll 4
            for (size_t axis = 0; axis < 4; axis++)
                positions[end][axis] =
                    split(gather_field(vertices->clip_15_16[axis], ends[end], count));
            colors[end] = gather_field(vertices->corner[CORNER_COLOR], ends[end], count);
            st[end] = gather_field(vertices->corner[CORNER_ST], ends[end], count);
        }
        wide crossing = crossing_0_16(view, view->planes[cuts->plane], positions[0], positions[1]);

        wide clip[4];
        wide color = all(0);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            clip[i] =
                joined(saturated(plus(as_sum(times_fraction(positions[0][i], 0x10000 - crossing)),
                                      as_sum(times_fraction(positions[1][i], crossing)))));
            color = color << 8 | between(byte_of(colors[0], i), byte_of(colors[1], i), crossing);
        }
        slots to = slots_from(cuts->first + done, count);
        store_field(vertices->corner[CORNER_ST], to,
                    paired(between(high_half(st[0]), high_half(st[1]), crossing),
                           between(signed_low_half(st[0]), signed_low_half(st[1]), crossing)));
        if (view->traits & F3D_FIRST_GENERATION)
            KERNEL(first_project)(view, vertices, to, clip, color);
        else
            project(view, vertices, to, clip, color, false);
    }
}
