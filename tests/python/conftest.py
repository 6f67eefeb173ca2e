from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[2]


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def source(folder):
    """Writes a C file, and returns its name."""

    def write(text):
        (folder / "kernel.c").write_text(text)
        return "kernel.c"

    return write
