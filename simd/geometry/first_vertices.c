/* The first generation's vertices, a lane each, from the model's space to the screen. */
#include "simd/geometry/first.h"

enum { SCREEN_LIMIT_13_2 = 4090 };

/* `seconds` marks the lanes that the microcode has as the second of a pair. Only for those does a
 * build with no near plane notice that they are behind the eye. */
INLINE wide first_clip_code(const htx_f3d_view *view, const wide clip[4], wide seconds)
{
    if (!(view->mode & F3D_CLIPPING))
        return all(NO_CLIP_CODE);
    wide z = clip[AXIS_Z];
    wide band = guard_band_w(view, clip[AXIS_W]);
    wide code = clip_code(view, clip);
    if (view->traits & F3D_NO_NEAR_PLANE)
        code &= seconds | ~(1U << PLANE_NEAR);
    return code | (is_below(z, band) & BEFORE_GUARD_BAND) | (is_above(z, band) & PAST_GUARD_BAND);
}

INLINE wide on_screen(sum coordinate)
{
    return clamp_words(coordinate.whole, -SCREEN_LIMIT_13_2, SCREEN_LIMIT_13_2);
}

INLINE void project_lanes(const htx_f3d_view *view, htx_f3d_vertices *vertices, slots to,
                          const wide clip[4], wide color, wide seconds)
{
    store_field(vertices->code, to, first_clip_code(view, clip, seconds));
    store_position(vertices, to, clip);

    fixed inverse_w = first_reciprocal(normalized(view, split(clip[AXIS_W])));
    store_field(vertices->corner[CORNER_INVERSE_W], to, joined(inverse_w));
    inverse_w.whole = choose(is_negative(inverse_w.whole), all(INT16_MAX), inverse_w.whole);

    fixed divided[3];
    sum screen[3];
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        divided[axis] = divided_by_w(view, clip[axis], inverse_w);
        screen[axis] = in_viewport(view, divided[axis], axis, all(0));
    }
    fixed z = saturated_late(screen[AXIS_Z]);
    z.whole = greatest_words(z.whole, all(0));
    store_field(vertices->corner[CORNER_Z], to, joined(z));
    wide y_13_2 = on_screen(screen[AXIS_Y]);
    if (view->traits & F3D_WHOLE_ROWS)
        y_13_2 = (y_13_2 + 2) & ~3U;
    store_field(vertices->corner[CORNER_XY], to, paired(on_screen(screen[AXIS_X]), y_13_2));

    if (view->mode & F3D_FOG) {
        wide fog = scaled(divided[AXIS_Z], halfword(&view->fog, 0)).whole + halfword(&view->fog, 1);
        color = (color & ~0xFFU) | clamp_words(fog, 0, 0xFF);
    }
    store_field(vertices->corner[CORNER_COLOR], to, color);
}

void KERNEL(first_project)(const htx_f3d_view *view, htx_f3d_vertices *vertices, slots to,
                           const wide clip[4], wide color)
{
    project_lanes(view, vertices, to, clip, color, all(0));
}

void KERNEL(first_load_vertices)(const htx_f3d_view *view, htx_f3d_vertices *vertices,
                                 const htx_f3d_load *load)
{
    for (uint32_t done = 0; done < load->count; done += WORD_LANES) {
        slots to = slots_from(load->first + done, load->count - done);
        model_vertex vertex = read_vertices(load, done);
        wide clip[4];
        transform(&view->combined, vertex.position, to, true, clip);
        if (view->mode & F3D_LIGHTING)
            KERNEL(first_light_vertices)(view, &vertex);
        store_field(vertices->corner[CORNER_ST], to, scaled_texture_coordinates(view, &vertex));
        project_lanes(view, vertices, to, clip, vertex.color, odd_places());
    }
}
