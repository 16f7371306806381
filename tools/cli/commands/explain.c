/* halftexel explain: every value here is one that the reference worked with. */
#include "tools/cli/describe/describe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What memory holds for the pixel. */
typedef struct stored {
    uint32_t value, hidden, depth, depth_hidden;
} stored;

/* A peer runs each command just before the walk does. */
typedef struct peer_history {
    renderer_choice choice;
    replayer drawer;
    stored ours, theirs; /* after the primitive */
    htx_registers chip;
    place untold;    /* a primitive with which the peer changed the pixel, */
    bool has_untold; /* unless it reached ours too */
} peer_history;

typedef struct history {
    walker base;
    uint32_t frame, command; /* or ANY */
    uint64_t told;
    peer_history peer;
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

static bool is_wanted(const history *job)
{
    const place *now = &job->base.now;
    return !job->base.stop && (job->frame == ANY || now->frame == job->frame) &&
           (job->command == ANY || now->number == job->command);
}

static void begin_pixel(history *job, const char *verdict, text_style color)
{
    begin_item("pixel", 0, "%s%d,%d %s%s%s:", job->told++ ? "\n" : "", job->base.x, job->base.y,
               style(color), verdict, style(PLAIN));
    put_json_number("x", job->base.x);
    put_json_number("y", job->base.y);
    if (reporting_json())
        put_text("verdict", verdict);
}

static void tell_stored(const peer_history *other, const char *whose, const stored *held)
{
    begin_group(whose);
    put_hex("value", held->value, 2 * (int)pixel_bytes(&other->chip.color_image));
    if (!other->choice.no_hidden)
        put_number("hidden", held->hidden);
    if (other->chip.depth_address)
        put_hex("depth", held->depth, 4);
    if (other->chip.depth_address && !other->choice.no_hidden)
        put_number("depth_hidden", held->depth_hidden);
    if (held == &other->theirs)
        put_flag("differs", memcmp(&other->ours, held, sizeof *held) != 0);
    end_group();
}

static void tell_peer(peer_history *other)
{
    tell_stored(other, "ours", &other->ours);
    tell_stored(other, "peer", &other->theirs);
    other->has_untold = false;
}

static void tell_untold(history *job)
{
    if (!job->peer.has_untold)
        return;
    begin_pixel(job, "reached by the peer alone", RED);
    describe_place(&job->peer.untold, "command", "entry");
    tell_peer(&job->peer);
    end_item();
}

static void tell_pixel(void *user, const htx_pixel *pixel)
{
    static const char *const verdicts[] = {"written", "rejected: not covered",
                                           "rejected by the alpha test",
                                           "rejected by the depth test"};
    static const char *const cycles[] = {"1CYCLE", "2CYCLE", "COPY", "FILL"};
    history *job = user;
    const place *now = &job->base.now;
    if (!is_wanted(job))
        return;
    htx_registers chip;
    htx_get_registers(job->base.guide.context, &chip);
    bool written = pixel->verdict == HTX_WRITTEN;

    begin_pixel(job, verdicts[pixel->verdict], written ? GREEN : YELLOW);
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
    if (job->peer.choice.peer)
        tell_peer(&job->peer);
    end_item();
}

/* Big-endian, and zero outside RDRAM. */
static uint32_t read_stored(htx_context *memory, uint32_t address, uint32_t size, uint32_t *hidden)
{
    uint8_t bytes[4];
    uint32_t value = 0;
    if (htx_read_rdram(memory, address, bytes, size) != HTX_OK)
        return 0;
    for (uint32_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    *hidden = htx_get_desc(memory)->hidden[address / 2];
    return value;
}

static stored stored_in(history *job, htx_context *memory)
{
    peer_history *other = &job->peer;
    const htx_image *image = &other->chip.color_image;
    uint32_t index = (uint32_t)job->base.y * image->width + (uint32_t)job->base.x;
    uint32_t size = pixel_bytes(image), address = (image->address / size + index) * size;
    uint32_t depth_address = (other->chip.depth_address / 2 + index) * 2;
    stored held = {0};
    if (address < other->drawer.rdram_size)
        fetch_hidden(&other->drawer, address, size);
    if (depth_address < other->drawer.rdram_size)
        fetch_hidden(&other->drawer, depth_address, 2);
    held.value = read_stored(memory, address, size, &held.hidden);
    if (other->chip.depth_address)
        held.depth = read_stored(memory, depth_address, 2, &held.depth_hidden);
    if (other->choice.no_hidden)
        held.hidden = held.depth_hidden = 0;
    return held;
}

static replayer *peer_of(history *job)
{
    peer_history *other = &job->peer;
    tell_untold(job);
    if (!other->drawer.context)
        prepare_replayer(&other->drawer, &other->choice, job->base.in);
    return &other->drawer;
}

/* A failure here is also the walk's, which reports it. A task's commands come one by one. */
static void play_record_on_peer(walker *self, const htx_record *record)
{
    replayer *other = peer_of((history *)self);
    if (!is_task(record->kind))
        (void)play_record(other, record);
}

static void play_command_on_peer(history *job)
{
    peer_history *other = &job->peer;
    replayer *both = peer_of(job);
    const uint32_t *words = job->base.now.words;
    if (!is_primitive(words) || !is_wanted(job)) {
        (void)play_words(both, words);
        return;
    }
    (void)run_waiting(both);
    htx_get_registers(both->context, &other->chip);
    stored before = stored_in(job, both->view);
    (void)play_words(both, words);
    (void)run_waiting(both);
    other->ours = stored_in(job, both->context);
    other->theirs = stored_in(job, both->view);
    other->untold = job->base.now;
    other->has_untold = memcmp(&before, &other->theirs, sizeof before) != 0 &&
                        memcmp(&other->ours, &other->theirs, sizeof before) != 0;
}

static void meet_command(walker *self)
{
    history *job = (history *)self;
    self->stop = (job->frame != ANY && self->now.frame > job->frame) ||
                 (job->command != ANY && self->now.number > job->command);
    if (job->peer.choice.peer && !self->stop)
        play_command_on_peer(job);
}

int explain_main(int argc, char **argv)
{
    history job = {
        .base = {.on_command = meet_command, .on_pixel = tell_pixel}, .frame = ANY, .command = ANY};
    input_options reading = {0};
    bool json = false;
    const option_spec options[] = {
        FRAME_OPTION(&job.frame, "in this frame alone"),
        COMMAND_OPTION(&job.command, "for this RDP command alone"),
        {"peer", "LIB.so", "also give what an outside renderer leaves there after each primitive",
         .text = &job.peer.choice.peer},
        NO_HIDDEN_OPTION(&job.peer.choice.no_hidden),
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
    if (job.peer.choice.peer)
        job.base.on_record = play_record_on_peer;

    must(walk(&job.base, operands[0], &reading));
    tell_untold(&job);
    require_reached(&job.base, operands[0], job.frame, job.command);
    htx_image image = frame_image(&job.base.guide);
    if (!job.told && !json)
        print("No primitive reached %d,%d. The colour image is %ux%u.\n", job.base.x, job.base.y,
              image.width, image.height);
    close_replayer(&job.peer.drawer);
    close_replayer(&job.base.guide);
    return EXIT_SUCCESS;
}
