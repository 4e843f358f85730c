"""Models side by side, with error bars."""

from typing import Any, Self

import numpy as np
import pandas as pd

from skdeepmap.experiments import compare
from skdeepmap.plotting.base import Display, as_text


class ComparisonDisplay(Display):
    """Each model's mean score, with a bar of one deviation over the folds to either side.

    Parameters
    ----------
    results : DataFrame
        From `~skdeepmap.experiments.compare`, or any with ``model``, ``mean`` and ``std``. A model
        with no mean is marked with its ``status``, and an optimistic score is marked so.
    score_name : str, optional
        The label of the horizontal axis; by default the column ``scoring``.

    Examples
    --------
    >>> from skdeepmap.datasets import load_mutag
    >>> X, y = load_mutag(return_X_y=True)
    >>> ComparisonDisplay.from_estimators(["wl", "sp"], X, y, cv=3).ax_.get_xlabel()
    'accuracy'
    """

    def __init__(self, results: pd.DataFrame, *, score_name: str | None = None) -> None:
        self.results, self.score_name = results, score_name

    @classmethod
    def from_estimators(
        cls, models: Any, X: Any, y: Any, *, ax: Any = None, **options: Any
    ) -> Self:
        """Run `~skdeepmap.experiments.compare` with ``options``, and plot its results."""
        return cls(compare(models, X, y, **options)).plot(ax)

    def _draw(self, ax: Any) -> None:
        rows = self.results.to_dict("records")
        places = np.arange(len(rows))
        means, deviations = self.results["mean"], self.results["std"]
        self.errorbar_ = ax.errorbar(means, places, xerr=deviations, fmt="o", capsize=3)
        for place, row in enumerate(rows):
            if pd.isna(row["mean"]):
                centred = {"ha": "center", "va": "center", "transform": ax.get_yaxis_transform()}
                ax.text(0.5, place, as_text(row.get("status", "")), color="gray", **centred)
        names = [as_text(r["model"]) + " (optimistic)" * bool(r.get("optimistic")) for r in rows]
        ax.set_yticks(places, names)
        ax.set_ylim(len(rows) - 0.5, -0.5)
        ax.set_xlabel(as_text(self.score_name or rows[0].get("scoring", "score")))
        ax.grid(axis="x", alpha=0.3)
