/* Pixels and time for each state key, for bench --keys. */
#include "tools/cli/commands/keys.h"

#include <halftexel/inspect.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right)
{
    const key_row *a = left;
    const key_row *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->kernels, b->kernels);
}

static int compare_times(const void *left, const void *right)
{
    const key_row *a = *(key_row *const *)left;
    const key_row *b = *(key_row *const *)right;
    return (a->best < b->best) - (a->best > b->best);
}

static void start_clock(void *user, const uint32_t *words, size_t count)
{
    (void)words;
    (void)count;
    ((key_table *)user)->start = seconds_now();
}

static key_row *find_row(key_table *table, const htx_report *report)
{
    key_row wanted = {.key = (char *)report->key, .kernels = (char *)report->kernels};
    key_row *const *found = tfind(&wanted, &table->tree, compare_names);
    if (found)
        return *found;
    key_row *row = allocate(sizeof *row);
    row->key = format_text("%s", report->key);
    row->kernels = format_text("%s", report->kernels);
    if (!tsearch(row, &table->tree, compare_names))
        die("out of memory");
    table->rows = reserve(table->rows, &table->capacity, table->count + 1, sizeof(void *));
    return table->rows[table->count++] = row;
}

static void count_work(void *user, const htx_report *report)
{
    key_table *table = user;
    double seconds = seconds_now() - table->start;
    key_row *row = find_row(table, report);
    row->seconds += seconds;
    row->pixels += report->pixels;
    row->calls++;
}

void measure_keys(key_table *table, renderer *drawer, const char *path,
                  const input_options *reading, uint32_t replays)
{
    htx_observe(drawer->context, &(htx_observer){start_clock, count_work, .user = table});
    for (uint32_t replay = 0; replay < replays; replay++) {
        for (size_t i = 0; i < table->count; i++) {
            key_row *row = table->rows[i];
            *row = (key_row){row->key, row->kernels, .best = row->best};
        }
        restart_renderer(drawer);
        must(play_file(drawer, path, reading));
        for (size_t i = 0; i < table->count; i++) {
            key_row *row = table->rows[i];
            if (replay == 0 || row->seconds < row->best)
                row->best = row->seconds;
        }
    }
    htx_observe(drawer->context, NULL);
    if (table->count)
        qsort(table->rows, table->count, sizeof(void *), compare_times);
}

void print_keys(const key_table *table, double frames, bool json)
{
    if (!json)
        print("%s  %9s %9s %10s %8s  key, and the kernels that drew it%s\n", style(FAINT),
              "ms/frame", "per frame", "pixels", "ns/pixel", style(PLAIN));
    for (size_t i = 0; i < table->count; i++) {
        const key_row *row = table->rows[i];
        double ms = 1e3 * row->best / frames;
        double calls = (double)row->calls / frames;
        double pixels = (double)row->pixels / frames;
        if (json) {
            print_json_member(i ? ",{" : "{", "key", row->key);
            print_json_member(",", "kernels", row->kernels);
            print(",\"ms_per_frame\":%.6g,\"calls_per_frame\":%.6g,\"pixels_per_frame\":%.1f}", ms,
                  calls, pixels);
            continue;
        }
        print("  %9.4f %9.1f ", ms, calls);
        if (row->pixels)
            print("%10.0f %8.2f", pixels, 1e6 * ms / pixels);
        else
            print("%19s", "");
        print("  %s: %s\n", row->key, row->kernels);
    }
}

void free_keys(key_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        key_row *row = table->rows[i];
        tdelete(row, &table->tree, compare_names);
        free(row->key);
        free(row->kernels);
        free(row);
    }
    free(table->rows);
}
