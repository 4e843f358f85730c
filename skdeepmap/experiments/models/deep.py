"""The default DeepMap pipeline, and the paper's three."""

from typing import Any

from sklearn.pipeline import Pipeline, make_pipeline

from skdeepmap.estimators import DeepMapClassifier, DeepMapRegressor
from skdeepmap.fields import DeepMapFeaturizer
from skdeepmap.vertex_features import GraphletFeatures, ShortestPathFeatures, SubtreeFeatures

#: The parameters that give the paper's network, in full, so that no default can change it.
PAPER_NETWORK: dict[str, Any] = {
    "widths": (32, 16, 8),
    "dense_width": 128,
    "dropout": 0.5,
    "input_dropout": 0.0,
    "normalize": False,
    "pooling": "sum",
    "min_df": 1,
    "average_weights": False,
    "wide_weight": 0.0,
    "batch_size": 32,
    "max_epochs": 100,
    "learning_rate": 0.001,
    "n_iter_no_change": 10,
}

_PAPER_FEATURES = {
    "deepmap-wl": lambda: SubtreeFeatures(n_iter=3),
    "deepmap-sp": ShortestPathFeatures,
    "deepmap-gk": lambda: GraphletFeatures(k=5, n_samples=20, normalize=True),
}
DEEP_MODEL_NAMES = ("deepmap", *_PAPER_FEATURES)


def make_deep_model(name: str, *, regression: bool = False, random_state: Any = None) -> Pipeline:
    """Return the pipeline that one of `DEEP_MODEL_NAMES` stands for."""
    featurizer = DeepMapFeaturizer(random_state=random_state)
    network = (DeepMapRegressor if regression else DeepMapClassifier)(random_state=random_state)
    if name != "deepmap":
        featurizer.set_params(vertex_features=_PAPER_FEATURES[name](), receptive_field_size=5)
        network.set_params(**PAPER_NETWORK, **({} if regression else {"label_smoothing": 0.0}))
    return make_pipeline(featurizer, network)
