"""The error for input that a person can put right."""


class BadInput(Exception):
    """A file, setting or argument that cannot be used. The message names the cause, one problem to a line."""
