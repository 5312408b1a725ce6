"""What goes into a data set: filters, duplicates, copies and splits."""

import math
from collections import Counter

from articles import text_page
from collection import BOXES, page_png, write_collection
from image_files import pdf
from labelled import LabelsTest, box
from support import json_lines, png_bytes, read_png


def reasons(regions):
    return [region.get("skipped") for region in regions]


class Filters(LabelsTest):
    def texts(self, *texts):
        self.blank()
        return self.records([{"points": BOXES[0], **({"text": text} if text else {})} for text in texts])

    def test_size_is_that_on_the_page(self):
        self.blank()
        sizes = [(20, 10), (19, 10), (20, 9), (50, 30), (51, 30), (50, 31)]
        labels = self.records([{"points": box(0, 0, *size)} for size in sizes])
        limits = ("--min-width=20", "--min-height=10", "--max-width=50", "--max-height=30", "--crop-height=64")
        wanted = [None, "too small", "too small", None, "too large", "too large"]
        self.assertEqual(reasons(self.crop(labels, *limits)), wanted)
        self.assertIn("2 crops written, 4 skipped (too small: 2, too large: 2)", self.messages)
        self.assertEqual(len(list(self.dir.glob("out/crops/*/*"))), 2)

    def test_score_and_flags(self):
        self.blank()
        facts = [{"score": 0.7}, {"score": 0.699}, {}, {"flags": ["undecided"]}, {"flags": ["vertical"]}]
        labels = self.records([{"points": BOXES[0], **more} for more in facts])
        self.assertEqual(reasons(self.crop(labels, out="all")), [None] * 5)
        regions = self.crop(labels, "--min-score", 0.7, "--skip-flag", "undecided")
        self.assertEqual(reasons(regions), [None, "low score", None, "flagged", None])

    def test_length_is_counted_after_normalising(self):
        labels = self.texts("e\u0301te\u0301", "a", None, "ﬁne", "abcd")
        regions = self.crop(labels, "--min-length", 2, "--max-length", 3, "--normalize", "nfc")
        self.assertEqual(reasons(regions), [None, "text too short", "text too short", None, "text too long"])
        self.assertEqual(regions[0]["text"], "\xe9t\xe9")
        self.assertIn("--normalize changed 1 text\n", self.messages)
        for form, wanted in {"nfd": "e\u0301ﬁ", "nfkc": "\xe9fi", "nfkd": "e\u0301fi", "none": "\xe9ﬁ"}.items():
            self.assertEqual(self.crop(self.texts("\xe9ﬁ"), "--normalize", form, out=form)[0]["text"], wanted)

    def test_dictionaries_as_people_save_them(self):
        labels = self.texts("a b€", "abc", "\ufeffa", None)
        for number, content in enumerate(["a\nb\n€\n", "\ufeffa\r\n\r\nb\r\n€", "ab€"]):
            regions = self.crop(labels, "--dictionary", self.write("dict.txt", content), out=str(number))
            self.assertEqual(reasons(regions), [None, "not in the dictionary", "not in the dictionary", None])
        for content, message in [(b"a\n\xe9\n", "line 2: not UTF-8"), (b"\n", "no characters"), (b"a\0", "UTF-16")]:
            result = self.ocrprep("crop", "--labels", labels, "--dictionary", self.write("bad", content), status=2)
            self.assertRegex(result.stderr, f"bad: .*{message}")

    def test_resume_follows_a_changed_dictionary(self):
        labels = self.texts("ab")
        self.crop(labels, "--dictionary", self.write("dict.txt", "a"))
        self.assertEqual(reasons(self.crop(labels, "--dictionary", self.write("dict.txt", "ab"), "--resume")), [None])

    def test_sharpness_is_the_width_of_edges_whatever_the_contrast(self):
        def square(across, down, ink, paper):
            def ramp(at, width):
                return min(max(min(at - 7, 32 - at) / width, 0), 1)

            values = (paper + (ink - paper) * min(ramp(x, across), ramp(y, down)) for y in range(40) for x in range(40))
            return png_bytes(40, 40, 1, bytes(map(round, values)))

        kinds = [(1, 1, 0, 255), (2, 2, 140, 100), (4, 4, 0, 255), (4, 1, 0, 255), (1, 4, 0, 255), (1, 1, 9, 9)]
        images = [self.write(f"{i}.png", square(*kind)) for i, kind in enumerate(kinds)]
        labels = self.records(*({"image": name, "regions": [{"points": box(0, 0, 40, 40)}]} for name in images))
        for limit, kept in [(0.24, 5), (0.26, 2), (0.51, 1)]:
            printed = self.ocrprep("crop", "--labels", labels, "--min-sharpness", limit, "-f", "jsonl").stdout
            regions = [page["regions"][0] for page in json_lines(printed)]
            self.assertEqual(reasons(regions), [None] * kept + ["blurred"] * (6 - kept))

    def test_wrong_usage(self):
        labels = self.texts("a")
        for options, message in [
            *((["--split", shares], "two or three shares") for shares in ("90", "9,1,", "1,1,1,1", "9,-1", "0,0", "a")),
            (["--min-length=5", "--max-length=4"], "--min-length 5 is more than --max-length 4"),
            (["--skip-flag=curvy"], "is not curved"),
            (["--dedupe=text"], "needs an output folder"),
        ]:
            self.assertIn(message, self.ocrprep("crop", "--labels", labels, *options, status=2).stderr)


