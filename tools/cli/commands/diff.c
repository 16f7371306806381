/* halftexel diff */
#include "tools/cli/cases/expected.h"
#include "tools/cli/compare/frames.h"
#include "tools/cli/compare/microcode.h"
#include "tools/cli/compare/report.h"
#include "tools/cli/compare/search.h"
#include "tools/cli/html/page.h"

#include <stdlib.h>
#include <string.h>

typedef struct comparison {
    search hunt;
    rivals both;
    frame_request asked;
    const char *output;
    page *html;
    bool all, recorded, json;

    char *names[2];
    shot shots[2];
    shot_difference pictures;
    uint64_t supplied[2];
    bool memory_compared, has_frame;
    race_result raced; /* its frame and memory serve every kind of comparison */
    bool has_first;
    divergence first;
    tally groups;
    microcode_check rsp;
} comparison;

static void note_divergence(search *hunt)
{
    comparison *job = (comparison *)hunt;
    const divergence *found = &hunt->found;
    if (!job->has_first)
        job->first = *found;
    job->has_first = true;
    if (job->all) {
        char *example = format_text("#%" PRIu64, found->draw.number);
        add_to_tally(&job->groups, stage_name(found->stage), found->state,
                     found->known ? found->known->name : NULL, example);
        free(example);
        report_draw(found);
    }
    if (job->html && found->draw.frame == job->raced.frame) {
        enter_page(job->html);
        report_draw(found);
        report_draw_state(job->html, &hunt->contest.state, hunt->both->sides->context,
                          &found->draw);
        leave_page(job->html);
    }
}

static void find_draws(comparison *job, uint32_t frame)
{
    search *hunt = &job->hunt;
    *hunt = (search){.both = &job->both,
                     .frame = job->all ? frame : (uint32_t)job->raced.frame,
                     .command = ANY,
                     .level = frame != ANY,
                     .every = job->all,
                     .race = job->raced.differs ? &job->raced : NULL,
                     .on_found = note_divergence};
    if (job->html && !job->all) {
        /* Small errors may add up past a tolerance, so the first is sought as it is without a page.
         */
        hunt->on_found = NULL;
        must(run_search(hunt, job->asked.path, &job->asked.reading));
        job->has_first = hunt->count;
        job->first = hunt->found;
        hunt->on_found = note_divergence;
        hunt->every = true;
    }
    must(run_search(hunt, job->asked.path, &job->asked.reading));
}

static void compare_renderers(comparison *job)
{
    frame_request *asked = &job->asked;
    uint32_t frame = asked->frame;
    replayer *sides = job->both.sides;
    must(race(&job->both, asked->path, &asked->reading, frame, &job->raced));
    job->memory_compared = job->has_frame = asked->reading.quiet = true;
    if (!job->raced.differs && !htx_get_stats(sides->context).pixels && !asked->vi)
        warn("warning: %s draws nothing, so no renderer can differ on it", asked->path);

    asked->frame = (uint32_t)job->raced.frame;
    for (size_t i = 0; i < 2; i++) {
        job->names[i] = format_text("%s", sides[i].name);
        if (asked->vi)
            must(play_for_shot(&sides[i], &job->both.choices[i], asked, &job->shots[i]));
        else
            job->shots[i] = take_shot(&sides[i]);
    }
    if (asked->vi) {
        must(count_supplied(asked, &job->supplied[0]));
        job->supplied[1] = job->supplied[0];
    }
    if (job->raced.differs || job->all)
        find_draws(job, frame);
    if (job->raced.holds_microcode)
        must(check_microcode(asked->path, &asked->reading, frame, &job->rsp));
}

static void compare_with_recorded(comparison *job)
{
    if (job->both.given > 1 || job->asked.vi)
        die("--recorded takes one --backend or --peer, and no --vi");
    replayer *drawer = &job->both.sides[1];
    recorded_check check = {.tolerance = job->both.tolerance};
    must(check_recorded(drawer, &job->both.choices[1], &job->asked, &check));
    if (!check.checked)
        die("%s: it records no pixels%s: no flush follows drawing within a frame", job->asked.path,
            job->asked.frame == ANY ? "" : " of that frame");
    job->names[0] = format_text("recorded");
    job->names[1] = format_text("%s", drawer->name);
    memcpy(job->shots, check.shots, sizeof job->shots);
    job->raced.frame = check.frame;
    job->has_frame = true;
}

