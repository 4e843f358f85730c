"""The file that a subcommand writes."""

import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def output_path(text: str) -> Path:
    """The argument type of ``--out``."""
    return Path(text).expanduser()


def check_output(arguments: Namespace, *other_inputs: str) -> None:
    """Refuse, before any work, an output that can't be written or that is one of the inputs."""
    from skdeepmap.datasets.dispatch import is_part_of
    from skdeepmap.persistence.atomic import check_writable

    check_writable(arguments.out)
    for source in (arguments.dataset, arguments.vertices, arguments.graphs, *other_inputs):
        if source is not None and is_part_of(arguments.out, source):
            raise ValueError(f"{arguments.out} is an input: give -o another name.")


@contextmanager
def tidy_on_kill() -> Iterator[None]:
    """Have a plain ``kill`` unwind the stack as Ctrl-C does, so that a draft is removed."""
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