class Duplicates(LabelsTest):
    def test_by_pixels_and_by_text(self):
        self.write("page.png", page_png(0))
        labels = self.records([{"points": BOXES[i], "text": text} for i, text in [(0, "a"), (0, "b"), (1, "a")]])
        self.assertEqual(reasons(self.crop(labels, "--dedupe", "text", out="text")), [None, None, "duplicate"])
        regions = self.crop(labels, "--dedupe", "image", "--tensors")
        self.assertEqual(reasons(regions), [None, "duplicate", None])
        self.assertIn("2 crops written, 1 skipped (duplicate: 1)", self.messages)
        self.assertEqual(len(list(self.dir.glob("out/crops/*/*.png"))), 2)
        self.assertEqual(len(json_lines((self.dir / "out/tensors/index.jsonl").read_text())), 2)

    def test_a_duplicate_comes_back_when_its_original_goes(self):
        labels, options = write_collection(self.dir, range(2)), ("--dedupe", "image", "--layout", "tesstrain")
        self.assertEqual(reasons(self.crop(labels, *options))[3], "duplicate")
        self.blank("scans/test 0.v2.png")
        crop = self.dir / "out" / self.crop(labels, *options, "--resume")[3]["crop"]
        self.assertEqual(read_png(crop)[:2], (190, 30))
        self.assertEqual(crop.with_suffix(".gt.txt").read_text(), "Harbour road\n")


class Copies(LabelsTest):
    def test_margins_only_grow_and_follow_the_seed(self):
        self.write("page.png", page_png(0))
        labels = self.records([{"points": BOXES[1], "text": "Lot 0"}])
        (region,) = self.crop(labels, "--copies", 30, "--jitter", 0.3)
        margins = []
        for copy in region["copies"]:
            (left, top), _, (right, bottom), _ = copy["points"]
            self.assertEqual(copy["points"], box(left, top, right, bottom))
            margins += [10 - left, 40 - top, right - 150, bottom - 70]
        self.assertTrue(0 <= min(margins) < 1 and 8 < max(margins) <= 9, margins)
        self.assertEqual(self.crop(labels, "--copies", 30, "--jitter", 0.3, out="same"), [region])
        self.assertNotEqual(self.crop(labels, "--copies", 30, "--jitter", 0.3, "--seed", 1, out="other"), [region])

        (again,) = self.crop(self.records([{"points": copy["points"]}]), out="again")
        self.assertEqual(read_png(self.dir / "again" / again["crop"]), read_png(self.dir / "out" / copy["crop"]))

    def test_copies_are_straightened_and_turned_as_their_original(self):
        self.blank()
        arc = [(math.sin(step / 4), -math.cos(step / 4)) for step in range(-3, 4)]
        band = [[200 + r * x, 190 + r * y] for r, side in ((150, arc), (130, arc[::-1])) for x, y in side]
        labels = self.records([{"points": band}, {"points": box(10, 10, 30, 41)}])
        for region in self.crop(labels, "--copies", 8, "--jitter", 0.2, "--turn", "tall"):
            width, height = read_png(self.dir / "out" / region["crop"])[:2]
            sizes = {read_png(self.dir / "out" / copy["crop"])[:2] for copy in region["copies"]}
            self.assertGreater(len(sizes), 3)
            self.assertTrue(all(0 <= w - width <= 16 and 0 <= h - height <= 9 for w, h in sizes), sizes)

    def test_copies_come_from_the_page_that_a_peers_pipeline_scaled(self):
        self.blank("page.png", 4000, 640)
        labels = self.records([{"points": box(100, 100, 300, 180)}])
        (region,) = self.crop(labels, "--copies", 1, "--jitter", 0.01, "--pipeline", "rapidocr")
        original, copy = (read_png(self.dir / "out" / item["crop"]) for item in (region, *region["copies"]))
        self.assertEqual(original[1], 40)
        self.assertIn(copy[1], (40, 41, 42))

    def test_only_training_crops_are_copied(self):
        self.crop(write_collection(self.dir, range(8)), "--copies", 2, "--split", "1,1")
        found = {(page["split"], len(r.get("copies", []))) for page in self.manifest("out") for r in page["regions"]}
        self.assertEqual(found, {("train", 2), ("val", 0)})


