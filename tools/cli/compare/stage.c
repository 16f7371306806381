/* Naming the stage. Both renderers draw the culprit again with the later stages taken out, into a
 * 32-bit image so that no bit is lost. The first stage at which the pixel differs is at fault. */
#include "tools/cli/compare/locate.h"
#include "tools/cli/describe/describe.h"

/* Combiner selectors. */
enum { COMBINED = 0, TEXEL0 = 1, TEXEL1 = 2, SHADE = 4, ONE = 6, ZERO = 7, WIDE_ZERO = 15 };
enum { COMBINED_ALPHA = 7, TEXEL0_ALPHA = 8 };

static combine_cycle show_color(uint8_t source)
{
    return (combine_cycle){{WIDE_ZERO, WIDE_ZERO, 31, source, ZERO, ZERO, ZERO, ONE}};
}

static combine_cycle show_alpha(uint8_t source)
{
    return (combine_cycle){{ONE, WIDE_ZERO, source, ZERO, ZERO, ZERO, ZERO, ONE}};
}

/* Returns the bits of the pixel that differ: red, green, blue, then three of coverage. */
static uint32_t probe(search *done, uint32_t modes, combine_cycle first, combine_cycle second)
{
    const htx_registers *was = &done->registers;
    const htx_image *image = &was->color_image;
    htx_gfx target = htx_dp_set_color_image(HTX_RGBA, HTX_32BIT, image->width, 0);
    uint32_t render = was->other_modes[1] & HTX_RENDER_ANTIALIAS;
    for (unsigned cycle = 0; cycle < 2; cycle++)
        render |=
            HTX_BLENDER(cycle, HTX_BLEND_PIXEL, HTX_BLEND_A_ZERO, HTX_BLEND_PIXEL, HTX_BLEND_B_ONE);
    modes |= HTX_MODE_COLOR_DITHER_OFF | HTX_MODE_ALPHA_DITHER_OFF;
    uint32_t combine[2];
    encode_combine(combine, first, second);

    uint32_t address = 4 * (done->y * image->width + done->x);
    uint32_t difference = 0;
    renderer *sides = done->both->sides;
    for (renderer *side = sides; side < sides + 2; side++) {
        play_record(side, &(htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
        play_record(side, &(htx_record){.kind = HTX_RECORD_FLUSH_HIDDEN});
        play_words(side, (const uint32_t[]){target.w0, target.w1});
        play_words(side, (const uint32_t[]){modes, render});
        play_words(side, combine);
        play_words(side, done->culprit.words);
        run_waiting(side);
        uint8_t pixel[4] = {0};
        htx_read_rdram(side->view, address, pixel, sizeof pixel);
        difference ^= (uint32_t)(pixel[0] << 19 | pixel[1] << 11 | pixel[2] << 3 | pixel[3] >> 5);
    }
    return difference;
}

static bool differs_with(search *done, uint32_t modes, combine_cycle first, combine_cycle second)
{
    return probe(done, modes, first, second) >> 3;
}

static bool differs_in(search *done, uint32_t modes, combine_cycle shown)
{
    bool two_cycles = cycle_in(&done->registers) == HTX_2CYCLE;
    return differs_with(done, modes, shown, two_cycles ? show_color(COMBINED) : shown);
}

static const char *blame_texels(const search *done, const char *stage)
{
    return done->tmem_differs ? "load" : stage;
}

static bool uses(const htx_registers *registers, uint8_t source)
{
    bool used = false;
    for (unsigned cycle = cycle_in(registers) == HTX_1CYCLE; cycle < 2; cycle++) {
        combine_cycle selectors = decode_combine(registers->combine, cycle);
        used |= selectors.selector[2] == COMBINED_ALPHA + source;
        for (size_t i = 0; i < COUNT(selectors.selector); i++)
            used |= selectors.selector[i] == source;
    }
    return used;
}

/* Alpha can be seen only through the combiner's multiplier, so that is tried before it. */
static const char *probe_pipeline(search *done)
{
    const htx_registers *was = &done->registers;
    uint32_t modes = was->other_modes[0];
    uint32_t unfiltered = modes & ~(uint32_t)(HTX_MODE_BILERP | HTX_MODE_MID_TEXEL);
    bool two_cycles = cycle_in(was) == HTX_2CYCLE;
    bool textured = uses(was, TEXEL0) || uses(was, TEXEL1);
    const char *fetch = blame_texels(done, done->tmem_known ? "fetch" : "load or fetch");
    const char *filter = blame_texels(done, "filter");
    combine_cycle first = decode_combine(was->combine, 0);
    combine_cycle last = decode_combine(was->combine, 1);

    uint32_t in_white = probe(done, modes, show_color(ONE), show_color(ONE));
    if (in_white >> (done->both->no_hidden ? 3 : 0))
        return "coverage";
    bool color_differs = differs_with(done, modes, first, last);
    for (uint8_t texel = TEXEL0; color_differs && textured && texel <= TEXEL0 + two_cycles;
         texel++) {
        if (differs_in(done, unfiltered, show_color(texel)))
            return fetch;
        if (differs_in(done, modes, show_color(texel)))
            return filter;
    }
    if (color_differs && uses(was, SHADE) && differs_in(done, modes, show_color(SHADE)))
        return "shade";
    bool takes_alpha =
        (two_cycles && first.selector[2] == TEXEL0_ALPHA) || last.selector[2] == TEXEL0_ALPHA;
    if (textured && (!color_differs || takes_alpha)) {
        if (differs_in(done, unfiltered, show_alpha(TEXEL0_ALPHA)))
            return fetch;
        if (differs_in(done, modes, show_alpha(TEXEL0_ALPHA)))
            return filter;
    }
    if (color_differs || (!two_cycles && differs_with(done, modes | HTX_MODE_2CYCLE, last,
                                                      show_alpha(COMBINED_ALPHA))))
        return "combiner";
    return NULL;
}

const char *find_stage(search *done)
{
    htx_cycle cycle = cycle_in(&done->registers);
    if (!done->has_pixel)
        return "address";
    if (cycle == HTX_FILL)
        return "fill";
    if (cycle == HTX_COPY)
        return blame_texels(done, done->tmem_known ? "copy" : "load or copy");
    const char *stage = probe_pipeline(done);
    return stage ? stage : done->in_depth ? "depth" : "blender";
}
