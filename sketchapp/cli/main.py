"""Runs one command, and turns its failure into one line. Each command imports only what it needs."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

from sketchapp.cli.arguments import COMMANDS, parse
from sketchapp.errors import SketchError
from sketchapp.log import explained

_INTERRUPTED = 130  # the shells' status for Ctrl+C


def _prepare_output() -> None:
    """Output is UTF-8. On Windows a pipe would get the ANSI code page, and a launcher gives no streams at all."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115 - for the life of the process
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    _prepare_output()
    options = parse(sys.argv[1:] if arguments is None else arguments)
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        module = importlib.import_module(f"sketchapp.cli.{COMMANDS[options.command].module}")
        status = getattr(module, f"run_{options.command}")(options) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except ImportError as error:
        message = f"{error}; run 'sketchapp doctor'"
    except MemoryError:
        message = "there is not enough memory"
    except (SketchError, OSError) as error:
        message = str(error)
    except Exception as error:
        message = explained(f"the {options.command} command", error)
    print("sketchapp:", " ".join(message.split()), file=sys.stderr)
    if getattr(options, "alert", False):
        from sketchapp.ui.screen import alert

        alert(message)
    return 1
