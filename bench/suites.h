/* Each of these adds its benchmarks with bench_add(). */
#ifndef BENCH_SUITES_H
#define BENCH_SUITES_H

#include "bench/shim.h"

void add_kernel_benchmarks(void);
void add_s2dex_benchmarks(void);
void add_tile_map_benchmarks(void);
void add_model_benchmarks(void);

/* Each kernel benchmark as FOLDER/ROW-LENGTH.rdp. Says why, if it returns false. */
bool write_kernel_captures(const char *folder);

double seconds_now(void);

/* False if the capture cannot be read. */
bool add_capture_benchmarks(const char *path);

#endif
