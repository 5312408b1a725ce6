"""Which way up a box is, curved text, and reading order."""

import math
import random

from boxes import angle_between, phrase, sides, turned
from finding import FindingTest
from support import Page, read_png


def turned_page(side, angle, texts):
    """A square page of (x, y, size, text), turned about its middle."""
    page = Page(side, side)
    for x, y, size, text in texts:
        page.text(*turned((x, y), (side / 2, side / 2), angle), size, text, angle=angle)
    return page


ORDINARY = [(250, 260 + 45 * row, 22, phrase(row, 4).capitalize()) for row in range(8)]


class Upright(FindingTest):
    def assert_angles(self, regions, angle, within=2):
        self.assertEqual([region for region in regions if angle_between(region["angle"], angle) > within], [])

    def test_a_page_at_any_angle(self):
        for angle in (0, 17, 45, 90, 135, 180, -120, -90):
            with self.subTest(angle=angle):
                page = turned_page(900, angle, [*ORDINARY, (250, 640, 22, "689-906")])
                regions = self.find_each(page)
                self.assert_angles(regions, angle)
                self.assertEqual(regions, self.record["regions"])

    def test_dense_small_print_near_the_diagonal(self):
        """The first look sees scraps of such lines, and is sure of some."""
        for angle, size in ((40, 18), (-45, 22)):
            with self.subTest(angle=angle):
                page = Page(2700, 2700)
                for line in range(90):
                    start = 800 + line // 45 * 28 * size, 700 + line % 45 * round(1.3 * size)
                    page.text(*turned(start, (1350, 1350), angle), size, phrase(line, 6), angle=angle, font="serif")
                self.find_each(page, slack=2)

    def test_lone_characters_follow_a_sideways_page(self):
        lone = [(700, 260 + 45 * row, 22, text) for row, text in enumerate(["1", "0", "RM", "8", "X", "10"])]
        for angle in (90, -90):
            self.assert_angles(self.find_each(turned_page(900, angle, ORDINARY + lone)), angle)

    def test_a_word_near_the_diagonal(self):
        for angle in (44, 45, 46, -44, -45, -46):
            with self.subTest(angle=angle):
                self.assert_angles(self.find_each(turned_page(500, angle, [(130, 260, 40, "Harbouring")])), angle, 4)

    def test_lone_characters_stay_upright(self):
        page = turned_page(900, 0, ORDINARY)
        for index, character in enumerate("17I人"):
            page.text(720, 260 + 90 * index, 24, character, font="cjk" if index == 3 else "sans")
        self.assert_angles(self.find_each(page), 0)

    def test_a_slanted_stamp_tilts_no_numbers(self):
        for angle in (-6, -15, -45):
            page, chance = Page(1200, 800), random.Random(angle)
            page.text(600, 600, 36, "RECEIVED WITH THANKS", font="bold", angle=angle)
            for cell in range(36):
                page.text(80 + 120 * (cell % 3), 80 + 60 * (cell // 3), 24, str(chance.randint(1, 60)))
            with self.subTest(angle=angle):
                stamp, *numbers = self.find_each(page)
                self.assert_angles([stamp], angle)
                self.assert_angles(numbers, 0, 1)

    def test_short_numbers_follow_a_skewed_table(self):
        cells = [(250 + 130 * (i % 4), 300 + 60 * (i // 4), 22, str(7 * i % 61)) for i in range(28)]
        for angle in (15, 30):
            with self.subTest(angle=angle):
                page = turned_page(900, angle, [(250, 230, 22, "Measured values for the samples"), *cells])
                self.assert_angles(self.find_each(page), angle)

    def test_lone_digits_on_a_page_with_no_lines(self):
        for font in ("sans", "serif"):
            page, chance = Page(1000, 1000), random.Random(5)
            for line in range(10):
                page.box(50, 50 + 100 * line, 902, 2).box(50 + 100 * line, 50, 2, 902)
            for cell in chance.sample(range(81), 36):
                page.text(81 + 100 * (cell % 9), 122 + 100 * (cell // 9), 60, str(chance.randint(1, 9)), font=font)
            with self.subTest(font=font):
                self.assert_angles(self.find_each(page), 0)

    def test_lone_digits_under_turned_headings(self):
        for angle, font, size in ((-90, "mono", 30), (-45, "sans", 22)):
            page = Page(1200, 800)
            for column in range(8):
                page.text(350 + 100 * column, 230, size, "Reliability", font=font, angle=angle)
            for cell in range(64):
                page.text(335 + 100 * (cell % 8), 300 + 60 * (cell // 8), size, str(cell * 7 % 10), font=font)
            with self.subTest(angle=angle):
                regions = self.find_each(page)
                self.assert_angles(regions[:8], angle)
                self.assert_angles(regions[8:], 0)

    def test_a_sideways_table_under_an_upright_running_head(self):
        for font in ("serif", "sans"):
            page, chance = Page(1654, 2339), random.Random(2)
            page.text(150, 120, 26, "Chapter 3. Results and discussion", font=font).text(1450, 120, 26, "69", font=font)
            page.text(200, 1700, 26, "Table 4: Measured values for each of the samples", font=font, angle=-90)
            words = ["before", "was", "system", "were", "quickly", "been", "seven", "process", "there", "number"]
            for row, word in enumerate(words):
                for column in range(5):
                    text = str(chance.randrange(10 ** chance.randint(1, 3))) if column else word
                    page.text(300 + 110 * row, 2050 - 320 * column, 26, text, font=font, angle=-90)
            with self.subTest(font=font):
                regions = self.find_each(page)
                self.assert_angles(regions[:2], 0)
                self.assert_angles(regions[2:], -90)

    def test_a_level_or_sideways_box_has_whole_corners(self):
        for angle in (0, 90, 180):
            with self.subTest(angle=angle):
                regions = self.find_each(turned_page(900, angle, ORDINARY))
                self.assertEqual(
                    {value % 1 for region in regions for point in region["points"] for value in point}, {0}
                )

    def test_a_number_that_reads_both_ways_is_left_alone(self):
        self.assert_angles(self.find_each(Page(400, 120).text(60, 70, 36, "689-906")), 0)

    def test_one_line_against_its_page(self):
        page = turned_page(900, 0, ORDINARY[:3]).text(700, 600, 24, "This label is upside down", angle=180)
        self.assertEqual([round(abs(region["angle"])) for region in self.find_each(page)], [0, 0, 0, 180])

    def test_what_cannot_be_decided_is_flagged(self):
        (region,) = self.find_each(turned_page(400, 90, [(110, 210, 36, "HOXIXOH")]))
        self.assertEqual(region["flags"], ["undecided"])

    def test_turning_can_be_switched_off(self):
        self.assert_angles(self.find_each(turned_page(900, 180, ORDINARY), "--upright=false"), 0)


class Curves(FindingTest):
    def test_an_arc_is_straightened(self):
        for start, radius, y in ((-60, 160, 280), (60, -160, 120)):
            with self.subTest(radius=radius):
                page = Page(500, 400).text(110, y, 42, "INTERNATIONAL", angle=start, radius=radius)
                out = f"out{radius}"
                (region,) = self.find(page, "-o", out)
                self.assertIn("curved", region["flags"])
                nearest = min(page.inks[0], key=lambda corner: math.dist(corner, region["polygon"][0]))
                self.assertEqual(nearest, page.inks[0][0])
                width, height, _, pixels = read_png(self.dir / out / region["crop"])
                self.assertGreater(width, 5 * height)
                ink = sum(255 - value for value in pixels) / sum(255 - value for value in page.pixels())
                self.assertAlmostEqual(ink, 1, delta=0.1)
                self.assertEqual(min(pixels[:width] + pixels[-width:]), 255)

    def test_an_arc_may_turn_back_on_itself(self):
        for text, start, radius, x, y in (
            ("UNIVERSITY OF SPRINGFIELD", -100, 180, 173, 380),
            ("THE UNIVERSITY OF WEST SPRINGFIELD", -130, 190, 204, 470),
            ("UNIVERSITY OF SPRINGFIELD", 100, -180, 173, 320),
        ):
            with self.subTest(start=start):
                page = Page(700, 700).text(x, y, 40, text, font="bold", angle=start, radius=radius)
                (region,) = self.find(page, "-o", f"out{start}")
                self.assertIn("curved", region["flags"])
                self.assertLess(math.dist(region["polygon"][0], (x, y)), 60)
                width, height, _, pixels = read_png(self.dir / f"out{start}" / region["crop"])
                self.assertGreater(width, 10 * height)
                ink = sum(255 - value for value in pixels) / sum(255 - value for value in page.pixels())
                self.assertAlmostEqual(ink, 1, delta=0.1)

    def test_polygons_prints_the_outline(self):
        path = Page(500, 400).text(110, 280, 42, "INTERNATIONAL", angle=-60, radius=160).save(self.dir / "arc.png")
        quad, outline = (self.ocrprep("detect", path, *more).stdout.split("\t")[2] for more in ([], ["--polygons"]))
        self.assertEqual(len(quad.split(",")), 8)
        self.assertGreaterEqual(len(outline.split(",")), 28)


class Order(FindingTest):
    def test_the_order_is_stable_under_skew(self):
        for zoom in (1, 3):
            for angle in (0, 3, -8):
                cells = [(60 + 380 * (i % 3), 280 + 60 * (i // 3), 24, phrase(i, 1)) for i in range(24)]
                page = turned_page(1000 * zoom, angle, [(x * zoom, y * zoom, s * zoom, t) for x, y, s, t in cells])
                with self.subTest(zoom=zoom, angle=angle):
                    self.assertEqual(self.find_each(page, "--order", "rows"), self.record["regions"])
                    drawn = self.find_each(page)
                    self.assertEqual(drawn[0::3] + drawn[1::3] + drawn[2::3], self.record["regions"])

    def test_headings_stay_between_their_columns(self):
        page = Page(1000, 900)
        for top in (60, 480):
            page.text(220, top, 30, "A heading that spans both columns", font="bold")
            for column in range(2):
                for row in range(8 - column):
                    page.text(50 + 480 * column, top + 70 + 34 * row + 9 * column, 22, phrase(row + column, 4))
        self.assertEqual(self.find_each(page), self.record["regions"])

    def test_words_are_read_along_their_lines(self):
        page = Page(800, 300)
        for row in range(5):
            page.text(30, 50 + 40 * row, 24, phrase(row, 6))
        regions = self.find(page, "--level", "word")
        self.assertEqual(len(regions), 30)
        places = [(int(sum(y for _, y in r["points"]) / 4 - 22) // 40, r["points"][0][0]) for r in regions]
        self.assertEqual(places, sorted(places))
        self.assertTrue(all(sides(region["points"])[0] < 130 for region in regions))
