"""Finds the workspace's binaries, which `cargo test --workspace` has built."""

import os
from pathlib import Path

import pytest

WORKSPACE = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def workspace():
    return WORKSPACE


@pytest.fixture(scope="session")
def binaries():
    folder = Path(os.environ.get("CARGO_TARGET_DIR", WORKSPACE / "target")).resolve() / "debug"
    assert (folder / "llm-driver").exists(), "run `cargo test --workspace` first"
    return folder


@pytest.fixture(autouse=True, scope="session")
def no_model():
    os.environ.pop("LLM_DRIVER_MODEL", None)
