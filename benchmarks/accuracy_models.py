"""The models of accuracy.py: each trains on one fold and returns its scores."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import StratifiedKFold

from skdeepmap.datasets import scaffold_groups
from skdeepmap.experiments import make_model
from skdeepmap.experiments.models.kernels import precompute
from skdeepmap.vertex_features.choice import list_maps

Scores = dict[str, float]


@dataclass
class Problem:
    """A data set, with what its folds can share because no target goes into it."""

    X: Any
    y: np.ndarray
    smiles: Any = None
    kernels: dict[str, Any] = field(default_factory=dict)

    @property
    def task(self) -> str:
        return "regression" if len(np.unique(self.y)) > 100 else "classification"

    @cached_property
    def scaffolds(self) -> np.ndarray:
        return scaffold_groups(self.smiles)

    @cached_property
    def fingerprints(self) -> np.ndarray:
        from rdkit.Chem import MolFromSmiles, rdFingerprintGenerator

        morgan = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
        counts = [morgan.GetCountFingerprintAsNumPy(MolFromSmiles(each)) for each in self.smiles]
        return np.array(counts, dtype=np.float32)

    def kernel(self, name: str, seed: int) -> tuple[Any, Any]:
        model = make_model(name, random_state=seed)
        if name not in self.kernels:
            self.kernels[name] = precompute(model, self.X)[1]
        return model, self.kernels[name]

    def score(self, model: Any, X: Any, rows: np.ndarray) -> Scores:
        y = self.y[rows]
        if self.task == "regression":
            return {"RMSE": root_mean_squared_error(y, model.predict(X))}
        if self.smiles is not None:
            return {"AUC": roc_auc_score(y, model.predict_proba(X)[:, 1])}
        scores = {"accuracy": float(np.mean(model.predict(X) == y))}
        if hasattr(model, "predict_proba"):
            scores["log loss"] = log_loss(y, model.predict_proba(X), labels=model.classes_)
        return scores


def default(problem: Problem, train: Any, test: Any, groups: Any, seed: int) -> Scores:
    """Score the default model, and each of its two paths by itself."""
    featurizer, model = make_model("deepmap", problem.task, seed)
    fields = featurizer.fit_transform(problem.X[train])
    model.fit(fields, problem.y[train], groups=None if groups is None else groups[train])
    fields = featurizer.transform(problem.X[test])
    scores = problem.score(model, fields, test)
    for path, model.wide_weight_ in {"network alone": 0.0, "wide path alone": 1.0}.items():
        scores |= {f"{k}, {path}": v for k, v in problem.score(model, fields, test).items()}
    return scores


def labels_only(problem: Problem, *fold: Any) -> Scores:
    bare = replace(problem.X, attributes=None, edge_labels=None)
    return {"accuracy": default(Problem(bare, problem.y), *fold)["accuracy"]}


def wide_path(n_maps: int, problem: Problem, train: Any, test: Any, _: Any, seed: int) -> Scores:
    model = make_model("deepmap", random_state=seed)
    model[0].set_params(vertex_features=list_maps("auto")[:n_maps])
    model[1].set_params(wide_weight=1, max_epochs=1, early_stopping=False)
    model.fit(problem.X[train], problem.y[train])
    return {"accuracy": model.score(problem.X[test], problem.y[test])}


def kernel(name: str, problem: Problem, train: Any, test: Any, _: Any, seed: int) -> Scores:
    model, X = problem.kernel(name, seed)
    return problem.score(model.fit(X[train], problem.y[train]), X[test], test)


def calibrated(problem: Problem, train: Any, test: Any, _: Any, seed: int) -> Scores:
    """Search as ``wl-oa`` does, then fit Platt's sigmoid to five folds' held-out scores."""
    model, X = problem.kernel("wl-oa", seed)
    best = model.fit(X[train], problem.y[train]).best_params_
    gram = X.grams[X.points.index({"n_iter": best["n_iter"]})]
    inner = StratifiedKFold(5, shuffle=True, random_state=seed)
    model = CalibratedClassifierCV(model.svc_, cv=inner, ensemble=False)
    model.fit(gram[np.ix_(train, train)], problem.y[train])
    return problem.score(model, gram[np.ix_(test, train)], test)


def forest(problem: Problem, train: Any, test: Any, _: Any, seed: int) -> Scores:
    kind = RandomForestRegressor if problem.task == "regression" else RandomForestClassifier
    X = problem.fingerprints
    model = kind(500, random_state=seed).fit(np.asfortranarray(X[train]), problem.y[train])
    return problem.score(model, X[test], test)


MODELS: dict[str, Callable[..., Scores]] = {
    "default": default,
    "labels only": labels_only,
    "wide: WL": partial(wide_path, 1),
    "wide: WL, SP": partial(wide_path, 2),
    "wide: WL, SP, degrees": partial(wide_path, 3),
    "wide: all but attributes": partial(wide_path, 4),
    "wl-oa": partial(kernel, "wl-oa"),
    "retgk": partial(kernel, "retgk"),
    "calibrated wl-oa": calibrated,
    "forest": forest,
}
