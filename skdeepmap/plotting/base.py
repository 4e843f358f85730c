"""What every display shares."""

from abc import ABC, abstractmethod
from typing import Any, Self

import matplotlib.pyplot as plt


class Display(ABC):
    """Holds what a figure shows. After `plot`, it has ``ax_`` and ``figure_``."""

    def plot(self, ax: Any = None) -> Self:
        """Draw on ``ax``, or on a new figure, and return the display."""
        self.ax_ = plt.subplots(layout="constrained")[1] if ax is None else ax
        self.figure_ = self.ax_.figure
        self._draw(self.ax_)
        return self

    @abstractmethod
    def _draw(self, ax: Any) -> None: ...


def as_text(value: object) -> str:
    """Return a user's label such that Matplotlib shows it as it is."""
    text = str(value).replace("$", r"\$")
    # Legends drop a label that starts with an underscore.
    return " " + text if text.startswith("_") else text
