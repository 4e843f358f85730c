"""Run scikit-learn's own checks, which bring arrays, on estimators that take graphs."""

import numpy as np
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import validate_data

from skdeepmap import Graphs, ReceptiveFields, as_graphs

CUTS = np.array([-1.5, -1, -0.5, 0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5])
MAX_COLUMNS = 12
EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": "repeated graphs make other random batches",
}


def rows_as_graphs(table):
    """Turn each row into a path, with a vertex for each column that is labelled by its value."""
    table = table[:, :MAX_COLUMNS]
    path = np.eye(table.shape[1], k=1)
    bins = np.searchsorted(CUTS, table).tolist()
    return as_graphs([[path, {at: (at, bin) for at, bin in enumerate(row)}] for row in bins])


class RowsAsGraphs:
    """Goes before a network estimator in a module-level subclass, so that it takes arrays."""

    def _read(self, X):
        if not isinstance(X, Graphs | ReceptiveFields):
            table = validate_data(self, X, reset=not hasattr(self, "n_features_in_"))
            X = self._from_graphs(rows_as_graphs(table))
        return super()._read(X)

    def _from_graphs(self, graphs):
        return graphs

    def fit_transform(self, X, y, **params):
        return self.fit(X, y, **params).transform(X)

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        return tags


def assert_passes_checks(estimator, expected_failures=()):
    """Fail on any unexpected result, or if scikit-learn skipped most of its checks."""
    expected = {**EXPECTED_FAILURES, **dict(expected_failures)}
    results = check_estimator(
        estimator, expected_failed_checks=expected, on_fail=None, on_skip=None
    )
    failed = {r["check_name"]: repr(r["exception"]) for r in results if r["status"] == "failed"}
    assert not failed, failed
    assert sum(result["status"] == "passed" for result in results) >= 55
