"""The experiments: which cells each one reads, and how."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from skdeepmap.experiments.folds import make_folds
from skdeepmap.experiments.models import make_model
from skdeepmap.experiments.models.deep import PAPER_NETWORK
from skdeepmap.experiments.study.cells import FEATURE_GRIDS, Cell, Problem
from skdeepmap.experiments.tasks import read_target
from skdeepmap.experiments.watching import is_network

DETAIL_SETS = ("Synthie", "PTC_MR", "ENZYMES")
PAPER_SETS = (
    *("Synthie", "KKI", "BZR_MD", "COX2_MD", "DHFR", "NCI1", "PTC_MM", "PTC_MR", "PTC_FM"),
    *("PTC_FR", "ENZYMES", "PROTEINS", "IMDB-BINARY", "IMDB-MULTI", "COLLAB"),
)
#: Each of the paper's models, with the kernel that counts the same patterns.
KERNEL_OF = {"deepmap-gk": "gk", "deepmap-sp": "sp", "deepmap-wl": "wl"}
STUDY_MODELS = (
    *("deepmap", *KERNEL_OF, *KERNEL_OF.values(), "wl-oa", "gntk", "dgk", "retgk"),
    *("gin", "patchy-san", "dcnn", "dgcnn"),
)
FIELD_SIZES = range(1, 11)
USUAL_RATE, STATED_RATE = PAPER_NETWORK["learning_rate"], 0.01
NESTED, PAPER = "nested", "paper (optimistic)"


class Entry(NamedTuple):
    """One figure of a table: a cell, what to read from it, and the cell to test it against."""

    cell: Cell
    setting: Any = None
    reading: str = "score"
    against: Cell | None = None


@dataclass(frozen=True)
class Plan:
    """The data sets, models and experiments of one study."""

    problems: dict[str, Problem]
    models: Sequence[str]
    experiments: Sequence[str]
    field_sizes: Sequence[int]
    search: bool
    seed: int

    def entries(self, experiment: str) -> list[Entry]:
        """Return the figures of one experiment's table."""
        listing = EXPERIMENTS[experiment]
        return [
            entry
            for dataset in self.problems
            for entry in listing(self, dataset)
            if entry.cell.model in self.models
        ]

    def cells(self) -> list[Cell]:
        """Return the cells to fill, with the smallest data set first."""
        cells = dict.fromkeys(e.cell for name in self.experiments for e in self.entries(name))
        return sorted(cells, key=lambda cell: self.size(cell.dataset))

    def size(self, dataset: str) -> int:
        """Return a data set's vertices, with a little for its edges: cost roughly follows that."""
        graphs = self.problems[dataset].graphs
        return graphs.n_vertices + len(graphs.indices) // 100

    @cached_property
    def networks(self) -> list[str]:
        """The models that train by epochs."""
        return [name for name in self.models if is_network(make_model(name))]

    def tuned(self, dataset: str, model: str) -> Cell:
        """Return the cell that stands for a model in the tables of accuracy."""
        return Cell(dataset, model, search=self.search and model in FEATURE_GRIDS)


def make_plan(
    datasets: Mapping[str, Any],
    models: Sequence[str] | None = None,
    experiments: Sequence[str] | None = None,
    *,
    n_folds: int = 10,
    n_repeats: int = 1,
    field_sizes: Sequence[int] | None = None,
    search: bool = True,
    seed: int = 0,
) -> Plan:
    """Plan a study of loaded data sets, by name; by default with every model and experiment."""
    problems = {}
    for name, data in datasets.items():
        try:
            y, task = read_target(data.target, "classification")
            folds = make_folds(
                y, data.groups, cv=n_folds, n_repeats=n_repeats, task=task, random_state=seed
            )
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        in_detail = name in DETAIL_SETS or name not in PAPER_SETS
        problems[name] = Problem(data.data, y, data.groups, folds, in_detail)
    models, experiments = models or STUDY_MODELS, experiments or list(EXPERIMENTS)
    sizes = sorted(set(field_sizes or FIELD_SIZES))
    plan = Plan(
        problems, [*dict.fromkeys(models)], [*dict.fromkeys(experiments)], sizes, search, seed
    )
    if not plan.cells():
        raise ValueError("None of these experiments uses these models on these data sets.")
    return plan


def _field_size(plan: Plan, dataset: str) -> Iterator[Entry]:
    if plan.problems[dataset].in_detail:
        for model, kernel in KERNEL_OF.items():
            yield from (Entry(Cell(dataset, model, field_size=r), r) for r in plan.field_sizes)
            yield Entry(Cell(dataset, kernel))


def _power(plan: Plan, dataset: str) -> Iterator[Entry]:
    if plan.problems[dataset].in_detail:
        for model in plan.networks:
            yield Entry(Cell(dataset, model, all_epochs=True), reading="train_curve")
        for kernel in KERNEL_OF.values():
            yield Entry(Cell(dataset, kernel), reading="train_score")


def _kernels(plan: Plan, dataset: str) -> Iterator[Entry]:
    for model, kernel in KERNEL_OF.items():
        yield Entry(Cell(dataset, kernel))
        yield Entry(plan.tuned(dataset, model), against=Cell(dataset, kernel))


def _baselines(plan: Plan, dataset: str) -> Iterator[Entry]:
    cells = [plan.tuned(dataset, name) for name in plan.models if name not in KERNEL_OF.values()]
    return (Entry(cell, against=cells[0] if at else None) for at, cell in enumerate(cells))


def _time(plan: Plan, dataset: str) -> Iterator[Entry]:
    for model in plan.networks:
        yield Entry(Cell(dataset, model, timing=True), reading="epoch_seconds")


def _protocol(plan: Plan, dataset: str) -> Iterator[Entry]:
    for model in plan.networks:
        yield Entry(Cell(dataset, model), NESTED)
        yield Entry(Cell(dataset, model, all_epochs=True), PAPER, "curve")


def _rate(plan: Plan, dataset: str) -> Iterator[Entry]:
    for model in KERNEL_OF:
        usual = Cell(dataset, model)
        yield Entry(usual, USUAL_RATE)
        yield Entry(Cell(dataset, model, learning_rate=STATED_RATE), STATED_RATE, against=usual)


#: The paper's five, and two on choices that it made.
EXPERIMENTS: dict[str, Callable[[Plan, str], Iterator[Entry]]] = {
    "field-size": _field_size,
    "power": _power,
    "kernels": _kernels,
    "baselines": _baselines,
    "time": _time,
    "protocol": _protocol,
    "rate": _rate,
}
