"""Scores against the size of the field, and against the epoch."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator
from sklearn.model_selection import validation_curve
from sklearn.utils.validation import check_is_fitted

from skdeepmap.experiments.watching import final_step
from skdeepmap.fields import DeepMapFeaturizer
from skdeepmap.plotting.base import Display, as_text


class CurveDisplay(Display):
    """Lines, with a band for the deviation where it is known, and dashed level lines."""

    _x_label: str
    _marker: str

    def __init__(
        self,
        table: pd.DataFrame,
        *,
        score_name: str = "accuracy",
        colors: Mapping[str, Any] | None = None,
    ) -> None:
        self.table, self.score_name, self.colors = table, score_name, colors

    def _draw(self, ax: Any) -> None:
        self.lines_, known = [], self.table.dropna(subset="mean")
        for at, (model, rows) in enumerate(known.groupby("model", sort=False)):
            style = {"color": (self.colors or {}).get(model, f"C{at}"), "label": as_text(model)}
            if rows["setting"].isna().all():
                self.lines_.append(ax.axhline(rows["mean"].iloc[0], linestyle="--", **style))
                continue
            x, mean = rows["setting"].to_numpy(float), rows["mean"].to_numpy(float)
            self.lines_ += ax.plot(x, mean, marker=self._marker, **style)
            if "std" in rows:
                low, high = mean - rows["std"], mean + rows["std"]
                ax.fill_between(x, low, high, color=style["color"], alpha=0.1, linewidth=0)
        ax.xaxis.set_major_locator(
            MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
        )
        ax.set(xlabel=self._x_label, ylabel=as_text(self.score_name))
        ax.legend()


class FieldSizeDisplay(CurveDisplay):
    """A score against the size of the receptive field.

    Parameters
    ----------
    table : DataFrame
        Has ``model``, ``setting`` (the size), ``mean`` and, optionally, ``std``. A model with no
        setting, such as a kernel, is a level line.
    score_name : str, default="accuracy"
        The label of the vertical axis.
    colors : dict, optional
        A colour for each model.

    Examples
    --------
    >>> import pandas as pd
    >>> rows = [("deepmap-wl", 1, 0.83), ("deepmap-wl", 3, 0.87), ("wl", None, 0.85)]
    >>> display = FieldSizeDisplay(pd.DataFrame(rows, columns=["model", "setting", "mean"])).plot()
    >>> len(display.lines_)
    2
    """

    _x_label, _marker = "receptive field size", "o"

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        sizes: Any = range(1, 11),
        name: str = "DeepMap",
        ax: Any = None,
        **options: Any,
    ) -> Self:
        """Cross-validate a DeepMap pipeline at each of ``sizes``, and plot it as ``name``.

        ``options``, such as ``cv``, ``scoring`` and ``n_jobs``, go to ``validation_curve``.
        """
        steps = [n for n, v in estimator.get_params().items() if isinstance(v, DeepMapFeaturizer)]
        if len(steps) != 1:
            raise TypeError("estimator must be a pipeline with one DeepMapFeaturizer.")
        sizes, options = list(sizes), {"error_score": "raise", **options}
        parameter = f"{steps[0]}__receptive_field_size"
        _, scores = validation_curve(
            estimator, X, y, param_name=parameter, param_range=sizes, **options
        )
        table = {"model": name, "setting": sizes, "mean": scores.mean(1), "std": scores.std(1)}
        scoring = options.get("scoring")
        score_name = scoring if isinstance(scoring, str) else "score"
        return cls(pd.DataFrame(table), score_name=score_name).plot(ax)


class TrainingCurveDisplay(CurveDisplay):
    """A score or a loss against the epoch.

    Parameters
    ----------
    table : DataFrame
        Has ``model``, ``setting`` (the epoch), ``mean`` and, optionally, ``std``. A model with no
        setting, such as a kernel, is a level line.
    score_name : str, default="accuracy"
        The label of the vertical axis.
    colors : dict, optional
        A colour for each model.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"model": "gin", "setting": [1, 2, 3], "mean": [0.6, 0.8, 0.9]})
    >>> TrainingCurveDisplay(table).plot().ax_.get_xlabel()
    'epoch'
    """

    _x_label, _marker = "epoch", ""

    @classmethod
    def from_estimator(cls, estimator: Any, *, ax: Any = None) -> Self:
        """Plot the losses in the ``history_`` of a fitted network, or of a pipeline's last step."""
        network = final_step(estimator)
        check_is_fitted(network)
        if not hasattr(network, "history_"):
            raise TypeError(f"{type(network).__name__} has no history_: it trained no network.")
        curves = [
            pd.DataFrame({"model": name, "setting": np.arange(len(losses)) + 1, "mean": losses})
            for name, key in (("training", "loss"), ("validation", "val_loss"))
            if (losses := network.history_.get(key))
        ]
        return cls(pd.concat(curves), score_name="loss").plot(ax)
