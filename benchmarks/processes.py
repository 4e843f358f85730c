"""Run a job in a new process, and measure its time and its peak memory."""

import json
import os
import sys
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import psutil

# A job is stopped before it can push the machine into swapping, or be killed with its neighbours.
_LEAST_FREE_BYTES = 2.5e9
# Taken before any section runs, so that skdeepmap's TensorFlow settings don't reach a peer.
_ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}


class Run(NamedTuple):
    """Wall seconds, the peak resident gigabytes of a process and its workers, and its output."""

    seconds: float
    gigabytes: float
    output: str


def run(*command: object) -> Run:
    """Run a command to its end; memory is sampled ten times a second."""
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, *map(str, command)], stdout=output, env=_ENVIRONMENT
        )
        for sample in count():
            if process.poll() is not None:
                break
            with suppress(psutil.NoSuchProcess):
                if sample % 40 == 0:  # looking for workers is slow enough to disturb the job
                    family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                if psutil.virtual_memory().available < _LEAST_FREE_BYTES:
                    for member in family:
                        member.kill()
                    raise MemoryError(f"Stopped {command} at {peak / 1e9:.1f} GB: little is free.")
            time.sleep(0.1)
        elapsed = time.perf_counter() - start
        if process.returncode:
            raise RuntimeError(f"{command} failed with status {process.returncode}.")
        output.seek(0)
        return Run(elapsed, peak / 1e9, output.read())


def call(function: Any, *arguments: object) -> tuple[Run, Any]:
    """Call a module's function in a new process; its arguments and result travel as JSON."""
    code = (
        f"import json, sys; from {function.__module__} import {function.__name__} as job; "
        "print(json.dumps(job(*json.loads(sys.argv[1]))))"
    )
    finished = run("-c", code, json.dumps(arguments, default=str))
    return finished, json.loads(finished.output.splitlines()[-1])
