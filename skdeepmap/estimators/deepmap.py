"""The public DeepMap estimators."""

from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.utils._param_validation import Interval

from skdeepmap.estimators.deepmap_network import DeepMapNetwork
from skdeepmap.estimators.tasks import NetworkClassifier, NetworkRegressor


class DeepMapClassifier(DeepMapNetwork, NetworkClassifier):
    """Classify graphs by a small CNN over their receptive fields, beside a linear wide path.

    ``X`` is what `DeepMapFeaturizer` returns. ``y`` is one class for each graph or, for several
    labels, a table of 0, 1 and NaN (missing).

    Parameters
    ----------
    widths : tuple of int, default=(32, 32)
        The filters of each convolution. The first reads whole fields; the rest have a kernel of 1.
    dense_width : int, default=128
        The units of the dense layer after pooling.
    dropout : float, default=0.5
        The share of the dense layer's units dropped in training.
    input_dropout : float, default=0.5
        The share of the non-zero counts dropped in training.
    normalize : bool, default=True
        Whether the network reads the square roots of a vertex's counts, at unit length for each
        feature map, in place of the counts.
    pooling : {"sum", "sum+mean"}, default="sum+mean"
        How fields are pooled into a graph's embedding.
    min_df : int, default=2
        The network gives no weights to patterns in fewer training graphs than this.
    average_weights : bool, default=True
        Whether the model is a running mean of the weights after each epoch.
    wide_weight : float or "auto", default="auto"
        The wide path's share of each score, from 0, which turns it off, to 1. ``"auto"`` learns it
        on the validation graphs, and is 0.75 without any.
    batch_size : int, default=32
        The graphs in a training step.
    max_epochs : int, default=20
        The most passes over the training graphs.
    learning_rate : float, default=0.002
        RMSprop's first rate. It halves after five epochs with no fall in the training loss.
    early_stopping : bool or "auto", default="auto"
        Whether validation graphs choose the epoch: ``X_val`` or else graphs held out of ``X``,
        after which the network is trained anew on all graphs for that many epochs. ``"auto"``
        holds graphs out only of 1,500 or more.
    validation_fraction : float, default=0.1
        The share held out, up to 5,000 graphs.
    n_iter_no_change : int, default=3
        Training stops after this many epochs with no fall in the validation loss.
    receptive_field_size : int or None, default=None
        Needed only when ``X`` is a dense tensor: `ReceptiveFields` know their own.
    random_state : int, RandomState or None, default=None
        The same seed gives the same model.
    verbose : bool, default=False
        Whether to show a progress bar.
    label_smoothing : float, default=0.1
        The share of each label's certainty that training spreads over all classes.
    class_weight : dict, "balanced" or None, default=None
        A weight for each class. With several labels, it weighs each label's 0 and 1.

    Attributes
    ----------
    classes_ : ndarray, or a list of them for several labels
        The classes.
    model_ : keras.Model
        The network and the wide path, for ``model_(model_inputs(X))``.
    history_ : dict of list
        ``"loss"``, ``"learning_rate"`` and, with validation graphs, ``"val_loss"``, by epoch.
    n_epochs_ : int
        The epochs behind the kept weights.
    wide_weight_ : float
        The wide path's share of each score.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from skdeepmap import DeepMapClassifier, DeepMapFeaturizer
    >>> from skdeepmap.datasets import make_motif_graphs
    >>> X, y = make_motif_graphs(200, random_state=0, return_X_y=True)
    >>> model = make_pipeline(DeepMapFeaturizer(), DeepMapClassifier(random_state=0))
    >>> model.fit(X[:150], y[:150]).score(X[150:], y[150:]) > 0.9
    True
    """

    _parameter_constraints: dict[str, Any] = {
        **DeepMapNetwork._parameter_constraints,
        **NetworkClassifier._parameter_constraints,
        "label_smoothing": [Interval(Real, 0, 1, closed="left")],
    }

    def __init__(
        self,
        *,
        widths: tuple[int, ...] = (32, 32),
        dense_width: int = 128,
        dropout: float = 0.5,
        input_dropout: float = 0.5,
        normalize: bool = True,
        pooling: str = "sum+mean",
        min_df: int = 2,
        average_weights: bool = True,
        wide_weight: float | str = "auto",
        batch_size: int = 32,
        max_epochs: int = 20,
        learning_rate: float = 0.002,
        early_stopping: bool | str = "auto",
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 3,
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

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Train the network for one pass over a chunk of graphs.

        All chunks need the same columns, as from one fitted featurizer or one with ``n_features``.
        The rate stays at ``learning_rate``. No wide path is learnt; one from `fit` is kept.

        Parameters
        ----------
        X : ReceptiveFields
            The chunk.
        y : array-like of shape (n_graphs,) or (n_graphs, n_outputs)
            Its targets.
        classes : array-like, optional
            Every class of all chunks. The first call needs it, unless ``y`` has several columns.
        sample_weight : array-like of shape (n_graphs,), optional
            Each graph's weight within the chunk.

        Returns
        -------
        self
        """
        if self.class_weight == "balanced":
            raise ValueError(
                "partial_fit can't use class_weight='balanced', since a chunk may lack classes: "
                "give the weights as a dict."
            )
        if np.asarray(y).shape[1:] in ((), (1,)):
            if not self.__sklearn_is_fitted__():
                if classes is None:
                    raise ValueError("classes must be passed on the first call to partial_fit.")
            elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
                raise ValueError(f"classes={classes!r} is not the same as before: {self.classes_}.")
        return self._partial_fit(X, y, sample_weight, partial(self._learn_targets, classes=classes))


class DeepMapRegressor(DeepMapNetwork, NetworkRegressor):
    """Predict numbers for graphs by DeepMap's network, beside a linear wide path.

    ``X`` is what `DeepMapFeaturizer` returns. ``y`` is a column of numbers, or a table in which NaN
    marks a missing value. Each column is standardised for training, and predicted in its own units.

    Parameters
    ----------
    widths : tuple of int, default=(32, 32)
        The filters of each convolution. The first reads whole fields; the rest have a kernel of 1.
    dense_width : int, default=128
        The units of the dense layer after pooling.
    dropout : float, default=0.5
        The share of the dense layer's units dropped in training.
    input_dropout : float, default=0.3
        The share of the non-zero counts dropped in training.
    normalize : bool, default=True
        Whether the network reads the square roots of a vertex's counts, at unit length for each
        feature map, in place of the counts.
    pooling : {"sum", "sum+mean"}, default="sum+mean"
        How fields are pooled into a graph's embedding.
    min_df : int, default=2
        The network gives no weights to patterns in fewer training graphs than this.
    average_weights : bool, default=True
        Whether the model is a running mean of the weights after each epoch.
    wide_weight : float or "auto", default="auto"
        The wide path's share of each score, from 0, which turns it off, to 1. ``"auto"`` learns it
        on the validation graphs, and is 0.75 without any.
    batch_size : int, default=32
        The graphs in a training step.
    max_epochs : int, default=30
        The most passes over the training graphs.
    learning_rate : float, default=0.002
        RMSprop's first rate. It halves after five epochs with no fall in the training loss.
    early_stopping : bool or "auto", default="auto"
        Whether validation graphs choose the epoch: ``X_val`` or else graphs held out of ``X``,
        after which the network is trained anew on all graphs for that many epochs. ``"auto"``
        holds graphs out only of 1,500 or more.
    validation_fraction : float, default=0.1
        The share held out, up to 5,000 graphs.
    n_iter_no_change : int, default=3
        Training stops after this many epochs with no fall in the validation loss.
    receptive_field_size : int or None, default=None
        Needed only when ``X`` is a dense tensor: `ReceptiveFields` know their own.
    random_state : int, RandomState or None, default=None
        The same seed gives the same model.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    model_ : keras.Model
        The network and the wide path, for ``model_(model_inputs(X))``.
    history_ : dict of list
        ``"loss"``, ``"learning_rate"`` and, with validation graphs, ``"val_loss"``, by epoch.
    n_epochs_ : int
        The epochs behind the kept weights.
    wide_weight_ : float
        The wide path's share of each score.

    Examples
    --------
    >>> import networkx as nx
    >>> from sklearn.pipeline import make_pipeline
    >>> from skdeepmap import DeepMapFeaturizer, DeepMapRegressor
    >>> trees = [nx.random_labeled_tree(10 + seed % 20, seed=seed) for seed in range(200)]
    >>> leaves = [sum(degree == 1 for _, degree in tree.degree) for tree in trees]
    >>> model = make_pipeline(DeepMapFeaturizer(), DeepMapRegressor(random_state=0))
    >>> model.fit(trees[:150], leaves[:150]).score(trees[150:], leaves[150:]) > 0.9
    True
    """

    _parameter_constraints: dict[str, Any] = {
        **DeepMapNetwork._parameter_constraints,
        **NetworkRegressor._parameter_constraints,
    }

    def __init__(
        self,
        *,
        widths: tuple[int, ...] = (32, 32),
        dense_width: int = 128,
        dropout: float = 0.5,
        input_dropout: float = 0.3,
        normalize: bool = True,
        pooling: str = "sum+mean",
        min_df: int = 2,
        average_weights: bool = True,
        wide_weight: float | str = "auto",
        batch_size: int = 32,
        max_epochs: int = 30,
        learning_rate: float = 0.002,
        early_stopping: bool | str = "auto",
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 3,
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

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train the network for one pass over a chunk of graphs.

        All chunks need the same columns, as from one fitted featurizer or one with ``n_features``.
        The rate stays at ``learning_rate``. No wide path is learnt; one from `fit` is kept.
        The first chunk sets the scale of the targets.

        Parameters
        ----------
        X : ReceptiveFields
            The chunk.
        y : array-like of shape (n_graphs,) or (n_graphs, n_outputs)
            Its targets.
        sample_weight : array-like of shape (n_graphs,), optional
            Each graph's weight within the chunk.

        Returns
        -------
        self
        """
        return self._partial_fit(X, y, sample_weight, self._learn_targets)
