"""The review loop: pages out to an editor, corrections back, and next month's on top."""

import json
import os
import shutil
from xml.etree import ElementTree

from batches import HEIGHT, WIDTH, BatchTest, page_pixels, tree
from image_files import pdf, scanned_page, tiff
from support import read_png

BOX = [[10, 10], [190, 10], [190, 45], [10, 45]]


def marked_page(number):
    """No two are alike inside BOX, so none is left out of a split as a repeat."""
    pixels = bytearray(page_pixels())
    pixels[12 * WIDTH + 12] = number
    return WIDTH, HEIGHT, bytes(pixels), {}


class ReviewTest(BatchTest):
    def put_results(self, scores):
        """A three-page TIFF for every three scores, and labels with one box on each page."""
        lines = []
        for place, score in enumerate(scores):
            source = self.put(
                f"scans/{place // 3}.tif", tiff(*map(marked_page, range(place // 3 * 3, place // 3 * 3 + 3)))
            )
            regions = [{"points": BOX, "score": score, "text": "Harbour rood"}] if score else []
            lines.append(json.dumps({"source": source, "page": place % 3 + 1, "regions": regions}))
        self.put("results.jsonl", "\n".join(lines).encode())

    def review(self, folder, *options, **checks):
        """The source and number of each page picked."""
        self.ocrprep("review", "results.jsonl", "-o", folder, *options, **checks)
        records = map(json.loads, (self.dir / folder / "origins.list").read_text().splitlines())
        return [(record["source"], record["page"]) for record in records]

    def confirm(self, folder, text):
        """Saves as PPOCRLabel does once each page has been corrected."""
        proposals = (self.dir / folder / "Cache.cach").read_text()
        self.put(f"{folder}/Label.txt", proposals.replace("Harbour rood", text).encode())
        return f"{folder}/Label.txt"

    def test_least_confident_first_and_never_twice(self):
        self.put_results([0.9, 0.5, None, 0.8, 0.6, 0.95])
        rule = ["-n", 2, "--pick", "least-confident"]
        self.assertEqual(self.review("reviews/1", *rule), [("scans/0.tif", 2), ("scans/1.tif", 2)])
        rule += ["--except", "reviews"]
        self.assertEqual(self.review("reviews/2", *rule), [("scans/0.tif", 1), ("scans/1.tif", 1)])
        self.assertEqual(self.review("reviews/3", *rule), [("scans/0.tif", 3), ("scans/1.tif", 3)])
        self.assertIn("no page", self.ocrprep("review", "results.jsonl", "-o", "more", *rule, status=2).stderr)

    def test_a_random_choice_follows_its_seed(self):
        self.put_results([0.9] * 12)
        first = self.review("a", "-n", 3)
        self.assertEqual(len(first), 3)
        self.assertEqual(self.review("b", "-n", 3, "-j1"), first)
        self.assertNotEqual(self.review("c", "-n", 3, "--seed", 1), first)
        self.assertLess(set(first), set(self.review("d", "-n", 5)))

    def test_a_folder_with_corrections_is_never_written_to(self):
        self.put_results([0.9])
        self.put("july/Label.txt", b"a week of work")
        self.assertIn("not empty", self.ocrprep("review", "results.jsonl", "-o", "july", status=2).stderr)
        self.assertEqual(tree(self.dir / "july"), {"Label.txt": b"a week of work"})

    def test_the_count_claims_no_crops_of_the_run(self):
        self.put_results([0.9])
        self.ocrprep("crop", "--labels", "results.jsonl", "-o", "out", "--copies", 2)
        self.assertIn("1 box: 1 kept, 0 skipped", self.ocrprep("review", "out", "-o", "july").stderr)

    def test_a_page_that_cannot_be_read_is_reported(self):
        self.put_results([0.9] * 4)
        self.put("scans/0.tif", b"")
        self.assertEqual(self.review("july", status=1), [("scans/1.tif", 1)])
        self.assertEqual(len((self.dir / "july/Cache.cach").read_text().splitlines()), 1)

    def test_pdf_pages_are_drawn_as_the_run_drew_them(self):
        self.put("a.pdf", pdf(*[scanned_page(WIDTH, HEIGHT, page_pixels(lines), dpi=100) for lines in (1, 2)]))
        records = self.detect("a.pdf", "-o", "out", "--dpi", 150)
        self.ocrprep("review", "out", "-o", "july")
        for line, record in zip((self.dir / "july/Cache.cach").read_text().splitlines(), records, strict=True):
            image, boxes = line.split("\t")
            self.assertEqual(read_png(self.dir / image)[:2], (WIDTH * 1.5, HEIGHT * 1.5))
            self.assertEqual([box["points"] for box in json.loads(boxes)], [box["points"] for box in record["regions"]])

    def test_corrections_of_two_months_keep_each_document_in_one_split(self):
        self.put_results([0.9] * 24)
        options = ["-o", "set", "--layout", "paddle-rec", "--split", "40,30,30", "--resume"]
        self.ocrprep("crop", "--labels", "results.jsonl", "-o", "machine", *options[2:])
        splits = {record["source"]: record["split"] for record in self.manifest("machine")}
        self.assertGreater(len(set(splits.values())), 1)

        picked = self.review("reviews/july", "-n", 10)
        self.ocrprep("crop", "--labels", self.confirm("reviews/july", "July"), *options)
        picked += self.review("reviews/august", "-n", 10, "--except", "reviews")
        self.confirm("reviews/august", "August")
        shutil.move(self.dir / "reviews/august", self.dir / "from-a-colleague")
        self.ocrprep("crop", "--labels", "from-a-colleague/Label.txt", *options)

        records = self.manifest("set")
        self.assertEqual([(one["document"], one["split"]) for one in records], [(at, splits[at]) for at, _ in picked])
        rows = [
            line for name in set(splits.values()) for line in (self.dir / f"set/{name}.txt").read_text().splitlines()
        ]
        self.assertEqual(sorted(row.split("\t")[1] for row in rows), ["August"] * 10 + ["July"] * 10)

    def test_a_later_correction_of_a_page_replaces_the_earlier(self):
        self.put_results([0.9])
        for month in ["july", "august"]:
            self.review(month)
            self.ocrprep("crop", "--labels", self.confirm(month, month), "-o", "set", "--resume")
        self.assertEqual([record["regions"][0]["text"] for record in self.manifest("set")], ["august"])

        self.ocrprep("review", "set", "-o", "again")
        self.assertEqual((self.dir / "again/origins.list").read_text(), (self.dir / "july/origins.list").read_text())
        (self.dir / "july/origins.list").unlink()
        self.assertIn("which document", self.ocrprep("crop", "--labels", "july/Label.txt").stderr)

    def test_a_later_proposal_for_a_page_leaves_its_correction(self):
        self.put_results([0.9])
        for month in ["july", "august"]:
            self.review(month)
        self.ocrprep("crop", "--labels", self.confirm("july", "july"), "-o", "set", "--resume")
        self.assertIn("earlier review stay", self.ocrprep("crop", "--labels", "august", "-o", "set", "--resume").stderr)
        self.assertEqual([record["regions"][0]["text"] for record in self.manifest("set")], ["july"])

    def test_a_page_in_two_reviews_is_taken_once(self):
        self.put_results([0.9])
        for saved, month in enumerate(["july", "august", "september"]):
            self.review(f"reviews/{month}")
            if month != "september":  # which stays a proposal, though it is the latest
                os.utime(self.dir / self.confirm(f"reviews/{month}", month), (saved, saved))
        result = self.ocrprep("crop", "--labels", "reviews", "-o", "set")
        self.assertEqual([record["regions"][0]["text"] for record in self.manifest("set")], ["august"])
        self.assertRegex(result.stderr, "july/.* passed over: reviews/august/.* shows the same page")

    def test_through_label_studio(self):
        self.put_results([0.9, 0.9])
        self.review("july", "--for", "label-studio")
        controls = {
            tag.get("name"): tag.tag.lower() for tag in ElementTree.parse(self.dir / "july/interface.txt").iter()
        }
        tasks = json.loads((self.dir / "july/tasks.json").read_text())
        for task in tasks:
            self.assertTrue((self.dir / task["data"]["ocr"].removeprefix("/data/local-files/?d=")).is_file())
            task["annotations"] = task.pop("predictions")
            for result in task["annotations"][0]["result"]:
                self.assertEqual(
                    (controls[result["from_name"]], controls[result["to_name"]]), (result["type"], "image")
                )
                result["value"] |= {"text": ["Harbour road"]} if "text" in result["value"] else {}
        self.ocrprep(
            "crop", "--labels", self.put("downloads/export.json", json.dumps(tasks).encode()), "july", "-o", "set"
        )
        for record in self.manifest("set"):
            [region] = record["regions"]
            self.assertEqual(
                (record["document"], region["text"], region["points"]), ("scans/0.tif", "Harbour road", BOX)
            )
        self.assertEqual(len(self.manifest("set")), 2)
