"""The scale suits the text, whatever the page's size and shape."""

import random

from boxes import centre, contains, phrase, turned
from finding import FindingTest
from support import Page


class Scales(FindingTest):
    def test_long_screenshot(self):
        page = Page(720, 30000)
        for row in range(500):
            page.text(30, 45 + 60 * row, 28, f"{row + 1} {phrase(row, 4)}")
        self.assertEqual(self.find_each(page), self.record["regions"])

    def test_long_banner(self):
        page = Page(30000, 200)
        for column in range(40):
            page.text(20 + 750 * column, 110, 28, f"{column + 1} {phrase(column, 5)}")
        self.find_each(page)

    def test_one_line_across_several_tiles(self):
        self.find_each(Page(9000, 120).text(20, 70, 24, phrase(1, 95)))

    def test_ready_made_crops(self):
        pages = [
            Page(992, 48).text(2, 36, 44, "Nearly touching: all edges, jumpy glyphs", width=986),
            Page(40, 16).text(1, 13, 14, "Total"),
            Page(22, 30).text(3, 25, 28, "7"),
            Page(220, 200).text(2, 176, 200, "Hi"),
            Page(990, 285).text(-15, 250, 290, "HOTEL"),
            Page(2400, 900).text(30, 700, 800, "Sale", font="bold"),
        ]
        for page in pages:
            with self.subTest(page.texts[0]):
                (region,) = self.find_each(page)
                self.assertTrue(all(0 <= x <= page.width and 0 <= y <= page.height for x, y in region["points"]))

    def test_our_own_crops_give_one_box_each(self):
        page = Page(900, 400)
        for row, size in enumerate((13, 18, 30, 48, 70)):
            page.text(20, 30 + 80 * row, size, phrase(row, 3).title())
        self.ocrprep("detect", page.save(self.dir / "page.png"), "-o", "out")
        records = self.detect("out/crops")
        self.assertEqual([len(record["regions"]) for record in records], [1] * 5)
        for record in records:
            xs = [x for x, _ in record["regions"][0]["points"]]
            self.assertGreater(max(xs) - min(xs), 0.93 * record["width"])

    def test_tiny_notes_beside_a_giant_heading(self):
        page = Page(7000, 5000).text(500, 600, 200, "Ground Floor Plan")
        page.box(300, 900, 6400, 4).box(300, 900, 4, 3800).box(3500, 900, 3, 3800)
        for note in range(20):
            page.text(420 + 1300 * (note % 5), 1200 + 900 * (note // 5), 14, f"Note {note + 1}: {phrase(note, 3)}")
        self.find_each(page)

    def test_tiny_notes_in_colour(self):
        page = Page(3500, 2500, 3).text(300, 400, 120, "Ground Floor Plan")
        for note, colour in enumerate([(0, 200, 0), (0, 190, 190), (230, 0, 0), (0, 0, 255)]):
            page.text(420 + 1500 * (note % 2), 1000 + 900 * (note // 2), 11, f"Note: {phrase(note, 3)}", colour=colour)
        self.find_each(page)

    def test_notes_of_two_characters(self):
        page = Page(5000, 3500).text(300, 500, 300, "Title")
        for index, note in enumerate(["M8", "R 12.5", "see note 4", "ø40", "A-A", "2x"]):
            page.text(200 + 1500 * (index % 3), 1200 + 1400 * (index // 3), 12, note)
        self.find_each(page)

    def test_lone_digits_of_an_invoice(self):
        page = Page(1654, 2339).text(150, 200, 60, "Invoice 2291", font="bold")
        for row in range(24):
            y = 420 + 70 * row
            page.text(150, y, 26, phrase(row, 3)).text(1000, y, 26, str(row % 9 + 1)).text(
                1300, y, 26, f"{row + 11}.50"
            )
        self.find_each(page)

    def test_table_of_four_thousand_numbers(self):
        page = Page(3300, 3300)
        for cell in range(4000):
            page.text(40 + 80 * (cell % 40), 50 + 32 * (cell // 40), 18, str(1000 + cell * 37 % 9000))
        self.find_each(page)

    def test_lines_among_specks(self):
        page, chance = Page(1200, 1600), random.Random(5)
        for _ in range(5000):
            page.box(chance.randrange(1200), chance.randrange(1600), chance.randint(1, 2), chance.randint(1, 2))
        for row in range(10):
            page.text(100, 150 + 140 * row, 28, phrase(row, 6))
        self.find_each(page)

    def test_boxes_do_not_drift_at_any_size(self):
        for angle in (0, 12):
            page = Page(1001, 333)
            for x, y, word in ((15, 35, "North"), (880, 35, "Window"), (15, 300, "Garden"), (880, 300, "Bridge")):
                page.text(x, y, 26, word, angle=angle)
            for options in (
                [],
                ["--size", "640"],
                ["--scale", "0.77"],
                ["--scale", "1.3"],
                ["--scale=1", "--ink=false"],
            ):
                with self.subTest(angle=angle, options=options):
                    regions = self.find_each(page, *options)
                    for ink, region in zip(page.inks, regions, strict=True):
                        x, y = turned(centre(region["points"]), centre(ink), -angle)
                        self.assertLess(max(abs(x - centre(ink)[0]), abs(y - centre(ink)[1])), 4)

    def test_the_record_gives_the_scale(self):
        self.find(Page(1920, 900).text(50, 300, 60, "Large enough"))
        self.assertEqual(self.record["scale"], 0.5)

    def test_near_misses_can_be_listed(self):
        page = Page(600, 200).text(50, 100, 30, "Plain enough")
        self.assertEqual(self.find(page, "--min-score", "0.999"), [])
        (region,) = self.find(page, "--min-score", "0.999", "--keep-rejected")
        self.assertEqual(region["skipped"], "low score")
        self.assertTrue(contains(region["points"], centre(page.inks[0])))

    def test_pages_without_text(self):
        for width, height in ((1, 1), (3, 5000), (800, 600)):
            self.assertEqual(self.find(Page(width, height)), [])
