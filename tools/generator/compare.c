/* Drawing each case on the reference and on the other side, and comparing all that they leave. */
#include "guarded.h"
#include "long_block.h"
#include "run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const unsigned thread_counts[THREAD_COUNTS] = {1, 2, 3, 7};

static void note_kernels(void *user, const htx_report *work)
{
    gen_report *report = user;
    for (const char *name = work->kernels; *name; name += *name == ' ') {
        char wanted[sizeof report->kernels->name] = "";
        size_t length = strcspn(name, " ");
        memcpy(wanted, name, at_most((uint32_t)length, sizeof wanted - 1));
        name += length;

        size_t i = 0;
        while (i < report->kernel_count && strcmp(report->kernels[i].name, wanted) != 0)
            i++;
        if (i == GEN_KERNELS_MAX)
            return;
        gen_kernel *kernel = &report->kernels[i];
        if (i == report->kernel_count) {
            memcpy(kernel->name, wanted, sizeof wanted);
            report->kernel_count++;
        }
        kernel->cases += !kernel->cases || kernel->last_case != report->number;
        kernel->last_case = report->number;
    }
}

static void keep_words(void *user, const htx_emitted *emitted)
{
    run *r = user;
    if (emitted->count <= LOWERED_WORDS_MAX - r->lowered_count) {
        memcpy(r->lowered + r->lowered_count, emitted->words, 4 * emitted->count);
        r->lowered_count += emitted->count;
    }
}

/* Most of a 3D task's bits reach no pixel, so its words are compared too. */
static void match_words(void *user, const htx_emitted *emitted)
{
    run *r = user;
    for (size_t i = 0; i < emitted->count && !r->words_differ && r->matched < r->lowered_count;
         i++) {
        r->words_differ = emitted->words[i] != r->lowered[r->matched];
        r->matched += !r->words_differ;
    }
}

static void collect(const run *r, side *s, htx_status status)
{
    s->status = status;
    if (r->options.peer)
        return;
    s->pixels = htx_get_stats(s->context).pixels;
    htx_get_tmem(s->context, s->tmem);
    if (htx_save_state(s->context, s->state, sizeof s->state) != HTX_OK)
        abort(); /* states have outgrown STATE_SIZE_MAX */
    if (r->made->scans_out) {
        memset(s->picture, 0, sizeof s->picture);
        htx_scanout(s->context, s->picture, 4 * HTX_PICTURE_WIDTH, sizeof s->picture);
    }
}

static const char *difference(run *r)
{
    const side *want = &r->want;
    const side *got = &r->got;
    uint32_t base = r->made->base;
    const uint8_t *wanted = want->rdram + base;
    if (got->context && htx_get_desc(got->context)->layout == HTX_LAYOUT_CONSOLE) {
        if (!r->have_console_order)
            gen_to_console_order(wanted, r->want_in_console_order);
        r->have_console_order = true;
        wanted = r->want_in_console_order;
    }
    if (got->status != want->status)
        return "the status";
    if (got->context && memcmp(got->tmem, want->tmem, sizeof got->tmem) != 0)
        return "TMEM";
    if (memcmp(got->rdram + base, wanted, GEN_WINDOW) != 0)
        return "RDRAM";
    if ((got->context || !r->options.peer->no_hidden) &&
        memcmp(got->hidden + base / 2, want->hidden + base / 2, GEN_WINDOW / 2) != 0)
        return "the hidden bits";
    if (!got->context)
        return NULL;
    if (memcmp(got->state, want->state, sizeof got->state) != 0)
        return "the saved state";
    if (r->made->scans_out && memcmp(got->picture, want->picture, sizeof got->picture) != 0)
        return "the scanout";
    return got->pixels != want->pixels ? "the count of pixels" : NULL;
}

static void run_peer(run *r, size_t count)
{
    const gen_case *made = r->made;
    const gen_peer *peer = r->options.peer;
    memcpy(r->got.rdram + made->base, made->memory, sizeof made->memory);
    memcpy(r->got.hidden + made->base / 2, made->hidden, sizeof made->hidden);
    bool ran = peer->run(peer->user, r->got.rdram, r->got.hidden, made->base, r->lowered, count);
    r->got.status = ran ? HTX_OK : HTX_ERR_IO;
}

