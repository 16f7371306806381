/* The blender: P * A + M * B with five-bit weights, divided by A + B unless blending is forced. */
#include "ref/rdp/stages.h"

/* What one cycle sees. The two cycles see different moments of the pipeline. */
typedef struct blender_inputs {
    htx_blend_selectors select;
    const htx_color *pixel, *memory;
    int32_t shade_alpha;
    int32_t memory_slope_log2;
} blender_inputs;

static const htx_color *color_input(const htx_state *state, const blender_inputs *in,
                                    uint32_t which)
{
    switch (which) {
    case HTX_BLEND_PIXEL: return in->pixel;
    case HTX_BLEND_MEMORY: return in->memory;
    case HTX_BLEND_BLEND_COLOR: return &state->blend;
    default: return &state->fog;
    }
}

static void select_weights(const htx_pipeline *pipeline, const blender_inputs *in,
                           htx_blend_step *step)
{
    const htx_state *state = &pipeline->unit->state;
    const int32_t a_inputs[] = {in->pixel->a, state->fog.a, in->shade_alpha, 0};
    int32_t a = a_inputs[in->select.a];
    const int32_t b_inputs[] = {255 - a, in->memory->a, 255, 0};
    int32_t b = b_inputs[in->select.b];
    a >>= 3;
    b >>= 3;

    if (in->select.b == HTX_BLEND_B_MEMORY) {
        /* Weighing coverages: the surface that is seen more nearly edge-on counts for less. */
        bool compares = has_render(state, HTX_RENDER_DEPTH_COMPARE);
        int32_t steeper_by = (int32_t)pipeline->primitive->depth_slope_log2 -
                             (compares ? in->memory_slope_log2 : 15);
        a = a >> clamp32(steeper_by, 0, 4) & ~3;
        b = b >> clamp32(-steeper_by, 0, 4) | 3;
    }
    step->a = a;
    step->b = b + 1;
}

/* A non-restoring divider with a three-bit remainder. It is exact up to a divisor of 8, which is a
 * whole pixel's coverage, and gives nonsense above. */
static int32_t divide(int32_t dividend, int32_t divisor)
{
    if (divides_exactly(dividend, divisor))
        return dividend / divisor;

    int32_t remainder = (dividend >> 8) - divisor;
    int32_t quotient = 0;
    for (int32_t place = 7; place >= 0; place--) {
        int32_t addend = quotient & 1 ? 16 - divisor : divisor;
        remainder = (remainder & 7) * 2 + (dividend >> place & 1) + addend;
        quotient = quotient * 2 + (remainder >> 4 & 1);
    }
    return quotient;
}

static int32_t mix_channel(const htx_blend_step *step, bool divides, int32_t p, int32_t m)
{
    int32_t sum = p * step->a + m * step->b;
    if (!divides)
        return sum >> 5 & 255;
    return divide(sum >> 2 & 0x7FF, (step->a >> 2) + ((step->b - 1) >> 2) + 1);
}

typedef enum blender_job { PASS_P, PASS_M, MIX, MIX_AND_DIVIDE } blender_job;

static void blend_cycle(const htx_pipeline *pipeline, const blender_inputs *in, blender_job job,
                        htx_blend_step *step)
{
    const htx_state *state = &pipeline->unit->state;
    const htx_color *p = color_input(state, in, in->select.p);
    const htx_color *m = color_input(state, in, in->select.m);
    if (pipeline->needs.record) {
        step->p = *p;
        step->m = *m;
    }
    step->mixed = job == MIX || job == MIX_AND_DIVIDE;
    if (step->mixed || pipeline->needs.record)
        select_weights(pipeline, in, step);

    bool divides = job == MIX_AND_DIVIDE;
    if (step->mixed)
        step->result = (htx_color){mix_channel(step, divides, p->r, m->r),
                                   mix_channel(step, divides, p->g, m->g),
                                   mix_channel(step, divides, p->b, m->b), 0};
    else
        step->result = job == PASS_P ? *p : *m;
}

static blender_job last_job(const htx_state *state, htx_blend_selectors select,
                            const htx_pixel *pixel)
{
    if (has_render(state, HTX_RENDER_COLOR_ON_COVERAGE) && !pixel->coverage_wrapped)
        return PASS_M;
    bool opaque =
        select.a == HTX_BLEND_A_PIXEL && select.b == HTX_BLEND_B_INVERSE && pixel->color.a == 255;
    if (!pixel->blend_enabled || opaque)
        return PASS_P;
    return has_render(state, HTX_RENDER_FORCE_BLEND) ? MIX : MIX_AND_DIVIDE;
}

static int32_t dithered_shade_alpha(const htx_pixel *shaded, const htx_pixel *pixel)
{
    return min32(shaded->shade.a + pixel->alpha_dither, 255);
}

const htx_color *htx_ref_blend(const htx_pipeline *pipeline, const htx_pixel *next,
                               htx_pixel *pixel)
{
    const htx_unit *unit = pipeline->unit;
    const htx_state *state = &unit->state;
    blender_inputs in = {blend_selectors(state->render, 0), &pixel->color, &pixel->memory,
                         dithered_shade_alpha(pixel, pixel), pixel->memory_slope_log2};
    htx_color first;
    htx_blend_step *step = &pixel->blend[0];

    if (next) {
        /* The first of two cycles always mixes, and runs before this pixel's memory has arrived. */
        blender_inputs early = in;
        early.memory = &unit->leftovers.memory;
        early.memory_slope_log2 = unit->leftovers.memory_slope_log2;
        blend_cycle(pipeline, &early, MIX, step);
        first = (htx_color){step->result.r, step->result.g, step->result.b, pixel->color.a};

        /* By the second, shade has moved on to the next pixel. */
        in.select = blend_selectors(state->render, 1);
        in.pixel = &first;
        in.shade_alpha = dithered_shade_alpha(next, pixel);
        step = &pixel->blend[1];
    }

    blend_cycle(pipeline, &in, last_job(state, in.select, pixel), step);
    return &step->result;
}
