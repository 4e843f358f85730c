"""Sphinx settings for the manual."""

import skdeepmap

project = "skdeepmap"
author = "The skdeepmap developers"
copyright = author
release = skdeepmap.__version__

extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc"]
exclude_patterns = ["_build"]
templates_path = ["_templates"]
default_role = "py:obj"

autodoc_typehints = "none"
numpydoc_class_members_toctree = False
