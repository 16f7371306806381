/* Lights shine in the model's space, so that normals need no transforming. A direction gets there
 * by the transpose of the model matrix, which is its inverse only if it scales all axes alike. */
#include "simd/geometry/lighting.h"

/* One coordinate of a direction in the eye's space, in the model's. */
INLINE wide in_model_space(const htx_f3d_matrix *model, const wide direction[3], size_t axis)
{
    sum total = as_sum(from_whole(all(0)));
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        total = plus_times_whole(total, element(model, axis, i), direction[i]);
    return total.whole;
}

/* A light in each lane. */
INLINE wide aimed(const htx_f3d_matrix *model, wide packed)
{
    wide direction[3];
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = signed_byte_of(packed, axis) << 8;
    fixed turned[3];
    fixed square = from_whole(all(0));
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        turned[axis] = split(in_model_space(model, direction, axis));
        square = added(square, product(turned[axis], turned[axis]));
    }
    fixed inverse_length = split(rough_inverse_root(joined(square)));
    wide aim = all(0);
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        wide unit_0_15 = scaled(product(turned[axis], inverse_length), all(256)).whole;
        aim = (aim << 8) | (unit_0_15 & 0xFF00);
    }
    return aim;
}

void KERNEL(aim_lights)(htx_f3d_view *view)
{
    aim_each_light(view, aimed);
}

/* A word of a light, or its copy in the even lanes. */
INLINE wide word_or_copy(const uint32_t *word)
{
    return choose(odd_places(), all_of(word), all_of(word + 1));
}

/* The cosine between a normal and a light's aim, both s0.7, as s0.15 that may overflow. */
INLINE wide cosine(const wide normal[3], const uint32_t *light)
{
    wide aim = word_or_copy(light + LIGHT_AIM);
    return (normal[0] * signed_byte_of(aim, 0) + normal[1] * signed_byte_of(aim, 1) +
            normal[2] * signed_byte_of(aim, 2))
           << 1;
}

INLINE wide directional_strength(const wide normal[3], const uint32_t *light)
{
    return clamp_words(cosine(normal, light), 0, ONE_0_15);
}

/* `in_eye_space` is the vertex's position there. */
INLINE wide point_strength(const htx_f3d_matrix *model, const wide normal[3],
                           const wide in_eye_space[3], const uint32_t *light)
{
    wide to_light[3];
    fixed squares[3];
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        to_light[axis] = clamp16(halfword(light + LIGHT_DIRECTION, axis) - in_eye_space[axis]);
        squares[axis] = split(to_light[axis] * to_light[axis]);
    }
    /* The microcode counts z twice. */
    fixed square = added(added(squares[0], squares[1]), added(squares[2], squares[2]));
    wide inverse_distance = rough_inverse_root(joined(square));

    wide facing = all(1 << 6);
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        wide along = clamp16(in_model_space(model, to_light, axis));
        wide early = high_half(along * low_half(inverse_distance));
        fixed unit = {clamp16(early + along * high_half(inverse_distance)), low_half(early)};
        facing += normal[axis] * scaled(unit, all(4)).whole;
    }
    wide facing_0_15 = clamp_words(shift_words(facing, 7), 0, ONE_0_15);

    wide distance = signed_low_half(rough_reciprocal(inverse_distance));
    wide coarse = low_half(clamp16(distance << 4));
    wide falloff_15_16 = ((light[LIGHT_COLOR] & 0xFF) << 12) + 0x8000 +
                         distance * ((light[LIGHT_COLOR_COPY] & 0xFF) << 1) +
                         high_half(coarse * coarse) * ((light[LIGHT_Z_AND_FALLOFF] & 0xFF00) >> 3);
    return ((rough_reciprocal(falloff_15_16) & ONE_0_15) * facing_0_15 + HALF_0_15) >> 15;
}

/* Colours are 8.7 here. Each round multiplies what it starts from by "one", which is a little less,
 * and then adds the light of one lamp or two. */
INLINE wide begin_round(wide level_8_7)
{
    return (level_8_7 << 15) - level_8_7 + HALF_0_15;
}

INLINE wide end_round(wide total)
{
    return least_words(total >> 15, all(ONE_0_15));
}

