"""Tables with drawn rules."""

import random

from boxes import phrase
from finding import FindingTest
from support import Page

BLACK, PALE = (0, 0, 0), (204, 204, 204)
LEFT = TOP = 40
DIGIT_WIDTHS = {"sans": 0.636, "serif": 0.636, "bold": 0.696, "mono": 0.602}  # in ems


def grid(columns, rows, width, height, colour, thickness=1):
    page = Page(columns * width + 2 * LEFT, rows * height + 2 * TOP)
    for column in range(columns + 1):
        page.box(LEFT + column * width, TOP, thickness, rows * height + thickness, colour)
    for row in range(rows + 1):
        page.box(LEFT, TOP + row * height, columns * width, thickness, colour)
    return page


def numbers_against_words(rows, size, font, colour, thickness):
    """Right-aligned numbers and left-aligned words, on the two sides of a rule. Also gives the rules' places."""
    chance, width, height, padding = random.Random(size), 7 * size, round(1.6 * size), 0.25 * size
    page = grid(4, rows, width, height, colour, thickness)
    rules = [LEFT + width, LEFT + 3 * width]
    for row in range(rows):
        y = TOP + (row + 0.5) * height + 0.36 * size
        for x in rules:
            number = str(chance.randrange(10 ** chance.randint(1, 5)))
            page.text(x - padding - len(number) * DIGIT_WIDTHS[font] * size, y, size, number, font=font)
            page.text(x + thickness + padding, y, size, phrase(row + x, 1), font=font)
    return page, rules


class Rules(FindingTest):
    def test_a_rule_parts_cells_and_stays_out_of_them(self):
        styles = (12, 22, "sans", BLACK, 1), (12, 13, "sans", PALE, 1), (12, 18, "serif", BLACK, 2)
        for style in (*styles, (8, 32, "bold", BLACK, 3), (12, 16, "mono", PALE, 1), (1, 24, "sans", BLACK, 1)):
            page, rules = numbers_against_words(*style)
            for level in ("line", "word"):
                with self.subTest(style=style, level=level):
                    for region in self.find_each(page, "--level", level):
                        xs = [x for x, _ in region["points"]]
                        self.assertEqual([x for x in rules if min(xs) < x + 0.5 < max(xs)], [])

    def test_a_box_does_not_run_along_a_ragged_rule(self):
        page = Page(700, 330)
        for row in range(4):
            y = 70 + 70 * row
            page.text(40, y, 26, phrase(row, 1)).text(400, y, 26, "21.20").box(20, y - 24, 660, 2, BLACK)
            for x in range(20, 680, 13):
                page.box(x, y - 22, 8, 1, BLACK)
        for region in self.find_each(page)[1::2]:
            xs = [x for x, _ in region["points"]]
            self.assertLess(max(xs) - min(xs), 95)

    def test_a_streak_through_words_parts_nothing(self):
        page = Page(600, 500)
        for row in range(10):
            page.text(40 + 2 * row, 60 + 40 * row, 28, "Unmannered murmuring", font="bold")
        self.find_each(page.box(130, 0, 1, 500, (120, 120, 120)))

    def test_squared_paper_parts_nothing(self):
        page = grid(36, 20, 20, 20, (170, 170, 170))
        for row in range(6):
            page.text(50 + 3 * row, 78 + 60 * row, 24, phrase(row, 6), font="serif")
        self.find_each(page)

    def test_bars_in_a_line_part_nothing(self):
        page = Page(700, 300)
        for row in range(5):
            page.text(40, 60 + 40 * row, 22, "Home|Notes|Contact (all) [help]")
        self.find_each(page)

    def test_cells_that_hold_a_dash(self):
        for size, height, colour in ((22, 44, BLACK), (20, 32, BLACK), (16, 24, PALE)):
            page = grid(7, 6, 8 * size, height, colour)
            for row in range(6):
                y = TOP + (row + 0.5) * height + 0.36 * size
                page.text(LEFT + size / 2, y, size, phrase(row, 1))
                for column in range(1, 7):
                    # The last row's dashes reach further than one search does.
                    text = "-" if (row + column) % 3 == 0 or row == 5 else f"{row + 14}.20"
                    page.text(LEFT + size * (8 * column + (7 if text == "-" else 4.5)), y, size, text)
            with self.subTest(size=size):
                self.find_each(page)
