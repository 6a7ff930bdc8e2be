"""The Linux launcher, judged by the desktop's own tools, and the macOS bundle as far as it can be without macOS.

tests/test_windows.py has the Windows one.
"""

import json
import plistlib
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from sketchapp.errors import SketchError
from sketchapp.launcher import linux, macos
from tests.drawing import run
from tests.waiting import until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a Linux desktop's tools")
CHOICES = "# mine\n[Added Associations]\ntext/plain=a.desktop;\n[Default Applications]\ntext/plain=a.desktop\n"


@pytest.fixture
def user(tmp_path, monkeypatch):
    for name, folder in (("HOME", ""), ("XDG_DATA_HOME", "data"), ("XDG_CONFIG_HOME", "config")):
        (tmp_path / "user" / folder).mkdir()
        monkeypatch.setenv(name, str(tmp_path / "user" / folder))
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    return tmp_path / "user"


def recorder(folder):
    """Stands in for Python, and writes down its arguments."""
    folder.mkdir()
    code = "import json, os, sys; open(sys.argv[0] + '.json', 'w').write(json.dumps(sys.argv[1:]))"
    (python := folder / "python").write_text(f"#!{sys.executable}\n{code}\n")
    python.chmod(0o755)
    record = folder / "python.json"
    return python, lambda: json.loads(until(lambda: record.exists() and record.read_text()))


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_adding_and_removing_leaves_the_user_s_other_choices(user, program, capsys):
    program("update-mime-database")
    (choices := user / "config" / "mimeapps.list").write_text(CHOICES)
    (sketch := user / "plan.sketch").write_text("{}\n")
    kind = (program("gio"), "info", "--attributes=standard::content-type", sketch)
    default = (program("xdg-mime"), "query", "default", "application/x-sketchapp")
    for _ in range(2):
        assert run(capsys, "launcher", "add")[0] == 0
    assert output(program("desktop-file-validate"), user / "data/applications/sketchapp.desktop") == ""
    assert "application/x-sketchapp" in output(*kind) and output(*default) == "sketchapp.desktop\n"
    assert Image.open(user / "data/icons/hicolor/256x256/apps/sketchapp.png").size == (256, 256)

    assert "Removed" in run(capsys, "launcher", "remove")[1]
    assert "x-sketchapp" not in output(*kind) and choices.read_text() == CHOICES
    assert not list(user.rglob("*sketchapp*"))
    assert run(capsys, "launcher", "remove") == (0, "There was no launcher\n", "")


@pytest.mark.parametrize("folder", ["plain", 'my "é" $HOME `id` \\ 100%f'])
def test_opening_a_sketch_starts_this_python_with_it(user, program, folder):
    program("update-mime-database")
    python, recorded = recorder(user / folder)
    entry = linux.add(python, ["-m", "sketchapp"])
    assert output(program("desktop-file-validate"), entry) == ""
    (sketch := user / "it's $a; plan.sketch").write_text("{}\n")
    output(program("gio"), "open", sketch)
    assert recorded() == ["-m", "sketchapp", str(sketch)]


def test_a_failure_leaves_no_launcher(user, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", shutil.which("false"))
        assert "install it there" in run(capsys, "launcher", "add")[2]
    monkeypatch.setenv("PATH", str(user))
    assert "install shared-mime-info" in run(capsys, "launcher", "add")[2]
    assert not list(user.rglob("*sketchapp*"))


def test_the_macos_bundle_starts_this_python_and_claims_sketches(user, monkeypatch):
    monkeypatch.setattr(macos, "_REGISTER", "true")
    python, recorded = recorder(user / "it's $here")
    contents = macos.add(python, ["-m", "sketchapp"]) / "Contents"
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    output(contents / "MacOS" / info["CFBundleExecutable"])
    assert recorded() == ["-m", "sketchapp"]
    assert info["CFBundleDocumentTypes"][0]["CFBundleTypeExtensions"] == ["sketch"]
    assert Image.open(contents / "Resources" / info["CFBundleIconFile"]).format == "ICNS"
    assert macos.remove() and not contents.parent.exists() and not macos.remove()

    contents.mkdir(parents=True)
    with pytest.raises(SketchError, match="another program"):
        macos.add(python, [])
    assert not macos.remove() and contents.exists()
