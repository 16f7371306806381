/* kernel/CASE/LENGTH/BACKEND, and the floor that memcpy sets under them. */
#include "bench/suites.h"
#include "tools/generator/kernel_cases.h"

#include <string.h>

typedef struct kernel_choice {
    const kernel_case *row;
    uint32_t length;
    htx_backend backend;
} kernel_choice;

static bool matches_reference(bench_state *state, const gen_case *made, htx_backend backend)
{
    static gen_report report;
    gen_checker *checker = gen_open_checker(&(gen_options){.backend = backend}, &report);
    bool same = checker && gen_check(checker, made) == GEN_SAME;
    if (checker)
        gen_close_checker(checker);
    if (!same)
        bench_fail(state, report.message);
    return same;
}

static void label(void *state, const htx_report *report)
{
    bench_label(state, report->kernels);
}

static void time_kernel(bench_state *state, const void *argument)
{
    static built_case built;
    const kernel_choice *choice = argument;
    build_case(choice->row, choice->length, &built);
    if (!matches_reference(state, &built.made, choice->backend))
        return;
    htx_context *context = NULL;
    htx_desc desc = {.rdram_size = GEN_WINDOW, .backend = choice->backend};
    if (htx_create(&desc, &context) != HTX_OK) {
        bench_fail(state, "cannot make a context");
        return;
    }
    const uint32_t *work = built.made.words + built.work;
    size_t count = built.made.count - built.work;
    gen_stage(&built.made, context);
    htx_observe(context, &(htx_observer){.after_work = label, .user = state});
    gen_draw(&built.made, context);
    htx_observe(context, NULL);

    while (bench_running(state)) {
        clear_depth(choice->row, htx_get_desc(context)->rdram);
        htx_submit(context, work, count);
    }
    bench_count(state, "pixels", built.pixels);
    htx_destroy(context);
}

/* The least that a span can cost: two bytes a pixel copied, and one of hidden bits set. */
static void time_floor(bench_state *state, const void *argument)
{
    static uint16_t texels[STRIP_WIDTH], image[STRIP_ROWS][STRIP_WIDTH];
    static uint8_t hidden[STRIP_ROWS][STRIP_WIDTH];
    void *(*volatile copy)(void *, const void *, size_t) = memcpy; /* so that it is not dropped */
    void *(*volatile set)(void *, int, size_t) = memset;
    size_t length = *(const uint32_t *)argument;
    while (bench_running(state)) {
        for (size_t x = 0; x + length <= STRIP_WIDTH; x += length) {
            for (size_t y = 0; y < STRIP_ROWS; y++) {
                copy(&image[y][x], texels, 2 * length);
                set(&hidden[y][x], 3, length);
            }
        }
    }
    bench_count(state, "pixels", STRIP_WIDTH * STRIP_ROWS);
}

static bool write_bytes(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

bool write_kernel_captures(const char *folder)
{
    static built_case built;
    for (size_t i = 0; i < kernel_case_count * SPAN_LENGTH_COUNT; i++) {
        const kernel_case *row = &kernel_cases[i / SPAN_LENGTH_COUNT];
        uint32_t length = span_lengths[i % SPAN_LENGTH_COUNT];
        build_case(row, length, &built);
        char path[FILENAME_MAX];
        bool fits = (size_t)snprintf(path, sizeof path, "%s/%s-%u.rdp", folder, row->name, length) <
                    sizeof path;
        FILE *file = fits ? fopen(path, "wb") : NULL;
        bool written = file && gen_record(&built.made, &(htx_writer){write_bytes, file}) == HTX_OK;
        if (!(file && fclose(file) == 0 && written)) {
            perror(path);
            if (file)
                (void)remove(path);
            return false;
        }
    }
    return true;
}

void add_kernel_benchmarks(void)
{
    char name[128];
    for (size_t i = 0; i < SPAN_LENGTH_COUNT; i++) {
        (void)snprintf(name, sizeof name, "kernel/floor/%u/memcpy", span_lengths[i]);
        bench_add(name, time_floor, &span_lengths[i], sizeof *span_lengths, BENCH_WALL_CLOCK);
    }
    for (size_t i = 0; i < kernel_case_count * SPAN_LENGTH_COUNT; i++) {
        kernel_choice choice = {&kernel_cases[i / SPAN_LENGTH_COUNT],
                                span_lengths[i % SPAN_LENGTH_COUNT], HTX_BACKEND_REF};
        for (; choice.backend < HTX_BACKEND_COUNT; choice.backend++) {
            (void)snprintf(name, sizeof name, "kernel/%s/%u/%s", choice.row->name, choice.length,
                           htx_backend_name(choice.backend));
            if (htx_backend_available(choice.backend))
                bench_add(name, time_kernel, &choice, sizeof choice, BENCH_WALL_CLOCK);
        }
    }
}
