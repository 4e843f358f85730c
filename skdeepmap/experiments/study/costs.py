"""What a cell will cost, judged from the cells that have run."""

from math import log

from sklearn.model_selection import ParameterGrid

from skdeepmap.experiments.study.cells import Cell
from skdeepmap.experiments.study.plan import Plan
from skdeepmap.experiments.study.store import Store
from skdeepmap.experiments.watching import is_search


class Costs:
    """Seconds on one core: measured where a cell has run, else scaled from the most alike."""

    def __init__(self, plan: Plan, store: Store) -> None:
        self.plan, self.store = plan, store
        self.known: dict[Cell, float] = {}
        for cell in store.keys:
            self.learn(cell)

    def learn(self, cell: Cell) -> None:
        """Take in a cell's record."""
        if (seconds := self.store.read(cell).cost) is not None:
            self.known[cell] = seconds

    def of(self, cell: Cell, roughly: bool = False) -> float | None:
        """Return a cell's cost; None if no like cell is known, unless ``roughly`` will do."""
        if cell in self.known:
            return self.known[cell]
        size = self.plan.size(cell.dataset)

        # A timing cell is mostly compiling, so it tells little of a whole one.
        def unlikeness(other: Cell) -> tuple[bool, bool, float, int]:
            distance = abs(log(self.plan.size(other.dataset) / size))
            changes = sum(a != b for a, b in zip(cell, other, strict=True))
            return other.model != cell.model, other.timing != cell.timing, distance, changes

        like = min(self.known, key=unlikeness, default=None)
        if like is None or (any(unlikeness(like)[:2]) and not roughly):
            return None
        return self.known[like] * self._work(cell) / self._work(like)

    def _work(self, cell: Cell) -> float:
        trial = self.store.trials[cell]
        n_fits = len(ParameterGrid(trial.model.param_grid)) + 1 if is_search(trial.model) else 1
        return self.plan.size(cell.dataset) * len(trial.folds) * n_fits


def duration(seconds: float) -> str:
    """Return a rough time, such as ``12 min``."""
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
