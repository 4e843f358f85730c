"""Results on disk: one small file a cell, named after all that it depends on."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median_low
from uuid import uuid4

import joblib

from skdeepmap.experiments.study.cells import Cell, make_trial
from skdeepmap.experiments.study.code_version import code_version
from skdeepmap.experiments.study.plan import Plan
from skdeepmap.experiments.trial import FoldResult


@dataclass
class Record:
    """What is known of a cell: the folds so far, and why the rest haven't run."""

    cell: str
    n_folds: int
    folds: list[FoldResult] = field(default_factory=list)
    estimated_seconds: float | None = None
    error: str | None = None
    setup_seconds: float = 0.0

    @property
    def status(self) -> str:
        """``"done"``, ``"failed"`` or ``"not run"``."""
        if len(self.folds) == self.n_folds:
            return "done"
        if self.error is not None:
            return "failed"
        return "not run"

    @property
    def cost(self) -> float | None:
        """Seconds for the whole cell, without compiling, if any are known."""
        if self.estimated_seconds is not None or not self.folds:
            return self.estimated_seconds
        return self.setup_seconds + self.n_folds * median_low(f["seconds"] for f in self.folds)


class Store:
    """The records of a plan's cells. Cells with equal trials share a record."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder = folder / "cells"
        self.folder.mkdir(parents=True, exist_ok=True)
        data = {name: joblib.hash(problem.graphs) for name, problem in plan.problems.items()}
        self.trials = {
            cell: make_trial(cell, plan.problems[cell.dataset], plan.seed) for cell in plan.cells()
        }
        self.keys = {
            cell: joblib.hash([data[cell.dataset], trial, code_version(trial.model)])
            for cell, trial in self.trials.items()
        }

    def read(self, cell: Cell) -> Record:
        """Return a cell's record, which is empty if there is none that can be read."""
        try:
            return Record(**json.loads(self._path(cell).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return Record(str(cell), len(self.trials[cell].folds))

    def write(self, cell: Cell, record: Record) -> None:
        """Replace a cell's record in one step, so that a kill leaves the old one or the new."""
        draft = self.folder / f"{uuid4().hex}.tmp"
        draft.write_text(json.dumps(asdict(record)), encoding="utf-8")
        os.replace(draft, self._path(cell))

    def _path(self, cell: Cell) -> Path:
        return self.folder / f"{self.keys[cell]}.json"
