"""Names for the arrays that the package passes around."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs promise no element type, so the name and the docstring carry it.
Array = NDArray[Any]
