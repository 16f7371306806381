/* scene/NAME/BACKEND: whole replays of a capture. lower/NAME: its display lists, not drawn. */
#define _POSIX_C_SOURCE 200809L
#include "bench/suites.h"
#include "tools/common/loaded.h"

#include <halftexel/inspect.h>
#include <halftexel/s2dex.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

typedef struct capture_choice {
    const char *path;
    htx_desc desc;
    bool lowers_only;
} capture_choice;

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void count_words(void *total, const htx_emitted *emitted)
{
    *(size_t *)total += emitted->count;
}

/* From power-on. Only commands and tasks are on the clock. */
static void replay(bench_state *state, const loaded_capture *capture, const rig *on)
{
    double seconds = 0;
    htx_restart_player(on->player);
    for (size_t i = 0; i < capture->count; i++) {
        const htx_record *step = &capture->steps[i];
        double start = seconds_now();
        htx_status status = play_step(on, step);
        htx_finish(on->context);
        seconds += draws(step) ? seconds_now() - start : 0;
        if (status != HTX_OK) {
            bench_fail(state, htx_message(on->context));
            return;
        }
    }
    bench_took(state, seconds);
}

static void time_capture(bench_state *state, const void *argument)
{
    const capture_choice *choice = argument;
    loaded_capture capture;
    rig on = {0};
    htx_desc desc = choice->desc;
    bool ready = load_capture(choice->path, &capture);
    desc.rdram_size = capture.header.rdram_size;
    if (ready && open_rig(&on, desc)) {
        size_t words = 0;
        htx_sink sink = {.on_words = count_words, .skip_drawing = true, .user = &words};
        htx_set_sink(on.context, choice->lowers_only ? &sink : NULL);
        while (bench_running(state)) {
            words = 0;
            replay(state, &capture, &on);
        }
        bench_count(state, "frames", (double)capture.frames);
        if (choice->lowers_only)
            bench_count(state, "words", (double)words);
        else
            bench_count(state, "pixels", (double)htx_get_stats(on.context).pixels);
    } else {
        bench_fail(state, "cannot play the capture");
    }
    close_rig(&on);
    free_capture(&capture);
}

static void add(const char *group, const char *variant, capture_choice choice)
{
    const char *slash = strrchr(choice.path, '/');
    const char *file = slash ? slash + 1 : choice.path;
    char name[256];
    (void)snprintf(name, sizeof name, "%s/%.*s/%s", group, (int)strcspn(file, "."), file, variant);
    bench_add(name, time_capture, &choice, sizeof choice, BENCH_OWN_CLOCK);
}

bool add_capture_benchmarks(const char *path)
{
    loaded_capture capture;
    bool loaded = load_capture(path, &capture);
    bool has_tasks = capture.tasks > 0;
    free_capture(&capture);
    if (!loaded)
        return false;

    for (htx_backend backend = HTX_BACKEND_REF; backend < HTX_BACKEND_COUNT; backend++)
        if (htx_backend_available(backend))
            add("scene", htx_backend_name(backend),
                (capture_choice){.path = path, .desc.backend = backend});
    add("scene", "console-order",
        (capture_choice){.path = path, .desc.layout = HTX_LAYOUT_CONSOLE});
    if (has_tasks)
        add("lower", "s2dex", (capture_choice){.path = path, .lowers_only = true});
    return true;
}
