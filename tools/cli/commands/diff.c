/* halftexel diff */
#include "tools/cli/compare/expected.h"
#include "tools/cli/compare/locate.h"
#include "tools/cli/compare/shot.h"
#include "tools/cli/describe/describe.h"

#include <stdlib.h>
#include <string.h>

typedef struct comparison {
    rivals both;
    input_options reading;
    const char *output;
    uint32_t frame, tolerance;
    bool vi, json;

    char *names[2];
    shot shots[2];
    shot_difference pictures;
    bool memory_compared, raced;
    memory_difference memory;
    uint64_t last_frame;
    search hunt;
} comparison;

static shot scan_shot(renderer *drawer, picture screen)
{
    scan_out(drawer, &screen);
    return (shot){.color = screen, .bits = 8};
}

/* Plays up to the end of the chosen frame, and takes its picture. */
static shot play_for_shot(comparison *job, renderer *drawer, const renderer_choice *choice,
                          const char *path)
{
    input in;
    must(open_input(&in, path, &job->reading));
    prepare_renderer(drawer, choice, &in);
    shot taken = {0};
    for (htx_record record; in.frames <= job->frame && next_record(&in, &record);)
        if (survive(&in, play_record(drawer, &record)) && job->vi &&
            record.kind == HTX_RECORD_END_FRAME)
            taken = scan_shot(drawer, taken.color);
    must(!in.failed && has_frame(&in, job->frame));
    close_input(&in);
    return job->vi ? taken : take_shot(drawer);
}

static void compare_renderers(comparison *job, const char *path)
{
    keep_for_rereading(path);
    if (is_png(path) || is_expected_memory(path))
        die("%s: this is not a capture to draw, so diff needs a second file", path);
    renderer *sides = job->both.sides;
    must(race(&job->both, path, &job->reading, job->frame, &job->last_frame, &job->memory));
    job->memory_compared = job->raced = job->reading.quiet = true;
    job->frame = (uint32_t)job->last_frame;
    for (size_t i = 0; i < 2; i++) {
        job->names[i] = format_text("%s", sides[i].name);
        job->shots[i] = job->vi ? play_for_shot(job, &sides[i], &job->both.choices[i], path)
                                : take_shot(&sides[i]);
    }
    job->hunt =
        (search){.both = &job->both, .frame = job->last_frame, .suspect = job->memory.first};
    if (memory_differs(job->memory))
        must(locate(&job->hunt, path, &job->reading));
}

/* Expected memory is only what differs from its case's staged memory, so it needs the case. */
static void take_expected(comparison *job, size_t side, const char *path, const char *capture)
{
    size_t stem = case_stem(path, ".want") + case_stem(path, ".console");
    char *sibling = capture || !stem ? NULL : find_sibling(path, stem, ".rdp");
    if (!capture && !sibling)
        die("%s: expected memory needs its capture, as the other file or as NAME.rdp beside it",
            path);
    if (job->frame != ANY)
        die("%s: expected memory is that of the last frame, so --frame does not apply", path);

    renderer *drawer = &job->both.sides[side];
    close_renderer(drawer);
    shot drawn = play_for_shot(job, drawer, &(renderer_choice){0}, capture ? capture : sibling);
    free_shot(&drawn);
    must(lay_expected(drawer, path, capture ? &job->both.sides[!side] : drawer));
    job->shots[side] = job->vi ? scan_shot(drawer, (picture){0}) : take_shot(drawer);
    free(sibling);
}

static void compare_files(comparison *job, char **paths)
{
    bool png[2];
    bool expected[2];
    size_t captures = 0;
    for (size_t i = 0; i < 2; i++) {
        png[i] = is_png(paths[i]);
        expected[i] = !png[i] && is_expected_memory(paths[i]);
        captures += !png[i] && !expected[i];
    }
    if (job->both.given > captures)
        die("there are more of --backend and --peer than there are captures to draw");

    for (size_t i = 0; i < 2; i++) {
        renderer *drawer = &job->both.sides[i];
        if (png[i]) {
            must(read_png(paths[i], &job->shots[i].color));
            job->shots[i].bits = 8;
        } else if (!expected[i]) {
            if (expected[!i])
                keep_for_rereading(paths[i]);
            else
                close_renderer(&job->both.sides[!i]); /* the same peer may draw both */
            job->shots[i] = play_for_shot(
                job, drawer, &job->both.choices[job->both.given == 2 ? i : 1], paths[i]);
            if (!job->shots[i].color.height && png[!i])
                die("%s: it sets up no image, so there is no frame to compare", paths[i]);
        }
        job->names[i] = format_text(drawer->name ? "%s on %s" : "%s", paths[i],
                                    drawer->name ? drawer->name : "");
    }
    job->reading.quiet = true;
    for (size_t i = 0; i < 2; i++)
        if (expected[i])
            take_expected(job, i, paths[i], captures ? paths[!i] : NULL);
    job->memory_compared = (expected[0] || expected[1]) && !png[0] && !png[1];
    if (job->memory_compared)
        job->memory = compare_all_memory(&job->both.sides[0], &job->both.sides[1]);
}

