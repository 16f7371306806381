/* Other modes, the combiner and the constant colours: what games set, with wild changes. */
#include "modes.h"

static const uint32_t surfaces[] = {
    0,
    PASS | FORCE,
    PASS | FORCE | EDGES,
    PASS | FORCE | CUT_OUT | EDGES | AA,
    SMOOTH | EDGES,
    SMOOTH | EDGES | HTX_RENDER_COVERAGE_FULL,
    SMOOTH | EDGES | AA,
    SMOOTH | EDGES | AA | READ,
    SMOOTH | EDGES | AA | READ,
    SMOOTH | EDGES | AA | READ | CUT_OUT,
    SMOOTH | EDGES | AA | READ | HTX_RENDER_COVERAGE_WRAP,
    OVER | EDGES | AA | READ,
    OVER | EDGES | AA | READ | CUT_OUT,
    OVER | FORCE | READ,
    OVER | FORCE | READ | HTX_RENDER_COVERAGE_FULL,
    OVER | FORCE | READ | HTX_RENDER_COVERAGE_FULL | TEST | UPDATE | HTX_RENDER_DEPTH_TRANSLUCENT,
    OVER | FORCE | READ | HTX_RENDER_COVERAGE_SAVE,
    OVER | FORCE | READ | AA | ON_WRAP,
    OVER | FORCE | READ | AA | ON_WRAP,
    OVER | FORCE | READ | AA | CUT_OUT | EDGES,
    BLEND(PIXEL, FOG, MEMORY, ONE) | FORCE | READ | HTX_RENDER_COVERAGE_SAVE,
    BLEND(PIXEL, FOG, MEMORY, INVERSE) | FORCE | READ,
    BLEND(PIXEL, ZERO, BLEND_COLOR, MEMORY) | FORCE | READ,
    FOG | FORCE,
};

/* Those that have kernels of their own once depth is added. */
static const uint32_t depth_surfaces[] = {
    SMOOTH | EDGES | HTX_RENDER_COVERAGE_FULL,
    SMOOTH | EDGES | AA | READ,
    SMOOTH | EDGES | AA | READ | CUT_OUT,
    OVER | FORCE | READ | HTX_RENDER_COVERAGE_FULL,
    OVER | FORCE | READ | HTX_RENDER_COVERAGE_FULL | UPDATE,
    OVER | FORCE | READ | AA | ON_WRAP,
};

static uint32_t wild_bits(builder *b, uint32_t among)
{
    uint32_t bits = wild(b) ? any(b) & among : 0;
    return chance(b, 70) ? bits & any(b) : bits;
}

static uint32_t sometimes(builder *b, uint32_t percent, uint32_t bits)
{
    return chance(b, percent) ? bits : 0;
}

static uint32_t any_render(builder *b, htx_cycle cycle)
{
    bool paired = !b->flat && chance(b, 45); /* with depth, as the manual has them */
    uint32_t render = surfaces[below(b, COUNT_OF(surfaces))];
    if (paired && chance(b, 75))
        render = depth_surfaces[below(b, COUNT_OF(depth_surfaces))];
    if (chance(b, 12))
        render = any(b) & (FIRST_CYCLE | AA | READ | FORCE | CUT_OUT | EDGES | 7 << 7);
    uint32_t last = render & FIRST_CYCLE;
    render |= last >> 2;
    if (cycle == HTX_2CYCLE)
        render ^= last ^ (chance(b, 15) ? any(b) & FIRST_CYCLE : chance(b, 50) ? FOG : PASS);

    if (paired) {
        render |= TEST | (render & FORCE ? HTX_RENDER_DEPTH_TRANSLUCENT : UPDATE);
    } else if (chance(b, b->flat ? 3 : 65)) {
        render |= (uint32_t)ONE_OF(b, TEST | UPDATE, TEST | UPDATE, TEST | UPDATE, TEST, UPDATE);
        render |= chance(b, 50) ? any(b) & DEPTH_MODE : 0;
        render |= sometimes(b, 15, HTX_RENDER_PRIM_DEPTH);
    }
    render |= sometimes(b, 25, HTX_RENDER_ALPHA_COMPARE);
    render |= sometimes(b, 8, HTX_RENDER_RANDOM_THRESHOLD);
    return render ^ wild_bits(b, ~0U);
}

