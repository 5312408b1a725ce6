"""A picture with its labels, whether generated or the user's."""

from dataclasses import dataclass, field

from .arrays import Array

LEVELS = ("line", "word")


@dataclass
class Page:
    """BGR pixels; the bands of each level that is labelled; and bands of which nothing is known.

    `unsplit` are lines whose words have no labels. Outside them, there is known to be no word.
    """

    image: Array
    bands: dict[str, list[Array]] = field(default_factory=lambda: {level: [] for level in LEVELS})
    ignored: list[Array] = field(default_factory=list)
    unsplit: list[Array] = field(default_factory=list)
