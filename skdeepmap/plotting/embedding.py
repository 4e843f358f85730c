"""Learnt embeddings in two dimensions."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone, is_regressor
from sklearn.decomposition import PCA
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import type_of_target

from skdeepmap.plotting.base import Display, as_text


class EmbeddingDisplay(Display):
    """A point for each graph, coloured by its target.

    Parameters
    ----------
    points : array-like of shape (n_graphs, 2)
        Where each graph lies.
    y : array-like of shape (n_graphs,), optional
        Classes get a legend, and amounts a colour bar.
    continuous : bool, optional
        Whether ``y`` holds amounts; by default, if it has fractions.

    Examples
    --------
    >>> display = EmbeddingDisplay([[0, 0], [1, 1], [1, 2]], ["a", "b", "b"]).plot()
    >>> [len(scatter.get_offsets()) for scatter in display.scatters_]
    [1, 2]
    """

    def __init__(self, points: Any, y: Any = None, *, continuous: bool | None = None) -> None:
        self.points, self.y, self.continuous = points, y, continuous

    @classmethod
    def from_estimator(
        cls, estimator: Any, X: Any, y: Any = None, *, reducer: Any = None, ax: Any = None
    ) -> Self:
        """Plot a fitted model's ``transform(X)``, reduced by PCA or a ``reducer`` such as TSNE."""
        reducer = PCA(2, random_state=0) if reducer is None else clone(reducer)
        points = reducer.fit_transform(estimator.transform(X))
        return cls(points, y, continuous=is_regressor(estimator) or None).plot(ax)

    def _draw(self, ax: Any) -> None:
        points = check_array(self.points, ensure_min_features=2)[:, :2]
        y = np.zeros(len(points)) if self.y is None else column_or_1d(self.y)
        check_consistent_length(points, y)
        style = {"s": 18, "alpha": 0.8, "linewidths": 0}
        if type_of_target(y) == "continuous" if self.continuous is None else self.continuous:
            self.scatters_ = [ax.scatter(*points.T, c=y, **style)]
            if self.y is not None:
                ax.figure.colorbar(self.scatters_[0], ax=ax, label="target")
        else:
            self.scatters_ = [
                ax.scatter(*points[y == name].T, label=as_text(name), **style)
                for name in np.unique(y)
            ]
            if self.y is not None:
                ax.legend(title="class")
        ax.set(xlabel="component 1", ylabel="component 2")
