"""What every network estimator shares: seeding, stopping, history, progress and pickling."""

from abc import ABCMeta, abstractmethod
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import islice
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.callback import CallbackSupportMixin, with_callbacks
from sklearn.utils import Tags, TransformerTags, check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import (
    _check_sample_weight,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
)
from tqdm.auto import tqdm

from skdeepmap.estimators.holdout import MIN_GRAPHS_FOR_HOLDOUT, hold_out
from skdeepmap.network.batches import Batches
from skdeepmap.network.schedules import halve_on_plateau
from skdeepmap.network.targets import Targets
from skdeepmap.network.weights import Weights

if TYPE_CHECKING:
    from skdeepmap.network.program import Program
    from skdeepmap.network.training import Trainer

# A second run costs as much as the first, which a few more graphs would not repay.
_LEAST_SHARE_WORTH_A_REFIT = 0.02


class Recipe(NamedTuple):
    """How an architecture is trained."""

    optimizer: str
    input_dropout: float = 0.0
    label_smoothing: float = 0.0
    min_df: int = 1
    average_weights: bool = False

    def share_of_epoch(self, epoch: int) -> float:
        """Return how far the kept weights move towards those after this epoch, counted from 1."""
        # Epoch t counts in proportion to t, so the untrained start soon fades.
        return 2 / (epoch + 1) if self.average_weights else 1.0


class Validation(NamedTuple):
    """Graphs that choices are made on; ``rows`` places them in ``X`` if they were held out."""

    inputs: Any
    targets: Targets
    rows: np.ndarray | None


