"""Train a model on a whole data set, and save it."""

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
from skdeepmap.cli.messages import say
from skdeepmap.cli.output_file import check_output, output_path, tidy_on_kill
from skdeepmap.cli.run_options import add_seed_option

# Written out, because the list itself takes seconds to import.
NETWORKS_HELP = (
    "deepmap, deepmap-wl, deepmap-sp, deepmap-gk, gin, dgcnn, dcnn, patchy-san, gcn, gat, "
    "graphsage, ngf"
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATA", help=DATASET_HELP)
    parser.add_argument(
        "-o", "--out", required=True, type=output_path, metavar="MODEL", help="the file to write"
    )
    parser.add_argument(
        "--model", default="deepmap", metavar="NAME", help=f"{NETWORKS_HELP} (default: deepmap)"
    )
    add_seed_option(parser)
    parser.add_argument("--quiet", action="store_true", help="show no progress")
    add_target_options(parser)
    add_reading_options(parser)


def run(arguments: Namespace) -> None:
    from skdeepmap import save
    from skdeepmap.experiments import make_model
    from skdeepmap.experiments.models import check_name
    from skdeepmap.experiments.models.kernels import KERNEL_MODELS
    from skdeepmap.experiments.tasks import read_target

    check_name(arguments.model)
    if arguments.model in KERNEL_MODELS:
        raise ValueError(
            f"{arguments.model} is a kernel, which a model file can't hold. Choose from "
            f"{NETWORKS_HELP}; or fit it in Python and keep it with joblib.dump."
        )
    check_output(arguments)
    with redirect_stdout(sys.stderr):
        dataset = load_labelled(arguments.dataset, arguments)
        y, task = read_target(dataset.target, arguments.task)
        model = make_model(arguments.model, task, arguments.seed)
        _train(model, dataset, y, progress=not arguments.quiet and sys.stderr.isatty())
    with tidy_on_kill():
        options, names = dataset.reader_options, dataset.target_names
        save(model, arguments.out, reader_options=options, target_names=names)
    if not arguments.quiet:
        say(f"Fitted {arguments.model} to {len(y):,} graphs ({task}), and wrote {arguments.out}.")


def _train(model: Any, dataset: Any, y: Any, progress: bool) -> None:
    prefix = f"{model.steps[-1][0]}__" if hasattr(model, "steps") else ""
    model.set_params(**{f"{prefix}verbose": progress})
    model.fit(dataset.data, y, **{f"{prefix}groups": dataset.groups})
    model.set_params(**{f"{prefix}verbose": False})
