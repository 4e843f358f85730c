"""Cross-validate models on a data set, all on the same folds."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from typing import Any

from skdeepmap.cli.data_options import (
    DATASET_HELP,
    add_reading_options,
    add_target_options,
    load_labelled,
)
from skdeepmap.cli.run_options import MODELS_HELP, add_fold_options, workers


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATASET", help=DATASET_HELP)
    parser.add_argument(
        "--model",
        action="extend",
        nargs="+",
        metavar="NAME",
        help=f"one or more of {MODELS_HELP} (default: deepmap); each is tested against the first",
    )
    parser.add_argument(
        "--scoring",
        metavar="NAME",
        help="a scorer of scikit-learn's (default: accuracy; roc_auc for several labels; "
        "neg_root_mean_squared_error for regression)",
    )
    parser.add_argument(
        "--protocol",
        choices=("nested", "paper"),
        default="nested",
        help="'paper' picks a network's epoch on the test folds, which is optimistic",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument("--quiet", action="store_true", help="show no progress")
    add_target_options(parser)
    add_fold_options(parser)
    add_reading_options(parser)


def run(arguments: Namespace) -> None:
    from skdeepmap.experiments import compare
    from skdeepmap.experiments.models import check_name

    names = list(dict.fromkeys(arguments.model or ["deepmap"]))
    for name in names:
        check_name(name)
    # Whatever a library prints must stay out of the results.
    with redirect_stdout(sys.stderr):
        dataset = load_labelled(arguments.dataset, arguments)
        with workers(arguments):
            results = compare(
                names,
                dataset.data,
                dataset.target,
                groups=dataset.groups,
                cv=arguments.folds,
                n_repeats=arguments.repeats,
                scoring=arguments.scoring,
                task=arguments.task,
                protocol=arguments.protocol,
                random_state=arguments.seed,
                verbose=not arguments.quiet,
            )
    if arguments.json:
        rows = results.astype(object).where(results.notna(), None).to_dict("records")
        print(json.dumps(rows, indent=2, allow_nan=False))
    else:
        print(_describe(dataset, arguments), _table(results), sep="\n")


def _describe(dataset: Any, arguments: Namespace) -> str:
    groups = "" if dataset.groups is None else f" in {len(set(dataset.groups)):,} groups"
    repeats = f", {arguments.repeats} times" if arguments.repeats > 1 else ""
    return f"{len(dataset.data):,} graphs{groups}, {arguments.folds} folds{repeats}"


def _table(results: Any) -> str:
    scoring = results["scoring"][0]
    number = "{:.1%}" if scoring.endswith("accuracy") else "{:#.4g}"
    table = results[["model"]].assign(
        **{scoring: results["mean"].map(number.format)},
        std=results["std"].map(number.format),
        seconds=results["seconds"].map("{:.1f}".format),
    )
    notes = []
    if len(results) > 1:
        table["p"] = results["p_value"].map("{:.3f}".format, na_action="ignore")
        notes.append(f"p: corrected paired t-test against {results['model'][0]}.")
    if results["optimistic"].any():
        table["epoch"] = results["epoch"].astype(object).fillna("")
        notes.append("Optimistic: each epoch shown was chosen on the test folds.")
    return "\n".join([table.to_string(index=False, na_rep=""), *notes])
