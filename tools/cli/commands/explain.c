/* halftexel explain: every value here is one that the reference worked with. */
#include "tools/cli/describe/describe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct history {
    walker base;
    uint32_t frame, command; /* or ANY */
    uint64_t told;
} history;

static void begin_numbered_group(const char *name, int number)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%s%d", name, number);
    begin_group(text);
}

/* Through a TLUT even a point sample takes four trips, which mostly give the same. */
static int distinct_corners(const htx_sample *sample, bool filtered)
{
    for (int i = 1; i < sample->corners; i++)
        if (filtered || memcmp(&sample->texel[i], sample->texel, sizeof *sample->texel) != 0)
            return sample->corners;
    return 1;
}

static void tell_sample(const htx_sample *sample, int number, bool copy, bool filtered)
{
    int corners = distinct_corners(sample, filtered);
    if (!sample->corners && !copy)
        return;
    begin_numbered_group("sample", number);
    put_number("tile", sample->tile);
    put_number("s", sample->s_10_5 / 32.0);
    put_number("t", sample->t_10_5 / 32.0);
    if (corners > 1) {
        put_number("s_fraction", sample->s_fraction / 32.0);
        put_number("t_fraction", sample->t_fraction / 32.0);
    }
    if (!copy)
        put_color("result", sample->result);
    for (int i = 0; i < corners; i++) {
        begin_numbered_group("texel", i);
        put_number("column", sample->s[i & 1]);
        put_number("row", sample->t[i >> 1]);
        put_hex("tmem", (uint32_t)sample->tmem_address[i], 3);
        if (!copy)
            put_color("color", sample->texel[i]);
        if (corners > 1)
            put_number("weight", sample->weight[i] / 32.0);
        end_group();
    }
    end_group();
}

static void tell_combine(const htx_combine_step *step, int cycle)
{
    begin_numbered_group("combiner", cycle);
    put_color("a", step->a);
    put_color("b", step->b);
    put_color("c", step->c);
    put_color("d", step->d);
    put_color("result", step->result);
    end_group();
}

static void tell_blend(const htx_blend_step *step, int cycle)
{
    begin_numbered_group("blender", cycle);
    put_color("p", step->p);
    put_number("a", step->a / 32.0);
    put_color("m", step->m);
    put_number("b", step->b / 32.0);
    put_flag("bypassed", !step->mixed);
    put_color("result", step->result);
    end_group();
}

static void tell_tests(const htx_pixel *pixel, uint32_t render)
{
    begin_group("coverage");
    put_hex("samples", pixel->samples, 2);
    put_number("count", pixel->coverage);
    put_number("memory", pixel->memory.a >> 5);
    put_flag("wrapped", pixel->coverage_wrapped);
    put_flag("blends", pixel->blend_enabled);
    end_group();
    if (render & HTX_RENDER_ALPHA_COMPARE) {
        begin_group("alpha");
        put_number("value", pixel->compare_alpha);
        put_number("threshold", pixel->alpha_threshold);
        end_group();
    }
    if (render & (HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE)) {
        begin_group("depth");
        put_number("z", pixel->depth);
        put_number("memory", pixel->memory_depth);
        put_number("memory_dz", 1 << pixel->memory_slope_log2);
        put_flag("compared", render & HTX_RENDER_DEPTH_COMPARE);
        put_flag("updated", render & HTX_RENDER_DEPTH_UPDATE && pixel->verdict == HTX_WRITTEN);
        end_group();
    }
}

