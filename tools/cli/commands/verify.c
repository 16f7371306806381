/* halftexel verify */
#include "tools/cli/compare/difference.h"
#include "tools/cli/compare/expected.h"
#include "tools/cli/compare/shot.h"
#include "tools/cli/describe/fields.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

typedef enum outcome { PASSED, FAILED, SKIPPED, OUTCOME_COUNT } outcome;

typedef struct suite {
    renderer_choice choice;
    text_list skipped_names;
    bool verbose;
    renderer drawer, expected;
    uint64_t totals[OUTCOME_COUNT];
} suite;

/* With a screen, scans each frame out to it. */
static bool play_case(renderer *drawer, const renderer_choice *choice, const char *path,
                      bool staging_only, picture *screen)
{
    input in;
    if (!open_input(&in, path, &(input_options){.quiet = true}))
        return false;
    prepare_renderer(drawer, choice, &in);
    for (htx_record record; next_record(&in, &record);) {
        if (!staging_only || record.bytes)
            survive(&in, play_record(drawer, &record));
        if (screen && record.kind == HTX_RECORD_END_FRAME)
            scan_out(drawer, screen);
    }
    close_input(&in);
    return !in.failed;
}

static bool check_memory(suite *run, const char *path, const char *wanted)
{
    if (!play_case(&run->drawer, &run->choice, path, false, NULL) ||
        !play_case(&run->expected, &(renderer_choice){0}, path, true, NULL) ||
        !lay_expected(&run->expected, wanted, &run->drawer))
        return false;
    memory_difference found = compare_all_memory(&run->expected, &run->drawer);
    return !memory_differs(found) ||
           complain("%" PRIu64 " bytes of RDRAM and %" PRIu64 " of hidden bits differ, from 0x%06X",
                    found.rdram_bytes, found.hidden_bytes, found.first);
}

/* NAME.rgba is the bytes that htx_scanout() gives. */
static bool read_scanout(const char *path, picture *read)
{
    const unsigned stride = 4 * HTX_PICTURE_WIDTH;
    if (!case_stem(path, ".rgba"))
        return read_png(path, read);
    *read = new_picture(HTX_PICTURE_WIDTH, HTX_PICTURE_HEIGHT_MAX + 1);
    gzFile file = gzopen(path, "rb");
    int size = file ? gzread(file, read->pixels, stride * read->height) : -1;
    read->height = (unsigned)size / stride;
    return (gzclose(file) == Z_OK && size > 0 && (unsigned)size % stride == 0) ||
           complain("%s: cannot read it as rows of %d pixels", path, HTX_PICTURE_WIDTH);
}

static bool check_scanout(suite *run, const char *path, const char *wanted)
{
    shot sides[2] = {{.bits = 8}, {.bits = 8}};
    shot_difference found;
    bool same = play_case(&run->drawer, &run->choice, path, false, &sides[0].color) &&
                read_scanout(wanted, &sides[1].color) &&
                compare_shots(sides, (const char *const[]){"the scanout", wanted}, 0, &found) &&
                (!found.any.pixels ||
                 complain("%" PRIu64 " pixels of the scanout differ", found.any.pixels));
    free_shot(&sides[0]);
    free_shot(&sides[1]);
    return same;
}

static outcome check_case(suite *run, const char *path, size_t stem)
{
    char *scanout = find_sibling(path, stem, ".vi.png");
    if (!scanout)
        scanout = find_sibling(path, stem, ".rgba");
    char *memory = find_sibling(path, stem, ".console");
    if (!memory)
        memory = find_sibling(path, stem, ".want");
    bool scans = scanout && !run->choice.peer;

    outcome result = SKIPPED;
    if (memory || scans)
        result = (!memory || check_memory(run, path, memory)) &&
                         (!scans || check_scanout(run, path, scanout))
                     ? PASSED
                     : FAILED;
    else
        complain(scanout ? "a peer gives no picture" : "no expected result is beside it");
    free(scanout);
    free(memory);
    return result;
}

