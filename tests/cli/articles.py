"""Two-column PDFs whose every line is known. As a program, prints the 20 pages of docs/tutorial.md."""

import random
import sys

from image_files import pdf

VOCABULARY = """the of and to in that for with was on as by at from which this but not were their been have one all
river harbour lantern quietly journey village mixture figures orchard weather sixteen copper between gravel
Thursday Margaret Quebec 1874 42 3.5% ledger, winter. (north) well-kept yielded; why? signal: jumps"""

WIDTH, HEIGHT = 480, 400  # points


def new_text(rng, used):
    """A line that is not among `used`: two alike could give the same crop, which a split would leave out."""
    while True:
        words, longest = [], rng.choice((12, 28, 30, 30))
        while len(" ".join([*words, word := rng.choice(VOCABULARY.split())])) <= longest:
            words.append(word)
        if (text := " ".join(words)) not in used:
            return text


def article_lines(seed, rows=24, used=()):
    """Each line as (x, y, text), down the left column and then the right. y is the baseline, up from the bottom."""
    rng = random.Random(seed)
    lines = []
    for x in (30, 255):
        for row in range(rows):
            lines.append((x, HEIGHT - 45 - 13 * row, new_text(rng, used)))
    return lines


def show(lines, size=10):
    """The drawing commands for lines of (x, y, text)."""
    quoted = [(x, y, text.replace("(", "\\(").replace(")", "\\)")) for x, y, text in lines]
    return "".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text in quoted)


def text_page(content, keys="", size=(WIDTH, HEIGHT)):
    return size, keys, content, None


def article(pages):
    """The PDF's bytes, and for each page its lines."""
    lines = []
    for seed in range(pages):
        lines.append(article_lines(seed, used={text for page in lines for _, _, text in page}))
    return pdf(*(text_page(show(page)) for page in lines)), lines


def line_at(lines, page, region):
    """The text of the line that holds the centre of a region of this page's record, or None."""
    scale = page["width"] / WIDTH
    x, y = (sum(point[axis] for point in region["points"]) / 4 / scale for axis in (0, 1))
    return next((text for left, base, text in lines if 0 < x - left < 200 and -3 < HEIGHT - y - base < 9), None)


if __name__ == "__main__":
    sys.stdout.buffer.write(article(20)[0])
