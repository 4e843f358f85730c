"""The default model beside its baselines, on the same folds: the figures of docs/accuracy.rst.

Each finished fold goes to a log and is not run again. Delete the log when the code changes.
"""

import json
import time
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import harness
import pandas as pd
from accuracy_models import MODELS, Problem

from skdeepmap import datasets
from skdeepmap.experiments import make_folds

DEVELOPMENT = [
    *("MUTAG", "PTC_MR", "PTC_MM", "BZR_MD", "COX2_MD", "DHFR", "ENZYMES"),
    *("IMDB-BINARY", "IMDB-MULTI", "PROTEINS", "NCI1"),
]
HELD_OUT = ["KKI", "Synthie", "DD", "COLLAB", "REDDIT-BINARY"]
MOLECULES = {
    "BBBP": "BBBP",
    "ESOL": "measured log solubility in mols per litre",
    "Lipophilicity": "exp",
    "HIV": "HIV_active",
}


class Part(NamedTuple):
    sets: list[str]
    models: list[str]
    seeds: tuple[int, ...] = (7,)
    n_folds: int = 10
    by_scaffold: bool = False


ABLATIONS = ["wide: WL", "wide: WL, SP", "wide: WL, SP, degrees", "wide: all but attributes"]
PARTS = {
    "development": Part(DEVELOPMENT, ["default", "wl-oa"], seeds=(7, 8, 9)),
    "held-out": Part(HELD_OUT, ["default", "wl-oa"]),
    "random": Part(list(MOLECULES), ["default", "forest"], n_folds=5),
    "scaffold": Part(list(MOLECULES), ["default", "forest"], n_folds=5, by_scaffold=True),
    "sources": Part(DEVELOPMENT, ["labels only", "calibrated wl-oa", "retgk", *ABLATIONS]),
}


@lru_cache(maxsize=1)
def load(folder: Path, name: str) -> Problem:
    if name not in MOLECULES:
        return Problem(*harness.load(folder, name))
    table = datasets.load_smiles(folder / "csv" / f"{name}.csv", MOLECULES[name], skip_invalid=True)
    return Problem(table.data, table.target, table.smiles)


def run(name: str, options: Any, done: set[tuple[Any, ...]]) -> None:
    part = PARTS[name]
    models = [m for m in part.models if any(fnmatchcase(m, each) for each in options.models)]
    for dataset in filter(options.datasets.__contains__, part.sets):
        for seed in part.seeds[: options.seeds]:
            cells = [(name, dataset, seed, k, m) for m in models for k in range(part.n_folds)]
            if not (cells := [c for c in cells if c not in done and c[3] < options.first_folds]):
                continue
            problem = load(options.data, dataset)
            groups = problem.scaffolds if part.by_scaffold else None
            folds = make_folds(problem.y, groups, cv=part.n_folds, random_state=seed)
            for cell in cells:
                start = time.process_time()
                scores = MODELS[cell[4]](problem, *folds[cell[3]], groups, seed)
                record = {"cell": cell, "scores": scores, "seconds": time.process_time() - start}
                with options.log.open("a") as log:
                    print(json.dumps(record), file=log)


def summarise(records: list[dict[str, Any]]) -> None:
    """Print each part's means, over the folds that every model has finished."""
    keys = ["part", "dataset", "seed", "fold"]
    rows = [
        (*record["cell"][:4], f"{record['cell'][4]} {measure}", value)
        for record in records
        for measure, value in record["scores"].items()
    ]
    table = pd.DataFrame(rows, columns=[*keys, "measure", "value"])
    wide = table.pivot_table(index=keys, columns="measure", values="value")
    for name, part in PARTS.items():
        if name not in wide.index:
            continue
        own = wide.loc[name].dropna(axis=1, how="all")
        if name == "sources":
            own = own.join(wide.loc["development"].dropna(axis=1, how="all"))
        blocks = [
            block.dropna(axis=1, how="all").dropna() for _, block in own.groupby(level="dataset")
        ]
        by_set = pd.concat(blocks).groupby(level="dataset")
        means = by_set.mean().assign(folds=by_set.size() * 1.0).reindex(part.sets).dropna(how="all")
        means.loc["mean"] = means.mean(skipna=False)
        print(f"\n{name}\n{means.T.to_string(float_format='{:.4f}'.format, na_rep='')}")


def main() -> None:
    parser = harness.parser(__doc__, [*DEVELOPMENT, *HELD_OUT, *MOLECULES])
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    parser.add_argument("--models", nargs="+", default=["*"], help="* is a wildcard")
    parser.add_argument("--seeds", type=int, help="use only the first few split seeds")
    parser.add_argument("--first-folds", type=int, default=10, help="score only the first few")
    parser.add_argument(
        "--log", type=Path, default=Path(__file__).parent / "results/accuracy.jsonl"
    )
    options = parser.parse_args()
    options.log.parent.mkdir(parents=True, exist_ok=True)
    options.log.touch()

    def records() -> list[dict[str, Any]]:
        return list(map(json.loads, options.log.read_text().splitlines()))

    for name in options.parts:
        run(name, options, {tuple(record["cell"]) for record in records()})
    summarise(records())


if __name__ == "__main__":
    main()
