/* Pixels and time for each state key, for bench --keys. */
#include "tools/cli/commands/keys.h"
#include "tools/cli/describe/fields.h"

#include <halftexel/inspect.h>
#include <math.h>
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

static void stop_clock(void *user)
{
    ((key_table *)user)->stop = seconds_now();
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

/* The time since the last report includes decoding the commands between, so the rows add up. */
static void count_work(void *user, const htx_report *report)
{
    key_table *table = user;
    key_row *row = find_row(table, report);
    row->seconds += table->stop - table->start - table->clock_cost;
    row->pixels += report->pixels;
    row->calls += report->count;
    table->start = seconds_now();
}

/* What two readings of the clock differ by with nothing between them. */
static double cost_of_clock(void)
{
    double least = 1;
    for (int i = 0; i < 1000; i++) {
        double start = seconds_now();
        least = fmin(least, seconds_now() - start);
    }
    return least;
}

/* A task has a row of its own, and its commands are drawn after it. Faults were told before. */
static void replay(key_table *table, replayer *drawer, const record_list *capture,
                   size_t first_timed)
{
    restart_replayer(drawer);
    for (size_t i = 0; i < first_timed; i++) {
        htx_record record = record_at(capture, i);
        play_record(drawer, &record);
    }
    htx_observe(drawer->context, &(htx_observer){.after_work = count_work,
                                                 .user = table,
                                                 .whole_runs = true,
                                                 .before_report = stop_clock});
    for (size_t i = first_timed; i < capture->count; i++) {
        htx_record record = record_at(capture, i);
        if (record.words) {
            append_words(&drawer->waiting, record.words, htx_command_length(record.words[0]));
            continue;
        }
        table->start = seconds_now();
        run_waiting(drawer);
        if (!is_task(record.kind)) {
            play_record(drawer, &record);
            continue;
        }
        table->start = seconds_now();
        lower_task(drawer, &record, &drawer->waiting);
        stop_clock(table);
        const char *rsp = rsp_used(drawer);
        count_work(table, &(htx_report){.key = "tasks", .kernels = rsp ? rsp : "", .count = 1});
    }
    table->start = seconds_now();
    run_waiting(drawer);
    htx_observe(drawer->context, NULL);
}

void measure_keys(key_table *table, replayer *drawer, const record_list *capture,
                  size_t first_timed, uint64_t replays)
{
    table->clock_cost = cost_of_clock();
    for (uint64_t done = 0; done < replays; done++) {
        for (size_t i = 0; i < table->count; i++) {
            key_row *row = table->rows[i];
            *row = (key_row){row->key, row->kernels, .best = row->best};
        }
        replay(table, drawer, capture, first_timed);
        for (size_t i = 0; i < table->count; i++) {
            key_row *row = table->rows[i];
            if (done == 0 || row->seconds < row->best)
                row->best = fmax(row->seconds, 0);
        }
    }
    if (table->count)
        qsort(table->rows, table->count, sizeof(void *), compare_times);
}

void put_keys(const key_table *table, double frames)
{
    begin_array("keys");
    for (size_t i = 0; i < table->count; i++) {
        const key_row *row = table->rows[i];
        begin_group(NULL);
        put_text("key", row->key);
        put_text("kernels", row->kernels);
        put_number("ms_per_frame", 1e3 * row->best / frames);
        put_number("calls_per_frame", (double)row->calls / frames);
        put_number("pixels_per_frame", (double)row->pixels / frames);
        end_group();
    }
    end_array();
}

void print_keys(const key_table *table, double frames)
{
    print("\n%s  %9s %9s %10s %8s  key, and the kernels that drew it%s\n", style(FAINT), "ms/frame",
          "per frame", "pixels", "ns/pixel", style(PLAIN));
    double total = 0;
    for (size_t i = 0; i < table->count; i++) {
        const key_row *row = table->rows[i];
        double ms = 1e3 * row->best / frames;
        double pixels = (double)row->pixels / frames;
        total += ms;
        print("  %9.4f %9.1f ", ms, (double)row->calls / frames);
        if (row->pixels)
            print("%10.0f %8.2f", pixels, 1e6 * ms / pixels);
        else
            print("%19s", "");
        print("  %s: %s\n", row->key, row->kernels);
    }
    print("  %9.4f %29s  in all\n", total, "");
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
