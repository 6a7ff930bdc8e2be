"""Connections of the app's own to the X server, beside the toolkit's."""

import contextlib
import re
from typing import Any

from Xlib import Xatom, display, error, xauth

_ANY_ADDRESS = 0xFFFF  # FamilyWild
_PLAIN_DPI = 96
_MOST_SCALE = 4


class _Authority(xauth.Xauthority):
    """Accepts wildcard entries, as libX11 does. Containers and some display managers write no other kind."""

    def get_best_auth(self, family: int, address: bytes, *rest: Any) -> tuple[bytes, bytes]:
        try:
            return super().get_best_auth(family, address, *rest)
        except error.XNoAuthError:
            self.entries += [(family, address, *entry[2:]) for entry in self.entries if entry[0] == _ANY_ADDRESS]
            return super().get_best_auth(family, address, *rest)


xauth.Xauthority = _Authority  # python-xlib has no other way to be given a cookie


def connect() -> Any:
    """A python-xlib display, for the caller to close."""
    return display.Display()


def asked_scale() -> float:
    """How much the desktop asks programs to enlarge their controls, or 1 if it cannot be asked."""
    try:
        with contextlib.closing(connect()) as connection:
            resources = connection.screen().root.get_full_property(Xatom.RESOURCE_MANAGER, Xatom.STRING)
    except (error.DisplayError, error.ConnectionClosedError):
        return 1.0
    dpi = resources and re.search(rb"Xft\.dpi:\s*(\d+)", resources.value)
    return min(max(int(dpi[1]) / _PLAIN_DPI, 1), _MOST_SCALE) if dpi else 1.0
