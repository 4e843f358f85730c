"""Stand-ins that report what happens to them, importable by worker processes."""

import os
from dataclasses import fields
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

from skdeepmap.graphs import Graphs


def size_table(graphs):
    return np.column_stack([graphs.sizes, graphs.edge_counts])


class SizeClassifier(ClassifierMixin, BaseEstimator):
    """Reads graph sizes. If the file ``fuse`` exists, the fit that removes it ends its process."""

    def __init__(self, C=1.0, fuse=None):
        self.C, self.fuse = C, fuse

    def fit(self, X, y):
        if self.fuse is not None:
            try:
                os.remove(self.fuse)
                os._exit(1)
            except FileNotFoundError:
                pass
        self.model_ = LogisticRegression(C=self.C).fit(size_table(X), y)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X):
        return self.model_.predict(size_table(X))


class TrackedGraphs(Graphs):
    """Graphs that write a line with the process id to ``log`` whenever they are unpickled."""

    def __reduce__(self):
        return track, (Graphs(*_parts(self)), self.log, True)


def track(graphs, log, has_arrived=False):
    if has_arrived:
        with Path(log).open("a") as file:
            print(os.getpid(), file=file)
    tracked = TrackedGraphs(*_parts(graphs))
    object.__setattr__(tracked, "log", log)
    return tracked


def _parts(graphs):
    return [getattr(graphs, field.name) for field in fields(Graphs)]
