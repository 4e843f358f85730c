"""Any GraKeL kernel, on this package's inputs."""

import warnings
from copy import deepcopy
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import HasMethods, Interval

from skdeepmap.graphs import Graphs, Labels, Schema
from skdeepmap.kernels.base import GraphKernel, check_sizes

#: Lovász's program has a variable for each pair of vertices, and a dense matrix over those.
MAX_LOVASZ_VERTICES = 150
MAX_VERTICES = 6_000


class _Converted(NamedTuple):
    """The graphs that have a vertex, in GraKeL's form, and which those are."""

    members: list[list[Any]]
    present: np.ndarray


class GraKeLKernel(GraphKernel):
    """Adapts a GraKeL kernel, such as Lovász-theta or SVM-theta.

    GraKeL's objects change with use, and some can't be copied, so each ``transform`` fits a new
    one to the training graphs. Graphs with no vertices keep their rows, with zeros, as do graphs
    that GraKeL can't normalise. The two theta kernels are run on one graph at a time, so that a
    graph's values don't depend on the others, and a test graph may be larger than all the
    training graphs. To them, a graph without edges is zero. SVM-theta adds up all subset sizes,
    as Lovász-theta does; GraKeL's default ``metric`` reads only the smallest, seldom drawn.

    GraKeL needs Python 3.12 or older, and its Lovász-theta kernel needs ``cvxopt``.

    Parameters
    ----------
    kernel : str or GraKeL kernel, default="SvmTheta"
        An instance, whose parameters a grid reaches as ``kernel__name``, or a class's name.
    normalize : bool, default=True
        Whether to divide by both graphs' norms. It overrides the kernel's own setting.
    attributes : bool, default=False
        Whether to pass vertex attributes in place of labels, as attributed kernels need.
    max_vertices : int or None, default=None
        Larger graphs are refused. None means 150 for Lovász-theta, and otherwise 6,000.
    random_state : int, RandomState or None, default=None
        Seeds a kernel that samples and has no seed of its own.

    Examples
    --------
    >>> import networkx as nx, pytest
    >>> grakel = pytest.importorskip("grakel")
    >>> from skdeepmap.kernels import GraKeLKernel
    >>> kernel = GraKeLKernel(grakel.VertexHistogram(), normalize=False)
    >>> kernel.fit_transform([nx.path_graph(3), nx.cycle_graph(4)])
    array([[ 5.,  4.],
           [ 4., 16.]])
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **GraphKernel._parameter_constraints,
        "kernel": [str, HasMethods(["fit_transform", "initialize"])],
        "attributes": ["boolean"],
        "max_vertices": [Interval(Integral, 1, None, closed="left"), None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        kernel: Any = "SvmTheta",
        *,
        normalize: bool = True,
        attributes: bool = False,
        max_vertices: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.kernel = kernel
        self.normalize = normalize
        self.attributes = attributes
        self.max_vertices = max_vertices
        self.random_state = random_state

    @property
    def learns_from_data(self) -> bool:
        """False for the theta kernels; of the others, nothing is assumed."""
        return not self._is_theta

    @property
    def _name(self) -> str:
        return self.kernel if isinstance(self.kernel, str) else type(self.kernel).__name__

    @property
    def _is_theta(self) -> bool:
        """Whether values are dot products of one short vector for each graph."""
        if self._name == "SvmTheta" and not isinstance(self.kernel, str):
            return self.kernel.metric is type(self.kernel)().metric
        return self._name in ("SvmTheta", "LovaszTheta")

    def _new_kernel(self) -> Any:
        kernel = self.kernel
        if isinstance(kernel, str):
            import grakel

            if not isinstance(kind := getattr(grakel.kernels, kernel, None), type):
                raise ValueError(f"GraKeL has no kernel named {kernel!r}.")
            kernel = kind()
        # GraKeL tests for int and float by exact type, which NumPy's numbers fail.
        parameters = {
            name: value.item() if isinstance(value, np.generic) else deepcopy(value)
            for name, value in kernel.get_params(deep=False).items()
        }
        if parameters.get("random_state", 0) is None:
            parameters["random_state"] = self.seed_
        return type(kernel)(**{**parameters, "normalize": bool(self.normalize)})

    def _fit(self, graphs: Graphs) -> np.ndarray | _Converted:
        self.schema_ = Schema.of(
            graphs, labels=not (self._is_theta or self.attributes), attributes=self.attributes
        )
        self.seed_ = int(check_random_state(self.random_state).randint(2**31 - 1))
        self._new_kernel().initialize()  # checks its parameters
        return self._embed(graphs)

    def _embed(self, graphs: Graphs) -> np.ndarray | _Converted:
        self.schema_.check(graphs)
        limit = MAX_LOVASZ_VERTICES if self._name == "LovaszTheta" else MAX_VERTICES
        check_sizes(graphs, self.max_vertices or limit, self._name, "max_vertices sets it.")
        if self._is_theta:
            return np.array([self._theta_vector(graph) for graph in graphs])
        if graphs.edge_labels is None:  # some kernels insist on them
            graphs = replace(graphs, edge_labels=Labels(np.zeros_like(graphs.indices), (0,)))
        present = graphs.sizes > 0
        return _Converted(graphs[present].to_grakel(attributes=self.attributes), present)

    def _theta_vector(self, graph: Graphs) -> np.ndarray:
        kernel = self._new_kernel()
        smallest, largest = kernel.subsets_size_range
        # GraKeL fails with no subset to draw, and Lovász's program with no edge.
        if graph.n_vertices < smallest or not len(graph.indices):
            return np.zeros(largest - smallest + 1)
        return kernel.fit([[graph.adjacency().toarray()]]).X[0].ravel()

    def _compare(self, rows: Any, columns: Any) -> np.ndarray:
        if self._is_theta:
            return rows @ columns.T
        gram = np.zeros((len(rows.present), len(columns.present)))
        if rows.members and columns.members:
            kernel = self._new_kernel()
            training, others = deepcopy(columns.members), deepcopy(rows.members)
            if not self.attributes:
                for position in (1, 2):
                    _make_sortable([member[position] for member in training + others])
            with warnings.catch_warnings(), np.errstate(invalid="ignore", divide="ignore"):
                warnings.filterwarnings("ignore", ".* has zero self similarities")
                if rows is columns:
                    values = kernel.fit_transform(training)
                else:
                    # These two can't normalise new graphs unless they made the training matrix.
                    needs_matrix = self._name in ("OddSth", "CoreFramework")
                    (kernel.fit_transform if needs_matrix else kernel.fit)(training)
                    values = kernel.transform(others)
            gram[np.ix_(rows.present, columns.present)] = np.where(np.isnan(values), 0, values)
        return gram

    def _own_values(self, embedded: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->i", embedded, embedded)

    def _finish(self, gram: np.ndarray, embedded: Any = None) -> np.ndarray:
        return super()._finish(gram, embedded) if self._is_theta else gram


def _make_sortable(labellings: list[dict[Any, Any]]) -> None:
    """GraKeL sorts labels, so number them in place if they are of types that can't be ordered."""
    distinct = dict.fromkeys(label for labelling in labellings for label in labelling.values())
    try:
        sorted(distinct)
    except TypeError:
        number_of = {label: number for number, label in enumerate(distinct)}
        for labelling in labellings:
            labelling.update({key: number_of[label] for key, label in labelling.items()})
