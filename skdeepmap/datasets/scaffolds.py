"""Groups of molecules that share a scaffold."""

from typing import Any

import numpy as np

from skdeepmap.graphs import Graphs
from skdeepmap.graphs.assemble import at_graph
from skdeepmap.graphs.convert import list_graphs
from skdeepmap.graphs.forms.molecules import as_molecule, import_chem, silence_rdkit


def scaffold_groups(molecules: Any) -> np.ndarray:
    """Number molecules by Bemis-Murcko scaffold, for ``GroupKFold`` and its relatives.

    Stereochemistry and isotopes are ignored, and molecules with no ring form one group.

    Parameters
    ----------
    molecules : iterable of SMILES or RDKit molecules
        Such as the ``smiles`` that `load_smiles` and `load_sdf` return.

    Returns
    -------
    ndarray of int of shape (n_molecules,)

    Examples
    --------
    >>> scaffold_groups(["c1ccccc1O", "CCO", "Cc1ccccc1", "C1CCCCC1"])
    array([0, 1, 0, 2])
    """
    if isinstance(molecules, Graphs):
        raise TypeError("scaffold_groups takes SMILES, not Graphs: pass the data set's .smiles.")
    chem = import_chem()
    from rdkit.Chem.Scaffolds.MurckoScaffold import GetScaffoldForMol

    number_of: dict[str, int] = {}
    groups = []
    with silence_rdkit():
        for position, source in enumerate(list_graphs(molecules)):
            try:
                molecule = chem.RemoveAllHs(as_molecule(source))
                scaffold = chem.MolToSmiles(GetScaffoldForMol(molecule), isomericSmiles=False)
            except (ValueError, TypeError) as error:
                raise at_graph(position, error) from None
            groups.append(number_of.setdefault(scaffold, len(number_of)))
    return np.array(groups, dtype=np.int64)