const char *gen_compare_prefix(run *r, size_t count)
{
    side *sides[2] = {&r->want, &r->got};
    for (size_t i = 0; i < 2; i++) {
        side *s = sides[i];
        if (s->context) {
            gen_stage(r->made, s->context);
            collect(r, s, htx_submit(s->context, r->lowered, count));
        } else {
            run_peer(r, count);
        }
    }
    r->have_console_order = false;
    return difference(r);
}

static void draw_reference(run *r)
{
    const gen_case *made = r->made;
    r->lowered_count = 0;
    if (!gen_is_list(made))
        keep_words(r, &(htx_emitted){.words = made->words, .count = made->count});
    gen_stage(made, r->want.context);
    htx_set_sink(r->want.context, &(htx_sink){.on_words = keep_words, .user = r});
    collect(r, &r->want, gen_draw(made, r->want.context));
    r->have_console_order = false;

    gen_report *report = r->report;
    report->cases++;
    report->lists += gen_is_list(made);
    report->large += made->large;
    report->scanouts += made->scans_out;
    report->drew += memcmp(r->want.rdram + made->base, made->memory, GEN_WINDOW) != 0;
    report->pixels += htx_get_stats(r->want.context).pixels;
}

static gen_verdict trouble(const run *r, htx_status status)
{
    (void)snprintf(r->report->message, sizeof r->report->message, "%s", htx_status_text(status));
    return GEN_TROUBLE;
}

static gen_verdict judge(run *r)
{
    char word[64];
    (void)snprintf(word, sizeof word, "word %zu of those that the list emits", r->matched);
    const char *what = r->words_differ ? word : difference(r);
    if (what)
        gen_explain(r, what);
    return what ? GEN_DIFFERENT : GEN_SAME;
}

static htx_status create(const run *r, const side *s, htx_desc desc, htx_context **context)
{
    desc.rdram = s->rdram;
    desc.hidden = s->hidden;
    desc.rdram_size = r->options.rdram_size;
    return *context ? HTX_OK : htx_create(&desc, context);
}

static gen_verdict try_context(run *r, htx_backend backend, uint64_t layout, uint64_t threads,
                               bool observed)
{
    htx_context **context = &r->contexts[backend][layout][threads];
    htx_desc desc = {
        .backend = backend, .layout = (htx_layout)layout, .threads = thread_counts[threads]};
    htx_status status = create(r, &r->got, desc, context);
    if (status == HTX_ERR_THREAD && !GEN_HAS_THREADS)
        return GEN_SAME;
    if (status != HTX_OK)
        return trouble(r, status);

    r->got.context = *context;
    gen_stage(r->made, *context);
    htx_observer observer = {
        .after_work = note_kernels, .user = r->report, .whole_runs = r->report->number & 2};
    htx_observe(*context, observed ? &observer : NULL);
    r->matched = 0;
    r->words_differ = false;
    htx_set_sink(*context, observed ? &(htx_sink){.on_words = match_words, .user = r} : NULL);
    collect(r, &r->got, gen_draw(r->made, *context));
    htx_observe(*context, NULL);
    if (observed) {
        r->report->kernel_pixels += r->got.pixels;
        r->report->fallen_back += htx_get_stats(*context).reference_pixels;
    }
    return judge(r);
}

static gen_verdict try_backend(run *r, htx_backend backend)
{
    uint64_t number = r->report->number;
    if (backend == HTX_BACKEND_REF) { /* only its other layout is news, and it is slow */
        bool its_turn = r->options.backend == HTX_BACKEND_REF || number % 16 == 0;
        return its_turn ? try_context(r, backend, HTX_LAYOUT_CONSOLE, 0, false) : GEN_SAME;
    }
    gen_verdict verdict = try_context(r, backend, number & 1, 0, true);
    if (verdict == GEN_SAME)
        verdict = try_context(r, backend, ~number & 1, 0, false);
    for (uint64_t threads = 1; threads < THREAD_COUNTS && r->made->large && !verdict; threads++)
        verdict = try_context(r, backend, (number + threads) & 1, threads, false);
    return verdict;
}

static bool has_long_block(const run *r)
{
    const uint32_t *end = r->lowered + r->lowered_count;
    for (const uint32_t *at = r->lowered; at < end; at += htx_command_length(*at))
        if (is_long_block(at))
            return true;
    return false;
}

