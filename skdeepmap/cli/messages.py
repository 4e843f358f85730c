"""What the command says on standard error: notes, warnings and errors, one line each."""

import argparse
import os
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any, NoReturn

# What the library raises for bad input, a missing file or extra, or too large a job.
_MISTAKES = (ValueError, TypeError, OSError, ImportError, MemoryError, BrokenExecutor)
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors take one line."""

    def error(self, message: str) -> NoReturn:
        say(f"{self.prog}: error: {message} (see {self.prog} --help)")
        self.exit(2)


def say(text: object) -> None:
    """Print one line on standard error; control characters from a user's file become spaces."""
    shown = "".join(letter if letter.isprintable() else " " for letter in str(text))
    print(" ".join(shown.split()), file=sys.stderr, flush=True)


def run_plainly(job: Callable[[], None], debug: bool = False) -> int:
    """Run a subcommand with no traceback for a mistake or Ctrl-C, and return the exit status."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            job()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except _MISTAKES as error:
        if debug:
            raise
        say(f"skdeepmap: error: {str(error) or type(error).__name__}")
        return 1
    return 0


def _show_warning(message: object, *details: Any, **more: Any) -> None:
    say(f"skdeepmap: warning: {message}")
