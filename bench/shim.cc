#include "bench/shim.h"

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

struct bench_state {
    benchmark::State &state;
};

static bool any_failed;

void bench_add(const char *name, bench_function *function, const void *argument, size_t size,
               bench_clock clock)
{
    const char *bytes = static_cast<const char *>(argument);
    auto run = [function, copy = std::vector<char>(bytes, bytes + size)](benchmark::State &state) {
        bench_state wrapped{state};
        function(&wrapped, copy.data());
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it
    auto *added = benchmark::RegisterBenchmark(name, run)->Unit(benchmark::kMicrosecond);
    if (clock == BENCH_OWN_CLOCK)
        added->UseManualTime();
    else
        added->UseRealTime();
}

bool bench_running(bench_state *state)
{
    benchmark::ClobberMemory();
    return state->state.KeepRunning();
}

void bench_took(bench_state *state, double seconds)
{
    state->state.SetIterationTime(seconds);
}

void bench_count(bench_state *state, const char *unit, double each_iteration)
{
    state->state.counters[unit] = {each_iteration, benchmark::Counter::kIsIterationInvariantRate};
}

void bench_label(bench_state *state, const char *text)
{
    state->state.SetLabel(text);
}

void bench_fail(bench_state *state, const char *message)
{
    state->state.SkipWithError(message);
    any_failed = true;
}

void bench_parse_flags(int *argc, char **argv)
{
    benchmark::Initialize(argc, argv);
}

int bench_run(void)
{
    size_t matched = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return any_failed || matched == 0;
}
