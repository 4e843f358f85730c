"""Why a DeepMap model predicted what it did."""

from skdeepmap.inspection.examples import example_subgraph
from skdeepmap.inspection.explanation import Explanation, explain

__all__ = ["Explanation", "example_subgraph", "explain"]
