"""The study's questions, each answered by paired differences over the data sets."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from skdeepmap.experiments.models.deep import DEEP_MODEL_NAMES
from skdeepmap.experiments.significance import corrected_t_test, size_ratio
from skdeepmap.experiments.study.plan import KERNEL_OF, NESTED, PAPER, STATED_RATE, USUAL_RATE, Plan

LEVEL = 0.05
_COLUMNS = ["model", "against", "sets", "difference", "ahead", "clearly_ahead", "clearly_behind"]


class Side(NamedTuple):
    """One side of a comparison: its name, and its scores by fold on each set where it has run."""

    name: str
    scores: dict[str, np.ndarray]


def summarize(plan: Plan, results: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Return a row for each comparison, over the data sets on which both sides have run.

    ``difference`` is the mean over those sets, and the other columns count sets. A lead is clear
    if the corrected t-test puts it below `LEVEL`, with no allowance for the number of tests.
    """
    rows = []
    for one, other in _comparisons(plan, results):
        sets = [name for name in one.scores if name in other.scores]
        pairs = [(one.scores[n], other.scores[n], size_ratio(plan.problems[n].folds)) for n in sets]
        if pairs:
            leads = np.array([np.mean(a - b) for a, b, _ in pairs]).round(12)
            clear = np.array([corrected_t_test(*pair) < LEVEL for pair in pairs])
            counts = (leads > 0).sum(), (leads[clear] > 0).sum(), (leads[clear] < 0).sum()
            rows.append((one.name, other.name, len(sets), leads.mean(), *counts))
    return pd.DataFrame(rows, columns=_COLUMNS).drop_duplicates(["model", "against"])


def _comparisons(plan: Plan, results: dict[str, pd.DataFrame]) -> Iterator[tuple[Side, Side]]:
    def side(experiment: str, model: str, suffix: str = "", settings: Any = (None,)) -> Side:
        """Average a model's scores over ``settings``, on the sets where any of them has run."""
        by_set: dict[str, list[Any]] = {}
        for row in results.get(experiment, pd.DataFrame()).to_dict("records"):
            if row["model"] == model and row["setting"] in settings and row["status"] == "done":
                by_set.setdefault(row["dataset"], []).append(row["scores"])
        return Side(model + suffix, {name: np.mean(each, axis=0) for name, each in by_set.items()})

    for model, kernel in KERNEL_OF.items():
        yield side("kernels", model), side("kernels", kernel)
    for model in KERNEL_OF:
        larger = [size for size in plan.field_sizes if size > 1]
        yield (
            side("field-size", model, ", r > 1", larger),
            side("field-size", model, ", r = 1", [1]),
        )
    first, *others = plan.models
    for other in others:
        experiment = "kernels" if other in KERNEL_OF.values() else "baselines"
        yield side("baselines", first), side(experiment, other)
    for model in KERNEL_OF:
        for network in plan.networks:
            if network not in DEEP_MODEL_NAMES:
                yield side("baselines", model), side("baselines", network)
    for model in plan.networks:
        paper = side("protocol", model, ", paper's protocol", [PAPER])
        yield paper, side("protocol", model, "", [NESTED])
    for model in KERNEL_OF:
        stated = side("rate", model, f", rate {STATED_RATE}", [STATED_RATE])
        yield stated, side("rate", model, "", [USUAL_RATE])
