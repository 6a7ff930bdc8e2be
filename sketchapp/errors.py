"""The one exception that users are meant to read."""


class SketchError(Exception):
    """A failure whose message is one line naming the cause, and the file if there is one."""
