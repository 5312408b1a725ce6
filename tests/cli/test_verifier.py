"""The second network's say on what the detector finds."""

import random

from boxes import centre, contains
from finding import FindingTest
from support import Page

SYMBOLS = "☯☢⚑♠♦♜♝♟⚙⚖⚗⚛☘☮"  # at this small size, the detector takes about half of them for text
WORDS = ["Departures", "Gate 14", "EXIT", "Left luggage"]


def sign_board():
    page = Page(800, 600)
    for i, symbol in enumerate(SYMBOLS):
        page.text(60 + 150 * (i % 5), 80 + 110 * (i // 5), 18 + 3 * (i % 4), symbol)
    for i, word in enumerate(WORDS):
        page.text(40 + 190 * i, 540, 24, word)
    return page


def building(seed):
    """Short rows of unevenly lit windows, and a name above the door."""
    dice, page = random.Random(seed), Page(800, 600).box(0, 0, 800, 600, (120, 120, 120))
    for row in range(15):
        left, top, width, height = 40 + 150 * (row % 5), 30 + 80 * (row // 5), dice.randint(7, 13), dice.randint(12, 20)
        for pane in range(dice.randint(4, 7)):
            x, light = left + pane * (width + 4), 3 * (dice.randint(190, 255),)
            page.box(x, top, width, height, light).box(x + 2, top + 2, width - 4, height // 2 - 2, (60, 60, 60))
    return page.text(280, 560, 36, "Harbour Hotel", colour=(255, 255, 255))


class Verifier(FindingTest):
    def mistakes(self, page, texts, *options):
        """How many regions are not on one of the last `texts` things drawn, all of which must be found."""
        regions = self.find(page, *options)
        for ink in page.inks[-texts:]:
            self.assertTrue(any(contains(region["points"], centre(ink)) for region in regions))
        return len(regions) - texts

    def test_many_mistakes_go_and_the_text_stays(self):
        for name, page, texts in (("symbols", sign_board(), len(WORDS)), ("windows", building(1), 1)):
            with self.subTest(name):
                before = self.mistakes(page, texts, "--verify=false")
                self.assertGreaterEqual(before, 6)
                self.assertLessEqual(self.mistakes(page, texts), before - 3)

    def test_what_it_rejects_can_be_listed(self):
        # Lone marks, at 0.75, are found afterwards, by their neighbours.
        unverified = [region for region in self.find(sign_board(), "--verify=false") if region["score"] != 0.75]
        listed = self.find(sign_board(), "--keep-rejected")
        for region in unverified:
            self.assertTrue(any(contains(other["points"], centre(region["points"])) for other in listed))
        self.assertIn("low score", [region.get("skipped") for region in listed])

    def test_plain_text_that_just_misses_the_least_score_is_raised(self):
        page = Page(640, 480)
        for i, word in enumerate(WORDS):
            page.text(60, 80 + 100 * i, 14, word, colour=(110, 110, 110))
        least = max(region["score"] for region in self.find_each(page, "--verify=false")) + 0.015
        self.assertLess(len(self.find(page, "--verify=false", "--min-score", least)), len(WORDS))
        self.find_each(page, "--min-score", least)
