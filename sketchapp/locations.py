"""Where the bundled files and the user's own files are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries models/ and assets/ inside the package; a checkout keeps them beside it.
_BUNDLE = _PACKAGE if (_PACKAGE / "models").is_dir() else _PACKAGE.parent
MODELS = _BUNDLE / "models"
ASSETS = _BUNDLE / "assets"
ICON = ASSETS / "icon.png"


def home() -> Path:
    """The folder of the user's sketches, corrections, packs and settings."""
    return Path(os.environ.get("SKETCHAPP_HOME") or platformdirs.user_data_path("sketchapp", appauthor=False))