static void run_case(suite *run, const char *path, bool named)
{
    static const char *const words[] = {"passed", "failed", "skipped"};
    static const text_style styles[] = {GREEN, RED, YELLOW};
    size_t stem = case_stem(path, ".task");
    if (!stem) {
        stem = case_stem(path, ".rdp");
        char *task = stem && !named ? find_sibling(path, stem, ".task") : NULL;
        bool has_task = task;
        free(task);
        if (has_task) /* which stands for both */
            return;
    }
    if (!stem && named)
        die("%s: a case is NAME.rdp or NAME.task, gzipped or not", path);
    if (!stem)
        return;

    progress("%" PRIu64 " passed, %" PRIu64 " failed: %s", run->totals[PASSED], run->totals[FAILED],
             path);
    outcome result = check_case(run, path, stem);
    run->totals[result]++;
    if (result != FAILED && !run->verbose && !reporting_json())
        return;
    begin_item("case", 0, "%s%s%s", style(styles[result]), words[result], style(PLAIN));
    put_title("file", path);
    if (reporting_json())
        put_text("result", words[result]);
    if (result != PASSED)
        put_text("cause", complaint());
    end_item();
}

static bool is_skipped(const suite *run, const char *name)
{
    for (size_t i = 0; i < run->skipped_names.count; i++)
        if (strcmp(name, run->skipped_names.items[i]) == 0)
            return true;
    return name[0] == '.';
}

/* The folders that hold the one in hand, so that a link back to one is not followed for ever. */
typedef struct ancestor {
    struct stat kind;
    const struct ancestor *parent;
} ancestor;

static void run_path(suite *run, const char *path, const ancestor *parent)
{
    ancestor self = {.parent = parent};
    bool exists = stat(path, &self.kind) == 0;
    if (!exists && !parent)
        die("%s: %s", path, strerror(errno));
    if (!exists || S_ISREG(self.kind.st_mode))
        run_case(run, path, !parent);
    if (!exists || !S_ISDIR(self.kind.st_mode))
        return;
    for (const ancestor *at = parent; at; at = at->parent)
        if (at->kind.st_dev == self.kind.st_dev && at->kind.st_ino == self.kind.st_ino)
            return;

    struct dirent **names = NULL;
    int count = scandir(path, &names, NULL, alphasort);
    if (count < 0)
        die("%s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        char *inner =
            format_text("%s%s%s", path, has_suffix(path, "/") ? "" : "/", names[i]->d_name);
        if (!is_skipped(run, names[i]->d_name))
            run_path(run, inner, &self);
        free(inner);
        free(names[i]);
    }
    free(names);
}

int verify_main(int argc, char **argv)
{
    suite run = {0};
    const char *backend = NULL;
    bool json = false;
    const option_spec options[] = {
        BACKEND_OPTION(&backend),
        PEER_OPTION(&run.choice.peer),
        THREADS_OPTION(&run.choice.threads),
        NO_HIDDEN_OPTION(&run.choice.no_hidden),
        {"skip", "NAME", "leave out folders and files of this name; may be repeated",
         .list = &run.skipped_names},
        {"verbose", NULL, "name every case, not only those that fail", .flag = &run.verbose,
         .letter = 'v'},
        {"json", NULL, "print one object for each case, and one with the totals", .flag = &json},
    };
    const usage form = {
        "DIR...",
        "Runs each NAME.task.gz or NAME.rdp.gz under the folders, and checks it against the\n"
        "NAME.want.gz, NAME.console.gz, NAME.vi.png or NAME.rgba.gz beside it.\nExits 1 if any "
        "fails.\n",
        1, INT_MAX};
    char **paths = parse_options(argc, argv, &form, options, COUNT(options));
    run.choice.backend = parse_only_backend(backend, run.choice.peer);
    report_as_json(json);

    for (; *paths; paths++)
        run_path(&run, *paths, NULL);
    if (!run.totals[PASSED] && !run.totals[FAILED])
        die("found no case with an expected result that can be checked");
    begin_item("totals", 0, "cases:");
    put_number("passed", (double)run.totals[PASSED]);
    put_number("failed", (double)run.totals[FAILED]);
    put_number("skipped", (double)run.totals[SKIPPED]);
    end_item();
    close_renderer(&run.drawer);
    close_renderer(&run.expected);
    free(run.skipped_names.items);
    return run.totals[FAILED] ? EXIT_DIFFERENT : EXIT_SUCCESS;
}
