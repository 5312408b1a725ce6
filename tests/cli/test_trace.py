"""Seeing what each pass does, and leaving it out: --trace, --skip-pass, and what is said of dropped boxes."""

import csv

from support import CommandTest, Page, read_png


def table_row():
    """Two cells whose text comes so close to the ruled line that the network reads across it."""
    page = Page(500, 160).text(40, 90, 22, "Flour, wholemeal").text(236, 90, 22, "twelve sacks")
    return page.box(229, 20, 1, 120, (150, 150, 150))


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


class SkipPass(CommandTest):
    def count(self, *options):
        return len(self.detect(table_row().save(self.dir / "row.png"), *options)[0]["regions"])

    def test_a_pass_can_be_left_out(self):
        self.assertEqual(self.count(), 2)
        self.assertEqual(self.count("--skip-pass", "tilt"), 2)
        self.assertEqual(self.count("--skip-pass", "tilt,cells"), 1)
        self.assertEqual(self.count("--skip-pass", "cells", "--skip-pass", "tilt"), 1)

    def test_an_unknown_name_is_refused_with_the_known_ones(self):
        table_row().save(self.dir / "row.png")
        message = self.ocrprep("detect", "row.png", "--skip-pass", "tilt,cell", status=2).stderr
        self.assertRegex(message, "no pass 'cell'; the passes are tilt, .*cells")


class Trace(CommandTest):
    def setUp(self):
        super().setUp()
        table_row().save(self.dir / "row.png")

    def test_each_step_has_its_files_and_the_result_is_the_same(self):
        self.assertEqual(self.detect("row.png", "--trace", "t"), self.detect("row.png"))
        folder = self.dir / "t/row-p1"
        steps = {row["name"]: row for row in rows_of(folder / "steps.tsv")}
        self.assertEqual((steps["detector"]["kept"], steps["cells"]["kept"]), ("1", "2"))
        for name, row in steps.items():
            self.assertTrue((folder / f"{row['step']}-{name}.png").is_file(), name)
        boxes = rows_of(folder / f"{steps['cells']['step']}-cells.tsv")
        self.assertEqual([box["state"] for box in boxes].count("kept"), 2)

        width, height, _, scores = read_png(folder / "01-map.png")
        self.assertGreater(scores[int(0.52 * height) * width + width // 5], 128)
        self.assertLess(scores[height // 10 * width + width // 5], 20)

    def test_nothing_is_replaced_and_a_trace_is_no_input(self):
        self.detect("row.png", "--trace", "t")
        notes = self.dir / "t/row-p1/steps.tsv"
        notes.write_text("mine")
        self.assertEqual(len(self.detect(".", "--trace", "t")), 1)
        self.assertEqual(notes.read_text(), "mine")
        self.assertTrue((self.dir / "t/row-p1.2/steps.tsv").is_file())

    def test_a_later_run_takes_no_trace_for_scans(self):
        self.detect("row.png", "--trace", "t")
        self.assertEqual(len(self.detect(".")), 1)

    def test_a_peers_chain_shows_its_map_and_regions(self):
        self.detect("row.png", "--trace", "t", "--fit", "min-area")
        names = {path.name for path in (self.dir / "t/row-p1").iterdir()}
        self.assertLessEqual({"01-map.png", "02-regions.png"}, names)


class DroppedBoxes(CommandTest):
    def setUp(self):
        super().setUp()
        Page(400, 200).text(40, 100, 24, "Harbour office").save(self.dir / "page.png")

    def test_keep_rejected_names_the_pass(self):
        regions = self.detect("page.png", "--min-score", 0.999, "--keep-rejected")[0]["regions"]
        self.assertEqual({(region["skipped"], region["dropped_by"]) for region in regions}, {("low score", "detector")})

    def test_without_it_they_are_counted(self):
        self.assertNotIn("low score", self.ocrprep("detect", "page.png").stderr)
        self.assertEqual(self.detect("page.png", "--min-score", 0.999)[0]["low_scores"], 1)
        for options in ((), ("-o", "out"), ("-o", "out", "--resume")):
            message = self.ocrprep("detect", "page.png", "--min-score", 0.999, *options).stderr
            self.assertIn("1 more left out for a low score", message)
