/* Google Benchmark for C. */
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench_state bench_state;

/* Sets up, repeats its work `while (bench_running(state))`, then counts it and cleans up. */
typedef void bench_function(bench_state *state, const void *argument);

/* BENCH_OWN_CLOCK: each iteration gives its time to bench_took(). */
typedef enum bench_clock { BENCH_WALL_CLOCK, BENCH_OWN_CLOCK } bench_clock;

/* Copies the name, and `size` bytes of the argument. */
void bench_add(const char *name, bench_function *function, const void *argument, size_t size,
               bench_clock clock);

bool bench_running(bench_state *state);
void bench_took(bench_state *state, double seconds);

/* Reports `unit` a second, given how many one iteration does. */
void bench_count(bench_state *state, const char *unit, double each_iteration);
void bench_label(bench_state *state, const char *text);

/* Ends this benchmark, and makes the program's exit status 1. */
void bench_fail(bench_state *state, const char *message);

/* Takes Google Benchmark's flags out of the arguments. */
void bench_parse_flags(int *argc, char **argv);

/* Runs what the flags select, and returns the exit status. */
int bench_run(void);

#ifdef __cplusplus
}
#endif
#endif
