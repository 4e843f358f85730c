"""What the parameter ``vertex_features`` may be: a map, a short name, a list or a union."""

from collections.abc import Callable
from typing import Any, Self

from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import FeatureUnion
from sklearn.utils import check_random_state

from skdeepmap.vertex_features.attribute_tree import AttributeTreeFeatures
from skdeepmap.vertex_features.base import VertexFeatures
from skdeepmap.vertex_features.degree import DegreeFeatures
from skdeepmap.vertex_features.edge import EdgeFeatures
from skdeepmap.vertex_features.graphlet import GraphletFeatures
from skdeepmap.vertex_features.shortest_path import ShortestPathFeatures
from skdeepmap.vertex_features.subtree import SubtreeFeatures

_SHORT_NAMES: dict[str, Callable[[], list[VertexFeatures]]] = {
    "auto": lambda: [
        SubtreeFeatures(n_iter=5, edge_labels=True),
        ShortestPathFeatures(max_steps=1000),
        DegreeFeatures(),
        EdgeFeatures(),
        AttributeTreeFeatures(),
    ],
    "wl": lambda: [SubtreeFeatures()],
    "shortest_path": lambda: [ShortestPathFeatures()],
    "graphlet": lambda: [GraphletFeatures()],
    "degree": lambda: [DegreeFeatures()],
    "edge": lambda: [EdgeFeatures()],
    "attribute_tree": lambda: [AttributeTreeFeatures()],
}
_PREFIX = "vertex_features__"


def list_maps(choice: Any, random_state: Any = None) -> list[VertexFeatures]:
    """Return unfitted copies of the chosen maps; ``random_state`` seeds any that have no seed."""
    maps = _copy_maps(choice)
    if not maps:
        raise ValueError("vertex_features is empty: it needs at least one feature map.")
    if random_state is not None:
        random = check_random_state(random_state)
        for feature_map in maps:
            if getattr(feature_map, "random_state", 0) is None:
                feature_map.set_params(random_state=int(random.randint(2**31 - 1)))
    return maps


def _copy_maps(choice: Any) -> list[VertexFeatures]:
    if isinstance(choice, VertexFeatures):
        return [clone(choice)]
    if isinstance(choice, FeatureUnion):
        if choice.transformer_weights:
            raise ValueError("vertex_features can't use a FeatureUnion's transformer_weights.")
        choice = [member for _, member in choice.transformer_list if member != "drop"]
    if isinstance(choice, list | tuple):
        return [feature_map for member in choice for feature_map in _copy_maps(member)]
    if isinstance(choice, str) and choice in _SHORT_NAMES:
        return _SHORT_NAMES[choice]()
    raise ValueError(
        f"vertex_features must be a vertex feature map, one of {', '.join(map(repr, _SHORT_NAMES))}"
        f", or a list or FeatureUnion of them, not {choice!r}."
    )


class VertexFeaturesMixin(BaseEstimator):
    """Lets a search set ``vertex_features__n_iter`` and the like on names and lists too."""

    vertex_features: Any

    def set_params(self, **params: Any) -> Self:
        """Set parameters; ``vertex_features__NAME`` goes to each map that has ``NAME``."""
        choice = params.get("vertex_features", self.vertex_features)
        own = choice.get_params() if isinstance(choice, BaseEstimator) else {}
        shared = {
            name: params.pop(key)
            for key in list(params)
            if key.startswith(_PREFIX) and (name := key.removeprefix(_PREFIX)) not in own
        }
        super().set_params(**params)
        if shared:
            maps = list_maps(self.vertex_features)
            for name, value in shared.items():
                takers = [feature_map for feature_map in maps if name in feature_map.get_params()]
                if not takers:
                    raise ValueError(f"Invalid parameter {name!r} for vertex_features {maps}.")
                for feature_map in takers:
                    feature_map.set_params(**{name: value})
            self.vertex_features = maps[0] if len(maps) == 1 else maps
        return self
