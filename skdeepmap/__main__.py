"""``python -m skdeepmap`` is the ``skdeepmap`` command."""

import sys

from skdeepmap.cli import main

if __name__ == "__main__":
    sys.exit(main())
