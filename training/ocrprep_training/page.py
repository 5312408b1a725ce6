"""A picture with its labels, whether generated or the user's."""

from dataclasses import dataclass, field

from .arrays import Array

LEVELS = ("line", "word")


@dataclass
class Page:
    """BGR pixels; the bands of each level that is labelled; and bands of which nothing is known."""

    image: Array
    bands: dict[str, list[Array]] = field(default_factory=lambda: {level: [] for level in LEVELS})
    ignored: list[Array] = field(default_factory=list)
