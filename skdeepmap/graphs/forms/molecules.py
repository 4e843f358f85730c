"""Molecules, through RDKit: heavy atoms are vertices and bonds are edges."""

from functools import cache
from typing import Any

import numpy as np

from skdeepmap.graphs.raw import RawGraph


def import_chem() -> Any:
    """Return ``rdkit.Chem``, or say how to install it."""
    try:
        from rdkit import Chem
    except ImportError:
        raise ImportError("Molecules need RDKit: pip install 'skdeepmap[chem]'.") from None
    return Chem


def silence_rdkit() -> Any:
    """Return a context in which RDKit prints nothing, since we report its complaints."""
    return import_chem().rdBase.BlockLogs()


def as_molecule(source: Any) -> Any:
    """Return a new, sanitised RDKit ``Mol`` from SMILES or a ``Mol``."""
    chem = import_chem()
    with silence_rdkit():
        if isinstance(source, str):
            molecule = _parse_smiles(source.strip())
        elif isinstance(source, chem.Mol):
            molecule = chem.Mol(source)
        else:
            raise TypeError(f"Expected SMILES or an RDKit Mol, not {source!r}.")
        try:
            chem.SanitizeMol(molecule)
        except (ValueError, RuntimeError) as error:
            name = repr(source) if isinstance(source, str) else "the molecule"
            raise ValueError(f"RDKit rejects {name}: {' '.join(str(error).split())}") from None
    return molecule


def _parse_smiles(smiles: str) -> Any:
    if not smiles:
        raise ValueError("The SMILES is empty.")
    chem = import_chem()
    options = chem.SmilesParserParams()
    options.sanitize = options.removeHs = False
    # RDKit would stop at a space or a stray character and return the part before it.
    options.parseName = False
    readable = smiles.isascii() and smiles.isprintable()
    molecule = chem.MolFromSmiles(smiles, options) if readable else None
    if molecule is None:
        raise ValueError(f"{smiles!r} is not valid SMILES.")
    return molecule


@cache
def atom_label(element: str, aromatic: bool, n_hydrogens: int, charge: int, in_ring: bool) -> str:
    """Spell an atom as SMARTS does: lower case if aromatic, and ``;R`` if in another ring.

    >>> atom_label("C", True, 1, 0, True), atom_label("N", False, 2, 1, True)
    ('cH', 'NH2+;R')
    """
    hydrogens = {0: "", 1: "H"}.get(n_hydrogens, f"H{n_hydrogens}")
    sign = {0: "", 1: "+", -1: "-"}.get(charge, f"{charge:+d}")
    if aromatic:
        return f"{element.lower()}{hydrogens}{sign}"
    return f"{element}{hydrogens}{sign}{';R' if in_ring else ''}"


@cache
def _bond_label(bond_type: Any) -> str:
    return str(bond_type).lower()


def read_molecule(molecule: Any) -> RawGraph:
    """Read a sanitised ``Mol``. Vertex ids are RDKit's atom indices."""
    position: dict[int, int] = {}
    atoms: list[tuple[str, Any]] = []
    ends: list[int] = []
    bonds = []
    for index, atom in enumerate(map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))):
        element = atom.GetSymbol()
        if element == "H" and _is_counted_by_neighbour(atom, position):
            continue
        position[index] = len(atoms)
        atoms.append((element, atom))
    for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
        tail, head = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        if tail in position and head in position:
            ends += position[tail], position[head]
            bonds.append(_bond_label(bond.GetBondType()))
    pairs = np.array(ends, dtype=np.int32)
    return RawGraph(
        list(position),
        pairs[0::2],
        pairs[1::2],
        labels=[
            atom_label(
                element,
                atom.GetIsAromatic(),
                atom.GetTotalNumHs(True),
                atom.GetFormalCharge(),
                atom.IsInRing(),
            )
            for element, atom in atoms
        ],
        edge_labels=bonds,
    )


def _is_counted_by_neighbour(hydrogen: Any, kept: dict[int, int]) -> bool:
    """Hydrogen is a vertex only when alone, bridging, or the first atom of H2."""
    if hydrogen.GetDegree() != 1:
        return False
    neighbour = hydrogen.GetNeighbors()[0]
    return neighbour.GetAtomicNum() != 1 or neighbour.GetIdx() in kept
