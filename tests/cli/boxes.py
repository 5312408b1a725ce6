"""Plane geometry for judging regions against the ink that was drawn."""

import math

VOCABULARY = """harbour lantern quiet meadow seven window copper journey garden little river market yellow bridge winter
paper simple orange travel number kitchen engine forest silver morning candle"""
WORDS = VOCABULARY.split()


def phrase(seed, count):
    return " ".join(WORDS[(seed * 7 + i * (seed % 5 + 3)) % len(WORDS)] for i in range(count))


def centre(points):
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


def contains(quad, point, slack=0.0):
    """Whether the point lies in the clockwise quad, or within `slack` pixels of it."""
    for (x0, y0), (x1, y1) in zip(quad, [*quad[1:], quad[0]], strict=True):
        if ((x1 - x0) * (point[1] - y0) - (y1 - y0) * (point[0] - x0)) / math.dist((x0, y0), (x1, y1)) < -slack:
            return False
    return True


def sides(quad):
    return math.dist(quad[0], quad[1]), math.dist(quad[0], quad[3])


def turned(point, about, degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, y = point[0] - about[0], point[1] - about[1]
    return about[0] + x * cos - y * sin, about[1] + x * sin + y * cos


def angle_between(a, b):
    return abs((a - b + 180) % 360 - 180)
