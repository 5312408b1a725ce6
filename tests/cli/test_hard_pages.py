"""Generated pages that the drawing tool cannot make. For each, ink.json lists the lines in reading order, and for each
line some of the outermost pixels of its letters."""

import json
import math

from boxes import angle_between, centre
from finding import ABLATION
from support import ROOT, CommandTest

PAGES = ROOT / "tests/data/pages"
INK = json.loads((PAGES / "ink.json").read_text())
SLACK = 1.5  # pixels


def distance_to_edge(point, start, end):
    along = sum((p - s) * (e - s) for p, s, e in zip(point, start, end, strict=True)) / (
        math.dist(start, end) ** 2 or 1
    )
    return math.dist(point, [s + min(max(along, 0), 1) * (e - s) for s, e in zip(start, end, strict=True)])


def holds(region, pixel):
    x, y = pixel[0] + 0.5, pixel[1] + 0.5
    outline = region.get("polygon", region["points"])
    edges = list(zip(outline, outline[1:] + outline[:1], strict=True))
    crossings = sum((y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0) for (x0, y0), (x1, y1) in edges)
    return crossings % 2 == 1 or any(distance_to_edge((x, y), *edge) <= SLACK for edge in edges)


class HardPages(CommandTest):
    def regions(self, name, *options):
        return self.detect(PAGES / name, *ABLATION, *options)[0]["regions"]

    def holders(self, name, regions, least=1.0, stray=0.33):
        """For each line, the upright region that holds `least` of its ink, and under `stray` of any other line's."""
        found = []
        for index, ink in enumerate(INK[name]):
            region = max(regions, key=lambda region: sum(holds(region, pixel) for pixel in ink[::6]))
            shares = [sum(holds(region, pixel) for pixel in other) / len(other) for other in INK[name]]
            self.assertGreaterEqual(shares.pop(index), least, f"{name}: line {index + 1} is cut")
            self.assertLess(max(shares, default=0), stray, f"{name}: line {index + 1} holds another")
            self.assertLess(angle_between(region["angle"], 0), 20, f"{name}: line {index + 1} is turned")
            found.append(region)
        return found

    def test_lines_that_curl_at_a_binding(self):
        regions = self.regions("curl.jpg")
        self.assertEqual(self.holders("curl.jpg", regions, least=0.97, stray=0.06), regions)
        self.assertEqual([region.get("flags") for region in regions[16:19]], [["curved"]] * 3)

    def test_a_code_listing_with_lone_brackets(self):
        for name in ("code-1x.png", "code-2x.png"):
            self.holders(name, self.regions(name))

    def test_lines_under_a_watermark(self):
        for name in ("watermark-large.png", "watermark-tiled.png"):
            self.holders(name, self.regions(name))

    def test_what_shows_through_gets_no_box(self):
        for name in ("show-through-faint.jpg", "show-through-strong.jpg", "show-through-blank.jpg"):
            regions = self.regions(name)
            self.assertEqual(self.holders(name, regions), regions)

    def test_vertical_columns_with_readings_and_in_bubbles(self):
        for name in ("columns-with-readings.png", "speech-bubbles.png"):
            regions = self.regions(name)
            self.assertEqual(self.holders(name, regions, least=0.97), regions)
            self.assertEqual({tuple(region.get("flags", ())) for region in regions}, {("vertical",)})

    def test_upright_pages_in_other_scripts_stay_upright(self):
        for path in sorted(PAGES.glob("script-*.png")):
            self.holders(path.name, self.regions(path.name), least=0.8)

    def test_right_to_left_columns_are_found_or_can_be_named(self):
        name = "arabic-columns.png"
        for options in ((), ("--direction", "rtl")):
            regions = self.regions(name, *options)
            self.assertEqual(self.holders(name, regions, least=0.8), regions)
        regions = self.regions(name, "--direction", "ltr")
        lines = self.holders(name, regions, least=0.8)
        self.assertEqual(lines[10:] + lines[:10], regions)

    def test_right_to_left_words(self):
        (record,) = self.detect(PAGES / "hebrew-lines.png", "--level", "word", *ABLATION)
        places = [(round((y - 46) / 42), -x) for x, y in (centre(region["points"]) for region in record["regions"])]
        self.assertEqual(record["direction"], "rtl")
        self.assertGreaterEqual(len(places), 30)
        self.assertEqual(places, sorted(places))