static uint32_t any_modes(builder *b, htx_cycle cycle)
{
    uint32_t modes = b->modes & (HTX_MODE_TLUT | HTX_MODE_TLUT_IA);
    modes |= HTX_MODE_FILTER_0 | HTX_MODE_FILTER_1;
    modes |= chance(b, 50) ? any(b) & 0xF0 : HTX_MODE_COLOR_DITHER_OFF | HTX_MODE_ALPHA_DITHER_OFF;
    modes |= sometimes(b, 55, HTX_MODE_BILERP);
    modes |= sometimes(b, 8, HTX_MODE_MID_TEXEL);
    modes |= sometimes(b, 3, HTX_MODE_CHROMA_KEY);
    if (!b->flat && (cycle < HTX_COPY || chance(b, 40))) {
        modes |= sometimes(b, 75, HTX_MODE_PERSPECTIVE);
        modes |= sometimes(b, cycle == HTX_1CYCLE ? 5 : 45, HTX_MODE_LOD);
        modes |= chance(b, 30) ? any(b) & (HTX_MODE_SHARPEN | HTX_MODE_DETAIL) : 0;
    }
    return (modes ^ wild_bits(b, 0xCFFFFF)) | (uint32_t)cycle << 20;
}

static void make_portable(builder *b)
{
    if ((b->modes & HTX_MODE_COLOR_DITHER_OFF) == HTX_MODE_COLOR_DITHER_NOISE)
        b->modes |= HTX_MODE_COLOR_DITHER_OFF;
    if ((b->modes & HTX_MODE_ALPHA_DITHER_OFF) == HTX_MODE_ALPHA_DITHER_NOISE)
        b->modes |= HTX_MODE_ALPHA_DITHER_OFF;
    b->render &= ~(uint32_t)HTX_RENDER_RANDOM_THRESHOLD;
    if (cycle_of(b) >= HTX_COPY)
        return;

    b->render |= b->always_reads ? READ : 0;
    for (unsigned cycle = 0; cycle < 2; cycle++) {
        /* The first of two cycles sees the pixel before, perhaps an earlier primitive's. */
        bool early = cycle == 0 && cycle_of(b) == HTX_2CYCLE;
        bool known = early ? b->always_reads : b->render & READ;
        uint32_t p = HTX_BLENDER(cycle, 3, 0, 0, 0);
        uint32_t a = HTX_BLENDER(cycle, 0, 3, 0, 0);
        uint32_t m = HTX_BLENDER(cycle, 0, 0, 3, 0);
        if (!known && (b->render & p) == HTX_BLENDER(cycle, HTX_BLEND_MEMORY, 0, 0, 0))
            b->render |= p;
        if (!known && (b->render & m) == HTX_BLENDER(cycle, 0, 0, HTX_BLEND_MEMORY, 0))
            b->render |= m;
        if (b->shadeless && (b->render & a) == HTX_BLENDER(cycle, 0, HTX_BLEND_A_SHADE, 0, 0))
            b->render ^= a;
    }
}

htx_cycle gen_any_cycle(builder *b)
{
    uint32_t pick = below(b, 100);
    if (b->made->large) /* threads share neither fill nor copy */
        pick = pick < 6 ? pick * 4 : 24 + below(b, 76);
    if (b->backdrop)
        pick = 7;
    if (b->image.size == HTX_8BIT && chance(b, 25))
        pick = (uint32_t)ONE_OF(b, 0, 7);
    htx_cycle cycle = pick < 7                      ? HTX_FILL
                      : pick < (b->flat ? 24 : 10)  ? HTX_COPY
                      : pick < (b->flat ? 85U : 60) ? HTX_1CYCLE
                                                    : HTX_2CYCLE;
    bool locks_up = (cycle == HTX_COPY && b->image.size == HTX_32BIT) ||
                    (cycle == HTX_FILL && b->image.size == HTX_4BIT);
    bool disputed = b->portable && cycle == HTX_COPY && b->image.size == HTX_4BIT;
    return disputed || (locks_up && (b->portable || !wild(b))) ? HTX_1CYCLE : cycle;
}

void gen_choose_modes(builder *b, htx_cycle cycle)
{
    b->modes = any_modes(b, cycle);
    b->render = any_render(b, cycle);
    if (cycle >= HTX_COPY && !wild(b))
        b->render = sometimes(b, 50, HTX_RENDER_ALPHA_COMPARE);
    if (cycle == HTX_FILL && b->portable)
        b->render &= ~(uint32_t)(READ | TEST | UPDATE);
    if (b->portable)
        make_portable(b);
    put(b, HTX_OP_SET_OTHER_MODES, b->modes, b->render);
}

