"""The ``skdeepmap`` command.

A subcommand is a module with ``add_arguments(parser)`` and ``run(arguments)``, whose docstring is
its help. It imports the library inside ``run``, so that help and mistakes in options come at once.
"""

import os
from collections.abc import Sequence

from skdeepmap import __version__
from skdeepmap.cli import evaluate, fit, predict, reproduce
from skdeepmap.cli.messages import Parser, run_plainly

_SUBCOMMANDS = {"evaluate": evaluate, "fit": fit, "predict": predict, "reproduce": reproduce}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = Parser(prog="skdeepmap", description="Learn from graphs and molecules with DeepMap.")
    parser.add_argument("--version", action="version", version=f"skdeepmap {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in _SUBCOMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.add_argument(
            "--debug", action="store_true", help="show tracebacks and TensorFlow's log"
        )
        command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    if arguments.debug:
        os.environ["TF_CPP_MIN_LOG_LEVEL"] = "0"
    return run_plainly(lambda: arguments.run(arguments), debug=arguments.debug)
