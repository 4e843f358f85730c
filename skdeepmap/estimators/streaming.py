"""``partial_fit``: one pass of the training loop over one chunk of graphs."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from skdeepmap.estimators.base import NetworkEstimator
from skdeepmap.network.stream import Stream
from skdeepmap.network.targets import Targets


class StreamingNetwork(NetworkEstimator):
    """A network whose input columns are the same for every chunk, so that it can train on each."""

    def _begin_stream(self) -> None:
        """Set what only ``fit`` learns, or refuse parameters that need it."""

    def _partial_fit(
        self, X: Any, y: Any, sample_weight: Any, learn_targets: Callable[..., Targets]
    ) -> Self:
        from skdeepmap.network.training import initial_weights

        self._validate_params()
        is_first = not self.__sklearn_is_fitted__()
        if is_first:
            self._forget()
        encode = learn_targets if is_first else self._weigh_targets
        inputs, targets, _ = self._check_training_data(X, y, sample_weight, None, encode)
        if is_first:
            self._learn(inputs)
            self._begin_stream()
            self.history_, self.n_epochs_ = {"loss": [], "learning_rate": []}, 0
        batches, graphs, recipe = self._batches(inputs), np.arange(len(inputs)), self._recipe()
        # Taken out while it changes, so that a failed call leaves no half-trained state.
        stream = self.__dict__.pop("_stream", None)
        if stream is None:
            random = self._generator()
            if is_first:
                start = initial_weights(self._program(), batches, graphs, recipe.min_df, random)
            stream = Stream.starting_at(start if is_first else self.weights_, random)
        stream.admit_columns(batches, recipe.min_df)
        trainer = self._trainer(stream.latest, stream.random)
        stream.restore(trainer)
        goals, rates = targets.smoothed(recipe.label_smoothing), iter([float(self.learning_rate)])
        ((rate, loss),) = trainer.epochs(batches, goals, graphs, rates)
        stream.remember(trainer)
        self._check_finite(loss, stream.latest.kernel, *stream.latest.body.values())
        self.history_["loss"].append(loss)
        self.history_["learning_rate"].append(rate)
        self.n_epochs_ += 1
        stream.average.move_towards(stream.latest, recipe.share_of_epoch(self.n_epochs_))
        self.weights_, self._stream = stream.average, stream
        self.__dict__.pop("_model", None)
        return self
