"""Writes what was measured into docs/speed.md and docs/benchmarks.md, and draws it."""

import os
import platform
import re
from pathlib import Path

import llvmlite.binding as llvm
import numba
from matplotlib.figure import Figure
from rows import Ratio, times

from hof_numba.plots._style import NEGATIVE, PAGE_WIDTH, POSITIVE, render

ROOT = Path(__file__).parents[2]
PAGES = ROOT / "docs/speed.md", ROOT / "docs/benchmarks.md"
NOT_DRAWN = "knowledge", "transform"


def table(kind, rows):
    lines = [kind.HEADER, ["---"] * len(kind.HEADER)]
    lines += [row.cells() for row in rows if isinstance(row, kind)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def tables(rows):
    return "\n\n".join(table(kind, rows) for kind in dict.fromkeys(map(type, rows)))


def write(rows_by_part):
    """Each part has a place of its name on one of the pages."""
    drawn = [row for part, rows in rows_by_part.items() if part not in NOT_DRAWN for row in rows]
    ratios = [row for row in drawn if isinstance(row, Ratio) and row.theirs]
    picture = render(lambda: draw(ratios), "png")
    fill_in({"machine": machine()} | {part: tables(rows) for part, rows in rows_by_part.items()})
    (ROOT / "figures/speed.png").write_bytes(picture)


def fill_in(parts):
    pages = {path: path.read_text("utf-8") for path in PAGES}
    for name, text in parts.items():
        start, end = f"<!-- {name} -->\n", "<!-- end -->"
        (path,) = (path for path, page in pages.items() if start in page)
        pages[path] = re.sub(f"{start}.*?{end}", f"{start}{text}\n\n{end}", pages[path], flags=re.S)
    for path, page in pages.items():
        path.write_text(page, "utf-8")


def machine():
    features = llvm.get_host_cpu_features()
    widest = next((f for f in ("avx512bw", "avx2", "neon") if features.get(f)), "no vectors")
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"Measured on {os.cpu_count()} cores of {names[0] if names else platform.machine()} "
        f"({llvm.get_host_cpu_name()}, {widest}), with Python {platform.python_version()} "
        f"and Numba {numba.__version__}."
    )


def in_short(cell):
    """Without the figures that a cell adds to its name."""
    return re.split(r": |, which |, in \d| \(the cores", cell)[0].replace("`", "")


def draw(ratios):
    figure = Figure(figsize=(PAGE_WIDTH, 0.8 + 0.185 * len(ratios)))
    ax = figure.subplots()
    for place, row in enumerate(ratios):
        colour = POSITIVE if row.ratio >= row.target else NEGATIVE
        ax.plot([1, row.ratio], [place, place], color=colour, linewidth=1)
        ax.plot(row.ratio, place, "o", color=colour, markersize=4)
        ax.plot(row.target, place, "|", color="black", markersize=8)
        ax.text(1.4 * max(1, row.ratio, row.target), place, times(row.ratio), va="center")
    labels = [f"{in_short(row.work)} vs {in_short(row.baseline)}" for row in ratios]
    ax.set_yticks(range(len(ratios)), labels, fontsize=7.5)
    ax.axvline(1, color="#999999", linewidth=0.8, zorder=0)
    ax.set(xscale="log", ylim=(len(ratios), -1), xlabel="Times as fast as the baseline")
    ax.set_xlim(0.05, 50 * max(row.ratio for row in ratios))
    ax.set_xticks([1, 100, 10_000], ["1", "100", "10,000"])
    ax.minorticks_off()
    keys = {"met": ("o", POSITIVE), "missed": ("o", NEGATIVE), "target": ("|", "black")}
    for label, (marker, colour) in keys.items():
        ax.plot([], [], marker, color=colour, label=label)
    ax.legend(loc="lower right")
    return figure
