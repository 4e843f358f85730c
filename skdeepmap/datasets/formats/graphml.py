"""GraphML, through networkx."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from skdeepmap.datasets.parsing.cells import NumberReader
from skdeepmap.datasets.parsing.properties import Properties
from skdeepmap.datasets.parsing.text import StrPath
from skdeepmap.datasets.records import Columns, Record, Records, load_records
from skdeepmap.graphs.assemble import check_one
from skdeepmap.graphs.forms.keys import Key, Keys
from skdeepmap.graphs.forms.networkx import read_networkx


def load_graphml(
    path: StrPath,
    target: Key = None,
    *,
    node_label: Key = "label",
    edge_label: Key = "label",
    node_attributes: Key = "attributes",
    edge_attributes: Key = "attributes",
    weight: str | None = "weight",
    id_column: str | None = None,
    descriptors: Key = None,
    groups: str | None = None,
    skip_invalid: bool = False,
    return_X_y: bool = False,
) -> Any:
    """Load graphs from GraphML. The data of each ``<graph>`` serve as its columns.

    Parameters
    ----------
    path : path-like
        A file of one or more graphs, or a folder of such files, read in order of name.
    node_label, edge_label, node_attributes, edge_attributes, weight
        Keys, as in `as_graphs`.
    id_column : str, optional
        The key of ids. By default the file's name, and the graph's id or number if it has several.
    target, descriptors, groups, skip_invalid, return_X_y
        As in `load_smiles`.

    Returns
    -------
    Bunch
        As from `load_smiles`, without ``smiles``.

    Examples
    --------
    >>> import tempfile
    >>> import networkx as nx
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     nx.write_graphml(nx.Graph([(0, 1), (1, 2)], kind="path"), f"{folder}/a.graphml")
    ...     graphs = load_graphml(folder, "kind")
    >>> graphs.data.sizes, graphs.target.tolist(), graphs.ids.tolist()
    (array([3]), ['path'], ['a'])
    """
    columns = Columns.of(target, descriptors, groups, id_column)
    keys = Keys(node_label, edge_label, node_attributes, edge_attributes, weight)
    source = open_graphml(path, columns.names, **keys.item_options())
    return load_records(source, columns, skip_invalid, return_X_y)


def graphml_files(folder: Path) -> list[Path]:
    """Return the GraphML files in a folder, in order of name."""
    found = (file for file in folder.iterdir() if file.suffix.lower() == ".graphml")
    return sorted(file for file in found if not file.name.startswith("."))


def open_graphml(path: StrPath, columns: list[str], **keys: Any) -> Records:
    """Return the graphs as a stream, which holds one file at a time."""
    path = Path(path).expanduser()
    files = graphml_files(path) if path.is_dir() else [path]
    records = _records(files, Properties(path.name, columns), Keys(**keys, descriptors=None))
    return Records(path.name, records, NumberReader(None))


def _records(files: list[Path], properties: Properties, keys: Keys) -> Iterator[Record]:
    for file in files:
        try:
            graphs = _parse(file)
        except ValueError as error:
            yield Record(file.stem, file.name, properties.cells({}), problem=str(error))
            continue
        for number, (name, graph) in enumerate(graphs, 1):
            _fill_defaults(graph)
            record = Record(
                file.stem, file.name, properties.cells({"file": file.stem} | graph.graph)
            )
            if len(graphs) > 1:
                name = f"{file.stem}/{name or number}"
                record = record._replace(id=name, place=f"graph {number} of {file.name}")
            try:
                record = record._replace(graph=check_one(read_networkx(graph, keys)))
            except (ValueError, TypeError) as error:
                record = record._replace(problem=str(error))
            yield record
    properties.check_all_were_found()


def _parse(file: Path) -> list[tuple[str | None, Any]]:
    """Return each graph with its id. ``read_graphml`` would give only the first."""
    from networkx import NetworkXError
    from networkx.readwrite.graphml import GraphMLReader

    reader = GraphMLReader()
    try:
        with warnings.catch_warnings(action="ignore"):  # of ports, and of keys with no type
            graphs = list(reader(path=str(file)))
    except (ParseError, NetworkXError, LookupError, ValueError, TypeError) as error:
        raise ValueError(f"It is not valid GraphML: {error}.") from None
    if not graphs:
        raise ValueError(f"It has no <graph> in the namespace {reader.NS_GRAPHML}.")
    elements = reader.xml.findall(f"{{{reader.NS_GRAPHML}}}graph")
    return [(element.get("id"), graph) for element, graph in zip(elements, graphs, strict=True)]


def _fill_defaults(graph: Any) -> None:
    """networkx sets the defaults of keys aside, where GraphML says that they apply."""
    for kind, items in (("node", graph.nodes(data=True)), ("edge", graph.edges(data=True))):
        if defaults := graph.graph.pop(f"{kind}_default", None):
            for *_, data in items:
                data.update(defaults | data)
