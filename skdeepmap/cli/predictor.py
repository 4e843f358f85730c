"""From a saved model and a chunk of graphs to rows of predictions."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline

from skdeepmap.datasets import Chunk
from skdeepmap.estimators.base import NetworkEstimator
from skdeepmap.fields import DeepMapFeaturizer, ReceptiveFields
from skdeepmap.gnn.base import GraphClassifier
from skdeepmap.graphs import GraphConverter, Graphs
from skdeepmap.persistence import ModelFile

# The networks compute in float32.
_DIGITS = 7


class Predictor:
    """Gives each row its id, predictions, probabilities, coverage and problem.

    Attributes
    ----------
    header : list of str
        The names of the columns.
    reader_options : dict
        How the training graphs were read.
    n_predicted : int
        How many rows have had a prediction.
    """

    def __init__(self, saved: ModelFile, name: str) -> None:
        *self._front, self._network = steps = list(_steps(saved.model))
        if not isinstance(self._network, NetworkEstimator):
            raise ValueError(f"{name} can't predict: it holds only {type(steps[-1]).__name__}.")
        if not any(isinstance(step, DeepMapFeaturizer | GraphClassifier) for step in steps):
            raise ValueError(f"{name} lacks its featurizer: save the whole pipeline.")
        keys = steps[0].get_params() if isinstance(steps[0], GraphConverter) else {}
        # A table has no column of default descriptors: it has only those that are named.
        named = {option: key for option, key in keys.items() if key != "descriptors"}
        self.reader_options = named | saved.reader_options
        self.header = ["id", *self._result_columns(saved.target_names), "coverage", "problem"]
        self.n_predicted = 0

    def rows(self, chunk: Chunk) -> list[list[Any]]:
        """Return a row for each of the chunk's; one with a problem has no numbers."""
        readable = np.flatnonzero(chunk.readable).tolist()
        results = self._results(chunk.data[readable]) if readable else []
        n_predicted = sum(not isinstance(result, str) for result in results)
        if results and not n_predicted and not self.n_predicted:
            raise ValueError(f"The model can't take these graphs. {results[0]}")
        self.n_predicted += n_predicted
        outcomes: list[Any] = list(chunk.problems)
        for row, result in zip(readable, results, strict=True):
            outcomes[row] = result
        blank = [None] * (len(self.header) - 2)
        return [
            [name, *blank, outcome] if isinstance(outcome, str) else [name, *outcome, None]
            for name, outcome in zip(chunk.ids, outcomes, strict=True)
        ]

    def _result_columns(self, targets: list[str]) -> list[str]:
        network = self._network
        if is_classifier(network) and not network.multilabel_:
            return ["prediction", *(f"probability_{name}" for name in network.classes_)]
        if network.n_outputs_ == 1:
            return ["prediction"]
        names = targets if len(targets) == network.n_outputs_ else range(1, network.n_outputs_ + 1)
        kinds = ("prediction", "probability") if is_classifier(network) else ("prediction",)
        return [f"{kind}_{name}" for kind in kinds for name in names]

    def _results(self, graphs: Graphs) -> list[Any]:
        """Return each graph's cells, or why the model refuses it, found by halving."""
        try:
            return self._predict(graphs)
        except ValueError as error:
            if len(graphs) == 1:
                return [str(error).replace("Graph 0", "The graph", 1)]
        middle = len(graphs) // 2
        return self._results(graphs[:middle]) + self._results(graphs[middle:])

    def _predict(self, graphs: Graphs) -> list[Any]:
        inputs: Any = graphs
        for step in self._front:
            inputs = step.transform(inputs)
        network = self._network
        predicted = network.predict(inputs).reshape(len(graphs), -1)
        if is_classifier(network):
            tables = [predicted, _rounded(network.predict_proba(inputs))]
        else:
            tables = [_rounded(predicted)]
        tables.append(self._coverage(inputs))
        return np.column_stack([table.astype(object) for table in tables]).tolist()

    def _coverage(self, inputs: ReceptiveFields | Graphs) -> np.ndarray:
        if any(getattr(step, "n_features", None) for step in self._front):
            return np.full(len(inputs), None)  # hashing keeps no record of what training saw
        return _rounded(self._seen(inputs) if isinstance(inputs, Graphs) else inputs.coverage)

    def _seen(self, graphs: Graphs) -> np.ndarray:
        """Return what `ReceptiveFields.coverage` is, for a network that counts its own patterns."""
        shares, n_maps = np.zeros(len(graphs)), np.zeros(len(graphs))
        for feature_map in self._network.maps_:
            patterns = feature_map.count(graphs, by_graph=True)
            owners = np.repeat(np.arange(len(graphs)), np.diff(patterns.indptr))
            total = np.bincount(owners, patterns.counts, minlength=len(graphs))
            seen = np.ravel(feature_map.vocabulary_.encode(patterns).sum(axis=1))
            shares += seen / np.where(total > 0, total, 1)
            n_maps += total > 0
        return shares / np.maximum(n_maps, 1)


def _steps(model: Any) -> Iterator[Any]:
    if isinstance(model, Pipeline):
        for _, step in model.steps:
            yield from _steps(step)
    elif model != "passthrough":
        yield model


def _rounded(values: np.ndarray) -> np.ndarray:
    return np.char.mod(f"%.{_DIGITS}g", values).astype(np.float64)
