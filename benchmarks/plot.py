"""The plot on docs/ranking.md."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.hidden_papers import interval
from recommender.arrays import Floats

_PATH = Path("build/ranking.png")


def plot_quality(results: dict[str, Floats]) -> None:
    figure = Figure(figsize=(8, 2.6), layout="constrained")
    axes = figure.subplots()
    for place, (name, values) in enumerate(results.items()):
        colour = "#1c6659" if name.startswith("bibscout") else "#8a918f"
        low, high = interval(values)
        axes.plot([low, high], [place, place], color=colour)
        axes.plot(values.mean(), place, "o", color=colour)
        axes.text(high + 0.008, place, f"{values.mean():.3f}", va="center", fontsize=9)
    axes.set_yticks(range(len(results)), [name.replace("`", "") for name in results])
    axes.set_xlim(0, 0.65)
    axes.set_xlabel("nDCG@50, with its 95% interval over owners")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(_PATH, dpi=110)
    print(f"\nThe plot is {_PATH}.")