static void tell_pipeline(const htx_pixel *pixel, const uint32_t *words, const uint32_t modes[2])
{
    int cycles = pixel->cycle == HTX_2CYCLE ? 2 : 1;
    if (is_triangle(words)) {
        begin_group("inputs");
        put_color("shade", pixel->shade);
        put_number("lod_fraction", pixel->lod_fraction);
        end_group();
    }
    for (int i = 0; i < cycles && opcode_in(words) != HTX_OP_FILL_RECTANGLE; i++)
        tell_sample(&pixel->sample[i], i, false, modes[0] & HTX_MODE_BILERP);
    for (int i = 0; i < cycles; i++)
        tell_combine(&pixel->combine[i + 2 - cycles], i + 1);
    tell_tests(pixel, modes[1]);
    if (pixel->verdict != HTX_WRITTEN)
        return;
    for (int i = 0; i < cycles; i++)
        tell_blend(&pixel->blend[i], i + 1);
    begin_group("dither");
    put_number("color", pixel->color_dither);
    put_number("alpha", pixel->alpha_dither);
    put_color("result", pixel->dithered);
    put_number("coverage", pixel->stored_coverage);
    end_group();
}

static void tell_pixel(void *user, const htx_pixel *pixel)
{
    static const char *const verdicts[] = {"written", "rejected: not covered",
                                           "rejected by the alpha test",
                                           "rejected by the depth test"};
    static const char *const cycles[] = {"1CYCLE", "2CYCLE", "COPY", "FILL"};
    history *job = user;
    const place *now = &job->base.now;
    if (job->base.stop || (job->frame != ANY && now->frame != job->frame) ||
        (job->command != ANY && now->number != job->command))
        return;
    htx_registers chip;
    htx_get_registers(job->base.guide.context, &chip);
    bool written = pixel->verdict == HTX_WRITTEN;

    begin_item("pixel", 0, "%s%d,%d %s%s%s:", job->told++ ? "\n" : "", pixel->x, pixel->y,
               style(written ? GREEN : YELLOW), verdicts[pixel->verdict], style(PLAIN));
    put_json_number("x", pixel->x);
    put_json_number("y", pixel->y);
    if (reporting_json())
        put_text("verdict", verdicts[pixel->verdict]);
    put_text("cycle", cycles[pixel->cycle]);
    put_text("format", format_name(chip.color_image.format, chip.color_image.size));
    put_hex("address", pixel->address, 6);
    if (written)
        put_hex("value", pixel->value, 1 << chip.color_image.size);
    describe_place(now, "command", "entry");
    if (pixel->cycle == HTX_COPY)
        tell_sample(&pixel->sample[0], 0, true, false);
    else if (pixel->cycle != HTX_FILL)
        tell_pipeline(pixel, now->words, chip.other_modes);
    end_item();
}

static void stop_when_past(walker *self)
{
    const history *job = (history *)self;
    self->stop = (job->frame != ANY && self->now.frame > job->frame) ||
                 (job->command != ANY && self->now.number > job->command);
}

int explain_main(int argc, char **argv)
{
    history job = {{.on_command = stop_when_past, .on_pixel = tell_pixel}, ANY, ANY, 0};
    input_options reading = {0};
    bool json = false;
    const option_spec options[] = {
        FRAME_OPTION(&job.frame, "in this frame alone"),
        COMMAND_OPTION(&job.command, "for this RDP command alone"),
        {"json", NULL, "print one object a line", .flag = &json},
        INPUT_OPTIONS(&reading),
    };
    const usage form = {
        "FILE X,Y",
        "Gives the history of one pixel of the colour image: for each primitive "
        "that reached it,\nwhat every stage of the reference took in and gave out.\n",
        2, 2};
    char **operands = parse_options(argc, argv, &form, options, COUNT(options));
    char *comma = strchr(operands[1], ',');
    if (!comma)
        die("the pixel must be X,Y, not '%s'", operands[1]);
    *comma = '\0';
    job.base.x = (int32_t)parse_number("X", operands[1], 0, 1023);
    job.base.y = (int32_t)parse_number("Y", comma + 1, 0, 1023);
    report_as_json(json);

    must(walk(&job.base, operands[0], &reading));
    require_reached(&job.base, operands[0], job.frame, job.command);
    htx_image image = frame_image(&job.base.guide);
    if (!job.told && !json)
        print("No primitive reached %d,%d. The colour image is %ux%u.\n", job.base.x, job.base.y,
              image.width, image.height);
    close_renderer(&job.base.guide);
    return EXIT_SUCCESS;
}
