"""Lines from ALTO and PAGE files. Their outlines were mostly drawn by a program, and have spikes that reach into other
lines; their baselines were corrected by people. So a band follows the baseline, at the outline's usual height."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from ..arrays import Array

REACH_PERCENTILE = 90  # of the outline's distance from the baseline: ascenders count, and a few spikes do not
HEIGHT_LIMITS = (0.75, 1.7)  # of the page's median line
TEXT_SHARE = 0.77  # of that height; the rest is room that the outlines leave around the ink
BAND_POINTS = 8
SHORT_LINE = 6  # heights; a shorter line is straight


@dataclass(frozen=True)
class TextLine:
    """Points are in the pixels of the labelled picture."""

    outline: Array
    baseline: Array
    text: str


def points_of(text: str | None) -> Array:
    numbers = np.array((text or "").replace(",", " ").split(), float)
    return numbers[: len(numbers) // 2 * 2].reshape(-1, 2)


def page_width(root: Element) -> float:
    page = root.find(".//{*}Page")
    return 0 if page is None else float(page.get("WIDTH") or page.get("imageWidth") or 0)


def text_lines(root: Element) -> Iterator[TextLine]:
    """Those that have both an outline and a baseline."""
    for line in root.iterfind(".//{*}TextLine"):
        if (shape := line.find("{*}Shape/{*}Polygon")) is not None:
            outline, baseline = points_of(shape.get("POINTS")), points_of(line.get("BASELINE"))
            text = " ".join(word.get("CONTENT", "") for word in line.iterfind("{*}String"))
        elif (shape := line.find("{*}Coords")) is not None and (base := line.find("{*}Baseline")) is not None:
            outline, baseline = points_of(shape.get("points")), points_of(base.get("points"))
            text = line.findtext("{*}TextEquiv/{*}Unicode", "")
        else:
            continue
        if len(outline) > 2 and len(baseline) > 1 and np.hypot(*(baseline[-1] - baseline[0])) > 2:
            yield TextLine(outline, baseline, text.strip())


class Course:
    """A line in its own frame: x runs from the baseline's first point to its last, and y down."""

    def __init__(self, line: TextLine) -> None:
        cos, sin = (chord := line.baseline[-1] - line.baseline[0]) / np.hypot(*chord)
        self.frame = np.array([[cos, sin], [-sin, cos]])
        baseline, corners = line.baseline @ self.frame.T, line.outline @ self.frame.T
        self.xs = np.linspace(baseline[0, 0], baseline[-1, 0], 64)
        self.ys = np.interp(self.xs, *baseline[baseline[:, 0].argsort()].T)
        edge = np.linspace(corners, np.roll(corners, -1, 0), 64).reshape(-1, 2)
        columns = np.rint(np.interp(edge[:, 0], self.xs, np.arange(64))).astype(int)
        above, below = np.zeros((2, 64))
        np.maximum.at(above, columns, self.ys[columns] - edge[:, 1])
        np.maximum.at(below, columns, edge[:, 1] - self.ys[columns])
        self.reach = np.percentile([above, below], REACH_PERCENTILE, axis=1)

    def band(self, usual_reach: Array) -> Array:
        above, below = self.reach.clip(*np.outer(HEIGHT_LIMITS, usual_reach))
        xs = np.linspace(self.xs[0], self.xs[-1], BAND_POINTS)
        degree = 3 if xs[-1] - xs[0] > SHORT_LINE * (above + below) else 1
        ys = np.polynomial.Polynomial.fit(self.xs, self.ys, degree)(xs)
        offsets = (below - above) / 2 + np.array([-0.5, 0.5]) * (above + below) * TEXT_SHARE
        return np.asarray(np.array([np.column_stack([xs, ys + offset]) for offset in offsets]) @ self.frame)


def bands_of(lines: list[TextLine]) -> list[Array]:
    """The bands of one page's lines."""
    courses = [Course(line) for line in lines]
    usual_reach = np.maximum(1, np.median([course.reach for course in courses], axis=0))
    return [course.band(usual_reach) for course in courses]
