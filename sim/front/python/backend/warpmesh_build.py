"""The build backend: maturin, after a step that builds the `warpmesh` command.

Maturin puts either an extension or a program in a wheel, and this one has both. The setting `profile` chooses Cargo's
profile, as in `pip wheel --config-settings profile=dev .`.
"""

import json
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

import maturin

# `tool.maturin.data` in pyproject.toml.
DATA = Path("target/wheel-data")


class UnsupportedOperation(Exception):
    """Tells a front end to build the wheel directly."""


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    """Builds the wheel, and returns its name."""
    profile = (config_settings or {}).get("profile", "release")
    shutil.rmtree(DATA, ignore_errors=True)
    (DATA / "scripts").mkdir(parents=True)
    try:
        shutil.copy(_build_command(profile), DATA / "scripts")
        return str(maturin.build_wheel(wheel_directory, {"maturin.build-args": f"--profile {profile}"}))
    finally:
        shutil.rmtree(DATA)


def build_sdist(sdist_directory: str, config_settings: Mapping[str, str] | None = None) -> NoReturn:
    """The repository is the source distribution."""
    raise UnsupportedOperation("build a wheel, or install from the repository")


def _build_command(profile: str) -> str:
    if shutil.which("cargo") is None:
        raise SystemExit("warpmesh is built with Rust: install rustup as https://rustup.rs says, then run this again")
    # Naming both packages gives each dependency the features that maturin will ask for, so it is built only once.
    cargo = ["cargo", "build", "--locked", "-p", "warpmesh", "-p", "warpmesh-python", "--bin", "warpmesh"]
    cargo += ["--profile", profile, "--message-format", "json-render-diagnostics"]
    messages = subprocess.run(cargo, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return str(next(filter(None, (json.loads(line).get("executable") for line in messages))))
