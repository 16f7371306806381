/* benchmarks [--benchmark_FLAG...] [CAPTURE...] */
#include "bench/suites.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    bench_parse_flags(&argc, argv);
    add_kernel_benchmarks();
    add_s2dex_benchmarks();
    add_tile_map_benchmarks();
    add_model_benchmarks();
    for (int i = 1; i < argc; i++) {
        if (!add_capture_benchmarks(argv[i])) {
            (void)fprintf(stderr, "%s: neither a flag nor a readable capture\n", argv[i]);
            return 2;
        }
    }
    return bench_run();
}