class Splits(LabelsTest):
    def splits(self, names, *options):
        labels = self.records(*({"image": self.blank(name, 4, 4), "regions": []} for name in names))
        printed = self.ocrprep("crop", "--labels", labels, "-f", "jsonl", *options).stdout
        return [page["split"] for page in json_lines(printed)]

    def test_shares_are_met_and_documents_keep_their_part(self):
        names = [f"a/scan{number}.png" for number in range(600)]
        splits = self.splits(names, "--split", "70,20,10")
        for split, share in {"train": 0.7, "val": 0.2, "test": 0.1}.items():
            self.assertAlmostEqual(splits.count(split) / 600, share, delta=0.05)
        moved = [f"elsewhere/scan{number}.PNG" for number in range(599, 0, -10)]
        self.assertEqual(self.splits(moved, "--split", "0.7,0.2,0.1"), splits[::-10])
        self.assertNotEqual(self.splits(moved, "--split", "70,20,10", "--seed", 1), splits[::-10])

    def test_the_rule_never_changes(self):
        splits = self.splits([f"{letter}.png" for letter in "abcdefgh"], "--split", "1,1,1")
        self.assertEqual(" ".join(splits), "test val val train test train val val")

    def test_a_folder_as_one_document(self):
        names = [f"book{book}/{page}.png" for book in range(12) for page in range(3)]
        splits = self.splits(names, "--split", "1,0,1", "--split-by", "folder")
        self.assertEqual({tuple(splits[at : at + 3]) for at in range(0, 36, 3)}, {("train",) * 3, ("test",) * 3})

    def test_a_file_is_divided_only_on_request(self):
        self.write("book.pdf", pdf(*[text_page("", size=(20, 20))] * 10))
        labels = self.records(*({"source": "book.pdf", "page": n + 1, "regions": []} for n in range(10)))
        self.crop(labels, "--split", "1,1", "--dpi", 72)
        self.assertEqual(len({page["split"] for page in self.manifest("out")}), 1)
        self.assertRegex(self.messages, "a split is empty.*--split-by page")
        self.crop(labels, "--split", "1,1", "--dpi", 72, "--split-by", "page", out="pages")
        self.assertIn(Counter(page["split"] for page in self.manifest("pages"))["val"], (4, 5, 6))

    def test_labels_may_bring_their_split(self):
        self.blank()
        page = {"image": "page.png", "regions": [{"points": BOXES[0], "text": "a"}]}
        self.crop(self.records({**page, "split": "test"}), "--layout", "paddle-rec")
        self.assertEqual([path.name for path in self.dir.glob("out/t*.txt")], ["test.txt"])
        self.crop(self.records({**page, "split": "dev"}), out="plain")
        self.crop("labels.jsonl", "--layout", "lmdb", out="unknown", status=1)
        self.assertIn("'dev', is not train, val or test", self.messages)
