/* halftexel fuzz */
#include "tools/cli/describe/fields.h"
#include "tools/cli/replayer.h"
#include "tools/generator/generator.h"

#include <stdlib.h>

static bool run_peer(void *user, void *rdram, uint8_t *hidden, uint32_t base, const uint32_t *words,
                     size_t count)
{
    const peer *outside = user;
    if (!outside->reset(rdram, hidden, HTX_RDRAM_MAX))
        return false;
    if (outside->take_hidden)
        outside->take_hidden(base / 2, GEN_WINDOW / 2);
    outside->run(words, count);
    if (outside->give_hidden)
        outside->give_hidden(base / 2, GEN_WINDOW / 2);
    return true;
}

static void show_progress(const gen_report *report)
{
    progress("%" PRIu64 " cases, %" PRIu64 " pixels", report->cases, report->pixels);
}

static void save_case(const gen_options *options, uint64_t number, const char *path)
{
    htx_writer writer = {write_output, open_output(path)};
    htx_status status = gen_record_case(options, number, &writer);
    if (status != HTX_OK)
        die("%s: %s", path, htx_status_text(status));
    close_output(writer.user);
}

static void put_counts(const gen_report *report)
{
    put_number("cases", (double)report->cases);
    put_number("display_lists", (double)report->lists);
    put_number("drew", (double)report->drew);
    put_number("pixels", (double)report->pixels);
    begin_group("kernels");
    for (size_t i = 0; i < report->kernel_count; i++)
        put_number(report->kernels[i].name, (double)report->kernels[i].cases);
    end_group();
}

static void report_run(const gen_options *options, const gen_report *report, const char *saved)
{
    if (!reporting_json()) {
        end_progress();
        gen_print_report(report, stdout);
        if (saved)
            print("%s\n", report->message);
    }
    begin_item("fuzz", 0, "%s%s%s:", style(saved ? RED : GREEN), saved ? "different" : "same",
               style(PLAIN));
    put_number("seed", (double)options->seed);
    if (saved) {
        put_number("case", (double)report->number);
        put_text("capture", saved);
    }
    if (reporting_json()) {
        put_flag("same", !saved);
        put_text("message", report->message);
        put_counts(report);
    }
    end_item();
}

int fuzz_main(int argc, char **argv)
{
    const char *backend = NULL;
    const char *peer_path = NULL;
    const char *target = NULL;
    uint32_t seed = 1;
    uint32_t first = 0;
    uint32_t cases = 10000;
    bool portable = false;
    bool no_hidden = false;
    bool json = false;
    const option_spec options[] = {
        {"backend", "NAME", "check this back end alone (default: all)", .text = &backend},
        PEER_OPTION(&peer_path),
        NO_HIDDEN_OPTION(&no_hidden),
        {"cases", "N", "how many to try (default 10000)", .number = &cases, .least = 1,
         .most = UINT32_MAX},
        {"seed", "N", "which series of cases (default 1)", .number = &seed, .most = UINT32_MAX},
        {"first", "N", "start at this case (default 0)", .number = &first, .most = UINT32_MAX},
        {"portable", NULL, "leave out what exact renderers disagree on, as --peer does",
         .flag = &portable},
        {"output", "OUT.rdp", "where a failing case goes (default fuzz-SEED-CASE.rdp.gz)",
         .text = &target, .letter = 'o'},
        {"json", NULL, "print one object", .flag = &json},
    };
    const usage form = {"",
                        "Compares a renderer with the reference on random RDP states and display "
                        "lists. At the\nfirst difference it saves the case as a capture, and exits "
                        "1.\n",
                        0, 0};
    parse_options(argc, argv, &form, options, COUNT(options));
    if (no_hidden && !peer_path)
        die("--no-hidden is for a --peer");
    report_as_json(json);

    gen_options run = {.seed = seed,
                       .first = first,
                       .cases = cases,
                       .backend = parse_only_backend(backend, peer_path),
                       .portable = portable || peer_path,
                       .on_case = show_progress};
    gen_peer outside = {run_peer, peer_path ? load_peer(peer_path) : NULL, no_hidden};
    run.peer = peer_path ? &outside : NULL;
    static gen_report report;
    gen_verdict verdict = gen_compare(&run, &report);
    if (verdict == GEN_TROUBLE)
        die("%s", report.message);

    char *saved = NULL;
    if (verdict == GEN_DIFFERENT) {
        saved = target ? format_text("%s", target)
                       : format_text("fuzz-%u-%" PRIu64 ".rdp.gz", seed, report.number);
        save_case(&run, report.number, saved);
    }
    report_run(&run, &report, saved);
    free(saved);
    unload_peer(outside.user);
    return (int)verdict;
}
