"""The command `ocrprep`: this process becomes the C program that the package carries."""

import os
import signal
import sys

from ._native import installed_file


def main() -> None:
    # Python ignores these two, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    program = installed_file("bin/ocrprep")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
