"""The pages in samples/. After a build with the tests, `python3 tests/cli/sample_pages.py` draws them again."""

from boxes import turned
from support import ROOT, Page

ESSAY = """\
A lighthouse is read from the sea by
its rhythm. Each one shows its own
pattern of flashes and darkness, and
the chart gives that pattern beside
the light's name, height and range.
A navigator counts the seconds, finds
the match, and takes a bearing. Two
such bearings cross at the ship.
Colour adds a warning. Where a red
sector lies over the water, rocks or
shallows lie under it, and the safe
channel is kept in white. In fog the
light is of little use, so the station
sounds a horn, again in a pattern of
its own. Most lights now run alone,
and their keepers' houses are empty.""".splitlines()

GOODS = [("Rye bread", 1, 3.40), ("Green tea 250 g", 2, 11.80), ("Lemons", 6, 2.70), ("Crème fraîche", 1, 2.15)]


def article():
    page = Page(900, 470).text(190, 70, 40, "Reading a Lighthouse", font="serif")
    for index, line in enumerate(ESSAY):
        page.text(40 + 430 * (index // 8), 140 + 34 * (index % 8), 20, line, font="serif")
    return page.text(445, 440, 18, "7", font="serif")


def receipt():
    """Scanned upside down, and not quite straight."""
    texts = [(110, 80, 30, "CORNER MARKET"), (110, 120, 18, "Till 3, receipt 20417")]
    for row, (name, count, price) in enumerate(GOODS):
        y = 190 + 36 * row
        texts += [(50, y, 19, name), (300, y, 19, str(count)), (370, y, 19, f"{price:5.2f}")]
    texts += [(50, 370, 24, "Total"), (356, 370, 24, "20.05"), (120, 450, 18, "Thank you, come again")]
    page = Page(480, 520)
    for x, y, size, text in texts:
        page.text(*turned((x, y), (240, 260), 176), size, text, font="mono", angle=176)
    return page


def poster():
    page, ink = Page(900, 470, 3).box(0, 0, 900, 470, (246, 238, 220)), (30, 50, 90)
    page.text(110, 230, 54, "Harbour Festival", font="bold", angle=-42, radius=340, colour=(170, 50, 40))
    page.text(160, 300, 30, "Music, boats and lanterns", colour=ink)
    page.text(190, 350, 20, "Every evening from 18:30", colour=ink).text(
        150, 420, 14, "Entry is free. Dogs on a lead, please.", colour=ink
    )
    page.text(45, 430, 24, "North Quay, Gate 4", angle=-90, colour=ink)
    page.box(640, 0, 260, 470, ink).text(675, 220, 34, "Fireworks!", font="bold", angle=-28, colour=(255, 215, 90))
    return page.text(860, 350, 22, "This way up", angle=180, colour=(255, 255, 255))


PAGES = {"article": article, "poster": poster, "receipt": receipt}

if __name__ == "__main__":
    for name, draw in PAGES.items():
        draw().save(ROOT / "samples" / f"{name}.png")
