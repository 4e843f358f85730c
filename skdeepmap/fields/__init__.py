"""Alignment by centrality, and the receptive fields that the network reads."""

from skdeepmap.fields.featurizer import DeepMapFeaturizer
from skdeepmap.fields.receptive_fields import Family, ReceptiveFields

__all__ = ["DeepMapFeaturizer", "Family", "ReceptiveFields"]
