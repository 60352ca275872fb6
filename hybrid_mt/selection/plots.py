"""The report's charts, as SVG data addresses. None of the user's text is in them."""

import base64
import io

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hybrid_mt.selection.cutoff import Cut
from hybrid_mt.selection.ranking import Ranking

_KEPT, _LEFT_OUT = "#1f6fb2", "#b4bac2"
_BINS = 60
_TAIL = 0.002  # A few extreme scores would squeeze all the others into one bar.


def curve(cut: Cut, size: int) -> str:
    figure, axes = _chart("Share of the pool, best first (%)", "Dev perplexity")
    counts = sorted(cut.curve)
    shares = [100 * count / size for count in counts]
    axes.plot(shares, [cut.curve[count] for count in counts], ".-", color=_KEPT)
    axes.axvline(
        100 * cut.count / size, color="black", linestyle="--", linewidth=1, label="Cut-off"
    )
    axes.set_xlim(left=0)
    axes.legend(frameon=False)
    return _address(figure)


def histogram(ranking: Ranking, count: int) -> str:
    figure, axes = _chart("Score (lower is more in-domain)", "Count")
    size = len(ranking)
    ends = min(int(_TAIL * size), count - 1), max(int((1 - _TAIL) * size), count - 1)
    edges = np.histogram_bin_edges(list(map(ranking.score_at, ends)), _BINS)
    below = np.array([0, *map(ranking.count_below, edges[1:-1]), size])
    kept = np.diff(np.minimum(below, count))
    axes.stairs(np.diff(below), edges, fill=True, color=_LEFT_OUT, label="Left out")
    axes.stairs(kept, edges, fill=True, color=_KEPT, label="Kept")
    axes.legend(frameon=False)
    return _address(figure)


def _chart(across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure((5.4, 3.4), layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _address(figure: Figure) -> str:
    svg = io.BytesIO()
    with rc_context({"svg.hashsalt": "fixed"}):  # With no date, the same run gives the same page.
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
