"""The options that say how to read a data set, for every subcommand that reads one."""

from argparse import ArgumentParser, Namespace
from typing import Any

from skdeepmap.cli.messages import say

DATASET_HELP = (
    "MUTAG; a TU zip or folder, .mat, CSV of SMILES or edges, .smi, SDF or GraphML; "
    "or the name of a TU data set to download"
)
_MAX_ROWS_REPORTED = 20
_COLUMN, _COLUMNS = {"metavar": "COLUMN"}, {"metavar": "COLUMN", "nargs": "+"}
_READING: dict[str, dict[str, Any]] = {
    "format": {
        "choices": ("tu", "mat", "smiles", "smi", "sdf", "graphml", "edges"),
        "help": "by default told from the file",
    },
    "smiles_column": {**_COLUMN, "help": "where the SMILES are, if not under a usual name"},
    "id_column": {**_COLUMN, "help": "what names each row"},
    "descriptors": {**_COLUMNS, "help": "numbers that describe whole graphs"},
    "node_label": {**_COLUMNS, "help": "vertex labels, in GraphML or tables"},
    "edge_label": {**_COLUMNS, "help": "edge labels"},
    "node_attributes": {**_COLUMNS, "help": "numbers that describe vertices"},
    "vertices": {"metavar": "FILE", "help": "the vertex table that goes with an edge table"},
    "graphs": {"metavar": "FILE", "help": "the graph table that goes with an edge table"},
    "graph_column": {**_COLUMN, "help": "the graph id in those tables"},
    "vertex_column": {**_COLUMN, "help": "the vertex id in the vertex table"},
    "end_columns": {**_COLUMN, "nargs": 2, "help": "the two ends of an edge"},
    "decimal": {"choices": (".", ","), "metavar": "MARK", "help": "'.' or ',', where in doubt"},
    "encoding": {"help": "of a text file (default: UTF-8)"},
}


def add_reading_options(parser: ArgumentParser) -> None:
    """Add the options that say where a file keeps its graphs."""
    group = parser.add_argument_group("reading the graphs")
    for name, settings in _READING.items():
        group.add_argument(f"--{name.replace('_', '-')}", **settings)


def add_target_options(parser: ArgumentParser, with_task: bool = True) -> None:
    """Add the options that say what to learn."""
    group = parser.add_argument_group("what to learn")
    group.add_argument(
        "--target", action="extend", nargs="+", metavar="COLUMN", help="what to predict"
    )
    if with_task:
        tasks = "classification", "multilabel", "regression"
        group.add_argument("--task", choices=tasks, help="by default told from the target")
    group.add_argument(
        "--groups", metavar="COLUMN", help="a column, or 'scaffold': a group is never split"
    )
    group.add_argument(
        "--skip-invalid", action="store_true", help="report bad rows and go on without them"
    )


def reading_options(arguments: Namespace) -> dict[str, Any]:
    """Return the reading options that were given, for ``load_dataset`` or ``read_chunks``."""
    return {name: value for name in _READING if (value := getattr(arguments, name)) is not None}


def load_labelled(source: str, arguments: Namespace) -> Any:
    """Load a data set that must have a target, and report the rows that were skipped."""
    from skdeepmap.datasets import load_dataset

    dataset = load_dataset(
        source,
        target=arguments.target,
        groups=arguments.groups,
        skip_invalid=arguments.skip_invalid,
        **reading_options(arguments),
    )
    if dataset.target is None:
        advice = "" if dataset.format in ("tu", "mat") else ": name its column with --target"
        raise ValueError(f"{source} has no target{advice}.")
    if skipped := dataset.skipped:
        say(f"Skipped {len(skipped):,} of {len(skipped) + len(dataset.data):,} rows of {source}:")
        for row in skipped[:_MAX_ROWS_REPORTED]:
            say(f"- {row.place}: {row.reason}")
        if rest := skipped[_MAX_ROWS_REPORTED:]:
            say(f"- and {', '.join(row.place for row in rest)}")
    return dataset
