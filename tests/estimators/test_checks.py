from functools import cache

import numpy as np
import pytest

from skdeepmap import DeepMapClassifier, DeepMapFeaturizer, DeepMapRegressor
from skdeepmap.vertex_features import SubtreeFeatures
from tests.estimator_checks import (
    CUTS,
    MAX_COLUMNS,
    RowsAsGraphs,
    assert_passes_checks,
    rows_as_graphs,
)


@cache
def featurizer():
    every_label = np.tile(np.append(CUTS, 9)[:, None], MAX_COLUMNS)
    return DeepMapFeaturizer(SubtreeFeatures(0), 2).fit(rows_as_graphs(every_label))


class RowsAsFields(RowsAsGraphs):
    def _from_graphs(self, graphs):
        return featurizer().transform(graphs)


class ClassifierOnRows(RowsAsFields, DeepMapClassifier):
    pass


class RegressorOnRows(RowsAsFields, DeepMapRegressor):
    pass


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator_class", [ClassifierOnRows, RegressorOnRows])
def test_scikit_learn_checks(estimator_class):
    assert_passes_checks(estimator_class(max_epochs=3))
