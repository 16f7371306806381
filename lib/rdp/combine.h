/* The combiner's selectors. The register is kept as its two words, since games change it often
 * and back ends remember what they made of each. */
#ifndef HTX_RDP_COMBINE_H
#define HTX_RDP_COMBINE_H

#include "lib/rdp/state.h"

/* What the combiner's selectors can choose. The alpha of a colour comes six after it. */
typedef enum htx_combiner_input {
    IN_COMBINED,
    IN_TEXEL0,
    IN_TEXEL1,
    IN_PRIM,
    IN_SHADE,
    IN_ENV,
    IN_COMBINED_ALPHA,
    IN_TEXEL0_ALPHA,
    IN_TEXEL1_ALPHA,
    IN_PRIM_ALPHA,
    IN_SHADE_ALPHA,
    IN_ENV_ALPHA,
    IN_KEY_CENTER,
    IN_KEY_SCALE,
    IN_K4,
    IN_K5,
    IN_NOISE,
    IN_LOD_FRACTION,
    IN_PRIM_LOD_FRACTION,
    IN_ONE,
    IN_ZERO,
    IN_COUNT
} htx_combiner_input;

/* Sets of inputs. */
enum {
    USES_COMBINED = 1 << IN_COMBINED | 1 << IN_COMBINED_ALPHA,
    USES_TEXEL0 = 1 << IN_TEXEL0 | 1 << IN_TEXEL0_ALPHA,
    USES_TEXEL1 = 1 << IN_TEXEL1 | 1 << IN_TEXEL1_ALPHA,
    USES_SHADE = 1 << IN_SHADE | 1 << IN_SHADE_ALPHA,
    USES_NOISE = 1 << IN_NOISE,
    USES_LOD = 1 << IN_LOD_FRACTION
};

/* (a - b) * c + d */
typedef struct htx_formula {
    uint8_t a, b, c, d;
} htx_formula;

typedef struct htx_combine_cycle {
    htx_formula color, alpha;
} htx_combine_cycle;

static inline uint32_t formula_inputs(htx_formula formula)
{
    return 1U << formula.a | 1U << formula.b | 1U << formula.c | 1U << formula.d;
}

static inline uint32_t cycle_inputs(htx_combine_cycle cycle)
{
    return formula_inputs(cycle.color) | formula_inputs(cycle.alpha);
}

/* Selectors 0 to 5 are the same six colours in every slot. The rest differ, and any past a table's
 * end is zero. */
#define COLORS IN_COMBINED, IN_TEXEL0, IN_TEXEL1, IN_PRIM, IN_SHADE, IN_ENV
#define OTHER_ALPHAS IN_TEXEL0_ALPHA, IN_TEXEL1_ALPHA, IN_PRIM_ALPHA, IN_SHADE_ALPHA, IN_ENV_ALPHA

static inline htx_formula color_formula(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    static const uint8_t a_inputs[9] = {COLORS, IN_ONE, IN_NOISE, IN_ZERO};
    static const uint8_t b_inputs[9] = {COLORS, IN_KEY_CENTER, IN_K4, IN_ZERO};
    static const uint8_t c_inputs[17] = {COLORS,       IN_KEY_SCALE,    IN_COMBINED_ALPHA,
                                         OTHER_ALPHAS, IN_LOD_FRACTION, IN_PRIM_LOD_FRACTION,
                                         IN_K5,        IN_ZERO};
    static const uint8_t d_inputs[8] = {COLORS, IN_ONE, IN_ZERO};
    return (htx_formula){a_inputs[a < 8 ? a : 8], b_inputs[b < 8 ? b : 8],
                         c_inputs[c < 16 ? c : 16], d_inputs[d]};
}

static inline htx_formula alpha_formula(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    static const uint8_t inputs[8] = {IN_COMBINED_ALPHA, OTHER_ALPHAS, IN_ONE, IN_ZERO};
    static const uint8_t factors[8] = {IN_LOD_FRACTION, OTHER_ALPHAS, IN_PRIM_LOD_FRACTION,
                                       IN_ZERO};
    return (htx_formula){inputs[a], inputs[b], factors[c], inputs[d]};
}

static inline htx_combine_cycle combine_cycle_of(const htx_state *state, unsigned cycle)
{
    uint32_t high = state->combine_words[0];
    uint32_t low = state->combine_words[1];
    if (cycle == 0)
        return (htx_combine_cycle){color_formula(field(high, 20, 4), field(low, 28, 4),
                                                 field(high, 15, 5), field(low, 15, 3)),
                                   alpha_formula(field(high, 12, 3), field(low, 12, 3),
                                                 field(high, 9, 3), field(low, 9, 3))};
    return (htx_combine_cycle){
        color_formula(field(high, 5, 4), field(low, 24, 4), field(high, 0, 5), field(low, 6, 3)),
        alpha_formula(field(low, 21, 3), field(low, 3, 3), field(low, 18, 3), field(low, 0, 3))};
}

#endif