void gen_follow_format(builder *b, texel_type type)
{
    const uint32_t filters = HTX_MODE_FILTER_0 | HTX_MODE_FILTER_1;
    uint32_t modes = b->modes & ~(uint32_t)(HTX_MODE_TLUT | HTX_MODE_CONVERT_ONE);
    if (type.format == HTX_CI || chance(b, 3))
        modes = (modes | HTX_MODE_TLUT) ^ sometimes(b, 25, HTX_MODE_TLUT_IA);
    modes |= filters;
    if (type.format == HTX_YUV)
        modes ^= chance(b, 60) ? filters : HTX_MODE_FILTER_1 | HTX_MODE_CONVERT_ONE;
    if (modes != b->modes && !wild(b)) {
        b->modes = modes;
        put(b, HTX_OP_SET_OTHER_MODES, b->modes, b->render);
    }
}

/* A colour formula and an alpha formula. */
static const formula first_cycles[][2] = {
    {JUST(TEXEL0), JUST(TEXEL0)},
    {JUST(TEXEL0), JUST(TEXEL0)},
    {JUST(TEXEL0), JUST(TEXEL0)},
    {JUST(TEXEL0), JUST(ONE)},
    {JUST(TEXEL0), TIMES(TEXEL0, PRIM)},
    {JUST(SHADE), JUST(SHADE)},
    {JUST(PRIM), JUST(PRIM)},
    {JUST(PRIM), JUST(TEXEL0)},
    {TIMES(TEXEL0, PRIM), TIMES(TEXEL0, PRIM)},
    {TIMES(TEXEL0, SHADE), TIMES(TEXEL0, SHADE)},
    {TIMES(TEXEL0, SHADE), JUST(SHADE)},
    {LERP(ENV, PRIM, TEXEL0), TIMES(TEXEL0, PRIM)},
    {LERP(SHADE, TEXEL0, ALPHA_OF + TEXEL0), JUST(SHADE)},
    {{TEXEL0, K4, K5, TEXEL0}, JUST(ONE)},
    {TIMES(TEXEL0, SHADE), JUST(COMBINED)}, /* as games select by accident */
    {{TEXEL0, KEY, KEY, NONE}, JUST(TEXEL0)},
    /* The rest are for two cycles, and mipmaps come first. */
    {LERP(TEXEL0, TEXEL1, LOD), LERP(TEXEL0, TEXEL1, ALPHA_LOD)},
    {LERP(TEXEL0, TEXEL1, LOD), LERP(TEXEL0, TEXEL1, ALPHA_LOD)},
    {LERP(TEXEL0, TEXEL1, LOD), JUST(ONE)},
    {LERP(TEXEL0, TEXEL1, PRIM_LOD), LERP(TEXEL0, TEXEL1, ALPHA_PRIM_LOD)},
    {TIMES(TEXEL0, TEXEL1), TIMES(TEXEL0, TEXEL1)},
};
enum { FOR_TWO_CYCLES = 5 };

static const formula second_cycles[][2] = {
    {JUST(COMBINED), JUST(COMBINED)},
    {TIMES(COMBINED, SHADE), JUST(SHADE)},
    {TIMES(COMBINED, PRIM), TIMES(COMBINED, PRIM)},
    {LERP(ENV, PRIM, COMBINED), JUST(COMBINED)},
    {{TEXEL0, K4, K5, TEXEL0}, JUST(COMBINED)},
};

/* COMBINED in each of its places, and in two at once. */
static const formula feedbacks[][2] = {
    {LERP(COMBINED, TEXEL0, PRIM), LERP(COMBINED, TEXEL0, PRIM)},
    {{TEXEL0, ENV, COMBINED, PRIM}, {TEXEL0, NONE, PRIM, COMBINED}},
    {{COMBINED, TEXEL0, COMBINED, ENV}, JUST(TEXEL0)},
    {{PRIM, COMBINED, COMBINED, TEXEL0}, JUST(COMBINED)},
    {LERP(COMBINED, TEXEL0, ALPHA_OF + COMBINED), LERP(TEXEL0, COMBINED, ENV)},
};

