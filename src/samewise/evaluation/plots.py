"""Precision-recall plots."""

from collections.abc import Mapping
from itertools import cycle
from os import PathLike

from samewise.core.errors import InputError
from samewise.evaluation.curves import RECALL_LEVELS
from samewise.evaluation.folds import Trial


def plot_trials(trials: Mapping[str, Trial], path: str | PathLike[str], *, title: str = "") -> None:
    """Draw each named trial's interpolated precision. The ending of `path` gives the format."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError("Plots need Matplotlib: pip install 'samewise[plots]'.") from None
    figure = Figure(layout="constrained")
    axes = figure.subplots()
    for (name, trial), marker in zip(trials.items(), cycle("os^vDPX*")):
        axes.plot(RECALL_LEVELS, trial.precision(), marker=marker, markersize=4, label=name)
    axes.set(title=title, xlabel="Recall", ylabel="Precision")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(path)
