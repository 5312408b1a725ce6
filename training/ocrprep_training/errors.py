"""The error that the command line reports without a traceback."""


class InputError(Exception):
    """A file or an option that the user can put right."""