/* Tame ones do not reach for the neighbouring pixels' values. */
static uint32_t any_selector(builder *b, uint32_t limit, bool tame)
{
    if (tame)
        return (uint32_t)ONE_OF(b, TEXEL0, TEXEL0, PRIM, SHADE, ENV, ONE, NONE);
    return below(b, chance(b, 50) ? 8 : limit);
}

static formula vary(builder *b, formula f, bool alpha, uint32_t percent)
{
    uint32_t *slots[] = {&f.a, &f.b, &f.c, &f.d};
    const uint32_t limits[] = {16, 16, 32, 8};
    for (unsigned i = 0; i < 4; i++) {
        uint32_t limit = alpha ? 8 : limits[i];
        uint32_t selector = *slots[i];
        if (chance(b, percent))
            selector = any_selector(b, at_most(limit, 17), chance(b, 60));
        selector &= limit - 1;
        if (b->shadeless && (selector == SHADE || (limit == 32 && selector == ALPHA_OF + SHADE)))
            selector--;
        if (b->portable && !alpha && i == 0 && selector == NOISE)
            selector = ONE;
        *slots[i] = selector;
    }
    return f;
}

void gen_choose_combiner(builder *b)
{
    bool two = cycle_of(b) == HTX_2CYCLE;
    uint32_t percent = chance(b, 20) ? 60 : b->wildness;
    const formula *first =
        first_cycles[below(b, COUNT_OF(first_cycles) - (two ? 0 : FOR_TWO_CYCLES))];
    if (two && b->modes & HTX_MODE_LOD && chance(b, 50))
        first = first_cycles[COUNT_OF(first_cycles) - FOR_TWO_CYCLES];
    if (b->modes & HTX_MODE_CHROMA_KEY && chance(b, 50)) /* the last for one cycle */
        first = first_cycles[COUNT_OF(first_cycles) - FOR_TWO_CYCLES - 1];
    if (chance(b, 3)) /* a second cycle's formulas then feed on the pixel before */
        first = second_cycles[below(b, COUNT_OF(second_cycles))];
    const formula *second = two ? second_cycles[below(b, COUNT_OF(second_cycles))] : first;
    if (chance(b, 3)) {
        first = feedbacks[below(b, COUNT_OF(feedbacks))];
        second = two ? feedbacks[below(b, COUNT_OF(feedbacks))] : first;
    }
    formula c0 = vary(b, first[0], false, percent);
    formula a0 = vary(b, first[1], true, percent);
    formula c1 = vary(b, second[0], false, percent);
    formula a1 = vary(b, second[1], true, percent);
    put_combiner(b, c0, a0, c1, a1);
}

/* Back ends fold constants, so the values that fold must come up. */
static uint32_t any_color(builder *b)
{
    uint32_t color = any(b);
    switch (below(b, 10)) {
    case 0: return 0xFFFFFFFF;
    case 1: return color | 0xFFFFFF00;
    case 2:
    case 3: return color | 0xFF;
    case 4: return (color & 0x01010101) * 255;
    case 5: return (color & ~0xFFU) | (uint32_t)ONE_OF(b, 0, 1, 8, 128, 254);
    default: return color;
    }
}

void gen_choose_colors(builder *b, uint32_t percent_of_them)
{
    static const htx_opcode opcodes[] = {
        HTX_OP_SET_PRIM_COLOR, HTX_OP_SET_ENV_COLOR,  HTX_OP_SET_BLEND_COLOR,
        HTX_OP_SET_FOG_COLOR,  HTX_OP_SET_FILL_COLOR, HTX_OP_SET_PRIM_DEPTH,
        HTX_OP_SET_KEY_R,      HTX_OP_SET_KEY_GB,     HTX_OP_SET_CONVERT};
    for (unsigned i = 0; i < COUNT_OF(opcodes); i++) {
        if (!chance(b, percent_of_them))
            continue;
        uint32_t high = any(b);
        uint32_t low = any_color(b);
        if (opcodes[i] == HTX_OP_SET_PRIM_DEPTH && !wild(b))
            low = (any(b) & 0x7FFF0000) | (1U << (high & 15) >> 1);
        /* A key's alpha is seldom between 0 and 255 unless its widths and scales are small. */
        if (opcodes[i] == HTX_OP_SET_KEY_R && chance(b, 70))
            low &= 0x003FFF03;
        if (opcodes[i] == HTX_OP_SET_KEY_GB && chance(b, 70)) {
            high &= 0x03F03F;
            low &= 0xFF03FF03;
        }
        put(b, opcodes[i], high, low);
    }
}
