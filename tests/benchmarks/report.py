"""Writes what was measured into the listing and docs/speed.md, and draws it."""

import os
import platform
import re
from pathlib import Path

import llvmlite.binding as llvm
import numba
from matplotlib.figure import Figure
from rows import Ratio, seconds, times

from hof_numba.plots._style import NEGATIVE, PAGE_WIDTH, POSITIVE, render

ROOT = Path(__file__).parents[2]
PAGE, LISTING = ROOT / "docs/speed.md", ROOT / "figures/benchmarks.md"
NOT_DRAWN = "knowledge", "transform"
# The rows that the page repeats: how their work begins, and their baseline.
HEADLINES = [
    ("`assess` on Heart", "a forest"),
    ("`assess` on sonar", "a forest"),
    ("`assess` on Adult", "a forest"),
    ("`assess` on 500", "a forest"),
    ("`find_rules`, AND on Adult", "a random forest"),
    ("`find_rules`, AND of 3 on WBC3", "pycontree"),
    ("`find_rules`, AND of 2 on Heart", "optikon"),
    ("`find_rules`, AND of 3 on WBC3", "pysubgroup"),
    ("`find_rules` by r2 on diabetes", "pysubgroup"),
    ("Chess OR", "pyfim"),
]


def table(kind, rows):
    lines = [kind.HEADER, ["---"] * len(kind.HEADER)]
    lines += [row.cells() for row in rows if isinstance(row, kind)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def tables(rows):
    return "\n\n".join(table(kind, rows) for kind in dict.fromkeys(map(type, rows)))


def headlines(ratios):
    lines = [["Work", "Ours", "Baseline", "Its time", "Times as fast"], ["---"] * 5]
    for work, baseline in HEADLINES:
        for row in ratios:
            if row.work.startswith(work) and row.baseline.startswith(baseline):
                theirs = row.baseline, seconds(row.theirs), times(row.ratio)
                lines.append([row.work, seconds(row.ours), *theirs])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def write(rows_by_part):
    """Each part has a place of its name on one of the pages."""
    drawn = [row for part, rows in rows_by_part.items() if part not in NOT_DRAWN for row in rows]
    ratios = [row for row in drawn if isinstance(row, Ratio) and row.theirs]
    picture = render(lambda: draw(ratios), "png")
    parts = {part: tables(rows) for part, rows in rows_by_part.items()}
    fill_in({"machine": machine(), "headlines": headlines(ratios), **parts})
    (ROOT / "figures/speed.png").write_bytes(picture)


def fill_in(parts):
    pages = {path: path.read_text("utf-8") for path in (PAGE, LISTING)}
    for name, text in parts.items():
        start, end = f"<!-- {name} -->\n", "<!-- end -->"
        assert any(start in page for page in pages.values()), name
        for path, page in pages.items():
            pages[path] = re.sub(f"{start}.*?{end}", f"{start}{text}\n\n{end}", page, flags=re.S)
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
    ax.set_xlim(min(row.ratio for row in ratios) / 2, 100 * max(row.ratio for row in ratios))
    ax.set_xticks([1, 100, 10_000], ["1", "100", "10,000"])
    ax.minorticks_off()
    keys = {"met": ("o", POSITIVE), "missed": ("o", NEGATIVE), "target": ("|", "black")}
    for label, (marker, colour) in keys.items():
        ax.plot([], [], marker, color=colour, label=label)
    ax.legend(loc="lower right")
    return figure
