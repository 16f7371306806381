#!/usr/bin/env python3
"""Turns the lines of `halftexel bench --json --peer ...` into the table and the chart of
docs/performance.md: chart.py CHART.svg < lines.json > table.md"""

import json
import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

COLORS = ["#1f6fb5", "#9cc3e4", "#d9822b"]
LEFT, WIDTH, TOP, ROW = 170, 520, 50, 24


@dataclass
class Scene:
    name: str
    peer: str
    peer_ms: float
    ms: dict[str, float]

    def speed_up(self, backend: str) -> float:
        return self.peer_ms / self.ms[backend]


def read_scene(line: str) -> Scene:
    run = json.loads(line)
    times = {one["name"]: one["ms_per_frame"] for one in run["contenders"]}
    ours = {one["name"]: one["ms_per_frame"] for one in run["contenders"] if not one["peer"]}
    path = Path(run["file"])
    name = path.name.split(".")[0]
    if path.parent.parent.name == "games":  # whose frames are in a folder for each game
        name = f"{path.parent.name}/{name}"
    return Scene(name, Path(run["baseline"]).stem, times[run["baseline"]], ours)


def table(scenes: list[Scene], backends: list[str]) -> str:
    rows = [["scene", "fastest peer", "its ms"] + [f"`{one}`" for one in backends]]
    rows.append(["---"] * len(rows[0]))
    for scene in scenes:
        ours = [f"{scene.speed_up(one):.1f}x" for one in backends]
        rows.append([scene.name, scene.peer, f"{scene.peer_ms:.2f}", *ours])
    return "\n".join("| " + " | ".join(row) + " |" for row in rows)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def chart(scenes: list[Scene], backends: list[str]) -> str:
    most = 10 * math.ceil(max(scene.speed_up(one) for scene in scenes for one in backends) / 10)
    bottom = TOP + ROW * len(scenes)
    bar = (ROW - 6) / len(backends)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 40}" '
        f'height="{bottom + 30}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, 20, "Times as fast as the fastest peer, on one thread"),
    ]
    for tick in range(0, most + 1, 10):
        x = LEFT + WIDTH * tick / most
        parts.append(f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="#ddd"/>')
        parts.append(text(x, bottom + 18, f"{tick}x", "middle"))
    for index, (backend, color) in enumerate(zip(backends, COLORS)):
        x = LEFT + 80 * index
        parts.append(f'<rect x="{x}" y="30" width="10" height="10" fill="{color}"/>')
        parts.append(text(x + 15, 39, backend))
        for row, scene in enumerate(scenes):
            parts.append(
                f'<rect x="{LEFT}" y="{TOP + ROW * row + 3 + bar * index:.0f}" height="{bar:.0f}" '
                f'width="{WIDTH * scene.speed_up(backend) / most:.0f}" fill="{color}"/>'
            )
    for row, scene in enumerate(scenes):
        parts.append(text(LEFT - 8, TOP + ROW * row + 16, scene.name, "end"))
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    scenes = [read_scene(line) for line in sys.stdin]
    backends = list(scenes[0].ms)
    Path(sys.argv[1]).write_text(chart(scenes, backends), encoding="utf-8")
    print(table(scenes, backends))


if __name__ == "__main__":
    main()
