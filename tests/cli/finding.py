"""A test case that draws a page, detects it, and pairs the regions with what was drawn."""

import os
from collections import defaultdict

from boxes import centre, contains
from support import CommandTest

ABLATION = os.environ.get("OCRPREP_TEST_OPTIONS", "").split()  # `make ablate` leaves out a pass through this
BAND = 8  # pixels; regions are looked up by the rows that they cover


class FindingTest(CommandTest):
    def find(self, page, *options):
        self.record = self.detect(page.save(self.dir / "page.pgm"), *ABLATION, *options)[0]
        return self.record["regions"]

    def holder(self, page, index, regions, slack):
        """The one region on the text with this index, which must hold all of its ink."""
        ink, text = page.inks[index], page.texts[index]
        middle = centre(ink)
        holders = [region for region in regions if contains(region["points"], middle)]
        self.assertEqual(len(holders), 1, f"{text!r} at {ink[0]} is in {holders}")
        whole = all(contains(holders[0]["points"], corner, slack) for corner in ink)
        self.assertTrue(whole, f"{text!r}: {holders[0]['points']} cuts {ink}")
        return holders[0]

    def find_each(self, page, *options, slack=1.0):
        """The regions in the order of drawing: exactly one for each text, and no others."""
        regions = self.find(page, *options)
        by_band = defaultdict(list)
        for region in regions:
            bands = [int(y) // BAND for _, y in region["points"]]
            for band in range(min(bands), max(bands) + 1):
                by_band[band].append(region)
        holders = [self.holder(page, i, by_band[int(centre(ink)[1]) // BAND], slack) for i, ink in enumerate(page.inks)]
        held = {id(region) for region in holders}
        self.assertEqual(len(held), len(holders), "one region holds two texts")
        self.assertEqual([region for region in regions if id(region) not in held], [])
        return holders
