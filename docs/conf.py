"""Sphinx settings for the manual."""

from sphinx.application import Sphinx

import skdeepmap

project = "skdeepmap"
author = "The skdeepmap developers"
copyright = author
release = skdeepmap.__version__

extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc"]
exclude_patterns = ["_build"]
templates_path = ["_templates"]
default_role = "literal"
# The default width clips code and squeezes the tables.
html_theme_options = {"page_width": "1160px", "body_max_width": "none"}

autodoc_typehints = "none"
# Show the methods that our base classes give, but not scikit-learn's, which link into its manual.
autodoc_default_options = {
    "inherited-members": "BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin, "
    "_MetadataRequester, _SetOutputMixin, tuple",
}
numpydoc_show_class_members = False


def _skip_routing(app: Sphinx, kind: str, name: str, *_: object) -> bool | None:
    """Leave out the ``set_*_request`` methods that scikit-learn adds to each estimator."""
    return True if name.endswith("_request") else None


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", _skip_routing)
