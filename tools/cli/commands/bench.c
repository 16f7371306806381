/* halftexel bench */
#include "tools/cli/commands/keys.h"
#include "tools/cli/compare/difference.h"

#include <halftexel/inspect.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* A fast contender replays for this long in each turn, so that it is also timed with the code and
 * the branch history in the processor, as it would be in an emulator. */
static const double TURN_SECONDS = 0.02;

static const char *const layout_names[] = {"words", "console"};

typedef struct contender {
    renderer_choice choice;
    renderer drawer;
    char *label;

    /* For the current file. */
    double best; /* seconds for a replay; infinite if it cannot be timed */
    double reference_share;
    uint64_t replays, differing_bytes;

    /* Over all files. */
    double log_speedups, worst_speedup;
} contender;

typedef struct contest {
    contender *all;
    size_t count, capacity, ours; /* peers come last */
    input_options reading;
    uint32_t replays, milliseconds;
    bool vi, json, keys;
    double frames;
    picture screen;
} contest;

static void replay(contest *run, contender *one, const char *path)
{
    input in;
    must(open_input(&in, path, &run->reading));
    prepare_renderer(&one->drawer, &one->choice, in.header.rdram_size);
    double scanning = 0;
    for (htx_record record; next_record(&in, &record);) {
        survive(&in, play_record(&one->drawer, &record));
        if (run->vi && record.kind == HTX_RECORD_END_FRAME) {
            double start = seconds_now();
            scanning += scan_out(&one->drawer, &run->screen) ? seconds_now() - start : INFINITY;
        }
    }
    must(!in.failed);
    run->reading.quiet = true;
    run->frames = (double)in.frames;
    close_input(&in);
    one->best = fmin(one->best, fmax(run->vi ? scanning : one->drawer.seconds, 1e-9));
    one->replays++;
}

/* Contenders take turns, so that a busy spell of the machine falls on all of them. */
static void hold_rounds(contest *run, const char *path)
{
    contender *end = run->all + run->count;
    for (contender *one = run->all; one < end; one++) {
        one->best = INFINITY;
        one->replays = 0;
    }
    run->reading.quiet = false;
    double deadline = seconds_now() + run->milliseconds / 1e3;
    for (uint32_t round = 0; round < run->replays || seconds_now() < deadline; round++) {
        progress("%s: round %u", path, round + 1);
        for (contender *one = run->all; one < end; one++) {
            double turn_end = fmin(seconds_now() + TURN_SECONDS, deadline);
            do
                replay(run, one, path);
            while (seconds_now() < turn_end);
        }
    }

    for (contender *one = run->all; one < end; one++) {
        htx_stats stats = htx_get_stats(one->drawer.context);
        one->reference_share =
            stats.pixels ? (double)stats.reference_pixels / (double)stats.pixels : 0;
        memory_difference found = compare_all_memory(&run->all->drawer, &one->drawer);
        one->differing_bytes = found.rdram_bytes + found.hidden_bytes;
    }
}

/* What speed-ups are measured from: the fastest peer, or else the first contender. */
static const contender *baseline(const contest *run)
{
    const contender *chosen = run->all;
    for (const contender *one = run->all + run->ours; one < run->all + run->count; one++)
        if (isfinite(one->best) && (!chosen->choice.peer || one->best < chosen->best))
            chosen = one;
    return chosen;
}

static void print_figures(const contest *run, const contender *one)
{
    if (!isfinite(one->best)) {
        print("\"ms_per_frame\":null");
        return;
    }
    print("\"ms_per_frame\":%.6g,\"speedup\":%.4g", 1e3 * one->best / run->frames,
          baseline(run)->best / one->best);
    if (!one->choice.peer)
        print(",\"reference_share\":%.6g,\"backend\":\"%s\",\"threads\":%u,\"layout\":\"%s\"",
              one->reference_share, one->drawer.name, one->choice.threads,
              layout_names[one->choice.layout]);
}

static void print_object(const contest *run, const char *path, const key_table *keys)
{
    print_json_member("{", "file", path);
    print(",\"frames\":%.0f,\"timed\":\"%s\",", run->frames, run->vi ? "scanout" : "drawing");
    print_figures(run, run->all);
    print_json_member(",", "baseline", baseline(run)->label);
    print(",\"contenders\":[");
    for (const contender *one = run->all; one < run->all + run->count; one++) {
        print_json_member(one == run->all ? "{" : ",{", "name", one->label);
        print(",\"peer\":%s,\"replays\":%" PRIu64 ",\"differing_bytes\":%" PRIu64 ",",
              json_bool(one->choice.peer), one->replays, one->differing_bytes);
        print_figures(run, one);
        print("}");
    }
    print("]");
    if (run->keys) {
        print(",\"keys\":[");
        print_keys(keys, run->frames, true);
        print("]");
    }
    print("}\n");
}

static void print_table(const contest *run, const char *path, const key_table *keys)
{
    print("%s", style(BOLD));
    print_name(path);
    print("%s: %.0f frame%s%s\n", style(PLAIN), run->frames, plural((uint64_t)run->frames),
          run->vi ? ", scanout alone" : "");
    print("%s  %-30s %9s %9s %10s  final memory%s\n", style(FAINT), "", "ms/frame", "speed-up",
          "reference", style(PLAIN));
    for (const contender *one = run->all; one < run->all + run->count; one++) {
        print("  %-30s ", one->label);
        if (isfinite(one->best))
            print("%9.4f %8.2fx ", 1e3 * one->best / run->frames, baseline(run)->best / one->best);
        else
            print("%19s ", "no scanout");
        if (one->choice.peer || run->vi)
            print("%10s", "");
        else
            print("%9.2f%%", 100 * one->reference_share);
        if (one->differing_bytes)
            print("  %s%" PRIu64 " bytes differ%s", style(RED), one->differing_bytes, style(PLAIN));
        print("%s\n", one == run->all || one->differing_bytes ? "" : "  same");
    }
    if (run->keys) {
        print("\n");
        print_keys(keys, run->frames, false);
    }
}

