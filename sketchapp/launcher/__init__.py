"""An entry in the desktop's menu that also opens .sketch files, for the current user only."""

import subprocess
import sys
from pathlib import Path

from sketchapp.errors import SketchError

if sys.platform == "win32":
    from sketchapp.launcher import windows as _system
elif sys.platform == "darwin":
    from sketchapp.launcher import macos as _system
else:
    from sketchapp.launcher import linux as _system

# With -P, a script that lies beside a double-clicked sketch cannot be imported in a library's place.
_ARGUMENTS = ("-P", "-m", "sketchapp", "--alert")


def add() -> Path:
    """Replaces an earlier launcher, and returns where the new one is. It starts the Python that is running now."""
    if subprocess.run([sys.executable, "-E", "-P", "-c", "import sketchapp"], capture_output=True).returncode:
        raise SketchError(f"a launcher would not find sketchapp in {sys.executable}; install it there with pip first")
    return _system.add(Path(sys.executable), _ARGUMENTS)


def remove() -> bool:
    """Undoes `add`. Returns whether there was a launcher."""
    return _system.remove()
