"""How well contributions find planted motifs: the figures of docs/inspection.rst."""

import harness
import numpy as np
from sklearn.metrics import roc_auc_score

from skdeepmap.datasets import make_motif_graphs
from skdeepmap.experiments import make_model
from skdeepmap.inspection import explain


def motif_auc(n_classes: int, wide_weight: float | str, seed: int) -> float:
    train = make_motif_graphs(500, n_classes=n_classes, random_state=seed)
    test = make_motif_graphs(200, n_classes=n_classes, random_state=100 + seed)
    model = make_model("deepmap", random_state=seed)
    model.set_params(deepmapclassifier__wide_weight=wide_weight).fit(train.data, train.target)
    return roc_auc_score(test.motif_mask, explain(model, test.data).vertices["contribution"])


if __name__ == "__main__":
    harness.report(
        [
            {"model": name}
            | {f"{k} classes": np.mean([motif_auc(k, share, s) for s in range(3)]) for k in (2, 5)}
            for name, share in {"default": "auto", "network alone": 0}.items()
        ]
    )
