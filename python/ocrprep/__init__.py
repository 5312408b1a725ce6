"""Finds the text in images, reads it, and cuts it into straight, upright crops.

page = ocrprep.read("receipt.png")
print(page.text)
"""

from ._document import Document, pages
from ._engine import Batch, Engine, batches, crop, detect, read
from ._errors import ArgumentError, Error, FileError, InputError, MissingError
from ._native import lib as _lib
from ._page import Page, Region, Word
from ._transform import Pipeline, degrade, transform

__version__: str = _lib.version().decode()

__all__ = [
    "ArgumentError",
    "Batch",
    "Document",
    "Engine",
    "Error",
    "FileError",
    "InputError",
    "MissingError",
    "Page",
    "Pipeline",
    "Region",
    "Word",
    "batches",
    "crop",
    "degrade",
    "detect",
    "pages",
    "read",
    "transform",
]
