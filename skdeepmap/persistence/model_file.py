"""`save` and `load`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import skdeepmap
from skdeepmap.datasets.parsing.text import StrPath
from skdeepmap.graphs.forms.keys import as_list
from skdeepmap.persistence.codecs import PLAIN, TEXT, Codec, mapping, record, sequence
from skdeepmap.persistence.container import read_document, reporting_damage, write_document
from skdeepmap.persistence.kinds import read_model, write_model


class ModelFile(NamedTuple):
    """All that a model file holds.

    Attributes
    ----------
    model : estimator
        The fitted model.
    reader_options : dict
        How the training data were read.
    target_names : list of str
        The columns that the model predicts.
    written_by : str
        The release that wrote the file.
    """

    model: Any
    reader_options: dict[str, Any]
    target_names: list[str]
    written_by: str


_MODEL_FILE = record(
    ModelFile,
    {
        "written_by": ("written_by", TEXT),
        "reader_options": ("reader_options", mapping(PLAIN)),
        "target_names": ("target_names", sequence(TEXT)),
        "model": ("model", Codec(write_model, read_model)),
    },
)


def save(
    model: Any,
    path: StrPath,
    *,
    reader_options: Mapping[str, Any] | None = None,
    target_names: Sequence[str] = (),
) -> None:
    """Write a fitted model to a file that holds only data, and that later releases read.

    Parameters
    ----------
    model : estimator
        A fitted featurizer, vertex feature map or network of skdeepmap's, or a pipeline of them.
        Of a fitted search, the best estimator is saved.
    path : path-like
        An earlier file is replaced only once the new one is complete.
    reader_options : dict, optional
        ``reader_options`` of the data set from `~skdeepmap.datasets.load_dataset`, so that
        ``skdeepmap predict`` reads new files in the same way.
    target_names : list of str, optional
        What ``skdeepmap predict`` calls the columns of a model with several targets.

    Raises
    ------
    TypeError
        For any other object, such as a kernel or a subclass. Use ``joblib.dump`` for those.

    Examples
    --------
    >>> import tempfile
    >>> from skdeepmap import DeepMapFeaturizer, load, save
    >>> featurizer = DeepMapFeaturizer("wl").fit([[(0, 1), (1, 2)]])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(featurizer, f"{folder}/paths.skdm")
    ...     load(f"{folder}/paths.skdm").coverage([[(0, 1), (1, 2)], [(0, 1)]])
    array([1.  , 0.25])
    """
    if isinstance(model, str | Path):
        raise TypeError("save takes the model first, and then the path.")
    release = f"skdeepmap {skdeepmap.__version__}"
    content = ModelFile(model, dict(reader_options or {}), as_list(target_names), release)
    try:
        document = _MODEL_FILE.write(content)
    except TypeError as error:
        raise TypeError(f"Can't save this model: {error}. Use joblib.dump for it.") from None
    try:
        _MODEL_FILE.read(document)
    except (ValueError, TypeError) as error:
        raise ValueError(
            f"This model could not be loaded again: {error}. Were its parameters changed after fit?"
        ) from error
    write_document(Path(path).expanduser(), document)


def load(path: StrPath) -> Any:
    """Read a model that `save` or ``skdeepmap fit`` wrote. No code in the file is ever run.

    Parameters
    ----------
    path : path-like
        The file.

    Returns
    -------
    estimator
        The fitted model. ``vertex_features`` is the list of maps that it resolved to in ``fit``.

    Raises
    ------
    ValueError
        If the file is damaged, too large, or in a newer format.

    Examples
    --------
    >>> import tempfile
    >>> from skdeepmap import DeepMapFeaturizer, load, save
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(DeepMapFeaturizer("wl").fit([[(0, 1)]]), f"{folder}/edge.skdm")
    ...     load(f"{folder}/edge.skdm").vertex_features
    [SubtreeFeatures()]
    """
    return read_model_file(path).model


def read_model_file(path: StrPath) -> ModelFile:
    """Read a model as `~skdeepmap.load` does, with what was stored beside it.

    Parameters
    ----------
    path : path-like
        The file.

    Returns
    -------
    ModelFile
    """
    path = Path(path).expanduser()
    document = read_document(path)
    with reporting_damage(path):
        content: ModelFile = _MODEL_FILE.read(document)
    return content
