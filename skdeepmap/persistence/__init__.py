"""Fitted models as files that hold data only, and that later releases read."""

from skdeepmap.persistence.container import FORMAT_VERSION
from skdeepmap.persistence.model_file import ModelFile, load, read_model_file, save

__all__ = ["FORMAT_VERSION", "ModelFile", "load", "read_model_file", "save"]