gen_verdict gen_check(run *r, const gen_case *made)
{
    r->made = made;
    draw_reference(r);
    if (r->options.peer) {
        /* A peer need not survive a lock-up. */
        if (r->want.status != HTX_OK || has_long_block(r))
            return GEN_SAME;
        run_peer(r, r->lowered_count);
        return judge(r);
    }
    gen_verdict verdict = GEN_SAME;
    for (htx_backend backend = HTX_BACKEND_REF; backend < HTX_BACKEND_COUNT && !verdict; backend++)
        if (r->options.backend ? backend == r->options.backend : htx_backend_available(backend))
            verdict = try_backend(r, backend);
    return verdict;
}

/* In a larger RDRAM, the next case may have its window at the other end. */
static void clear_window(const run *r, const side *s)
{
    memset(s->rdram + r->made->base, 0, GEN_WINDOW);
    memset(s->hidden + r->made->base / 2, 0, GEN_WINDOW / 2);
}

static bool is_clear(const uint8_t *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static gen_verdict try_cases(run *r, gen_source *source)
{
    size_t size = r->options.rdram_size;
    for (uint64_t i = 0; i < r->options.cases; i++) {
        r->report->number = r->options.first + i;
        if (r->options.on_case)
            r->options.on_case(r->report);
        gen_verdict verdict = gen_check(r, gen_make_case(source, r->report->number));
        if (verdict != GEN_SAME)
            return verdict;
        if (size > GEN_WINDOW) {
            clear_window(r, &r->want);
            clear_window(r, &r->got);
        }
    }
    if (size == GEN_WINDOW || (is_clear(r->got.rdram, size) && is_clear(r->got.hidden, size / 2)))
        return GEN_SAME;
    (void)snprintf(r->report->message, sizeof r->report->message,
                   "seed %" PRIu64 ": a case from %" PRIu64 " to %" PRIu64
                   " wrote outside its images",
                   r->options.seed, r->options.first, r->report->number);
    return GEN_DIFFERENT;
}

static htx_status open_run(run *r)
{
    gen_options *options = &r->options;
    if (options->peer)
        options->rdram_size = HTX_RDRAM_MAX;
    if (!options->rdram_size)
        options->rdram_size = GEN_WINDOW;
    size_t size = options->rdram_size;
    if (size % GEN_WINDOW || size > HTX_RDRAM_MAX || !htx_backend_name(options->backend))
        return HTX_ERR_ARGUMENT;

    r->want.rdram = gen_map_guarded(size);
    r->want.hidden = gen_map_guarded(size / 2);
    r->got.rdram = gen_map_guarded(size);
    r->got.hidden = gen_map_guarded(size / 2);
    if (!r->want.rdram || !r->want.hidden || !r->got.rdram || !r->got.hidden)
        return HTX_ERR_NO_MEMORY;
    return create(r, &r->want, (htx_desc){.backend = HTX_BACKEND_REF}, &r->want.context);
}

void gen_close_checker(run *r)
{
    for (size_t backend = 0; backend < HTX_BACKEND_COUNT; backend++)
        for (size_t i = 0; i < 2 * THREAD_COUNTS; i++)
            htx_destroy(r->contexts[backend][i % 2][i / 2]);
    htx_destroy(r->want.context);
    size_t size = r->options.rdram_size;
    gen_unmap_guarded(r->want.rdram, size);
    gen_unmap_guarded(r->want.hidden, size / 2);
    gen_unmap_guarded(r->got.rdram, size);
    gen_unmap_guarded(r->got.hidden, size / 2);
    free(r);
}

gen_checker *gen_open_checker(const gen_options *options, gen_report *report)
{
    *report = (gen_report){.message = "out of memory"};
    run *r = calloc(1, sizeof *r);
    if (!r)
        return NULL;
    report->message[0] = '\0';
    r->options = *options;
    r->report = report;
    htx_status status = open_run(r);
    if (status == HTX_OK)
        return r;
    trouble(r, status);
    gen_close_checker(r);
    return NULL;
}

gen_verdict gen_compare(const gen_options *options, gen_report *report)
{
    run *r = gen_open_checker(options, report);
    if (!r)
        return GEN_TROUBLE;
    gen_source *source =
        gen_open(options->seed, r->options.rdram_size, options->portable || options->peer);
    gen_verdict verdict = source ? try_cases(r, source) : trouble(r, HTX_ERR_NO_MEMORY);
    gen_close(source);
    gen_close_checker(r);
    return verdict;
}
