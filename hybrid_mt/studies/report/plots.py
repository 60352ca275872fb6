"""The report's plots, each as an address that holds its picture."""

import base64
import io
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hybrid_mt.studies.results import Record

_BLUE, _GREY = "#1f6fb2", "#8c959f"
# Users' names are text, not formulas. The salt keeps a picture the same from run to run.
_STYLE = {"text.parse_math": False, "svg.hashsalt": "study", "svg.fonttype": "none"}


class Plot(NamedTuple):
    description: str
    address: str


def plots_of(comparison: Record, summary: Record) -> list[Plot]:
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        return list(_plots(comparison, summary))


def _plots(comparison: Record, summary: Record) -> Iterator[Plot]:
    gains, systems = comparison["gains"], summary["systems"]
    label = f"BLEU over {comparison['baseline']}"
    yield _intervals(gains, label)
    selecting = [systems[name] for name in gains if "selection" in systems[name]]
    if len(selecting) > 2:
        yield _selection_curve(selecting, systems[comparison["baseline"]])
    if any("by_similarity" in gain for gain in gains.values()):
        yield _by_similarity(gains, label)


def _intervals(gains: Record, label: str) -> Plot:
    axes = _axes(height=0.9 + 0.3 * len(gains))
    for row, gain in enumerate(gains.values()):
        colour = _BLUE if gain["p"] < 0.05 else _GREY
        axes.hlines(row, gain["low"], gain["high"], color=colour)
        axes.plot(gain["bleu"], row, "o", color=colour)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(range(len(gains)), list(gains))
    axes.set(xlabel=label, ylim=(len(gains) - 0.5, -0.5))
    return _plot(axes, "Gains with their 95% intervals. Blue has p < 0.05.")


def _selection_curve(selecting: list[Record], baseline: Record) -> Plot:
    axes = _axes()
    ordered = sorted(selecting, key=lambda own: [own["selection"][k] for k in ("method", "pairs")])
    for method, group in groupby(ordered, lambda own: own["selection"]["method"]):
        systems = list(group)
        pairs = [own["selection"]["pairs"] for own in systems]
        scores = [own["bleu"]["mean"] for own in systems]
        (line,) = axes.plot(pairs, scores, ".-", label=method)
        for own, x, y in zip(systems, pairs, scores, strict=True):
            if own["selection"]["keep"] == "auto":
                axes.plot(x, y, "*", markersize=13, color=line.get_color())
    if whole := baseline.get("out_domain_pairs"):
        axes.plot(whole, baseline["bleu"]["mean"], "s", color=_GREY, label="no selection")
        axes.axhline(baseline["bleu"]["mean"], color=_GREY, linewidth=0.8)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set(xlabel="Out-of-domain pairs kept", ylabel="BLEU", xlim=(0, None))
    axes.legend(frameon=False)
    return _plot(axes, "The selection curve. A star is the automatic cut-off.")


def _by_similarity(gains: Record, label: str) -> Plot:
    axes = _axes()
    for name, gain in gains.items():
        bins = gain["by_similarity"]
        axes.plot(
            [own["similarity"] for own in bins], [own["bleu"] for own in bins], ".-", label=name
        )
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set(xlabel="Similarity of the best match", ylabel=label, xlim=(0, 100))
    axes.legend(frameon=False)
    return _plot(axes, "Gain against similarity, over all test sentences in bins of 20.")


def _axes(height: float = 3.2) -> Axes:
    axes = Figure(figsize=(5.6, height), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _plot(axes: Axes, description: str) -> Plot:
    picture = io.BytesIO()
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    encoded = base64.b64encode(picture.getvalue()).decode()
    return Plot(description, f"data:image/svg+xml;base64,{encoded}")