class NetworkEstimator(CallbackSupportMixin, BaseEstimator, metaclass=ABCMeta):
    """Base of the estimators that train a network.

    A concrete estimator joins a task (`NetworkClassifier`, `NetworkRegressor`), which handles
    ``y``, to an architecture, which supplies ``_read``, ``_learn``, ``_batches``, ``_body`` and
    ``_recipe``.
    """

    _parameter_constraints: dict[str, Any] = {
        "batch_size": [Interval(Integral, 1, None, closed="left")],
        "max_epochs": [Interval(Integral, 1, None, closed="left")],
        "learning_rate": [Interval(Real, 0, None, closed="neither")],
        "early_stopping": [StrOptions({"auto"}), "boolean"],
        "validation_fraction": [Interval(Real, 0, 1, closed="neither")],
        "n_iter_no_change": [Interval(Integral, 1, None, closed="left")],
        "random_state": ["random_state"],
        "verbose": ["verbose"],
    }

    batch_size: int
    max_epochs: int
    learning_rate: float
    early_stopping: bool | str
    validation_fraction: float
    n_iter_no_change: int
    random_state: Any
    verbose: bool | int

    _min_graphs_for_holdout = MIN_GRAPHS_FOR_HOLDOUT

    @with_callbacks
    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        X_val: Any = None,
        y_val: Any = None,
        groups: Any = None,
    ) -> Self:
        """Train the model.

        Parameters
        ----------
        X : graphs or ReceptiveFields
            The training graphs, in the form that the class describes.
        y : array-like of shape (n_graphs,) or (n_graphs, n_outputs)
            The targets. With several columns, NaN marks a missing value.
        sample_weight : array-like of shape (n_graphs,), optional
            Each graph's weight.
        X_val, y_val : optional
            Data for early stopping, in place of graphs held out of ``X``.
        groups : array-like of shape (n_graphs,), optional
            Graphs of one group are held out together.

        Returns
        -------
        self
        """
        self._validate_params()
        self._forget()
        random = self._generator()
        inputs, targets, groups = self._check_training_data(
            X, y, sample_weight, groups, self._learn_targets
        )
        self._learn(inputs)
        validation = self._validation(inputs, targets, X_val, y_val, groups, random)
        context = self._init_callback_context(max_subtasks=None)
        context.call_on_fit_task_begin(estimator=self, X=X, y=y)
        try:
            self._fit(inputs, targets, validation, groups, random, {"X": X, "y": y})
        except BaseException:
            self._forget()  # or half a model would pass for a fitted one
            raise
        context.call_on_fit_task_end(estimator=self, X=X, y=y, reconstruction_attributes={})
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return the network's embedding of each graph: for DeepMap, the deep graph feature map."""
        return self._infer(self._check(X))[1]

    def fit_transform(self, X: Any, y: Any, **fit_params: Any) -> np.ndarray:
        """Train the model, and return the embedding of each training graph."""
        inputs = self._read(X)
        return self.fit(inputs, y, **fit_params).transform(inputs)

    @property
    def model_(self) -> Any:
        """The fitted Keras model, built on first use. Changing it doesn't change the estimator."""
        check_is_fitted(self)
        if "_model" not in vars(self):
            from skdeepmap.network.model import GraphNetwork

            body_class, settings = self._body()
            body, finish = body_class(**settings), self._finishing_layer()
            self._model = GraphNetwork(body, self.weights_, finish, **self._model_extras())
        return self._model

    def model_inputs(self, X: Any) -> dict[str, Any]:
        """Return ``X`` as `model_` takes it: ``model_(model_inputs(X))`` gives predictions."""
        batches = self._batches(self._check(X))
        arrays = batches.arrays(np.arange(len(batches)), len(batches.rows.index), len(batches))
        return {"fields": tuple(batches.rows), "body": arrays}

    def stops_early(self, n_graphs: int) -> bool:
        """Return whether a fit on this many graphs holds some out, to choose its epochs by."""
        if self.early_stopping == "auto":
            return n_graphs >= self._min_graphs_for_holdout
        return bool(self.early_stopping)

    # An architecture's part.

    @abstractmethod
    def _read(self, X: Any) -> Any:
        """Convert ``X`` to a collection that has a length and takes row numbers."""

    @abstractmethod
    def _learn(self, inputs: Any) -> None:
        """Learn what `_batches` needs, such as a vocabulary."""

    @abstractmethod
    def _batches(self, inputs: Any) -> Batches:
        """Encode a collection, refusing one that can't be compared with the training graphs."""

    @abstractmethod
    def _body(self) -> tuple[Any, dict[str, Any]]:
        """Import and return the class of the network's body, and its hashable settings."""

    @abstractmethod
    def _recipe(self) -> Recipe: ...

    def _rates(self, losses: list[float]) -> Iterator[float]:
        """Yield each epoch's learning rate; ``losses`` grows by one each epoch."""
        return halve_on_plateau(float(self.learning_rate), losses)

    def _model_extras(self) -> dict[str, Any]:
        return {}

    # A task's part.

    @abstractmethod
    def _learn_targets(self, y: Any, sample_weight: np.ndarray) -> Targets: ...

    @abstractmethod
    def _encode_targets(self, y: Any, sample_weight: Any = 1.0) -> Targets: ...

    def _weigh_targets(self, y: Any, sample_weight: np.ndarray) -> Targets:
        return self._encode_targets(y, sample_weight)

    @abstractmethod
    def _finishing_layer(self) -> Any: ...

    # Shared.

    def _forget(self) -> None:
        for name in list(vars(self)):
            if name.endswith("_") or name in ("_model", "_stream"):
                delattr(self, name)

    def _generator(self) -> np.random.Generator:
        return np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))

    def _check_training_data(
        self, X: Any, y: Any, sample_weight: Any, groups: Any, encode: Callable[..., Targets]
    ) -> tuple[Any, Targets, np.ndarray | None]:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        inputs = self._read(X)
        if len(inputs) == 0:
            raise ValueError("There are no graphs to fit: X has 0 samples.")
        placeholder = np.empty(len(inputs))
        check_consistent_length(placeholder, y, groups)
        weights = _check_sample_weight(sample_weight, placeholder, ensure_non_negative=True)
        targets = encode(y, weights)
        self.n_outputs_ = targets.values.shape[1]
        groups = None if groups is None else column_or_1d(groups, input_name="groups")
        counts = targets.sample_weights > 0
        if not counts.any():
            raise ValueError("Every graph has a weight of zero, or no known target.")
        if counts.all():
            return inputs, targets, groups
        return inputs[counts], targets[counts], None if groups is None else groups[counts]

    def _validation(
        self,
        inputs: Any,
        targets: Targets,
        X_val: Any,
        y_val: Any,
        groups: np.ndarray | None,
        random: np.random.Generator,
    ) -> Validation | None:
        if (X_val is None) != (y_val is None):
            raise ValueError("X_val and y_val must be given together.")
        if X_val is not None:
            given = Validation(self._read(X_val), self._encode_targets(y_val), None)
            check_consistent_length(np.empty(len(given.inputs)), given.targets.values)
            return given
        if not self.stops_early(len(inputs)):
            return None
        rows = np.flatnonzero(hold_out(targets, self.validation_fraction, groups, random))
        return Validation(inputs[rows], targets[rows], rows) if len(rows) else None

    def _fit(
        self,
        inputs: Any,
        targets: Targets,
        validation: Validation | None,
        groups: np.ndarray | None,
        random: np.random.Generator,
        data: dict[str, Any],
    ) -> np.ndarray | None:
        """Train the network; return its scores for the validation graphs, made without them."""
        batches, every = self._batches(inputs), np.arange(len(inputs))
        held = every[:0] if validation is None or validation.rows is None else validation.rows
        rest = np.setdiff1d(every, held)
        refits = len(held) >= _LEAST_SHARE_WORTH_A_REFIT * len(every)
        self.history_, scores = self._train(
            batches, targets, rest, validation, random, data, is_final=not refits
        )
        if refits:
            self._train(batches, targets, every, None, random, data, self.n_epochs_)
        return scores

    def _train(
        self,
        batches: Batches,
        targets: Targets,
        graphs: np.ndarray,
        validation: Validation | None,
        random: np.random.Generator,
        data: dict[str, Any],
        n_epochs: int | None = None,
        is_final: bool = True,
    ) -> tuple[dict[str, list[float]], np.ndarray | None]:
        from skdeepmap.network.training import infer

        n_epochs = n_epochs or int(self.max_epochs)
        history: dict[str, list[float]] = {"loss": [], "learning_rate": []}
        held = None if validation is None else self._batches(validation.inputs)
        best, scores, lowest = None, None, np.inf
        epochs = self._epochs(batches, targets, graphs, history, random)
        with tqdm(total=n_epochs, unit="epoch", disable=not self.verbose) as progress:
            for epoch, weights in enumerate(islice(epochs, n_epochs), start=1):
                if validation is not None and held is not None:
                    latest = infer(self._program(), weights, held)[0]
                    history.setdefault("val_loss", []).append(validation.targets.mean_loss(latest))
                if held is None or not self.early_stopping:
                    best, best_epoch, scores = weights, epoch, None if held is None else latest
                elif not history["val_loss"][-1] >= lowest:
                    # A copy can take gigabytes: free the last one first, and keep none in a run
                    # that only chooses the epoch.
                    del best
                    best = deepcopy(weights) if is_final else weights
                    best_epoch, scores = epoch, latest
                    lowest = history["val_loss"][-1]
                progress.set_postfix({name: log[-1] for name, log in history.items()}, False)
                progress.update()
                if self._report(weights, data) or epoch - best_epoch >= self.n_iter_no_change:
                    break
        assert best is not None
        self.n_epochs_ = best_epoch
        if is_final:
            self._check_finite(best.kernel, *best.body.values())
            self.weights_ = best
        return history, scores

    def _epochs(
        self,
        batches: Batches,
        targets: Targets,
        graphs: np.ndarray,
        history: dict[str, list[float]],
        random: np.random.Generator,
    ) -> Iterator[Weights]:
        """Train for ever, yielding the weights after each epoch; the next one changes them."""
        from skdeepmap.network.training import initial_weights

        recipe = self._recipe()
        weights = initial_weights(self._program(), batches, graphs, recipe.min_df, random)
        trainer = self._trainer(weights, random)
        weights = deepcopy(weights) if recipe.average_weights else trainer.weights()
        goals, rates = targets.smoothed(recipe.label_smoothing), self._rates(history["loss"])
        for rate, loss in trainer.epochs(batches, goals, graphs, rates):
            self._check_finite(loss)
            history["loss"].append(loss)
            history["learning_rate"].append(rate)
            if recipe.average_weights:
                weights.move_towards(trainer.weights(), recipe.share_of_epoch(len(history["loss"])))
            yield weights

    def _trainer(self, weights: Weights, random: np.random.Generator) -> "Trainer":
        from skdeepmap.network.training import Trainer

        recipe, size = self._recipe(), int(self.batch_size)
        return Trainer(
            self._program(), weights, recipe.optimizer, size, recipe.input_dropout, random
        )

    def _report(self, weights: Weights, data: dict[str, Any]) -> bool:
        """Tell the callbacks that an epoch has ended, and return whether one asks to stop."""
        task = self._callback_fit_ctx.subcontext(task_name="epoch")
        task.call_on_fit_task_begin(estimator=self, **data)
        return task.call_on_fit_task_end(
            estimator=self,
            reconstruction_attributes=lambda: {"weights_": deepcopy(weights)},
            **data,
        )

    def _check_finite(self, *arrays: Any) -> None:
        if not all(np.isfinite(array).all() for array in arrays):
            self.__dict__.pop("weights_", None)
            raise ValueError(
                "Training diverged: the loss or the weights are no longer finite. "
                f"Lower learning_rate, which is {self.learning_rate}, or scale the inputs."
            )

    def _program(self) -> "Program":
        from skdeepmap.network.program import program_for

        body_class, settings = self._body()
        return program_for(body_class, **settings)

    def _check(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._read(X)

    def _infer(self, inputs: Any) -> tuple[np.ndarray, np.ndarray]:
        from skdeepmap.network.training import infer

        return infer(self._program(), self.weights_, self._batches(inputs))

    def _scores(self, X: Any) -> np.ndarray:
        """Return logits, or standardised predictions, with a column for each output."""
        return self._infer(self._check(X))[0]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_model"}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "weights_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags
