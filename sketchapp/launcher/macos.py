"""A macOS launcher: an application bundle round a shell script. Untried on macOS.

Finder hands a double-clicked file to the running process as an event, which the toolkit gives as a dropped file.
"""

import plistlib
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from sketchapp import __version__
from sketchapp.errors import SketchError
from sketchapp.files import error_context
from sketchapp.locations import ICON

_REGISTER = "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister"
_SKETCHES = {
    "CFBundleTypeName": "sketchapp sketch",
    "CFBundleTypeExtensions": ["sketch"],
    "CFBundleTypeIconFile": "sketchapp.icns",
    "CFBundleTypeRole": "Editor",
    "LSHandlerRank": "Default",
}
_INFO = {
    "CFBundleName": "sketchapp",
    "CFBundleIdentifier": "local.sketchapp",
    "CFBundleExecutable": "sketchapp",
    "CFBundleIconFile": "sketchapp.icns",
    "CFBundlePackageType": "APPL",
    "CFBundleShortVersionString": __version__,
    "CFBundleDocumentTypes": [_SKETCHES],
    "LSArchitecturePriority": ["arm64", "x86_64"],  # or a script is started under Rosetta
    "NSHighResolutionCapable": True,
}


def _bundle() -> Path:
    return Path.home() / "Applications" / "sketchapp.app"


def _is_ours(bundle: Path) -> bool:
    try:
        info = plistlib.loads((bundle / "Contents" / "Info.plist").read_bytes())
    except (OSError, ValueError):
        return False
    return bool(info.get("CFBundleIdentifier") == _INFO["CFBundleIdentifier"])


def add(python: Path, arguments: Sequence[str]) -> Path:
    """Returns the bundle."""
    bundle = _bundle()
    if bundle.exists() and not _is_ours(bundle):
        raise SketchError(f"{bundle} is another program, and is left alone")
    contents = bundle / "Contents"
    script = contents / "MacOS" / "sketchapp"
    with error_context(bundle), Image.open(ICON) as icon:
        for folder in ("MacOS", "Resources"):
            (contents / folder).mkdir(parents=True, exist_ok=True)
        (contents / "Info.plist").write_bytes(plistlib.dumps(_INFO))
        icon.save(contents / "Resources" / "sketchapp.icns")
        script.write_text(f"#!/bin/sh\nexec {shlex.join([str(python), *arguments])}\n", "utf-8")
        script.chmod(0o755)
    subprocess.run([_REGISTER, "-f", bundle], capture_output=True)  # failing that, Finder notices it a little later
    return bundle


def remove() -> bool:
    """Returns whether it was there."""
    if not _is_ours(bundle := _bundle()):
        return False
    subprocess.run([_REGISTER, "-u", bundle], capture_output=True)
    with error_context(bundle):
        shutil.rmtree(bundle)
    return True