static void report_channel(const char *name, const channel_difference *found, bool has_error)
{
    begin_group(name);
    put_number("count", (double)found->pixels);
    if (found->pixels && has_error)
        put_number("largest", found->largest);
    if (found->pixels) {
        put_number("left", found->left);
        put_number("top", found->top);
        put_number("right", found->right);
        put_number("bottom", found->bottom);
    }
    end_group();
}

static void report_culprit(comparison *job, const char *path)
{
    search *hunt = &job->hunt;
    const char *stage = find_stage(hunt);
    bool by_load = strcmp(stage, "load") == 0;

    begin_group("first");
    put_text("stage", stage);
    put_hex("address", hunt->address, 6);
    if (hunt->has_pixel) {
        put_number("x", hunt->x);
        put_number("y", hunt->y);
    }
    end_group();
    describe_place(by_load ? &hunt->load : &hunt->culprit, "command", "entry");
    if (by_load)
        describe_place(&hunt->culprit, "shown_by", "its_entry");
    if (hunt->has_pixel)
        put_remark("Next: halftexel explain %s %u,%u --command %" PRIu64, path, hunt->x, hunt->y,
                   hunt->culprit.number);
}

static void report(comparison *job, bool same, const char *path)
{
    static const char *const channels[] = {"red", "green", "blue", "coverage", "depth"};
    begin_item("diff", 0, "%s%s%s:", style(same ? GREEN : RED), same ? "same" : "different",
               style(PLAIN));
    if (job->json)
        put_flag("same", same);
    put_text("a", job->names[0]);
    put_text("b", job->names[1]);
    if (job->raced && (job->json || !same))
        put_number("frame", (double)job->last_frame);
    if (job->json || !same) {
        begin_group("picture");
        put_number("width", job->shots->color.width);
        put_number("height", job->shots->color.height);
        put_number("bits", job->pictures.bits);
        put_number("tolerance", job->tolerance);
        end_group();
        report_channel("pixels", &job->pictures.any, false);
        for (channel which = R; which < CHANNEL_COUNT; which++)
            if (job->pictures.channels[which].compared)
                report_channel(channels[which], &job->pictures.channels[which], true);
    }
    if (job->memory_compared && (job->json || !same)) {
        begin_group("memory");
        put_number("rdram_bytes", (double)job->memory.rdram_bytes);
        put_number("hidden_bytes", (double)job->memory.hidden_bytes);
        if (memory_differs(job->memory))
            put_hex("first", job->memory.first, 6);
        end_group();
    }
    if (!same && job->hunt.found)
        report_culprit(job, path);
    else if (!same && job->raced && memory_differs(job->memory))
        put_remark("They agree when drawing one command at a time: suspect threads or batching.");
    end_item();
}

int diff_main(int argc, char **argv)
{
    static comparison job = {.frame = ANY};
    const option_spec options[] = {
        RIVAL_OPTIONS(&job.both),
        {"output", "OUT.png", "write both pictures and their difference, enlarged",
         .text = &job.output, .letter = 'o'},
        FRAME_OPTION(&job.frame, "compare this frame"),
        {"vi", NULL, "compare the video interface's picture", .flag = &job.vi},
        {"tolerance", "N", "allow this many steps in each colour, and compare colour alone",
         .number = &job.tolerance, .most = 255},
        {"json", NULL, "print one object", .flag = &job.json},
        INPUT_OPTIONS(&job.reading),
    };
    const usage form = {
        "A [B]",
        "With one capture, draws it with two renderers, and names the first command and the stage\n"
        "at which they differ. They are ref and auto, or ref and the one named, or the two named.\n"
        "With two files, compares their last frames. Each is a capture, a PNG screenshot or a\n"
        "capture's expected memory (NAME.want.gz). Exits 0 if the same, 1 if not, 2 on trouble.\n",
        1, 2};
    char **paths = parse_options(argc, argv, &form, options, COUNT(options));
    choose_rivals(&job.both);
    report_as_json(job.json);
    if (paths[1])
        compare_files(&job, paths);
    else
        compare_renderers(&job, paths[0]);

    must(compare_shots(job.shots, (const char *const *)job.names, job.tolerance, &job.pictures));
    bool same = !job.pictures.any.pixels && (job.tolerance || !memory_differs(job.memory));
    if (job.output && !job.shots->color.height)
        die("no image is set up, so there is no picture to write");
    if (job.output) {
        picture sheet = draw_difference(job.shots, &job.pictures);
        write_png(job.output, &sheet);
        free(sheet.pixels);
    }
    report(&job, same, paths[0]);

    for (size_t i = 0; i < 2; i++) {
        free_shot(&job.shots[i]);
        free(job.names[i]);
    }
    close_renderer(&job.hunt.base.guide);
    close_rivals(&job.both);
    return same ? EXIT_SUCCESS : EXIT_DIFFERENT;
}