/* Expected memory is only what differs from its case's staged memory, so it needs the case. */
static void take_expected(comparison *job, size_t side, const char *path, const char *capture)
{
    size_t stem = case_stem(path, ".want") + case_stem(path, ".console");
    char *sibling = capture || !stem ? NULL : find_sibling(path, stem, ".rdp");
    if (!capture && !sibling)
        die("%s: expected memory needs its capture, as the other file or as NAME.rdp beside it",
            path);
    if (job->asked.frame != ANY)
        die("%s: expected memory is that of the last frame, so --frame does not apply", path);

    frame_request asked = job->asked;
    asked.path = capture ? capture : sibling;
    replayer *drawer = &job->both.sides[side];
    shot *taken = &job->shots[side];
    close_replayer(drawer);
    must(play_for_shot(drawer, &(renderer_choice){0}, &asked, taken));
    free_shot(taken);
    must(lay_expected(drawer, path, asked.path, capture ? &job->both.sides[!side] : drawer));
    *taken = asked.vi ? (shot){.bits = 8} : take_shot(drawer);
    if (asked.vi)
        scan_out(drawer, &taken->color);
    free(sibling);
}

static void take_capture(comparison *job, size_t side, const char *path)
{
    frame_request asked = job->asked;
    asked.path = path;
    must(play_for_shot(&job->both.sides[side], &job->both.choices[job->both.given == 2 ? side : 1],
                       &asked, &job->shots[side]));
    must(count_supplied(&asked, &job->supplied[side]));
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
        if (png[i]) {
            must(read_png(paths[i], &job->shots[i].color));
            job->shots[i].bits = 8;
        } else if (!expected[i]) {
            keep_for_rereading(paths[i]);
            close_replayer(&job->both.sides[!i]); /* the same peer may draw both */
            take_capture(job, i, paths[i]);
            if (!job->shots[i].color.height && png[!i])
                die("%s: it sets up no image, so there is no frame to compare", paths[i]);
        }
        const char *drawer = job->both.sides[i].name;
        job->names[i] = format_text("%s%s%s", paths[i], drawer ? " on " : "", drawer ? drawer : "");
    }
    job->asked.reading.quiet = true;
    for (size_t i = 0; i < 2; i++)
        if (expected[i])
            take_expected(job, i, paths[i], captures ? paths[!i] : NULL);
    job->memory_compared = (expected[0] || expected[1]) && !png[0] && !png[1];
    if (job->memory_compared)
        job->raced.memory = compare_memory(&job->both.sides[0], &job->both.sides[1], ALL_MEMORY);
}

static void put_supplied(const comparison *job)
{
    if (!job->supplied[0] && !job->supplied[1])
        return;
    begin_group("supplied");
    put_number("a", (double)job->supplied[0]);
    put_number("b", (double)job->supplied[1]);
    put_number("of", (double)job->shots->color.width * job->shots->color.height);
    end_group();
}

static void suggest_explain(const comparison *job, uint32_t x, uint32_t y, const char *option,
                            uint64_t number)
{
    const char *peer_path = job->both.choices[1].peer;
    put_remark("Next: halftexel explain %s %u,%u --%s %" PRIu64 "%s%s%s", job->asked.path, x, y,
               option, number, peer_path ? " --peer " : "", peer_path ? peer_path : "",
               peer_path && job->both.no_hidden ? " --no-hidden" : "");
}

static void put_advice(const comparison *job, bool same)
{
    const divergence *first = &job->first;
    if (job->has_first && first->has_pixel)
        suggest_explain(job, first->x, first->y, "command", first->draw.number);
    else if (job->recorded && !same)
        suggest_explain(job, (uint32_t)(job->pictures.first % job->shots->color.width),
                        job->pictures.any.top, "frame", job->raced.frame);
    else if (job->raced.differs && !job->has_first)
        put_remark("They agree when drawing one command at a time: suspect threads or batching.");
    else if (same && (job->supplied[0] || job->supplied[1]))
        put_remark("Supplied pixels come from the capture's own memory, and prove nothing of "
                   "the drawing.");
}

