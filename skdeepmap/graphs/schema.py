"""What training graphs carried, so that new graphs of another kind are refused, not misread."""

from collections.abc import Hashable
from dataclasses import dataclass

from skdeepmap.graphs.collection import Graphs


@dataclass(frozen=True)
class Schema:
    """The kinds of data that an estimator read in ``fit``.

    Attributes
    ----------
    labelled : bool or None
        Whether vertices had labels; None if labels are not read.
    labels : tuple
        The labels seen (degrees, for unlabelled graphs).
    edge_labelled : bool
        Whether edge labels are needed.
    n_attributes, n_descriptors : int
        How many vertex attributes and graph descriptors are needed.
    """

    labelled: bool | None
    labels: tuple[Hashable, ...]
    edge_labelled: bool
    n_attributes: int
    n_descriptors: int

    @classmethod
    def of(
        cls,
        graphs: Graphs,
        *,
        labels: bool = True,
        edge_labels: bool = False,
        attributes: bool = False,
        descriptors: bool = False,
    ) -> "Schema":
        """Record the training graphs; each flag says that the estimator reads that data."""
        if len(graphs) == 0:
            raise ValueError("There are no graphs to fit: X has 0 samples.")
        return cls(
            labelled=graphs.labels is not None if labels else None,
            labels=tuple(sorted(graphs.labels_or_degrees.in_use(), key=ascii)) if labels else (),
            edge_labelled=edge_labels and graphs.edge_labels is not None,
            n_attributes=_width(graphs, "attributes") if attributes else 0,
            n_descriptors=_width(graphs, "descriptors") if descriptors else 0,
        )

    def check(self, graphs: Graphs) -> None:
        """Raise ``ValueError`` if these graphs can't be compared with the training graphs."""
        if len(graphs):
            _check_width(graphs, "descriptors", self.n_descriptors)
        if graphs.n_vertices == 0:
            return
        _check_width(graphs, "attributes", self.n_attributes)
        if self.edge_labelled and graphs.edge_labels is None and len(graphs.indices):
            raise ValueError("The training graphs had edge labels, but these graphs have none.")
        if self.labelled is None or not self.labels:
            return
        if self.labelled and graphs.labels is None:
            raise ValueError("The training graphs had vertex labels, but these are unlabelled.")
        if graphs.labels is not None:
            if not self.labelled:
                raise ValueError("The training graphs were unlabelled, but these have labels.")
            if set(self.labels).isdisjoint(given := graphs.labels.in_use()):
                raise ValueError(
                    f"None of these graphs' vertex labels, such as {given[:3]}, was seen in fit, "
                    f"which had labels such as {list(self.labels[:3])}."
                )


def _width(graphs: Graphs, name: str) -> int:
    values = getattr(graphs, name)
    return 0 if values is None else values.shape[1]


def _check_width(graphs: Graphs, name: str, needed: int) -> None:
    if needed and (given := _width(graphs, name)) != needed:
        raise ValueError(f"The training graphs had {needed} {name}, but these have {given}.")