INLINE void shine(wide totals[3], const uint32_t *light, wide strength_0_15)
{
    wide color = word_or_copy(light + LIGHT_COLOR);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        totals[channel] += level_of(color, channel) * strength_0_15;
}

/* From the last light to the first, two in a round. */
INLINE void add_directional_lights(const htx_f3d_view *view, const wide normal[3], wide levels[3])
{
    for (int32_t last = (int32_t)view->light_count - 1; last >= 0; last -= 2) {
        const uint32_t *light = view->lights[FIRST_LIGHT + last];
        wide totals[3] = {begin_round(levels[0]), begin_round(levels[1]), begin_round(levels[2])};
        shine(totals, light, directional_strength(normal, light));
        if (last > 0) {
            light = view->lights[FIRST_LIGHT + last - 1];
            shine(totals, light, directional_strength(normal, light));
        }
#pragma GCC unroll 3
        for (size_t channel = 0; channel < 3; channel++)
            levels[channel] = end_round(totals[channel]);
    }
}

/* One in a round, after which the colour is cut to bytes. */
INLINE void add_mixed_lights(const htx_f3d_view *view, const model_vertex *vertex,
                             const wide normal[3], wide levels[3])
{
    wide in_eye_space[3];
    for (size_t axis = 0; axis < 3; axis++)
        in_eye_space[axis] = clamp16(transformed(&view->model, vertex->position, axis).whole);
    for (uint32_t left = view->light_count; left > 0; left--) {
        const uint32_t *light = view->lights[FIRST_LIGHT + left - 1];
        wide totals[3] = {begin_round(levels[0]), begin_round(levels[1]), begin_round(levels[2])};
        shine(totals, light,
              light[LIGHT_COLOR] & 0xFF ? point_strength(&view->model, normal, in_eye_space, light)
                                        : directional_strength(normal, light));
#pragma GCC unroll 3
        for (size_t channel = 0; channel < 3; channel++)
            levels[channel] = end_round(totals[channel]) & 0xFF << COLOR_SHIFT;
    }
}

/* From 0 to 1 as the normal turns towards the axis: with the cosine, or, by a cubic that is near
 * the arc sine, with the angle. */
INLINE wide generated_coordinate(const htx_f3d_view *view, const wide normal[3], size_t axis)
{
    enum { LINEAR_0_15 = 0x44D3, CUBIC_0_15 = ONE_0_15 + 0x6CB3 };
    wide half = shift_words(clamp16(cosine(normal, view->lights[axis])), 1);
    if (!(view->mode & F3D_TEXGEN_LINEAR))
        return half + HALF_0_15;
    wide square = (half * half + HALF_0_15) >> 15;
    wide cubic_factor = shift_words(half * CUBIC_0_15 + HALF_0_15, 15);
    wide linear = (view->traits & F3D_FLAT_TEXGEN ? all(HALF_0_15) : half) * LINEAR_0_15;
    return clamp16(shift_words(linear + square * cubic_factor, 15) + HALF_0_15);
}

void KERNEL(light_vertices)(const htx_f3d_view *view, model_vertex *vertex)
{
    wide ambient = word_or_copy(view->lights[FIRST_LIGHT + view->light_count] + LIGHT_COLOR);
    wide normal[3];
    wide levels[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        normal[i] = signed_byte_of(vertex->color, i);
        levels[i] = level_of(ambient, i);
    }
    if (view->mode & F3D_POSITIONAL && view->traits & F3D_POINT_LIGHTS)
        add_mixed_lights(view, vertex, normal, levels);
    else
        add_directional_lights(view, normal, levels);

    /* Alpha goes through the last round too, so above 128 it loses one. */
    wide alpha = end_round(begin_round(level_of(vertex->color, 3)));
    vertex->color = levels[0] >> COLOR_SHIFT << 24 | levels[1] >> COLOR_SHIFT << 16 |
                    levels[2] >> COLOR_SHIFT << 8 | alpha >> COLOR_SHIFT;
    if (view->mode & F3D_TEXGEN) {
        vertex->s_10_5 = generated_coordinate(view, normal, LOOK_AT_S);
        vertex->t_10_5 = generated_coordinate(view, normal, LOOK_AT_T);
    }
}
