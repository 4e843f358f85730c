"""Deep graph kernels: pattern counts, weighted by vectors that word2vec learns."""

from numbers import Integral
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions

from skdeepmap.graphs import Graphs, Schema
from skdeepmap.kernels.base import GraphKernel
from skdeepmap.kernels.counting import Counts, row_sums
from skdeepmap.kernels.sentences import Text, graphlet_text, path_text, spell_out, subtree_text
from skdeepmap.kernels.skip_gram import train_skip_gram
from skdeepmap.utils.products import dot_products
from skdeepmap.vertex_features import GraphletFeatures, SubtreeFeatures
from skdeepmap.vertex_features.vocabulary import Vocabulary

_COUNT = [Interval(Integral, 1, None, closed="left")]


class DeepGraphKernel(GraphKernel):
    """The deep graph kernel (DGK): ``counts @ M @ counts.T``, with M learnt by word2vec.

    Each graph is a sentence whose words are its patterns. A word unseen in ``fit`` matches
    nothing, and counts in its graph's norm with the median weight of the rarest training words.

    Parameters
    ----------
    substructure : {"wl", "shortest_path", "graphlet"}, default="wl"
        The words. WL labels are counted. Shortest paths (from a vertex to itself too, and read
        in no direction) and connected graphlets are taken as frequencies.
    n_iter : int, default=2
        Rounds of WL refinement.
    k : {3, 4, 5}, default=5
        Vertices in a graphlet.
    similarity : {"diagonal", "full"}, default="diagonal"
        Whether M holds the length of each word's vector, or the dot products of all the vectors.
    n_components : int, default=10
        The dimension of a word's vector.
    window : int, default=2
        How many words on each side are a word's context.
    n_epochs : int, default=5
        Passes over the sentences.
    max_words : int, default=500_000
        word2vec reads a random part of a longer text, of about this length. The counts are whole.
    normalize : bool, default=True
        Whether to divide by both graphs' norms.
    random_state : int, RandomState or None, default=None
        Seeds word2vec and the sampling of graphlets.

    Attributes
    ----------
    vocabulary_ : Vocabulary
        The words of the training graphs.
    vectors_ : ndarray of shape (n_words, n_components)
        Their vectors.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.kernels import DeepGraphKernel
    >>> graphs = [nx.cycle_graph(5), nx.cycle_graph(6), nx.star_graph(3)]
    >>> DeepGraphKernel(random_state=0).fit_transform(graphs)[0].round(3)
    array([1., 1., 0.])
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **GraphKernel._parameter_constraints,
        "substructure": [StrOptions({"wl", "shortest_path", "graphlet"})],
        "n_iter": SubtreeFeatures._parameter_constraints["n_iter"],
        "k": GraphletFeatures._parameter_constraints["k"],
        "similarity": [StrOptions({"diagonal", "full"})],
        "n_components": _COUNT,
        "window": _COUNT,
        "n_epochs": _COUNT,
        "max_words": _COUNT,
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        substructure: str = "wl",
        *,
        n_iter: int = 2,
        k: int = 5,
        similarity: str = "diagonal",
        n_components: int = 10,
        window: int = 2,
        n_epochs: int = 5,
        max_words: int = 500_000,
        normalize: bool = True,
        random_state: Any = None,
    ) -> None:
        self.substructure = substructure
        self.n_iter = n_iter
        self.k = k
        self.similarity = similarity
        self.n_components = n_components
        self.window = window
        self.n_epochs = n_epochs
        self.max_words = max_words
        self.normalize = normalize
        self.random_state = random_state

    @property
    def learns_from_data(self) -> bool:
        """True: the words' vectors come from the training graphs."""
        return True

    def _text(self, graphs: Graphs) -> Text:
        self.schema_.check(graphs)
        if self.substructure == "wl":
            return subtree_text(graphs, self.n_iter)
        if self.substructure == "graphlet":
            return graphlet_text(graphs, self.k, self.seed_)
        return path_text(graphs)

    def _fit(self, graphs: Graphs) -> Counts:
        self.schema_ = Schema.of(graphs, labels=self.substructure != "graphlet")
        random = check_random_state(self.random_state)
        self.seed_ = int(random.randint(2**31 - 1))
        text = self._text(graphs)
        self.vocabulary_ = Vocabulary.learn(text.table)
        n_words = len(self.vocabulary_)
        tokens, starts = spell_out(text, self.vocabulary_, self.max_words, random)
        self.vectors_ = train_skip_gram(
            tokens,
            starts,
            n_words,
            n_components=self.n_components,
            window=self.window,
            n_epochs=self.n_epochs,
            random=random,
        )
        self._unseen_weight = 1.0
        if n_words:
            uses = np.bincount(tokens, minlength=n_words)
            length = np.median(np.linalg.norm(self.vectors_[uses == uses.min()], axis=1))
            self._unseen_weight = length if self.similarity == "diagonal" else length**2
        return self._weigh(text)

    def _embed(self, graphs: Graphs) -> Counts:
        return self._weigh(self._text(graphs))

    def _weigh(self, text: Text) -> Counts:
        table, matrix = text.table, self.vocabulary_.encode(text.table)
        unseen = row_sums(table, table.counts**2 * ~np.isin(table.keys, self.vocabulary_.keys))
        if self.similarity == "diagonal":
            matrix.data *= np.sqrt(np.linalg.norm(self.vectors_, axis=1))[matrix.indices]
        else:
            matrix = sp.csr_matrix(matrix @ self.vectors_)
        seen = np.asarray(matrix.power(2).sum(axis=1)).ravel()
        return Counts(matrix, seen + self._unseen_weight * unseen)

    def _compare(self, rows: Counts, columns: Counts) -> np.ndarray:
        return dot_products(rows.matrix, columns.matrix)

    def _own_values(self, embedded: Counts) -> np.ndarray:
        return embedded.squares