static void bench_file(contest *run, const char *path)
{
    require_file(path);
    hold_rounds(run, path);
    for (contender *one = run->all; one < run->all + run->ours; one++) {
        double speedup = baseline(run)->best / one->best;
        one->log_speedups += log(speedup);
        one->worst_speedup = fmin(one->worst_speedup, speedup);
    }
    key_table keys = {0};
    if (run->keys)
        measure_keys(&keys, &run->all->drawer, path, &run->reading, run->replays);
    (run->json ? print_object : print_table)(run, path, &keys);
    free_keys(&keys);
}

static void print_summary(const contest *run, size_t files)
{
    print("\n%sSpeed-up over %s, in %zu files%s\n", style(BOLD),
          baseline(run)->choice.peer ? "the fastest peer of each" : run->all->label, files,
          style(PLAIN));
    for (const contender *one = run->all; one < run->all + run->ours; one++)
        print("  %-30s geometric mean %.2fx, worst %.2fx\n", one->label,
              exp(one->log_speedups / (double)files), one->worst_speedup);
}

static void enter(contest *run, renderer_choice choice, char *label)
{
    run->all = reserve(run->all, &run->capacity, run->count + 1, sizeof *run->all);
    run->all[run->count++] =
        (contender){.choice = choice, .label = tame(label), .worst_speedup = INFINITY};
    run->ours += !choice.peer;
}

static void enter_backend(contest *run, htx_backend backend, const text_list *threads,
                          const text_list *layouts)
{
    for (size_t t = 0; t == 0 || t < threads->count; t++) {
        for (size_t l = 0; l == 0 || l < layouts->count; l++) {
            renderer_choice choice = {.backend = backend, .threads = 1};
            if (threads->count)
                choice.threads = parse_number("--threads", threads->items[t], 1, HTX_THREADS_MAX);
            if (layouts->count)
                choice.layout = (htx_layout)parse_choice("--layout", layouts->items[l],
                                                         layout_names, COUNT(layout_names));
            enter(run, choice,
                  format_text(choice.threads > 1 ? "%s%s, %u threads" : "%s%s",
                              htx_backend_name(backend),
                              choice.layout == HTX_LAYOUT_CONSOLE ? ", console order" : "",
                              choice.threads));
        }
    }
}

int bench_main(int argc, char **argv)
{
    contest run = {.replays = 3, .milliseconds = 500};
    text_list backends = {0};
    text_list threads = {0};
    text_list layouts = {0};
    text_list peers = {0};
    const option_spec options[] = {
        {"backend", "NAME", "time this one (default: all; with --json or --keys, auto)",
         .list = &backends},
        {"threads", "N", "draw on this many threads (default 1)", .list = &threads},
        {"layout", "NAME", "keep RDRAM as words (the default) or in console order",
         .list = &layouts},
        {"peer", "LIB.so", "time this outside renderer too", .list = &peers},
        {"vi", NULL, "time scanout, not drawing", .flag = &run.vi},
        {"keys", NULL, "give the first back end's pixels and time per state key",
         .flag = &run.keys},
        {"replays", "N", "replay at least this often (default 3)", .number = &run.replays,
         .least = 1, .most = INT_MAX},
        {"time", "MS", "and for at least this long on each file (default 500)",
         .number = &run.milliseconds, .most = INT_MAX},
        {"json", NULL, "print one object for each file, one a line", .flag = &run.json},
        INPUT_OPTIONS(&run.reading),
    };
    const usage form = {"FILE...",
                        "Times whole replays of captures, and gives the best. The first four "
                        "options may be repeated.\n",
                        1, INT_MAX};
    char **paths = parse_options(argc, argv, &form, options, COUNT(options));

    for (size_t i = 0; i < backends.count; i++)
        enter_backend(&run, parse_backend(backends.items[i]), &threads, &layouts);
    if (!backends.count && (run.json || run.keys))
        enter_backend(&run, HTX_BACKEND_AUTO, &threads, &layouts);
    else if (!backends.count)
        for (htx_backend backend = HTX_BACKEND_REF; backend < HTX_BACKEND_COUNT; backend++)
            if (htx_backend_available(backend))
                enter_backend(&run, backend, &threads, &layouts);
    for (size_t i = 0; i < peers.count; i++)
        enter(&run, (renderer_choice){.peer = peers.items[i]}, format_text("%s", peers.items[i]));

    size_t files = 0;
    for (; paths[files]; files++)
        bench_file(&run, paths[files]);
    if (files > 1 && run.count > 1 && !run.json)
        print_summary(&run, files);

    for (contender *one = run.all; one < run.all + run.count; one++) {
        close_renderer(&one->drawer);
        free(one->label);
    }
    void *blocks[] = {run.all,       run.screen.pixels, backends.items,
                      threads.items, layouts.items,     peers.items};
    for (size_t i = 0; i < COUNT(blocks); i++)
        free(blocks[i]);
    return EXIT_SUCCESS;
}
