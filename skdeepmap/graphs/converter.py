"""`as_graphs` as a pipeline step."""

from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from skdeepmap.graphs.collection import Graphs
from skdeepmap.graphs.convert import as_graphs
from skdeepmap.graphs.forms.keys import Key, Keys


class GraphConverter(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Choose which data of the graphs a pipeline reads. It learns nothing in ``fit``.

    Parameters
    ----------
    node_label, edge_label : str, list of str or None, default="label"
        The key of the discrete label. Several keys make a tuple, and None leaves labels out.
    node_attributes, edge_attributes : str, list of str or None, default="attributes"
        The keys of continuous values.
    weight : str or None, default="weight"
        The key of the edge weight.
    descriptors : str, list of str or None, default="descriptors"
        Keys of ``G.graph``. An array would not follow its graphs into folds: give that to
        `as_graphs` beforehand.

    Examples
    --------
    >>> import networkx as nx
    >>> water = nx.path_graph(3)
    >>> nx.set_node_attributes(water, {0: "H", 1: "O", 2: "H"}, "element")
    >>> GraphConverter(node_label="element").fit_transform([water]).labels.tolist()
    ['H', 'O', 'H']
    """

    _parameter_constraints: dict[str, list[Any]] = {
        option: [str, None] if option == "weight" else [str, list, tuple, None]
        for option in Keys._fields
    }

    def __init__(
        self,
        *,
        node_label: Key = "label",
        edge_label: Key = "label",
        node_attributes: Key = "attributes",
        edge_attributes: Key = "attributes",
        weight: str | None = "weight",
        descriptors: Key = "descriptors",
    ) -> None:
        self.node_label = node_label
        self.edge_label = edge_label
        self.node_attributes = node_attributes
        self.edge_attributes = edge_attributes
        self.weight = weight
        self.descriptors = descriptors

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters."""
        self._validate_params()
        if not all(isinstance(key, str) for key in Keys(**self.get_params()).names("descriptors")):
            raise TypeError("descriptors must be keys here; give an array to as_graphs instead.")
        return self

    def transform(self, X: Any) -> Graphs:
        """Convert a collection of graphs."""
        return as_graphs(X, **self.fit(X).get_params())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.two_d_array = False
        return tags
