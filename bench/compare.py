#!/usr/bin/env python3
"""compare.py BEFORE.json AFTER.json: two runs of the benchmarks, side by side.

Both files come from --benchmark_out with --benchmark_repetitions."""
import json
import sys


def read(path: str) -> dict[str, dict[str, float]]:
    """For each benchmark, its median and its standard deviation, in microseconds."""
    scales = {"ns": 1e-3, "us": 1.0, "ms": 1e3, "s": 1e6}
    rows: dict[str, dict[str, float]] = {}
    try:
        with open(path, encoding="utf-8") as file:
            for entry in json.load(file)["benchmarks"]:
                if entry.get("aggregate_name") in ("median", "stddev"):
                    time = entry["real_time"] * scales[entry["time_unit"]]
                    rows.setdefault(entry["run_name"], {})[entry["aggregate_name"]] = time
    except OSError as error:
        sys.exit(f"{path}: {error.strerror}")
    except (ValueError, KeyError, TypeError):
        sys.exit(f"{path}: not the output of --benchmark_out")
    if not rows:
        sys.exit(f"{path}: no medians; run with --benchmark_repetitions")
    return rows


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    before, after = read(sys.argv[1]), read(sys.argv[2])
    names = [name for name in before if name in after]
    if not names:
        sys.exit("the two runs have no benchmark in common")
    print(f"{'':48}{'before, us':>12}{'after, us':>12}{'speed-up':>10}")
    for name in names:
        old, new = before[name], after[name]
        is_noise = abs(old["median"] - new["median"]) <= old["stddev"] + new["stddev"]
        print(f"{name:48}{old['median']:12.2f}{new['median']:12.2f}"
              f"{old['median'] / new['median']:9.2f}x{' ~' if is_noise else ''}")


if __name__ == "__main__":
    main()
