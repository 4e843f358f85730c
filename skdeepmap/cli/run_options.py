"""The options that say how cross-validation runs."""

import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from skdeepmap.cli.messages import say

# Written out, because the list itself takes seconds to import.
MODELS_HELP = (
    "deepmap, deepmap-wl, deepmap-sp, deepmap-gk, wl, sp, gk, wl-oa, tree++, retgk, dgk, gntk, "
    "jensen-shannon, lovasz, svm-theta, gin, dgcnn, dcnn, patchy-san, gcn, gat, graphsage, ngf"
)


def whole_number(least: int, most: int = 2**31 - 1) -> Callable[[str], int]:
    """Return an argument type for whole numbers in a range."""

    def convert(text: str) -> int:
        if not text.removeprefix("-").isdecimal() or not least <= int(text) <= most:
            bounds = f"from {least}" if most == 2**31 - 1 else f"from {least} to {most}"
            raise ArgumentTypeError(f"{text!r} is not a usable whole number {bounds}")
        return int(text)

    return convert


def add_seed_option(parser: Any) -> None:
    """Add ``--seed``."""
    parser.add_argument(
        "--seed", type=whole_number(0), default=0, metavar="N", help="for all chance (default: 0)"
    )


def add_fold_options(parser: ArgumentParser) -> None:
    """Add the options for the folds and the workers that run them."""
    group = parser.add_argument_group("cross-validation")
    group.add_argument("--folds", type=whole_number(2), default=10, metavar="N", help="default: 10")
    group.add_argument(
        "--repeats", type=whole_number(1), default=1, metavar="N", help="each with the next seed"
    )
    add_seed_option(group)
    group.add_argument(
        "--jobs", type=_jobs, metavar="N", help="folds to run at once; -1 for one a core"
    )
    group.add_argument(
        "--scheduler", metavar="ADDRESS", help="run folds on a Dask cluster: tcp://HOST:8786"
    )


@contextmanager
def workers(arguments: Namespace) -> Iterator[None]:
    """Have folds run where the options say."""
    from joblib import parallel_config

    if arguments.scheduler is None:
        # Ctrl-C reaches the workers too; the command stops them itself, without their tracebacks.
        deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
        with parallel_config("loky", n_jobs=arguments.jobs, **deaf):
            yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise ImportError('--scheduler needs Dask: pip install "skdeepmap[dask]"') from None
    with Client(arguments.scheduler) as client, parallel_config("dask", client=client):
        if not client.nthreads():
            say(f"Waiting for the scheduler at {arguments.scheduler} to have a worker.")
        yield


def _jobs(text: str) -> int:
    return -1 if text == "-1" else whole_number(1)(text)
