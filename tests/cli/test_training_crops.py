"""What suits a sample to its trainer: wear, shorter lines, and the order of a right-to-left label."""

import json
from difflib import SequenceMatcher

from articles import show, text_page
from batches import tree
from image_files import pdf
from labelled import LabelsTest, box
from support import Page, read_png

KINDS = "scan", "photo", "fax"
LINE = "The harbour road runs north past the old customs house"


class Degrade(LabelsTest):
    def setUp(self):
        super().setUp()
        Page(420, 70).text(14, 45, 30, "Harbour road 2041").save(self.dir / "page.png")
        self.records([{"points": box(6, 14, 310, 58), "text": "Harbour road 2041"}])

    def pixels(self, folder, item):
        return read_png(self.dir / folder / item["crop"])

    def test_only_copies_change_and_they_keep_their_size(self):
        (clean,) = self.crop("labels.jsonl", "--copies", 3, out="clean")
        for kind in KINDS:
            (region,) = self.crop("labels.jsonl", "--copies", 3, "--degrade", kind, out=kind)
            self.assertEqual((region, self.pixels(kind, region)), (clean, self.pixels("clean", clean)))
            for copy in region["copies"]:
                worn, plain = self.pixels(kind, copy), self.pixels("clean", copy)
                self.assertEqual(worn[:3], plain[:3])
                self.assertGreater(sum(a != b for a, b in zip(worn[3], plain[3], strict=True)), 1000)
        self.assertEqual(set(worn[3]), {0, 255})  # the fax

    def test_the_result_follows_the_seed_and_not_the_jobs(self):
        for out, options in ("a", ["-j1"]), ("b", ["-j3"]), ("c", ["--seed", 1]):
            self.crop("labels.jsonl", "--copies", 4, "--degrade", "photo", *options, out=out)
        self.assertEqual(tree(self.dir / "a/crops"), tree(self.dir / "b/crops"))
        self.assertNotEqual(tree(self.dir / "a/crops"), tree(self.dir / "c/crops"))

    def test_copies_stay_legible_also_as_light_colour_on_dark(self):
        night = Page(420, 70, 3).box(0, 0, 420, 70, (20, 30, 90))
        night.text(14, 45, 30, "Harbour road 2041", colour=(255, 230, 90)).save(self.dir / "night.png")
        self.records(
            *({"image": name, "regions": [{"points": box(6, 14, 310, 58)}]} for name in ("page.png", "night.png"))
        )
        for kind in KINDS:
            regions = self.crop("labels.jsonl", "--copies", 6, "--degrade", kind, out=kind)
            copies = [(f"{kind}/{copy['crop']}", self.pixels(kind, copy)) for r in regions for copy in r["copies"]]
            whole = [{"image": name, "regions": [{"points": box(0, 0, *image[:2])}]} for name, image in copies]
            read = self.crop(self.records(*whole, name="copies.jsonl"), "--recognizer", "builtin", out="read-" + kind)
            for region in read:
                likeness = SequenceMatcher(None, region.get("text", ""), "Harbour road 2041").ratio()
                self.assertGreater(likeness, 0.8, (kind, region))

    def test_crops_of_any_shape(self):
        shapes = [box(0, 0, 1, 1), box(10, 10, 12, 70), box(0, 60, 420, 62), box(330, 0, 420, 70)]
        for kind in KINDS:
            self.records([{"points": points} for points in shapes])
            regions = self.crop("labels.jsonl", "--copies", 8, "--degrade", kind, out=kind)
            self.assertEqual([len(region["copies"]) for region in regions], 4 * [8])

    def test_it_needs_copies(self):
        refused = self.ocrprep("crop", "--labels", "labels.jsonl", "-o", "out", "--degrade", "fax", status=2)
        self.assertIn("needs --copies", refused.stderr)


