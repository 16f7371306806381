/* halftexel verify */
#include "tools/cli/cases/expected.h"
#include "tools/cli/cases/find.h"
#include "tools/cli/compare/frames.h"
#include "tools/cli/compare/report.h"
#include "tools/cli/compare/search.h"
#include "tools/cli/html/page.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef enum outcome { PASSED, FAILED, SKIPPED, KNOWN, FIXED, OUTCOME_COUNT } outcome;

static const char *const outcome_names[] = {"passed", "failed", "skipped", "known", "fixed"};

/* Of one case. */
typedef struct verdict {
    outcome result;
    char *cause;
    const char *stage; /* NULL while the drawing is suspected and has not been looked into */
    bool supplied;     /* it passed on pixels that the capture supplied */
    bool has_shots, has_divergence;
    shot shots[2]; /* expected, and drawn */
    shot_difference pictures;
} verdict;

typedef struct suite {
    rivals both; /* the reference, and what is being verified */
    replayer expected;
    search hunt;
    input_options reading;
    bool verbose, recorded;
    baseline known;
    byte_list failures; /* as a baseline */
    page *html;
    tally groups;
    uint64_t totals[OUTCOME_COUNT], supplied;
} suite;

/* The cause is the last complaint. */
static void fail(verdict *told, const char *stage)
{
    told->result = FAILED;
    told->stage = stage;
    told->cause = format_text("%s", complaint());
}

static void free_shots(verdict *told)
{
    free_shot(&told->shots[0]);
    free_shot(&told->shots[1]);
    told->has_shots = false;
}

static void check_memory(suite *run, const frame_request *asked, const char *wanted, verdict *told)
{
    replayer *drawer = &run->both.sides[1];
    uint32_t tolerance = run->both.tolerance;
    input in;
    if (!open_input(&in, asked->path, &asked->reading)) {
        fail(told, "bad case");
        return;
    }
    prepare_replayer(drawer, &run->both.choices[1], &in);
    prepare_replayer(&run->expected, &(renderer_choice){0}, &in);
    for (htx_record record; next_record(&in, &record);)
        survive(&in, play_record(drawer, &record));
    close_input(&in);
    if (in.failed || (in.cut_off && !complain("%s: the capture is cut off", asked->path)) ||
        !lay_expected(&run->expected, wanted, asked->path, drawer)) {
        fail(told, "bad case");
        return;
    }

    told->supplied = is_flushed_over(drawer);
    memory_mismatch found = compare_memory(&run->expected, drawer, ALL_MEMORY);
    if (!memory_differs(found))
        return;
    forget_drawn(drawer);
    told->shots[0] = take_shot_in(drawer, run->expected.view);
    told->shots[1] = take_shot(drawer);
    told->has_shots = compare_shots(told->shots, (const char *const[]){wanted, asked->path},
                                    tolerance, &told->pictures);
    if (tolerance && !told->pictures.any.pixels)
        return;
    if (tolerance)
        complain("%" PRIu64 " pixels are past the tolerance", told->pictures.any.pixels);
    else
        complain("%" PRIu64 " bytes of RDRAM and %" PRIu64 " of hidden bits differ, from 0x%06X",
                 found.rdram_bytes, found.hidden_bytes, found.first);
    fail(told, NULL);
}

/* NAME.rgba is the bytes that htx_scanout() gives. */
static bool read_scanout(const char *path, picture *read)
{
    const size_t stride = (size_t)4 * HTX_PICTURE_WIDTH;
    protect_input(path);
    if (!case_stem(path, ".rgba"))
        return read_png(path, read);
    *read = new_picture(HTX_PICTURE_WIDTH, HTX_PICTURE_HEIGHT_MAX + 1);
    stream *file = open_stream(path);
    size_t size = 0;
    ptrdiff_t got = file ? 1 : -1;
    while (got > 0 &&
           (got = read_stream(file, read->pixels + size, stride * read->height - size)) > 0)
        size += (size_t)got;
    close_stream(file);
    read->height = (uint32_t)(size / stride);
    return got == 0 &&
           ((size && size % stride == 0) ||
            complain("%s: cannot read it as rows of %d pixels", path, HTX_PICTURE_WIDTH));
}

