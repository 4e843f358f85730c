"""Every model by name."""

from skdeepmap.experiments.models.names import MODEL_NAMES, check_name, make_model

__all__ = ["MODEL_NAMES", "check_name", "make_model"]
