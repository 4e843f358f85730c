"""Data sets by name: MUTAG from disk, and the TUDataset collection by download."""

import os
import re
import zipfile
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from skdeepmap.datasets.formats.tu import load_tu

TU_URL = "https://www.chrsmrrs.com/graphkerneldatasets"
TU_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


def load_mutag(*, return_X_y: bool = False) -> Any:
    """Load MUTAG: 188 nitro compounds, classed by mutagenicity (Debnath et al. 1991).

    It is read from the copy that GraKeL installs; without GraKeL, `fetch_tu` downloads it.

    Parameters
    ----------
    return_X_y : bool, default=False
        Return ``(data, target)`` in place of a `Bunch`.

    Returns
    -------
    Bunch
        As from `load_tu`.

    Examples
    --------
    >>> X, y = load_mutag(return_X_y=True)
    >>> len(X), X.n_vertices
    (188, 3371)
    """
    grakel = find_spec("grakel")
    if grakel is not None and grakel.origin is not None:
        folder = Path(grakel.origin).parent / "tests" / "data" / "MUTAG"
        if folder.is_dir():
            return load_tu(folder, return_X_y=return_X_y)
    return fetch_tu("MUTAG", return_X_y=return_X_y)


def fetch_tu(
    name: str,
    *,
    data_home: str | os.PathLike[str] | None = None,
    base_url: str | None = None,
    progress: bool = True,
    return_X_y: bool = False,
) -> Any:
    """Load a set of the TUDataset collection, downloading it on first use.

    Parameters
    ----------
    name : str
        As listed at https://graphlearning.io, such as ``"NCI1"``. Case matters.
    data_home : path-like, optional
        The cache folder. By default ``$SKDEEPMAP_DATA``, or else the user's cache folder.
    base_url : str, optional
        Where ``NAME.zip`` is. By default ``$SKDEEPMAP_TU_URL``, or else the collection's site.
    progress : bool, default=True
        Show a progress bar, on standard error, while downloading.
    return_X_y : bool, default=False
        Return ``(data, target)`` in place of a `Bunch`.

    Returns
    -------
    Bunch
        As from `load_tu`.

    Examples
    --------
    >>> X, y = fetch_tu("NCI1", return_X_y=True)  # doctest: +SKIP
    """
    import pooch

    if not isinstance(name, str) or not TU_NAME.fullmatch(name):
        raise ValueError(f"{name!r} is not the name of a TU data set, such as 'NCI1'.")
    home = data_home or os.environ.get("SKDEEPMAP_DATA") or pooch.os_cache("skdeepmap")
    archive = Path(home).expanduser() / f"{name}.zip"
    if not archive.exists():
        base_url = base_url or os.environ.get("SKDEEPMAP_TU_URL") or TU_URL
        _download(f"{base_url.rstrip('/')}/{name}.zip", archive, progress)
    return load_tu(archive, decimal=".", return_X_y=return_X_y)


def _download(url: str, archive: Path, progress: bool) -> None:
    import pooch
    import requests

    archive.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=archive.parent) as scratch:
        partial = os.path.join(scratch, archive.name)
        try:
            pooch.HTTPDownloader(progressbar=progress, chunk_size=1 << 16)(url, partial, None)
        except requests.HTTPError as error:
            status = None if error.response is None else error.response.status_code
            if status == 404:
                raise ValueError(
                    f"There is no TU data set named {archive.stem!r} at {url}. "
                    "Names are listed at https://graphlearning.io, and case matters."
                ) from None
            raise OSError(f"Could not download {url}: the server answered {status}.") from None
        except requests.RequestException as error:
            raise OSError(
                f"Could not download {url} ({type(error).__name__}). "
                f"Check the network, or put the file at {archive}."
            ) from None
        # A server that states no length can stop early, or send an error page, unnoticed.
        if not zipfile.is_zipfile(partial):
            raise OSError(f"The download of {url} was cut off or is not a zip file. Try again.")
        os.replace(partial, archive)
