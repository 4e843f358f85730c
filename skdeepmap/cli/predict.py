"""Write a saved model's prediction for each graph of a file, as CSV."""

import codecs
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import nullcontext, redirect_stdout
from typing import IO, Any

from skdeepmap.cli.data_options import DATASET_HELP, add_reading_options, reading_options
from skdeepmap.cli.messages import say
from skdeepmap.cli.output_file import check_output, output_path, tidy_on_kill
from skdeepmap.cli.run_options import whole_number
from skdeepmap.cli.spreadsheet import csv_bytes


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="from skdeepmap fit, or skdeepmap.save")
    parser.add_argument("dataset", metavar="DATA", help=DATASET_HELP)
    parser.add_argument(
        "-o", "--out", type=output_path, metavar="OUT.csv", help="default: standard output"
    )
    parser.add_argument(
        "--excel",
        action="store_true",
        help="for opening in Excel, which would change accents, and ids such as 007 or 1-2",
    )
    parser.add_argument(
        "--chunk-size",
        type=whole_number(1),
        default=2048,
        metavar="N",
        help="graphs to hold in memory at once (default: 2048)",
    )
    parser.add_argument("--quiet", action="store_true", help="show no progress")
    add_reading_options(parser)


def run(arguments: Namespace) -> None:
    from skdeepmap.cli.predictor import Predictor
    from skdeepmap.datasets.dispatch import options_for, read_chunks
    from skdeepmap.persistence import read_model_file
    from skdeepmap.persistence.atomic import writing

    if arguments.out is not None:
        check_output(arguments, arguments.model)
    output = nullcontext(sys.stdout.buffer) if arguments.out is None else writing(arguments.out)
    # Whatever a library prints must stay out of the results.
    with redirect_stdout(sys.stderr):
        predictor = Predictor(read_model_file(arguments.model), arguments.model)
        # An empty name sets aside the one that the model remembers.
        given = {name: value or None for name, value in reading_options(arguments).items()}
        options = options_for(arguments.dataset, predictor.reader_options, given)
        chunks = read_chunks(arguments.dataset, arguments.chunk_size, **options)
        with tidy_on_kill(), output as stream:
            n_rows = _write(stream, predictor, chunks, arguments)
    if n_marked := n_rows - predictor.n_predicted:
        note = f"{n_marked:,} of {n_rows:,} rows have no prediction: see the column 'problem'."
        if n_marked == n_rows:
            raise ValueError(note)
        say(f"skdeepmap: warning: {note}")


def _write(stream: IO[bytes], predictor: Any, chunks: Iterable[Any], arguments: Namespace) -> int:
    from tqdm import tqdm

    # The header waits for the first rows, so that a file of the wrong kind gives only its error.
    pending = codecs.BOM_UTF8 * arguments.excel + csv_bytes([predictor.header])
    n_rows = 0
    with tqdm(unit=" rows", disable=arguments.quiet or stream.isatty() or None) as progress:
        for chunk in chunks:
            stream.write(pending + csv_bytes(predictor.rows(chunk), arguments.excel))
            stream.flush()
            pending, n_rows = b"", n_rows + len(chunk)
            progress.update(len(chunk))
        if not n_rows:
            raise ValueError(f"{arguments.dataset} holds no graphs.")
    return n_rows
