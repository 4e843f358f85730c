"""`compare`: several models on the same folds."""

from collections.abc import Iterator, Mapping
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import check_consistent_length, column_or_1d
from tqdm.auto import tqdm

from skdeepmap.experiments.folds import Fold, as_seed, make_folds
from skdeepmap.experiments.models import make_model
from skdeepmap.experiments.scoring import choose_scorer
from skdeepmap.experiments.significance import corrected_t_test, size_ratio
from skdeepmap.experiments.tasks import read_target
from skdeepmap.experiments.trial import Trial, best_epoch
from skdeepmap.experiments.watching import final_step, is_network
from skdeepmap.experiments.workers import Workers
from skdeepmap.graphs import as_graphs

PROTOCOLS = ("nested", "paper")


def compare(
    models: Any,
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    cv: Any = 10,
    n_repeats: int = 1,
    scoring: Any = None,
    task: str | None = None,
    reference: str | None = None,
    protocol: str = "nested",
    n_jobs: int | None = None,
    random_state: Any = 0,
    verbose: bool = False,
) -> pd.DataFrame:
    """Cross-validate models on the same folds, and test each against one of them.

    A fold that fails raises its error.

    Parameters
    ----------
    models : str, estimator, list or dict
        Names for `make_model`, or scikit-learn estimators. A dict's keys name the rows.
    X : graphs
        Estimators get it as it is, so it may hold SMILES for a model that reads them itself.
    y : array-like of shape (n_graphs,) or (n_graphs, n_outputs)
        The targets. With several columns, NaN marks a missing value.
    groups : array-like of shape (n_graphs,), optional
        Graphs of one group share a fold. A model whose ``fit`` takes ``groups`` gets them too.
    cv : int, splitter or iterable of (train, test), default=10
        A number gives shuffled folds, stratified for classification.
    n_repeats : int, default=1
        Repeat ``i`` shuffles with the seed ``random_state + i``.
    scoring : str or callable, optional
        Any scorer of scikit-learn's, so higher is better. By default ``"accuracy"``; ``"roc_auc"``
        for several labels; ``"neg_root_mean_squared_error"`` for regression. With several columns,
        a named scorer is averaged over them and skips missing values.
    task : {"classification", "multilabel", "regression"}, optional
        By default it's told from ``y``.
    reference : str, optional
        The model to test the others against; by default the first.
    protocol : {"nested", "paper"}, default="nested"
        ``"nested"`` chooses nothing on test folds. ``"paper"`` trains each network for all its
        epochs and reports the one with the best mean test score, which is optimistic.
    n_jobs : int, optional
        How many folds run at once. Under joblib's ``"dask"`` backend they run on the cluster.
    random_state : int, RandomState or None, default=0
        Seeds the folds, and the models given by name.
    verbose : bool, default=False
        Show a progress bar on standard error.

    Returns
    -------
    DataFrame
        One row a model: ``model``, ``mean``, ``std``, ``scores`` (a list, by repeat and fold),
        ``seconds``, ``difference`` and ``p_value`` (against the reference, by `corrected_t_test`),
        ``scoring``, ``optimistic``, and ``epoch`` (from 1, where it was chosen on test folds).

    Examples
    --------
    >>> from skdeepmap.datasets import load_mutag
    >>> results = compare(["wl", "sp"], *load_mutag(return_X_y=True), cv=3)
    >>> results.assign(noise=results["p_value"] > 0.05)[["model", "scoring", "noise"]]
      model   scoring  noise
    0    wl  accuracy  False
    1    sp  accuracy   True
    """
    if protocol not in PROTOCOLS:
        raise ValueError(f"protocol must be one of {', '.join(PROTOCOLS)}, not {protocol!r}.")
    y, task = read_target(y, task)
    seed, given = as_seed(random_state), _name_models(models)
    estimators = {
        name: make_model(model, task, seed) if isinstance(model, str) else clone(model)
        for name, model in given.items()
    }
    reference = next(iter(given)) if reference is None else reference
    if reference not in given:
        raise ValueError(f"The reference {reference!r} is not among {', '.join(given)}.")
    scoring, scorer = choose_scorer(scoring, y, task)
    X = list(X) if isinstance(X, Iterator) else X
    graphs = as_graphs(X) if any(isinstance(model, str) for model in given.values()) else X
    groups = None if groups is None else column_or_1d(groups, input_name="groups")
    check_consistent_length(graphs, y)
    folds = make_folds(y, groups, cv=cv, n_repeats=n_repeats, task=task, random_state=seed)

    rows, workers = {}, Workers(n_jobs)
    total = len(given) * len(folds)
    with tqdm(total=total, unit="fold", leave=False, disable=not verbose) as progress:
        for name, model in estimators.items():
            progress.set_description(name)
            watch = protocol == "paper" and is_network(model)
            if watch:
                final_step(model).set_params(early_stopping=False)
            trial = Trial(model, y, groups, folds, scorer, watch)
            data = graphs if isinstance(given[name], str) else X
            rows[name] = _score(trial, data, workers, progress)
    return _tabulate(rows, reference, scoring, folds)


def _name_models(models: Any) -> dict[str, Any]:
    if isinstance(models, str) or hasattr(models, "fit"):
        models = [models]
    if isinstance(models, Mapping):
        pairs = [(str(name), model) for name, model in models.items()]
    else:
        pairs = [(m if isinstance(m, str) else type(final_step(m)).__name__, m) for m in models]
    if not pairs:
        raise ValueError("There are no models to compare.")
    names = [name for name, _ in pairs]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(
            f"Two models are called {twice[0]}: leave one out, or name them in a dict."
        )
    return dict(pairs)


def _score(trial: Trial, X: Any, workers: Workers, progress: tqdm) -> dict[str, Any]:
    started, results = perf_counter(), []
    for result in workers.run(trial, X):
        results.append(result)
        progress.update()
    scores, epoch = [result["score"] for result in results], None
    if trial.watch:
        curves = [result["curve"] for result in results]
        epoch = best_epoch(curves) + 1
        scores = [curve[epoch - 1] for curve in curves]
    return {"scores": scores, "seconds": perf_counter() - started, "epoch": epoch}


def _tabulate(
    rows: dict[str, dict[str, Any]], reference: str, scoring: str, folds: list[Fold]
) -> pd.DataFrame:
    base = rows[reference]["scores"]
    ratio = size_ratio(folds)
    table = pd.DataFrame(
        {
            "model": name,
            "mean": np.mean(row["scores"]),
            "std": np.std(row["scores"]),
            "scores": row["scores"],
            "seconds": row["seconds"],
            "difference": np.mean(row["scores"]) - np.mean(base),
            "p_value": np.nan
            if name == reference
            else corrected_t_test(row["scores"], base, ratio),
            "scoring": scoring,
            "optimistic": row["epoch"] is not None,
            "epoch": row["epoch"],
        }
        for name, row in rows.items()
    )
    return table.astype({"epoch": "Int64"})
