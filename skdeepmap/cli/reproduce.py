"""Run the paper's study, or a part of it, and write its tables and figures."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from skdeepmap.cli.data_options import add_reading_options, add_target_options, load_labelled
from skdeepmap.cli.messages import say
from skdeepmap.cli.run_options import MODELS_HELP, add_fold_options, whole_number, workers

EXPERIMENT_NAMES = ("field-size", "power", "kernels", "baselines", "time", "protocol", "rate")


def add_arguments(parser: ArgumentParser) -> None:
    several: dict[str, Any] = {"action": "extend", "nargs": "+", "metavar": "NAME"}
    parser.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="for results; a rerun resumes there"
    )
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="holds NAME.zip, NAME.mat or NAME/, itself or one folder down; "
        "without it, data sets are downloaded",
    )
    parser.add_argument("--datasets", **several, help="names or paths (default: the paper's 15)")
    parser.add_argument(
        "--models", **several, help=f"from {MODELS_HELP} (default: deepmap, wl-oa and the paper's)"
    )
    parser.add_argument(
        "--experiments",
        **several,
        choices=EXPERIMENT_NAMES,
        help=f"from {', '.join(EXPERIMENT_NAMES)} (default: all)",
    )
    parser.add_argument(
        "--field-sizes",
        action="extend",
        nargs="+",
        metavar="R",
        type=whole_number(1, 256),
        help="for the experiment field-size (default: 1 to 10)",
    )
    parser.add_argument(
        "--no-search",
        action="store_true",
        help="keep the paper's three models at fixed settings, at up to 13 times less cost",
    )
    parser.add_argument(
        "--time-limit",
        type=_minutes,
        default=30.0,
        metavar="MINUTES",
        help="a cell that would take longer stands as 'not run' (default: 30; inf for no limit)",
    )
    parser.add_argument(
        "--report-only", action="store_true", help="run nothing: report the results so far"
    )
    add_fold_options(parser)
    add_target_options(parser, with_task=False)
    add_reading_options(parser)


def run(arguments: Namespace) -> None:
    from skdeepmap.experiments.models import check_name
    from skdeepmap.experiments.study.plan import PAPER_SETS, make_plan
    from skdeepmap.experiments.study.results import collect
    from skdeepmap.experiments.study.runner import run_study
    from skdeepmap.experiments.study.store import Store
    from skdeepmap.experiments.study.tables import write_tables

    for name in arguments.models or ():
        check_name(name)
    sources = _locate(arguments.datasets or PAPER_SETS, arguments.data)
    plan = make_plan(
        {name: load_labelled(source, arguments) for name, source in sources.items()},
        arguments.models,
        arguments.experiments,
        n_folds=arguments.folds,
        n_repeats=arguments.repeats,
        field_sizes=arguments.field_sizes,
        search=not arguments.no_search,
        seed=arguments.seed,
    )
    store = Store(arguments.out, plan)
    if not arguments.report_only:
        with workers(arguments):
            run_study(plan, store, 60 * arguments.time_limit, say)
    results = collect(plan, store)
    write_tables(plan, results, arguments.out)
    _save_figures(results, arguments.out)
    print(f"The results of {', '.join(results)} are in {arguments.out}.")
    if failed := [(cell, r.error) for cell in store.keys if (r := store.read(cell)).error]:
        raise ValueError(
            f"Cells failed: {len(failed)}. The first is {failed[0][0]}: {failed[0][1]}"
        )


def _save_figures(results: Any, folder: Path) -> None:
    try:
        from skdeepmap.plotting.study import save_figures
    except ImportError as error:
        say(f"skdeepmap: warning: {error}")
    else:
        save_figures(results, folder)


def _locate(datasets: Any, folder: Path | None) -> dict[str, str]:
    """Return the source of each data set, by the name that it has in the tables."""
    sources: dict[str, str] = {}
    for dataset in dict.fromkeys(datasets):
        path = Path(dataset).resolve()
        name = path.name if path.is_dir() else path.stem
        if name in sources:
            raise ValueError(f"Two data sets are called {name}: rename one.")
        sources[name] = dataset if folder is None else _find(dataset, folder)
    return sources


def _find(dataset: str, folder: Path) -> str:
    places = [folder, *sorted(path for path in folder.iterdir() if path.is_dir())]
    paths = [place / f"{dataset}{suffix}" for suffix in (".zip", "", ".mat") for place in places]
    for path in [*paths, Path(dataset)]:
        if path.exists():
            return str(path)
    raise FileNotFoundError(f"{folder} has no {dataset}.zip, {dataset}.mat or folder {dataset}.")


def _minutes(text: str) -> float:
    try:
        if (minutes := float(text)) > 0:
            return minutes
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number of minutes above 0")
