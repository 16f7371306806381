/* Naming the stage. Both rivals draw the primitive again in two ways.
 *
 * A retake goes to the real images, with one thing taken out: noise, the combiner, the depth test.
 * If the pixel then agrees, that thing was the cause.
 *
 * A probe shows one of the combiner's inputs, in a 32-bit image so that no bit is lost. */
#include "tools/cli/compare/duel.h"
#include "tools/generator/long_block.h"

#include <stdlib.h>
#include <string.h>

/* What a retake or a probe changes. */
typedef struct drawing {
    uint32_t modes, render;
    combine_cycle cycles[2];
} drawing;

typedef struct inquiry {
    duel *contest;
    replayer *sides;
    divergence *found;
    bool two_cycles;
    drawing real;
    bool noise_explains;
} inquiry;

const char *stage_name(chip_stage stage)
{
    static const char *const names[] = {
        "address",       "load",   "fill", "copy",  "load or copy", "coverage", "fetch",
        "load or fetch", "filter", "lod",  "shade", "combiner",     "depth",    "blender"};
    return names[stage];
}

static void send(const inquiry *job, uint32_t w0, uint32_t w1)
{
    for (size_t i = 0; i < 2; i++)
        play_words(&job->sides[i], (const uint32_t[]){w0, w1});
}

static void put_back(const inquiry *job, htx_opcode opcode)
{
    const setter *last = &job->contest->state.by_opcode[opcode];
    send(job, last->is_set ? last->words[0] : (uint32_t)opcode << 24, last->words[1]);
}

static void set_up(const inquiry *job, const drawing *how)
{
    uint32_t combine[2];
    encode_combine(combine, how->cycles[0], how->cycles[1]);
    send(job, how->modes, how->render);
    send(job, combine[0], combine[1]);
    run_waiting(job->sides);
}

static void draw_over(const inquiry *job, const saved_memory *background)
{
    for (size_t i = 0; i < 2; i++) {
        restore_memory(&job->sides[i], background);
        play_words(&job->sides[i], job->found->draw.words);
        run_waiting(&job->sides[i]);
    }
}

/* The most visible way in which two pixels differ. */
typedef enum symptom { NO_SYMPTOM, IN_DEPTH, IN_COVERAGE, IN_COLOR } symptom;

static symptom symptom_of(const inquiry *job, const pixel_value values[2])
{
    if (!values_differ(job->contest, job->found, values))
        return NO_SYMPTOM;
    htx_color a = channels_of(&job->found->chip.color_image, values[0].color);
    htx_color b = channels_of(&job->found->chip.color_image, values[1].color);
    if (memcmp(&a, &b, sizeof a) != 0)
        return IN_COLOR;
    bool same = values[0].color == values[1].color && values[0].hidden == values[1].hidden;
    return same ? IN_DEPTH : IN_COVERAGE;
}

/* A lesser symptom that is left over has another cause. */
static bool retake_differs(const inquiry *job, const drawing *how)
{
    set_up(job, how);
    draw_over(job, &job->contest->before);
    pixel_value values[2] = {read_pixel(&job->sides[0], job->found),
                             read_pixel(&job->sides[1], job->found)};
    return symptom_of(job, values) >= symptom_of(job, job->found->values);
}

static void keep_trace(void *user, const htx_pixel *pixel)
{
    divergence *found = user;
    found->traced = true;
    found->trace = *pixel;
}

static void trace(const inquiry *job)
{
    divergence *found = job->found;
    restore_memory(job->sides, &job->contest->before);
    found->before = read_pixel(job->sides, found);
    htx_observe(job->sides->context, &(htx_observer){.on_pixel = keep_trace,
                                                     .x = (int32_t)found->x,
                                                     .y = (int32_t)found->y,
                                                     .user = found});
    draw_over(job, &job->contest->before);
    htx_observe(job->sides->context, NULL);
}

static combine_cycle show_color(unsigned source)
{
    return (combine_cycle){{WIDE_ZERO, WIDE_ZERO, 31, (uint8_t)source, ZERO, ZERO, ZERO, ONE}};
}

static combine_cycle show_multiplier(unsigned source)
{
    return (combine_cycle){{ONE, WIDE_ZERO, (uint8_t)source, ZERO, ZERO, ZERO, ZERO, ONE}};
}

