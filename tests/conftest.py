import importlib.util
import os
import shutil
from pathlib import Path

import pytest

import sketchapp

SHARED = Path(os.environ.get("SKETCHAPP_SHARED", Path(__file__).resolve().parents[2] / "shared"))


def missing(what):
    """CI has everything, so there a missing thing is a failure."""
    (pytest.fail if os.environ.get("SKETCHAPP_TEST_EVERYTHING") else pytest.skip)(f"needs {what}")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SKETCHAPP_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "ink").is_dir():
        missing("the corpus")
    return SHARED


@pytest.fixture(scope="session")
def shared_module(shared):
    def load(name):
        spec = importlib.util.spec_from_file_location(name, shared / f"{name}.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return load


@pytest.fixture(scope="session")
def dev_pages(shared):
    return lambda name: list(sketchapp.read_pages(shared / "ink" / f"{name}.dev.jsonl.xz"))


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or missing(name)


@pytest.fixture(scope="session")
def as_root():
    if not hasattr(os, "geteuid") or os.geteuid():
        missing("root")


@pytest.fixture(scope="session")
def browser(program):
    """Headless Chromium's command, up to the page."""
    unprotected = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync")
    return [program("chromium"), "--headless", "--no-first-run", *(f"--disable-{part}" for part in quiet), *unprotected]


@pytest.fixture
def general():
    return sketchapp.load_pack()


@pytest.fixture
def driver(tmp_path):
    from tests.driver import Driver

    with Driver(tmp_path / "test.sketch") as made:
        yield made
