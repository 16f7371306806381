/* Which inputs can reach a pixel. One that the combiner multiplies by zero, or that goes into an
 * alpha that nothing reads, is no mistake whatever it is. */
#include "tools/cli/validate/rules.h"

/* The combiner's inputs. The first six have these numbers in most of its slots. */
enum { COMBINED, TEXEL0, TEXEL1, PRIMITIVE, SHADE, ENVIRONMENT };
enum { COMBINED_ALPHA = 6, KEY, CONVERSION, LOD_FRACTION, NOISE, ONE, ZERO };

static unsigned color_input(unsigned slot, unsigned selector)
{
    static const uint8_t from_six[4][10] = {
        {ONE, NOISE, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO},
        {KEY, CONVERSION, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO},
        {KEY, COMBINED_ALPHA, TEXEL0, TEXEL1, PRIMITIVE, SHADE, ENVIRONMENT, LOD_FRACTION,
         PRIMITIVE, CONVERSION},
        {ONE, ZERO}};
    return selector < 6 ? selector : selector < 16 ? from_six[slot][selector - 6] : ZERO;
}

static unsigned alpha_input(unsigned slot, unsigned selector)
{
    if (selector == 0)
        return slot == 2 ? LOD_FRACTION : COMBINED_ALPHA;
    return selector < 6 ? selector : selector == 7 ? ZERO : slot == 2 ? PRIMITIVE : ONE;
}

/* A bit for each input of (a - b) * c + d. */
static unsigned formula_inputs(const uint8_t selectors[4], unsigned (*source)(unsigned, unsigned))
{
    unsigned a = source(0, selectors[0]), b = source(1, selectors[1]), c = source(2, selectors[2]);
    return 1U << source(3, selectors[3]) | (a == b || c == ZERO ? 0 : 1U << a | 1U << b | 1U << c);
}

static unsigned cycle_inputs(combine_cycle cycle, bool color_matters, bool alpha_matters)
{
    return (color_matters ? formula_inputs(cycle.selector, color_input) : 0) |
           (alpha_matters ? formula_inputs(cycle.selector + 4, alpha_input) : 0);
}

static bool has(unsigned inputs, unsigned which)
{
    return inputs >> which & 1;
}

static uint32_t setting_if(bool holds, setting which)
{
    return (uint32_t)holds << which;
}

/* Which of the combiner's outputs the blender and the tests read. */
typedef struct outputs {
    bool color, alpha;
} outputs;

/* Adds one cycle of P * A + M * B. Unless it always mixes, P may also pass as it is. */
static outputs add_blend(pixel_inputs *to, uint32_t selectors, bool may_mix, bool always_mixes)
{
    uint32_t p = selectors >> 30, a = selectors >> 26 & 3;
    uint32_t m = selectors >> 22 & 3, b = selectors >> 18 & 3;
    unsigned colors = (always_mixes && a == HTX_BLEND_A_ZERO ? 0 : 1U << p) |
                      (may_mix && b != HTX_BLEND_B_ZERO ? 1U << m : 0);
    to->settings |= setting_if(has(colors, HTX_BLEND_BLEND_COLOR), BLEND_COLOR) |
                    setting_if(has(colors, HTX_BLEND_FOG_COLOR), FOG_COLOR) |
                    setting_if(may_mix && a == HTX_BLEND_A_FOG, FOG_COLOR);
    to->blends_with_memory |= has(colors, HTX_BLEND_MEMORY);
    to->shade |= may_mix && a == HTX_BLEND_A_SHADE;
    return (outputs){has(colors, HTX_BLEND_PIXEL),
                     may_mix && a == HTX_BLEND_A_PIXEL && !(p == m && b == HTX_BLEND_B_INVERSE)};
}

static outputs add_blender(pixel_inputs *to, uint32_t render, bool two_cycles)
{
    bool forced = render & HTX_RENDER_FORCE_BLEND;
    outputs read = add_blend(to, two_cycles ? render << 2 : render,
                             forced || render & HTX_RENDER_ANTIALIAS, forced);
    if (two_cycles && read.color) { /* which is then the first cycle's result */
        outputs first = add_blend(to, render, true, true);
        read = (outputs){first.color, first.alpha || read.alpha};
    }
    read.alpha |= !two_cycles && render & HTX_RENDER_ALPHA_COMPARE;
    read.alpha &= !(render & HTX_RENDER_ALPHA_FROM_COVERAGE);
    read.alpha |= (render & HTX_RENDER_COVERAGE_TIMES_ALPHA) != 0;
    return read;
}

static void add_pipeline(pixel_inputs *to, const htx_registers *chip)
{
    uint32_t render = chip->other_modes[1];
    bool two_cycles = cycle_in(chip) == HTX_2CYCLE, tests_alpha = render & HTX_RENDER_ALPHA_COMPARE;
    outputs read = add_blender(to, render, two_cycles);
    unsigned last = cycle_inputs(decode_combine(chip->combine, 1), read.color, read.alpha);
    unsigned first = last;
    if (two_cycles) /* the alpha test then reads the first cycle */
        first = cycle_inputs(decode_combine(chip->combine, 0), has(last, COMBINED),
                             has(last, COMBINED_ALPHA) || tests_alpha);
    unsigned all = first | last;

    /* The texels move up by one in the second cycle. */
    to->texel[0] = has(first, TEXEL0) || has(last, TEXEL1);
    to->texel[1] = two_cycles && (has(first, TEXEL1) || has(last, TEXEL0));
    to->next_texel = has(last, TEXEL1);
    to->previous_combined = has(first, COMBINED) || has(first, COMBINED_ALPHA);
    to->shade |= has(all, SHADE);
    to->lod = has(all, LOD_FRACTION) || chip->other_modes[0] & HTX_MODE_LOD;

    bool has_depth = render & (HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE);
    bool keys = has(all, KEY) || chip->other_modes[0] & HTX_MODE_CHROMA_KEY;
    to->settings |=
        setting_if(true, COMBINER) | setting_if(has(all, PRIMITIVE), PRIM_COLOR) |
        setting_if(has(all, ENVIRONMENT), ENV_COLOR) | setting_if(keys, KEY_R) |
        setting_if(keys, KEY_GB) | setting_if(has(all, CONVERSION), CONVERT) |
        setting_if(tests_alpha && !(render & HTX_RENDER_RANDOM_THRESHOLD), BLEND_COLOR) |
        setting_if(has_depth, DEPTH_IMAGE) |
        setting_if(has_depth && render & HTX_RENDER_PRIM_DEPTH, PRIM_DEPTH);
}

pixel_inputs inputs_of(const htx_registers *chip)
{
    htx_cycle cycle = cycle_in(chip);
    pixel_inputs inputs = {.settings = 1U << COLOR_IMAGE | 1U << SCISSOR | 1U << OTHER_MODES |
                                       setting_if(cycle == HTX_FILL, FILL_COLOR),
                           .texel[0] = cycle == HTX_COPY};
    if (cycle < HTX_COPY)
        add_pipeline(&inputs, chip);
    return inputs;
}
