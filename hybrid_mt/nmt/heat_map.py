"""The gain of one adaptation step, by similarity and rate."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from hybrid_mt.nmt.fitting import RATES, Fit
from hybrid_mt.nmt.schedule import BINS


def draw_heat_map(fit: Fit, path: Path) -> None:
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    axes = figure.add_subplot(
        xlabel="Similarity of the best match (dev sentences)",
        ylabel="Learning rate",
        title="One step on the best match; the chosen rates are framed",
    )
    gains = np.ma.masked_array(fit.mean_gains.T, np.tile(fit.sentences == 0, (len(RATES), 1)))
    reach = max(1.0, float(np.abs(fit.mean_gains).max()))
    image = axes.imshow(gains, cmap="RdBu", vmin=-reach, vmax=reach, origin="lower", aspect="auto")
    figure.colorbar(image, label="Mean gain in sentence BLEU")
    labels = [
        f"{n / BINS:.1f}–{(n + 1) / BINS:.1f}\n({size})" for n, size in enumerate(fit.sentences)
    ]
    axes.set_xticks(range(BINS), labels, fontsize=8)
    axes.set_yticks(range(len(RATES)), [f"{rate:g}" for rate in RATES])
    for number, rate in enumerate(fit.schedule.rates):
        corner = number - 0.5, RATES.index(rate) - 0.5
        axes.add_patch(Rectangle(corner, 1, 1, fill=False, linewidth=2))
        for row, gain in enumerate(fit.mean_gains[number] if fit.sentences[number] else ()):
            colour = "white" if abs(gain) > 0.6 * reach else "black"
            axes.text(number, row, f"{gain:+.1f}", ha="center", va="center", color=colour, size=8)
    figure.savefig(path, dpi=120)
