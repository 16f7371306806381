/* The first generation's lights and generated texture coordinates. */
#include "simd/geometry/first.h"
#include "simd/geometry/lighting.h"

/* A light in each lane. Its direction in the model's space comes out with 8 bits of fraction. */
INLINE wide first_aimed(const htx_f3d_matrix *model, wide packed)
{
    enum { UNIT_2_13 = 0x1FFF };
    fixed turned[3];
    fixed squares[3];
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        /* The matrix's fractions are summed and rounded apart from its whole halves. */
        sum fractions = as_sum(from_whole(all(0)));
        sum total = fractions;
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++) {
            wide direction_1_14 = signed_byte_of(packed, (int)i) << 7;
            fixed factor = element(model, axis, i);
            fractions =
                plus_times_whole(fractions, (fixed){all(0), factor.fraction}, direction_1_14);
            total = plus(total, as_sum(split(factor.whole * direction_1_14 << 1)));
        }
        turned[axis] = saturated_late(plus(total, as_sum(split(clamp16(fractions.whole) << 1))));
        squares[axis] = product(turned[axis], turned[axis]);
    }
    fixed square = added(added(squares[0], squares[1]), squares[2]);
    fixed inverse_length = split(shift_words(rough_inverse_root(joined(square)), 10));
    wide aim = all(0);
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        wide unit_2_13 =
            signed_low_half(saturated_late(times(turned[axis], inverse_length)).fraction);
        aim = aim << 8 | (clamp_words(unit_2_13, -UNIT_2_13, UNIT_2_13) << 2 & 0xFF00);
    }
    return aim;
}

void KERNEL(first_aim_lights)(htx_f3d_view *view)
{
    aim_each_light(view, first_aimed);
}

/* Vertices at odd places in a load see a light's second copy of its colour. */
INLINE wide first_color(const uint32_t *light)
{
    return choose(odd_places(), all(light[LIGHT_COLOR_COPY]), all(light[LIGHT_COLOR]));
}

/* Between a normal and a light's aim, both s0.7. It saturates after each term. */
INLINE wide cosine_0_15(const wide normal[3], const uint32_t *light)
{
    wide total = all(0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        wide term = normal[axis] * signed_byte_of(all(light[LIGHT_AIM]), axis) << 1;
        term = least_words(term, all(ONE_0_15));
        total = axis ? clamp16(total + term) : term;
    }
    return total;
}

/* One channel of a light's colour, times a cosine, rounded. */
INLINE wide reflected_8_7(wide color, int channel, wide cosine, wide more_16_7)
{
    return shift_words(byte_of(color, channel) * cosine + more_16_7 + 0x80, 8);
}

INLINE wide rounded_product_0_15(wide a, wide b)
{
    return least_words(shift_words(a * b + HALF_0_15, 15), all(ONE_0_15));
}

/* From half a cosine: 0 to 1 as the normal turns towards the axis, with the cosine, or, by a cubic
 * that is near the arc sine, with the angle. */
INLINE wide first_generated_coordinate(const htx_f3d_view *view, wide half_0_15)
{
    enum { LINEAR_0_15 = 0x571D, CUBIC_0_15 = ONE_0_15 + 0x3A0C };
    wide centred = clamp16(half_0_15);
    if (view->mode & F3D_TEXGEN_LINEAR) {
        wide cubic =
            rounded_product_0_15(rounded_product_0_15(centred, centred), centred) * CUBIC_0_15;
        wide rest = (cubic & ONE_0_15) + centred * LINEAR_0_15 + HALF_0_15;
        centred = clamp16(shift_words(cubic, 15) + shift_words(rest, 15));
    }
    return clamp16(centred + HALF_0_15);
}

/* The microcode treats the axes of texgen as two more lights. That of S shines like any other, so
 * lists make it black. That of T reflects into the coordinates instead, with red for S and green
 * for T, so lists make it half green. */
void KERNEL(first_light_vertices)(const htx_f3d_view *view, model_vertex *vertex)
{
    uint32_t end = FIRST_LIGHT + view->light_count;
    wide ambient = first_color(view->lights[end]);
    wide normal[3];
    wide levels_8_7[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        normal[i] = signed_byte_of(vertex->color, i);
        levels_8_7[i] = level_of(ambient, i);
    }
    for (uint32_t slot = 0; slot < end; slot++) {
        const uint32_t *light = view->lights[slot];
        if (slot == LOOK_AT_T || !(light[LIGHT_COLOR] | light[LIGHT_COLOR_COPY]))
            continue;
        wide strength = greatest_words(cosine_0_15(normal, light), all(0));
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++)
            levels_8_7[channel] += reflected_8_7(first_color(light), channel, strength, all(0));
    }
    wide color = all(0);
#pragma GCC unroll 3
    for (size_t channel = 0; channel < 3; channel++)
        color = (color | least_words(levels_8_7[channel] >> COLOR_SHIFT, all(0xFF))) << 8;
    vertex->color = color | byte_of(vertex->color, 3);

    if (view->mode & F3D_TEXGEN) {
        wide weights = first_color(view->lights[LOOK_AT_T]);
        wide across = cosine_0_15(normal, view->lights[LOOK_AT_S]);
        wide up = cosine_0_15(normal, view->lights[LOOK_AT_T]);
        vertex->s_10_5 =
            first_generated_coordinate(view, reflected_8_7(weights, 0, up, across << 7));
        vertex->t_10_5 = first_generated_coordinate(view, reflected_8_7(weights, 1, up, all(0)));
    }
}
