"""Callbacks that watch a network train, and never steer it."""

from typing import Any

from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline

from skdeepmap.estimators.base import NetworkEstimator
from skdeepmap.experiments.stopwatch import Stopwatch


def final_step(model: Any) -> Any:
    """Return a pipeline's last step, or else the model."""
    return model[-1] if isinstance(model, Pipeline) else model


def is_network(model: Any) -> bool:
    """Return whether a model, or its last step, trains by epochs."""
    return isinstance(final_step(model), NetworkEstimator)


def is_search(model: Any) -> bool:
    """Return whether a model is ``GridSearchCV`` or one of its relatives."""
    return isinstance(model, BaseSearchCV)


def network_of(model: Any) -> Any:
    """Return the last step of a model, or of the one that it searches over."""
    return final_step(model.estimator if is_search(model) else model)


def add_callback(network: Any, callback: Any) -> None:
    """Give a network a callback, beside those that it has."""
    network.set_callbacks(*getattr(network, "_skl_callbacks", ()), callback)


class EpochWatcher:
    """A scikit-learn callback that times each epoch, and scores the model after it.

    Parameters
    ----------
    scorer : callable
        Takes ``(estimator, X, y)``.
    **parts : (X, y)
        Data to score, in the form that the network itself takes.

    Attributes
    ----------
    scores : dict of list
        For each of ``parts``, its score after each epoch of the latest fit.
    seconds : list of float
        The time of each epoch, without the scoring. The first includes any compiling.
    """

    def __init__(self, scorer: Any = None, **parts: tuple[Any, Any]) -> None:
        self.scorer, self.parts = scorer, parts

    def setup(self, estimator: Any, context: Any) -> None:
        self.scores: dict[str, list[float]] = {name: [] for name in self.parts}
        self.seconds: list[float] = []
        self._stopwatch = Stopwatch()

    def on_fit_task_begin(self, estimator: Any, context: Any) -> None:
        if context.task_name == "epoch":
            self.seconds.append(self._stopwatch.seconds)

    def on_fit_task_end(self, estimator: Any, context: Any, *, fitted_estimator: Any) -> None:
        if context.task_name == "epoch":
            for name, (X, y) in self.parts.items():
                self.scores[name].append(float(self.scorer(fitted_estimator, X, y)))
            self._stopwatch = Stopwatch()

    def teardown(self, estimator: Any, context: Any) -> None:
        pass