class LongLines(LabelsTest):
    CUT = "--max-length", 25, "--long-lines", "cut"
    PIECES = ["The harbour road", "runs north past the", "old customs house"]

    def test_each_piece_of_a_pdf_line_shows_its_own_words(self):
        self.write("a.pdf", pdf(text_page(show([(30, 300, LINE), (30, 270, "A short one")]))))
        self.ocrprep("detect", "a.pdf", "--text-from", "pdf", *self.CUT, "-o", "cut")
        (page,) = self.manifest("cut")
        self.assertEqual([region["text"] for region in page["regions"]], [*self.PIECES, "A short one"])
        self.records({"image": "a.pdf", "regions": [{"points": region["points"]} for region in page["regions"]]})
        again = self.crop("labels.jsonl", "--text-from", "pdf")
        self.assertEqual([region.get("text") for region in again], [*self.PIECES, "A short one"])

    def test_a_typed_label_is_cut_where_the_reader_finds_its_words(self):
        Page(760, 60).text(12, 38, 24, LINE).save(self.dir / "page.png")
        texts = LINE, LINE.replace("north past", "northpast and"), "x" * 30
        regions = self.crop(self.records([{"points": box(4, 12, 720, 48), "text": text} for text in texts]), *self.CUT)
        self.assertEqual([region["text"] for region in regions], [*self.PIECES, *texts[1:]])
        self.assertEqual([region.get("skipped") for region in regions], 3 * [None] + 2 * ["text too long"])
        self.records([{"points": region["points"]} for region in regions[:3]])
        read = self.crop("labels.jsonl", "--recognizer", "builtin", out="read")
        self.assertEqual([region["text"] for region in read], self.PIECES)

    def test_right_to_left_pieces_run_from_the_right(self):
        self.blank()
        places = {"אבגד": 300, "הוזח": 200, "NT": 40, "10": 100}
        words = [{"points": box(x, 20, x + 50, 40), "text": text} for text, x in places.items()]
        self.records([{"points": box(30, 15, 360, 45), "text": " ".join(places), "words": words}])
        regions = self.crop("labels.jsonl", "--max-length", 7, "--long-lines", "cut")
        found = [(region["text"], region["points"][0][0], region["points"][1][0]) for region in regions]
        self.assertEqual(found, [("אבגד", 294, 360), ("הוזח", 194, 256), ("NT 10", 30, 156)])


class LabelOrder(LabelsTest):
    LOGICAL, DRAWN = "אב (גד 12", "12 דג) בא"

    def setUp(self):
        super().setUp()
        self.blank()
        self.records([{"points": box(10, 10 + 50 * i, 200, 40 + 50 * i), "text": self.LOGICAL} for i in range(2)])

    def test_each_trainer_gets_its_own_order(self):
        drawn = {"paddle-rec": "train.txt", "lmdb": "train/data.mdb", "doctr": "train/labels.json"}
        logical = {"tesstrain": "ground-truth/*/*.txt", "imagefolder": "train/*.jsonl", "webdataset": "train/*.tar"}
        for layout, pattern in (drawn | logical).items():
            regions = self.crop("labels.jsonl", "--layout", layout, out=layout)
            self.assertEqual(regions[0]["text"], self.LOGICAL)
            wanted = self.DRAWN if layout in drawn else self.LOGICAL
            stored = json.dumps(wanted) if layout == "doctr" else wanted
            self.assertIn(stored.encode().lower(), min((self.dir / layout).glob(pattern)).read_bytes().lower(), layout)
        self.assertIn(")", (self.dir / "paddle-rec/dict.txt").read_text())

    def test_a_correction_in_the_list_comes_back_in_logical_order(self):
        """The second list is as the first release wrote them."""
        for out, listed in ("a", self.DRAWN), ("b", self.LOGICAL):
            self.crop("labels.jsonl", "--layout", "paddle-rec", out=out)
            text = (self.dir / out / "train.txt").read_text().replace(self.DRAWN, listed)
            self.write(f"{out}/train.txt", text.replace("ג", "ש", 1))
            regions = self.crop("labels.jsonl", "--layout", "paddle-rec", "--resume", out=out)
            self.assertEqual([region["text"] for region in regions], ["אב (שד 12", self.LOGICAL])
