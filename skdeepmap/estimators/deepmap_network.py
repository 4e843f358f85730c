"""DeepMap's architecture: its input, its network, and the wide path beside it."""

from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import Tags, check_array
from sklearn.utils._param_validation import Interval, StrOptions

from skdeepmap.estimators.base import NetworkEstimator, Recipe, Validation
from skdeepmap.estimators.field_batches import FieldBatches
from skdeepmap.estimators.holdout import hold_out
from skdeepmap.estimators.streaming import StreamingNetwork
from skdeepmap.estimators.wide import WidePath, fit_wide_path
from skdeepmap.estimators.wide.calibration import USUAL_WIDE_WEIGHT, learn_wide_weight
from skdeepmap.fields import ReceptiveFields
from skdeepmap.network.targets import Targets
from skdeepmap.utils.threads import both, one_blas_thread

_SHARE = Interval(Real, 0, 1, closed="left")
# Past this, the network and the wide path take turns, so that their memory doesn't add up.
_MOST_ENTRIES_SIDE_BY_SIDE = 10_000_000


class DeepMapNetwork(StreamingNetwork):
    """All of `DeepMapClassifier` and `DeepMapRegressor` but the head and the loss."""

    _parameter_constraints: dict[str, Any] = {
        **NetworkEstimator._parameter_constraints,
        "widths": ["array-like"],
        "dense_width": [Interval(Integral, 1, None, closed="left")],
        "dropout": [_SHARE],
        "input_dropout": [_SHARE],
        "normalize": ["boolean"],
        "pooling": [StrOptions({"sum", "sum+mean"})],
        "min_df": [Interval(Integral, 1, None, closed="left")],
        "average_weights": ["boolean"],
        "wide_weight": [StrOptions({"auto"}), Interval(Real, 0, 1, closed="both")],
        "receptive_field_size": [Interval(Integral, 1, None, closed="left"), None],
    }

    widths: tuple[int, ...]
    dense_width: int
    dropout: float
    input_dropout: float
    normalize: bool
    pooling: str
    min_df: int
    average_weights: bool
    wide_weight: float | str
    receptive_field_size: int | None

    def model_inputs(self, X: Any) -> dict[str, Any]:
        """Return ``X`` as `model_` takes it: ``model_(model_inputs(X))`` gives predictions."""
        from skdeepmap.network.runtime import tf

        fields = self._check(X)
        inputs = super().model_inputs(fields)
        if self.wide_ is not None:
            design = self.wide_.design(fields).astype(np.float32).sorted_indices().tocoo()
            places = np.column_stack(design.coords).astype(np.int64)
            inputs["wide"] = tf.SparseTensor(places, design.data, design.shape)
        return inputs

    def _read(self, X: Any) -> ReceptiveFields:
        if isinstance(X, ReceptiveFields):
            return X
        if getattr(X, "ndim", None) != 3:
            raise TypeError(
                f"{type(self).__name__} takes ReceptiveFields or their dense tensor, not "
                f"{type(X).__name__}. For graphs, put a DeepMapFeaturizer before it in a pipeline."
            )
        size = self.receptive_field_size or getattr(self, "field_size_", None)
        if size is None:
            raise ValueError("A dense tensor needs the parameter receptive_field_size.")
        tensor = check_array(X, allow_nd=True, dtype=np.float32, input_name="X")
        return ReceptiveFields.from_dense(tensor, int(size))

    def _learn(self, inputs: ReceptiveFields) -> None:
        if not len(self.widths) or not all(isinstance(w, Integral) and w > 0 for w in self.widths):
            raise ValueError(f"widths must be one or more positive integers, not {self.widths!r}.")
        if self.receptive_field_size not in (None, inputs.field_size):
            raise ValueError(
                f"receptive_field_size is {self.receptive_field_size}, but X has fields of "
                f"{inputs.field_size}. Set it on DeepMapFeaturizer: here it only describes tensors."
            )
        self.field_size_, self.families_ = inputs.field_size, inputs.families
        self.n_descriptors_ = inputs.descriptors.shape[1]
        typical_size = max(1.0, inputs.offsets[-1] / len(inputs))
        self.sum_scale_ = 1.0 if self.pooling == "sum" else float(1 / typical_size)

    def _fit(
        self,
        inputs: ReceptiveFields,
        targets: Targets,
        validation: Validation | None,
        groups: np.ndarray | None,
        random: np.random.Generator,
        data: dict[str, Any],
    ) -> np.ndarray | None:
        self.wide_: WidePath | None = None
        is_learnt = self.wide_weight == "auto"
        self.wide_weight_ = USUAL_WIDE_WEIGHT if is_learnt else float(self.wide_weight)
        train = partial(super()._fit, inputs, targets, validation, groups, random, data)
        if not self.wide_weight_:
            return train()
        if validation is None or validation.rows is None:
            # A child generator, so that the network is the same with and without the path.
            held = hold_out(targets, self.validation_fraction, groups, random.spawn(1)[0])
        else:
            held = np.isin(np.arange(len(inputs)), validation.rows)
        solve = partial(fit_wide_path, inputs, targets, held)
        # Callbacks see the whole model after each epoch, so for them the path comes first.
        is_watched = getattr(self, "_skl_callbacks", ())
        with one_blas_thread():
            if is_watched or inputs.matrix.nnz > _MOST_ENTRIES_SIDE_BY_SIDE:
                self.wide_, wide_scores = solve()
                scores = train()
            else:
                scores, (self.wide_, wide_scores) = both(train, solve)
        if is_learnt and validation is not None and scores is not None:
            if validation.rows is None:
                wide_scores = self.wide_.scores(validation.inputs)
            self.wide_weight_ = learn_wide_weight(wide_scores, scores, validation.targets)
        return scores

    def _begin_stream(self) -> None:
        if self.wide_weight not in ("auto", 0):
            raise ValueError(
                "The wide path needs all graphs at once, so partial_fit can't start one: leave "
                'wide_weight at "auto" or 0, or call fit first.'
            )
        self.wide_, self.wide_weight_ = None, 0.0

    def _scores(self, X: Any) -> np.ndarray:
        fields = self._check(X)
        scores = (1 - self.wide_weight_) * self._infer(fields)[0]
        if self.wide_ is not None:
            scores += self.wide_weight_ * self.wide_.scores(fields)
        return scores

    def _model_extras(self) -> dict[str, Any]:
        if self.wide_ is None:
            return {}
        wide = self.wide_weight_ * self.wide_.coef, self.wide_weight_ * self.wide_.intercept
        return {"wide": wide, "network_scale": 1 - self.wide_weight_}

    def _batches(self, inputs: ReceptiveFields) -> FieldBatches:
        self._check_fields(inputs)
        return FieldBatches(inputs, self.normalize, self.sum_scale_)

    def _check_fields(self, fields: ReceptiveFields) -> None:
        given = fields.field_size, fields.shape[2], fields.descriptors.shape[1]
        fitted = self.field_size_, self.families_[-1].stop, self.n_descriptors_
        if given != fitted:
            raise ValueError(
                f"X has (field size, columns, descriptors) of {given}, but training had {fitted}. "
                "Transform new graphs with the featurizer that was fitted on the training graphs."
            )
        if fields.families == self.families_:
            return
        if "dense" not in (fields.families[0].name, self.families_[0].name):
            raise ValueError("X counts other patterns than training did: use the same featurizer.")
        if self.normalize or self.wide_ is not None:
            raise ValueError(
                "A tensor lacks what normalize and the wide path read, so a model that uses them "
                "needs its input in the same form, tensor or ReceptiveFields, as in fit."
            )

    def _body(self) -> tuple[Any, dict[str, Any]]:
        from skdeepmap.network.deepmap import DeepMapBody

        return DeepMapBody, {
            "widths": tuple(map(int, self.widths)),
            "dense_width": int(self.dense_width),
            "dropout": float(self.dropout),
            "mean_pooling": self.pooling == "sum+mean",
            "n_descriptors": self.n_descriptors_,
            "n_outputs": self.n_outputs_,
        }

    def _recipe(self) -> Recipe:
        smoothing = float(getattr(self, "label_smoothing", 0.0))
        return Recipe(
            "rmsprop", float(self.input_dropout), smoothing, int(self.min_df), self.average_weights
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags
