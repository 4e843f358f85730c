"""A cell of the study, and the trial that fills it."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import GridSearchCV, GroupShuffleSplit, StratifiedShuffleSplit

from skdeepmap.experiments.folds import Fold
from skdeepmap.experiments.models import make_model
from skdeepmap.experiments.trial import Trial
from skdeepmap.experiments.watching import final_step, is_network
from skdeepmap.graphs import Graphs

#: What the paper's three models search, beside the batch size.
FEATURE_GRIDS: dict[str, dict[str, list[int]]] = {
    "deepmap-gk": {"k": [3, 4, 5]},
    "deepmap-sp": {},
    "deepmap-wl": {"n_iter": [0, 1, 2, 3, 4, 5]},
}
_BATCH_SIZES = [32, 256]
_TIMED_EPOCHS = 6


class Problem(NamedTuple):
    """A data set with its folds; ``in_detail`` if the first two experiments study it."""

    graphs: Graphs
    y: np.ndarray
    groups: np.ndarray | None
    folds: list[Fold]
    in_detail: bool


class Cell(NamedTuple):
    """A model on a data set. At most one of the other fields changes how it runs."""

    dataset: str
    model: str
    field_size: int | None = None
    learning_rate: float | None = None
    search: bool = False
    all_epochs: bool = False
    timing: bool = False

    def __str__(self) -> str:
        changes = [
            name.replace("_", " ") + ("" if value is True else f" {value}")
            for name, value in list(self._asdict().items())[2:]
            if value
        ]
        return ", ".join([f"{self.dataset}: {self.model}", *changes])


def make_trial(cell: Cell, problem: Problem, seed: int) -> Trial:
    """Return a cell's trial. Cells that come to the same training get equal trials.

    A network that holds no graphs out trains for all its epochs under either protocol, so one
    watched run serves both: its last epoch is the nested score.
    """
    model, folds = make_model(cell.model, random_state=seed), problem.folds
    network = final_step(model)
    is_plain = not (cell.search or cell.timing or cell.learning_rate)
    if cell.field_size and cell.field_size != model[0].receptive_field_size:
        model[0].set_params(receptive_field_size=cell.field_size)
        is_plain = False
    if cell.learning_rate:
        network.set_params(learning_rate=cell.learning_rate)
    if cell.search:
        model = _with_search(model, FEATURE_GRIDS[cell.model], problem.groups is not None, seed)
    if cell.timing:
        network.set_params(max_epochs=_TIMED_EPOCHS)
        folds = folds[:1]
    watch = is_network(model) and (
        cell.timing or cell.all_epochs or (is_plain and not stops_early(network, folds))
    )
    if watch:
        network.set_params(early_stopping=False)
    score_training = is_plain and problem.in_detail and (watch or not is_network(model))
    return Trial(model, problem.y, problem.groups, folds, _accuracy, watch, score_training)


def stops_early(network: Any, folds: list[Fold]) -> bool:
    """Return whether a network holds graphs out of any of these training folds."""
    return any(network.stops_early(len(train)) for train, _ in folds)


def _accuracy(model: Any, X: Any, y: np.ndarray) -> float:
    """Score without scikit-learn's checks, which would take a tenth of a small set's epoch."""
    return float(np.mean(model.predict(X) == y))


def _with_search(model: Any, feature_grid: dict[str, Any], by_group: bool, seed: int) -> Any:
    featurizer, network = model.named_steps
    grid = {f"{featurizer}__vertex_features__{name}": each for name, each in feature_grid.items()}
    grid[f"{network}__batch_size"] = _BATCH_SIZES
    splitter = GroupShuffleSplit if by_group else StratifiedShuffleSplit
    inner = splitter(1, test_size=0.2, random_state=seed)
    return GridSearchCV(model, grid, cv=inner, n_jobs=1, error_score="raise")