static void check_scanout(suite *run, frame_request asked, const char *wanted, verdict *told)
{
    asked.vi = true;
    free_shots(told);
    told->shots[0].bits = 8;
    uint64_t supplied = 0;
    if (!play_for_shot(&run->both.sides[1], &run->both.choices[1], &asked, &told->shots[1]) ||
        !read_scanout(wanted, &told->shots[0].color) || !count_supplied(&asked, &supplied)) {
        fail(told, "bad case");
        return;
    }
    told->supplied |= supplied > 0;
    told->has_shots = compare_shots(told->shots, (const char *const[]){wanted, "the scanout"},
                                    run->both.tolerance, &told->pictures);
    if (told->has_shots && told->pictures.any.pixels)
        complain("%" PRIu64 " pixels of the scanout differ", told->pictures.any.pixels);
    if (!told->has_shots || told->pictures.any.pixels)
        fail(told, "scanout");
}

static void skip(verdict *told, const char *cause)
{
    told->result = SKIPPED;
    told->cause = format_text("%s", cause);
}

static void check_dump(suite *run, const frame_request *asked, verdict *told)
{
    recorded_check check = {.tolerance = run->both.tolerance};
    bool sound = check_recorded(&run->both.sides[1], &run->both.choices[1], asked, &check);
    memcpy(told->shots, check.shots, sizeof check.shots);
    told->pictures = check.found;
    told->has_shots = check.checked;
    if (!sound) {
        fail(told, "bad case");
    } else if (!check.checked) {
        skip(told, "it records no pixels");
    } else if (check.found.any.pixels) {
        complain("%" PRIu64 " pixels of frame %" PRIu64 " differ from those recorded",
                 check.found.any.pixels, check.frame);
        fail(told, NULL);
    }
}

static void check_siblings(suite *run, const frame_request *asked, size_t stem, verdict *told)
{
    char *scanout = find_sibling(asked->path, stem, ".vi.png");
    if (!scanout)
        scanout = find_sibling(asked->path, stem, ".rgba");
    char *memory = find_sibling(asked->path, stem, ".console");
    if (!memory)
        memory = find_sibling(asked->path, stem, ".want");
    bool scans = scanout && !run->both.choices[1].peer;

    if (memory)
        check_memory(run, asked, memory, told);
    if (scans && told->result == PASSED)
        check_scanout(run, *asked, scanout, told);
    if (!memory && !scans)
        skip(told, scanout ? "a peer gives no picture" : "no expected result is beside it");
    free(scanout);
    free(memory);
}

/* The expected result says only that something is wrong. The reference can say what. */
static void look_into(suite *run, const char *path, verdict *told)
{
    search *hunt = &run->hunt;
    race_result raced;
    told->stage = "bad case";
    if (!race(&run->both, path, &run->reading, ANY, &raced))
        return;
    told->stage = raced.differs ? "threads or batching" : "the reference too";
    hunt->frame = (uint32_t)raced.frame;
    hunt->race = &raced;
    told->has_divergence = raced.differs && run_search(hunt, path, &run->reading) && hunt->count;
    hunt->race = NULL;
    if (told->has_divergence)
        told->stage = stage_name(hunt->found.stage);
}

static void report_case(const suite *run, const test_case *one, const verdict *told)
{
    static const text_style styles[] = {GREEN, RED, YELLOW, YELLOW, GREEN};
    begin_item("case", 0, "%s%s%s", style(styles[told->result]), outcome_names[told->result],
               style(PLAIN));
    put_title("file", one->path);
    if (reporting_json()) {
        put_text("name", one->name);
        put_text("result", outcome_names[told->result]);
    }
    if (told->supplied && !told->cause)
        put_flag("supplied", true);
    if (told->stage)
        put_text("stage", told->stage);
    if (told->cause)
        put_text("cause", told->cause);
    if (told->has_divergence && (reporting_json() || run->verbose))
        put_divergence(&run->hunt.found);
    end_item();
}

static void note_failure(suite *run, const test_case *one, verdict *told)
{
    if (!told->stage)
        look_into(run, one->path, told);
    add_baseline_line(&run->failures, one, told->stage);
    const divergence *found = told->has_divergence ? &run->hunt.found : NULL;
    if (is_in_baseline(&run->known, one))
        told->result = KNOWN;
    else
        add_to_tally(&run->groups, told->stage, found ? found->state : "",
                     found && found->known ? found->known->name : NULL, one->path);
}