static void report(const comparison *job, bool same)
{
    bool in_full = reporting_json() || job->pictures.any.pixels || job->has_first ||
                   (!same && memory_differs(job->raced.memory));
    begin_item("diff", 0, "%s%s%s:", style(same ? GREEN : RED), same ? "same" : "different",
               style(PLAIN));
    if (reporting_json())
        put_flag("same", same);
    put_text("a", job->names[0]);
    put_text("b", job->names[1]);
    if (job->has_frame && in_full)
        put_number("frame", (double)job->raced.frame);
    if (in_full)
        put_pictures(job->shots, &job->pictures);
    put_supplied(job);
    if (job->memory_compared && in_full)
        put_memory(job->raced.memory);
    if (job->all) {
        begin_group("draws");
        put_number("judged", (double)job->hunt.draws);
        put_number("different", (double)job->hunt.count);
        end_group();
    }
    if (job->has_first)
        put_divergence(&job->first);
    else if (job->pictures.any.pixels)
        put_first_pixel(job->shots, &job->pictures);
    if (job->rsp.tasks)
        put_microcode_check(&job->rsp);
    put_advice(job, same);
    end_item();
}

static void write_pictures(comparison *job, bool same)
{
    if (job->output && !job->shots->color.height)
        die("no image is set up, so there is no picture to write");
    if (job->output) {
        picture sheet = draw_difference(job->shots, &job->pictures);
        write_png(job->output, &sheet);
        free(sheet.pixels);
    }
    if (job->html) {
        enter_page(job->html);
        report(job, same);
        report_shots(job->shots, &job->pictures);
        leave_page(job->html);
        close_page(job->html);
    }
}

int diff_main(int argc, char **argv)
{
    static comparison job = {.asked.frame = ANY};
    const char *html = NULL;
    const option_spec options[] = {
        RIVAL_OPTIONS(&job.both),
        {"all", NULL, "list every primitive that differs, each from the same starting memory",
         .flag = &job.all},
        {"recorded", NULL, "compare with the pixels that an emulator's dump holds",
         .flag = &job.recorded},
        {"output", "OUT.png", "write both pictures and their difference, enlarged",
         .text = &job.output, .letter = 'o'},
        HTML_OPTION(&html),
        FRAME_OPTION(&job.asked.frame, "compare this frame alone"),
        {"vi", NULL, "compare the video interface's picture", .flag = &job.asked.vi},
        {"json", NULL, "print one object a line", .flag = &job.json},
        INPUT_OPTIONS(&job.asked.reading),
    };
    const usage form = {
        "A [B]",
        "With one capture, draws it with two renderers, and names the first command and the stage\n"
        "at which they differ. They are ref and auto, or ref and the one named, or the two named.\n"
        "If the capture holds its microcode, the HLE is compared with that too.\n"
        "With two files, compares their last frames. Each is a capture, a PNG screenshot or a\n"
        "capture's expected memory (NAME.want.gz). Exits 0 if the same, 1 if not, 2 on trouble.\n",
        1, 2};
    char **paths = parse_options(argc, argv, &form, options, COUNT(options));
    if ((job.all || job.recorded) && (paths[1] || (job.all && job.recorded)))
        die("--all and --recorded each take one capture, and do not go together");
    if (!paths[1] && (is_png(paths[0]) || is_expected_memory(paths[0])))
        die("%s: this is not a capture to draw, so diff needs a second file", paths[0]);
    choose_rivals(&job.both);
    report_as_json(job.json);
    job.asked.path = paths[0];
    job.html = html ? open_page(html, "diff", paths[0]) : NULL;
    if (paths[1]) {
        compare_files(&job, paths);
    } else if (job.recorded) {
        compare_with_recorded(&job);
    } else {
        keep_for_rereading(paths[0]);
        compare_renderers(&job);
    }

    uint32_t tolerance = job.both.tolerance;
    must(compare_shots(job.shots, (const char *const *)job.names, tolerance, &job.pictures));
    bool same = !job.pictures.any.pixels && (tolerance || !memory_differs(job.raced.memory)) &&
                !job.raced.differs && !job.has_first && !job.rsp.differs;
    write_pictures(&job, same);
    report_tally(&job.groups);
    report(&job, same);

    for (size_t i = 0; i < 2; i++) {
        free_shot(&job.shots[i]);
        free(job.names[i]);
    }
    free_tally(&job.groups);
    close_search(&job.hunt);
    close_rivals(&job.both);
    return same ? EXIT_SUCCESS : EXIT_DIFFERENT;
}
