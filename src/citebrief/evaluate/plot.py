"""The picture of a sweep: cost, word similarity and time, against eta."""

from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

from citebrief.errors import CitebriefError, require
from citebrief.evaluate.sweep import Sweep, Trial
from citebrief.read.lists import naming

STYLES = {"one-step": "o-", "iterative": "s--", "default": ":"}


def blank_figure(path: Path) -> Any:
    """Called before the sweep, so that a plot that cannot be drawn costs no waiting."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise CitebriefError(f"The plot's name must end in .png, .svg or .pdf, unlike {path}.")
    if not path.parent.is_dir():
        raise CitebriefError(f"Cannot write {path}: there is no such folder.")
    return require("matplotlib.figure", "plots").Figure(layout="constrained")


def draw(figure: Any, found: Sweep, path: Path) -> None:
    panels: dict[str, Callable[[Trial], float | None]] = {
        "Cost (lower is better)": lambda trial: trial.cost,
        "Word similarity (Spearman)": _similarity,
        "Seconds, counting included": lambda trial: trial.seconds + found.counting_seconds * (trial.law != "default"),
    }
    if all(_similarity(trial) is None for trial in found.trials):
        del panels["Word similarity (Spearman)"]
    etas = sorted({trial.eta for trial in found.trials if trial.eta})
    dimensions = sorted({trial.dimension for trial in found.trials})
    figure.set_size_inches(3.6 * len(panels) + 1.8, 3.8)
    for axes, (title, value) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
        for law, style in STYLES.items():
            for colour, dimension in enumerate(dimensions):
                values = {t.eta: value(t) for t in found.trials if (t.law, t.dimension) == (law, dimension)}
                heights = [values.get(eta, values.get(None)) for eta in etas]  # the default has no eta
                axes.plot(etas, heights, style, color=f"C{colour}", markersize=4, label=f"{law}, {dimension}")
        axes.set(title=title, xlabel="eta", xscale="log", yscale="log" if title.startswith("Cost") else "linear")
        axes.set_xticks(etas, [f"{eta:g}" for eta in etas])
        axes.set_xticks([], minor=True)
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), title="Law, dimension", loc="outside right center", frameon=False)
    with naming("write", path):
        figure.savefig(path, dpi=130)


def _similarity(trial: Trial) -> float | None:
    known = [value for value in trial.similarity.values() if value is not None]
    return fmean(known) if known else None
