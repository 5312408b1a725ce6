"""The library's statuses as exceptions. Each has the library's message."""

import errno
import os


class Error(Exception):
    """The base of all that the library reports."""


class ArgumentError(Error, ValueError):
    """A call, an option or a pipeline is wrong."""


class InputError(Error, ValueError):
    """An input is damaged, is no image, is of a kind that is not read, or is past a limit."""


class MissingError(Error):
    """A library that this job needs is not installed."""


class FileError(Error, OSError):
    """The system refused a read or a write."""


class _NotFoundError(FileError, FileNotFoundError):
    pass


class _NoMemoryError(Error, MemoryError):
    pass


class _TimedOutError(Error, TimeoutError):
    pass


# By the numbers of ocrprep_status.
_KINDS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: InputError,
    3: InputError,
    4: InputError,
    5: InputError,
    6: _NoMemoryError,
    7: FileError,
    8: MissingError,
    9: _TimedOutError,
}


def error_of(status: int, message: str) -> Error:
    kind = _KINDS.get(status, Error)
    return (_NotFoundError if kind is FileError and os.strerror(errno.ENOENT) in message else kind)(message)