static void run_case(void *user, const test_case *one)
{
    suite *run = user;
    progress("%" PRIu64 " passed, %" PRIu64 " failed: %s", run->totals[PASSED], run->totals[FAILED],
             one->path);
    verdict told = {PASSED, .cause = NULL};
    frame_request asked = {one->path, run->reading, .frame = ANY};
    if (run->recorded)
        check_dump(run, &asked, &told);
    else
        check_siblings(run, &asked, one->stem, &told);
    run->supplied += told.result == PASSED && told.supplied;
    if (told.result == FAILED)
        note_failure(run, one, &told);
    else if (told.result == PASSED && is_in_baseline(&run->known, one))
        told.result = FIXED;
    run->totals[told.result]++;

    if (told.result == FAILED || told.result == FIXED || run->verbose || reporting_json())
        report_case(run, one, &told);
    if (run->html && told.result != PASSED && told.result != SKIPPED) {
        enter_page(run->html);
        report_case(run, one, &told);
        if (told.has_shots && told.result != FIXED && has_room_for_pictures(run->html))
            report_shots(told.shots, &told.pictures);
        leave_page(run->html);
    }
    free_shots(&told);
    free(told.cause);
}

static void report_totals(suite *run, bool has_baseline)
{
    begin_item("totals", 0, "cases:");
    for (outcome result = PASSED; result < (has_baseline ? OUTCOME_COUNT : KNOWN); result++)
        put_number(outcome_names[result], (double)run->totals[result]);
    if (run->supplied || reporting_json())
        put_number("supplied", (double)run->supplied);
    if (reporting_json() && run->both.sides[1].name)
        put_text("renderer", run->both.sides[1].name);
    if (run->supplied)
        put_remark("Supplied: passed on pixels from the capture's own memory, as a test of the "
                   "video interface does.");
    end_item();
}

int verify_main(int argc, char **argv)
{
    static suite run = {.hunt = {.both = &run.both, .command = ANY}, .reading.quiet = true};
    case_finder finder = {.on_case = run_case, .user = &run};
    const char *known = NULL;
    const char *saved = NULL;
    const char *html = NULL;
    bool json = false;
    const option_spec options[] = {
        RIVAL_OPTIONS(&run.both),
        {"recorded", NULL, "check emulators' dumps against the pixels that they hold",
         .flag = &run.recorded},
        {"skip", "NAME", "leave out folders and files of this name; may be repeated",
         .list = &finder.skipped_names},
        {"baseline", "FILE", "the cases that this lists are known to fail", .text = &known},
        {"save-baseline", "FILE", "write the list of the cases that fail", .text = &saved},
        HTML_OPTION(&html),
        {"verbose", NULL, "name every case, and the command at fault", .flag = &run.verbose,
         .letter = 'v'},
        {"json", NULL, "print one object for each case and group, and one with the totals",
         .flag = &json},
        RSP_OPTION(&run.reading),
    };
    const usage form = {
        "DIR...",
        "Runs each NAME.task.gz or NAME.rdp.gz under the folders, and checks it against the\n"
        "NAME.want.gz, NAME.console.gz, NAME.vi.png or NAME.rgba.gz beside it. Failures are\n"
        "grouped by stage and state. Exits 1 if any is not in the baseline.\n",
        1, INT_MAX};
    char **paths = parse_options(argc, argv, &form, options, COUNT(options));
    if (run.both.backends.count + run.both.peers.count > 1)
        die("give one --backend or --peer, not both");
    choose_rivals(&run.both);
    report_as_json(json);
    if (known)
        run.known = read_baseline(known);
    if (known && !(saved && is_same_file(facts_of_path(known), facts_of_path(saved))))
        protect_input(known);
    output *new_baseline = saved ? open_output(saved) : NULL;
    run.html = html ? open_page(html, "verify", paths[0]) : NULL;

    find_cases(&finder, paths);
    const uint64_t *totals = run.totals;
    if (!(totals[PASSED] + totals[FAILED] + totals[KNOWN] + totals[FIXED]))
        die("found no case with an expected result that can be checked");
    if (new_baseline) {
        write_output(new_baseline, run.failures.bytes, run.failures.count);
        close_output(new_baseline);
    }
    if (run.html) {
        enter_page(run.html);
        report_totals(&run, known);
        leave_page(run.html);
        close_page(run.html);
    }
    report_tally(&run.groups);
    report_totals(&run, known);

    close_search(&run.hunt);
    close_rivals(&run.both);
    close_replayer(&run.expected);
    free_tally(&run.groups);
    free_baseline(&run.known);
    free(run.failures.bytes);
    free(finder.skipped_names.items);
    return totals[FAILED] ? EXIT_DIFFERENT : EXIT_SUCCESS;
}
