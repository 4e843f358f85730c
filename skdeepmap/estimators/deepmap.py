"""The public DeepMap estimators."""

from numbers import Real
from typing import Any

from sklearn.utils._param_validation import Interval

from skdeepmap.estimators.deepmap_network import DeepMapNetwork
from skdeepmap.estimators.tasks import NetworkClassifier, NetworkRegressor


class DeepMapClassifier(DeepMapNetwork, NetworkClassifier):
    """DeepMap on receptive fields."""

    _parameter_constraints: dict[str, Any] = {
        **DeepMapNetwork._parameter_constraints,
        **NetworkClassifier._parameter_constraints,
        "label_smoothing": [Interval(Real, 0, 1, closed="left")],
    }

    def __init__(
        self,
        *,
        widths: tuple[int, ...] = (32, 32, 32),
        dense_width: int = 128,
        dropout: float = 0.5,
        input_dropout: float = 0.5,
        normalize: bool = True,
        pooling: str = "sum+mean",
        min_df: int = 2,
        average_weights: bool = True,
        wide_weight: float | str = "auto",
        batch_size: int = 32,
        max_epochs: int = 30,
        learning_rate: float = 0.001,
        early_stopping: bool | str = "auto",
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 5,
        receptive_field_size: int | None = None,
        random_state: Any = None,
        verbose: bool | int = False,
        label_smoothing: float = 0.1,
        class_weight: str | dict[Any, float] | None = None,
    ) -> None:
        self.widths = widths
        self.dense_width = dense_width
        self.dropout = dropout
        self.input_dropout = input_dropout
        self.normalize = normalize
        self.pooling = pooling
        self.min_df = min_df
        self.average_weights = average_weights
        self.wide_weight = wide_weight
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.learning_rate = learning_rate
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.receptive_field_size = receptive_field_size
        self.random_state = random_state
        self.verbose = verbose
        self.label_smoothing = label_smoothing
        self.class_weight = class_weight


class DeepMapRegressor(DeepMapNetwork, NetworkRegressor):
    """DeepMap on receptive fields."""

    _parameter_constraints: dict[str, Any] = {
        **DeepMapNetwork._parameter_constraints,
        **NetworkRegressor._parameter_constraints,
    }

    def __init__(
        self,
        *,
        widths: tuple[int, ...] = (32, 32, 32),
        dense_width: int = 128,
        dropout: float = 0.5,
        input_dropout: float = 0.5,
        normalize: bool = True,
        pooling: str = "sum+mean",
        min_df: int = 2,
        average_weights: bool = True,
        wide_weight: float | str = "auto",
        batch_size: int = 32,
        max_epochs: int = 30,
        learning_rate: float = 0.001,
        early_stopping: bool | str = "auto",
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 5,
        receptive_field_size: int | None = None,
        random_state: Any = None,
        verbose: bool | int = False,
    ) -> None:
        self.widths = widths
        self.dense_width = dense_width
        self.dropout = dropout
        self.input_dropout = input_dropout
        self.normalize = normalize
        self.pooling = pooling
        self.min_df = min_df
        self.average_weights = average_weights
        self.wide_weight = wide_weight
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.learning_rate = learning_rate
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.receptive_field_size = receptive_field_size
        self.random_state = random_state
        self.verbose = verbose