/* Gives each side's pixel, which is black before. The memory is then put back. */
static void probe(const inquiry *job, drawing how, uint32_t pixels[2])
{
    const divergence *found = job->found;
    uint32_t width = found->chip.color_image.width;
    htx_gfx target = htx_dp_set_color_image(HTX_RGBA, HTX_32BIT, width, 0);
    send(job, target.w0, target.w1);
    how.modes |= HTX_MODE_COLOR_DITHER_OFF | HTX_MODE_ALPHA_DITHER_OFF;
    how.render &= HTX_RENDER_ANTIALIAS;
    for (unsigned cycle = 0; cycle < 2; cycle++)
        how.render |=
            HTX_BLENDER(cycle, HTX_BLEND_PIXEL, HTX_BLEND_A_ZERO, HTX_BLEND_PIXEL, HTX_BLEND_B_ONE);
    set_up(job, &how);

    uint32_t address = 4 * (found->y * width + found->x);
    htx_reach reach = htx_command_reach(job->sides->context, found->draw.words);
    reach.extents[reach.count++ > 0] = (htx_extent){address & ~7U, 8};
    saved_memory *scratch = &job->contest->scratch;
    for (size_t i = 0; i < 2; i++) {
        replayer *side = &job->sides[i];
        uint32_t *pixel = (uint32_t *)(void *)side->rdram + address % side->rdram_size / 4;
        save_memory(scratch, side, &reach);
        *pixel = 0;
        play_words(side, found->draw.words);
        run_waiting(side);
        pixels[i] = *pixel;
        restore_memory(side, scratch);
    }
    put_back(job, HTX_OP_SET_COLOR_IMAGE);
}

static bool probe_differs(const inquiry *job, drawing how)
{
    uint32_t pixels[2];
    probe(job, how, pixels);
    int tolerance = (int)job->contest->both->tolerance
                    << (8 - channel_bits(&job->found->chip.color_image));
    for (unsigned shift = 8; shift < 32; shift += 8)
        if (abs((uint8_t)(pixels[0] >> shift) - (uint8_t)(pixels[1] >> shift)) > tolerance)
            return true;
    return false;
}

static drawing showing(const inquiry *job, combine_cycle shown)
{
    drawing how = job->real;
    how.modes &= ~(uint32_t)HTX_MODE_CHROMA_KEY;
    how.cycles[0] = shown;
    how.cycles[1] = job->two_cycles ? show_color(COMBINED) : shown;
    return how;
}

static bool coverage_differs(const inquiry *job, bool count_too)
{
    uint32_t pixels[2];
    probe(job, showing(job, show_color(ONE)), pixels);
    if ((pixels[0] >> 24 > 127) != (pixels[1] >> 24 > 127))
        return true;
    return count_too && (pixels[0] ^ pixels[1]) & 0xE0;
}

static bool input_differs(const inquiry *job, unsigned source, unsigned uses, uint32_t modes_off)
{
    drawing color = showing(job, show_color(source));
    drawing alpha = showing(job, show_multiplier(COMBINED_ALPHA + source));
    color.modes &= ~modes_off;
    alpha.modes &= ~modes_off;
    return (uses & AS_COLOR && probe_differs(job, color)) ||
           (uses & (AS_ALPHA | AS_MULTIPLIER) && probe_differs(job, alpha));
}

static chip_stage or_load(const duel *contest, chip_stage stage, chip_stage if_unknown)
{
    if (contest->tmem_differs)
        return STAGE_LOAD;
    return contest->tmem_known ? stage : if_unknown;
}

static bool uses_lod_fraction(const inquiry *job)
{
    for (size_t i = !job->two_cycles; i < 2; i++)
        if (job->real.cycles[i].selector[MULTIPLIER] == LOD_FRACTION ||
            job->real.cycles[i].selector[FIRST_ALPHA + MULTIPLIER] == 0)
            return true;
    return false;
}

/* The combiner's result differs. Inputs of its colour are tried first if that does. */
static chip_stage blame_front(const inquiry *job)
{
    const htx_registers *chip = &job->found->chip;
    for (int round = !probe_differs(job, job->real); round < 2; round++) {
        unsigned wanted = round ? AS_ALPHA : AS_COLOR | AS_MULTIPLIER;
        for (unsigned texel = TEXEL0; texel <= TEXEL1; texel++) {
            unsigned uses = uses_of(chip, texel) & wanted;
            if (!input_differs(job, texel, uses, 0))
                continue;
            if (input_differs(job, texel, uses, HTX_MODE_BILERP | HTX_MODE_MID_TEXEL))
                return or_load(job->contest, STAGE_FETCH, STAGE_LOAD_OR_FETCH);
            return or_load(job->contest, STAGE_FILTER, STAGE_FILTER);
        }
        if (input_differs(job, SHADE, uses_of(chip, SHADE) & wanted, 0))
            return STAGE_SHADE;
    }
    if (uses_lod_fraction(job) && probe_differs(job, showing(job, show_multiplier(LOD_FRACTION))))
        return STAGE_LOD;
    return STAGE_COMBINER;
}

static uint32_t clamped(int32_t nine_bits)
{
    if (nine_bits & 0x100)
        return nine_bits & 0x80 ? 0 : 255;
    return (uint32_t)nine_bits & 0xFF;
}

/* It comes from a register that is not under suspicion, if there is one. */
constant_combiner constant_for(const divergence *found)
{
    uint8_t source = uses_of(&found->chip, ENVIRONMENT) ? PRIMITIVE : ENVIRONMENT;
    uint32_t opcode = source == PRIMITIVE ? HTX_OP_SET_PRIM_COLOR : HTX_OP_SET_ENV_COLOR;
    htx_color result = found->trace.combine[1].result;
    constant_combiner constant = {{opcode << 24, clamped(result.r) << 24 | clamped(result.g) << 16 |
                                                     clamped(result.b) << 8 | clamped(result.a)},
                                  show_color(source)};
    constant.cycle.selector[FIRST_ALPHA + 3] = source;
    return constant;
}

static bool blends_with_shade(const inquiry *job)
{
    uint32_t render = job->real.render;
    return bits_of(render, 26, 2) == HTX_BLEND_A_SHADE ||
           (job->two_cycles && bits_of(render, 24, 2) == HTX_BLEND_A_SHADE);
}

/* The pixel differs even when the combiner gives a constant, as it does in `flat`. */
static chip_stage blame_back(const inquiry *job, drawing flat)
{
    /* A renderer without hidden bits may keep no count of coverage, and be right in all else. */
    symptom shown = symptom_of(job, job->found->values);
    if (shown == IN_DEPTH)
        return STAGE_DEPTH;
    if (coverage_differs(job, shown == IN_COVERAGE || !job->contest->both->no_hidden))
        return STAGE_COVERAGE;
    flat.render &= ~(uint32_t)(HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE);
    if (job->real.render & HTX_RENDER_DEPTH_COMPARE && !retake_differs(job, &flat))
        return STAGE_DEPTH;
    if (blends_with_shade(job) && input_differs(job, SHADE, AS_ALPHA, 0))
        return STAGE_SHADE;
    return STAGE_BLENDER;
}

/* Takes the noise out of the real drawing. Returns false if it had none. */
static bool silence(inquiry *job, chip_stage *noisy)
{
    drawing *real = &job->real;
    drawing before = *real;
    *noisy = STAGE_BLENDER;
    if (bits_of(real->modes, 6, 2) == HTX_MODE_COLOR_DITHER_NOISE >> 6)
        real->modes |= HTX_MODE_COLOR_DITHER_OFF;
    if (bits_of(real->modes, 4, 2) == HTX_MODE_ALPHA_DITHER_NOISE >> 4)
        real->modes |= HTX_MODE_ALPHA_DITHER_OFF;
    if (real->render & HTX_RENDER_ALPHA_COMPARE)
        real->render &= ~(uint32_t)HTX_RENDER_RANDOM_THRESHOLD;
    for (size_t i = !job->two_cycles; i < 2; i++) {
        if (real->cycles[i].selector[0] == NOISE) {
            real->cycles[i].selector[0] = WIDE_ZERO;
            *noisy = STAGE_COMBINER;
        }
    }
    return memcmp(&before, real, sizeof before) != 0;
}

/* COMBINED, in the first or only cycle, is that of the pixel before. */
static bool takes_last_result(const inquiry *job)
{
    const uint8_t *selectors = job->real.cycles[!job->two_cycles].selector;
    bool takes = selectors[MULTIPLIER] == COMBINED_ALPHA;
    for (size_t i = 0; i < sizeof(combine_cycle); i++)
        takes |= selectors[i] == COMBINED && i != FIRST_ALPHA + MULTIPLIER;
    return takes;
}

static chip_stage blame_pipeline(inquiry *job)
{
    const divergence *found = job->found;
    if (!found->traced || coverage_differs(job, false))
        return STAGE_COVERAGE;

    /* Our back ends all make the same noise. */
    chip_stage noisy = STAGE_BLENDER;
    if (job->sides[1].peer && silence(job, &noisy) && !retake_differs(job, &job->real)) {
        job->noise_explains = true;
        return noisy;
    }

    /* What the pixels before left in the pipeline is gone by now, so nothing can be told from a
     * retake of a fault that needs it. */
    if (!retake_differs(job, &job->real))
        return takes_last_result(job) ? STAGE_COMBINER : STAGE_BLENDER;

    constant_combiner constant = constant_for(found);
    send(job, constant.color[0], constant.color[1]);
    drawing flat = job->real;
    flat.modes &= ~(uint32_t)HTX_MODE_CHROMA_KEY;
    flat.cycles[0] = flat.cycles[1] = constant.cycle;
    bool late = retake_differs(job, &flat);
    chip_stage stage = late ? blame_back(job, flat) : STAGE_COMBINER;
    put_back(job, (htx_opcode)opcode_in(constant.color));
    return late ? stage : blame_front(job);
}

static bool is_noise(const inquiry *job)
{
    return job->noise_explains ||
           (cycle_in(&job->found->chip) == HTX_COPY && job->sides[1].peer &&
            job->found->chip.color_image.size == HTX_8BIT && (job->real.render & 3) == 3);
}

static bool is_shadeless(const inquiry *job)
{
    const uint32_t *words = job->found->draw.words;
    return job->found->stage == STAGE_SHADE && is_triangle(words) &&
           !(opcode_in(words) & HTX_TRIANGLE_SHADE);
}

static bool is_unread_memory(const inquiry *job)
{
    uint32_t render = job->real.render;
    bool blends_memory = false;
    for (unsigned cycle = 0; cycle <= job->two_cycles; cycle++)
        blends_memory |= bits_of(render, 30 - 2 * cycle, 2) == HTX_BLEND_MEMORY ||
                         bits_of(render, 22 - 2 * cycle, 2) == HTX_BLEND_MEMORY;
    if (job->found->stage != STAGE_BLENDER || !blends_memory || render & HTX_RENDER_IMAGE_READ)
        return false;
    drawing reading = job->real;
    reading.render |= HTX_RENDER_IMAGE_READ;
    return !retake_differs(job, &reading);
}

static bool is_hidden_bits_of_bytes(const inquiry *job)
{
    const divergence *found = job->found;
    const htx_image *image = &found->chip.color_image;
    bool in_bytes = image->size < HTX_16BIT ||
                    (cycle_in(&found->chip) == HTX_COPY &&
                     (image->address & 1 ||
                      (is_triangle(found->draw.words) && !bits_of(found->draw.words[0], 23, 1))));
    return in_bytes && found->values[0].color == found->values[1].color &&
           found->values[0].hidden != found->values[1].hidden;
}

static bool is_byte_fill(const inquiry *job)
{
    return job->found->stage == STAGE_FILL && job->found->chip.color_image.size == HTX_8BIT;
}

static bool follows_long_block(const inquiry *job)
{
    chip_stage stage = job->found->stage;
    if (stage != STAGE_LOAD && stage != STAGE_LOAD_OR_COPY && stage != STAGE_LOAD_OR_FETCH)
        return false;
    for (size_t i = 0; i < TILES; i++) {
        if (is_long_block(job->contest->state.tile_sizes[i].words))
            return true;
    }
    return false;
}

static const known_difference *find_known(const inquiry *job)
{
    static const struct {
        bool (*applies)(const inquiry *job);
        known_difference known;
    } rows[] = {
        {is_noise,
         {"noise", "The pixel depends on noise, which every renderer makes its own way."}},
        {is_shadeless,
         {"shadeless-triangle", "The triangle has no shade coefficients. The console takes its "
                                "first doubleword for them, and most renderers take zero."}},
        {is_unread_memory,
         {"unread-memory", "The blender takes the memory colour with image read off. Exact "
                           "renderers disagree on that, and no console result is known."}},
        {is_hidden_bits_of_bytes,
         {"hidden-bits-of-bytes", "Only the hidden bits of a byte that is written alone differ. "
                                  "Exact renderers disagree on those."}},
        {is_byte_fill,
         {"byte-fill", "Renderers disagree on which byte of the colour an 8-bit fill takes."}},
        {follows_long_block,
         {"long-block", "A LoadBlock of over 2,048 texels loads nothing on the console, and does "
                        "load in most renderers."}},
    };
    /* None of them is an excuse for one of our own back ends. */
    for (size_t i = 0; job->sides[1].peer && i < COUNT(rows); i++)
        if (rows[i].applies(job))
            return &rows[i].known;
    return NULL;
}

/* Few enough bits that failures with one cause share them. */
static void summarize_state(divergence *found)
{
    static const char *const cycles[] = {"1cyc", "2cyc", "copy", "fill"};
    const htx_registers *chip = &found->chip;
    const htx_tile *tile = &chip->tile[tile_of_primitive(found->draw.words)];
    uint32_t modes = chip->other_modes[0];
    uint32_t render = chip->other_modes[1];
    char *detail = NULL;
    switch (found->stage) {
    case STAGE_LOAD:
    case STAGE_COPY:
    case STAGE_LOAD_OR_COPY:
    case STAGE_FETCH:
    case STAGE_LOAD_OR_FETCH:
    case STAGE_FILTER:
    case STAGE_LOD:
        detail = format_text(
            "%s%s%s%s%s", format_name(tile->format, tile->size),
            modes & HTX_MODE_TLUT ? " tlut" : "", modes & HTX_MODE_BILERP ? " bilerp" : "",
            modes & HTX_MODE_PERSPECTIVE ? " persp" : "", modes & HTX_MODE_LOD ? " lod" : "");
        break;
    case STAGE_COVERAGE:
    case STAGE_SHADE: detail = format_text(render & HTX_RENDER_ANTIALIAS ? "aa" : "no aa"); break;
    case STAGE_COMBINER:
        detail = format_text("combine %06X%08X", chip->combine[0] & 0xFFFFFF, chip->combine[1]);
        break;
    case STAGE_DEPTH:
    case STAGE_BLENDER: detail = format_text("render %08X", render); break;
    case STAGE_ADDRESS:
    case STAGE_FILL:
        detail =
            format_text("to %s", format_name(chip->color_image.format, chip->color_image.size));
        break;
    }
    (void)snprintf(found->state, sizeof found->state, "%s %s %s", cycles[cycle_in(chip)],
                   is_triangle(found->draw.words) ? "tri" : "rect", detail);
    free(detail);
}

void blame(duel *self, divergence *found)
{
    const htx_registers *chip = &found->chip;
    htx_cycle cycle = cycle_in(chip);
    inquiry job = {self, self->both->sides, found, cycle == HTX_2CYCLE,
                   .real = {chip->other_modes[0],
                            chip->other_modes[1],
                            {decode_combine(chip->combine, 0), decode_combine(chip->combine, 1)}}};
    for (size_t i = 0; i < 2; i++)
        save_memory(&self->after[i], &job.sides[i], &self->before.reach);
    if (found->has_pixel)
        trace(&job);

    if (!found->has_pixel)
        found->stage = STAGE_ADDRESS;
    else if (cycle == HTX_FILL)
        found->stage = STAGE_FILL;
    else if (cycle == HTX_COPY)
        found->stage = or_load(self, STAGE_COPY, STAGE_LOAD_OR_COPY);
    else
        found->stage = blame_pipeline(&job);
    found->known = find_known(&job);
    found->load = self->load;
    summarize_state(found);

    put_back(&job, HTX_OP_SET_OTHER_MODES);
    put_back(&job, HTX_OP_SET_COMBINE);
    for (size_t i = 0; i < 2; i++) {
        run_waiting(&job.sides[i]);
        restore_memory(&job.sides[i], &self->after[i]);
    }
}
