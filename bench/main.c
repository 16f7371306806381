/* benchmarks [--benchmark_FLAG...] [CAPTURE...]
 * benchmarks --write-captures FOLDER */
#include "bench/suites.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "--write-captures") == 0)
        return write_kernel_captures(argv[2]) ? 0 : 2;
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
