/* halftexel bench */
#include "tools/cli/commands/keys.h"
#include "tools/cli/compare/memory.h"
#include "tools/cli/describe/fields.h"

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
    replayer drawer;
    char *label;

    /* For the current file. */
    double best; /* seconds for a replay; infinite if it cannot be timed */
    double reference_share;
    const char *rsp;
    uint64_t replays, differing_bytes;

    /* Over all files. */
    double log_speedups, worst_speedup;
} contender;

typedef struct contest {
    contender *all;
    size_t count, capacity, ours; /* peers come last */
    uint32_t scale;
    input_options reading;
    uint32_t replays, milliseconds, frame;
    bool vi, json, keys, no_draw, no_hidden;

    /* The current file. */
    input in;
    record_list capture;
    size_t first_timed; /* of its records */
    double frames;
    picture screen;
} contest;

/* Flushes after the last drawing are left out unless they are scanned out, since they would put the
 * same pixels into every contender's final memory. */
static void load(contest *run, const char *path)
{
    input *in = &run->in;
    must(open_input(in, path, &run->reading));
    clear_records(&run->capture);
    replayer checker = {0};
    prepare_replayer(&checker, &(renderer_choice){.no_draw = run->no_draw, .no_picture = true}, in);
    size_t needed = run->first_timed = 0;
    for (htx_record record; in->frames <= run->frame && next_record(in, &record);) {
        survive(in, play_record(&checker, &record));
        add_record(&run->capture, &record);
        if (run->vi || record.words || is_task(record.kind))
            needed = run->capture.count;
        if (record.kind == HTX_RECORD_END_FRAME && in->frames == run->frame)
            needed = run->first_timed = run->capture.count;
    }
    must(!in->failed && has_frame(in, run->frame));
    run->capture.count = needed;
    run->frames = run->frame == ANY ? (double)in->frames : 1;
    close_replayer(&checker);
    close_input(in);
}

/* Infinite for a peer that has no scanout. */
static double time_scanout(replayer *drawer, picture *screen)
{
    uint32_t registers[HTX_VI_REGISTER_COUNT];
    for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
        registers[i] = htx_get_vi_register(drawer->context, i);
    double start = seconds_now();
    if (!drawer->peer)
        scan_out(drawer, screen);
    else if (drawer->peer->scanout)
        drawer->peer->scanout(registers);
    else
        return INFINITY;
    return seconds_now() - start;
}

/* Faults were told while loading. */
static void replay(contest *run, contender *one)
{
    prepare_replayer(&one->drawer, &one->choice, &run->in);
    double scanning = 0;
    for (size_t i = 0; i < run->capture.count; i++) {
        htx_record record = record_at(&run->capture, i);
        play_record(&one->drawer, &record);
        if (run->vi && record.kind == HTX_RECORD_END_FRAME)
            scanning += time_scanout(&one->drawer, &run->screen);
        if (i + 1 == run->first_timed)
            scanning = one->drawer.seconds = 0;
    }
    run_waiting(&one->drawer);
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
    double deadline = seconds_now() + run->milliseconds / 1e3;
    for (uint32_t round = 0; round < run->replays || seconds_now() < deadline; round++) {
        progress("%s: round %u", path, round + 1);
        for (contender *one = run->all; one < end; one++) {
            double turn_end = fmin(seconds_now() + TURN_SECONDS, deadline);
            do
                replay(run, one);
            while (seconds_now() < turn_end);
        }
    }

    for (contender *one = run->all; one < end; one++) {
        htx_stats stats = htx_get_stats(one->drawer.context);
        one->reference_share =
            stats.pixels ? (double)stats.reference_pixels / (double)stats.pixels : 0;
        one->rsp = rsp_used(&one->drawer);
        memory_mismatch found = compare_memory(&run->all->drawer, &one->drawer, ALL_MEMORY);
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

static void put_figures(const contest *run, const contender *one)
{
    put_number("ms_per_frame", 1e3 * one->best / run->frames);
    if (isfinite(one->best))
        put_number("speedup", baseline(run)->best / one->best);
    if (one->choice.peer)
        return;
    put_number("reference_share", one->reference_share);
    put_text("backend", one->drawer.name);
    put_number("threads", one->choice.threads);
    put_number("scale", one->choice.scale);
    put_text("layout", layout_names[one->choice.layout]);
    if (one->rsp)
        put_text("rsp", one->rsp);
}

static const char *what_is_timed(const contest *run)
{
    if (run->vi)
        return "scanout";
    return run->no_draw ? "commands" : "drawing";
}

static void print_object(const contest *run, const char *path, const key_table *keys)
{
    begin_bare_item(NULL, 0);
    put_text("file", path);
    put_number("frames", run->frames);
    put_text("timed", what_is_timed(run));
    put_figures(run, run->all);
    put_text("baseline", baseline(run)->label);
    begin_array("contenders");
    for (const contender *one = run->all; one < run->all + run->count; one++) {
        begin_group(NULL);
        put_text("name", one->label);
        put_flag("peer", one->choice.peer);
        put_number("replays", (double)one->replays);
        put_number("differing_bytes", (double)one->differing_bytes);
        put_figures(run, one);
        end_group();
    }
    end_array();
    if (run->keys)
        put_keys(keys, run->frames);
    end_item();
}

static void print_table(const contest *run, const char *path, const key_table *keys)
{
    print("%s", style(BOLD));
    print_name(path);
    print("%s: %.0f frame%s", style(PLAIN), run->frames, plural((uint64_t)run->frames));
    if (run->vi || run->no_draw)
        print(", %s alone", what_is_timed(run));
    if (run->all->rsp)
        print(", rsp: %s", run->all->rsp);
    print("\n");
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
    if (run->keys)
        print_keys(keys, run->frames);
}

static void bench_file(contest *run, const char *path)
{
    load(run, path);
    hold_rounds(run, path);
    for (contender *one = run->all; one < run->all + run->ours; one++) {
        double speedup = baseline(run)->best / one->best;
        one->log_speedups += log(speedup);
        one->worst_speedup = fmin(one->worst_speedup, speedup);
    }
    key_table keys = {0};
    if (run->keys)
        measure_keys(&keys, &run->all->drawer, &run->capture, run->first_timed,
                     run->all->replays / 4 > run->replays ? run->all->replays / 4 : run->replays);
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
    choice.scale = run->scale;
    choice.no_draw = run->no_draw;
    choice.no_hidden = run->no_hidden;
    choice.no_picture = true;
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
    contest run = {.replays = 3, .milliseconds = 500, .frame = ANY, .scale = 1};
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
        {"no-draw", NULL, "time tasks making their commands, and draw nothing",
         .flag = &run.no_draw},
        SCALE_OPTION(&run.scale),
        FRAME_OPTION(&run.frame, "time this frame alone"),
        NO_HIDDEN_OPTION(&run.no_hidden),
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
    if (run.no_draw && (peers.count || run.vi || run.keys))
        die("--no-draw does not go with --peer, --vi or --keys");
    if (run.scale > 1 && peers.count)
        die("--scale does not go with --peer");
    report_as_json(run.json);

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
        close_replayer(&one->drawer);
        free(one->label);
    }
    free_records(&run.capture);
    void *blocks[] = {run.all,       run.screen.pixels, backends.items,
                      threads.items, layouts.items,     peers.items};
    for (size_t i = 0; i < COUNT(blocks); i++)
        free(blocks[i]);
    return EXIT_SUCCESS;
}
