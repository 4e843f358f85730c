import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mutag():
    """MUTAG as ``(X, y)``."""
    from skdeepmap.datasets import load_mutag

    return load_mutag(return_X_y=True)
