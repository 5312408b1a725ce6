"""No page is mistaken for another: which file an input is, which image labels belong to, and what is no new scan."""

import json
import os
import shutil

from batches import page_png, tree
from projects import BOXES, ProjectTest, label_line, noise_png
from support import json_lines


class Inputs(ProjectTest):
    def setUp(self):
        super().setUp()
        self.put("jan/scan.png", page_png(1))
        self.put("feb/scan.png", page_png(2))

    def sources_of(self, folder):
        return [page["source"] for page in self.manifest(folder)]

    def test_one_file_stays_one_input(self):
        self.ocrprep("detect", "jan", "-o", "out", "-f", "page")
        crops = tree(self.dir / "out/crops")

        def assert_kept(folder, scans, source, output="out"):
            result = self.run_in(folder, "detect", scans, "-o", output, "-f", "page", "--resume")
            self.assertIn("1 done (1 by an earlier run)", result.stderr)
            self.assertEqual((self.sources_of("out"), tree(self.dir / "out/crops")), ([source], crops))
            self.assertEqual(len(list(self.dir.glob("out/labels/*.xml"))), 1)

        assert_kept(".", self.dir / "jan", f"{self.dir}/jan/scan.png")
        assert_kept("jan", ".", "./scan.png", "../out")
        os.utime(self.dir / "jan/scan.png", (1, 1))
        assert_kept(".", "jan", "jan/scan.png")
        shutil.copytree(self.dir / "jan", self.dir / "copy")
        assert_kept(".", "copy", "copy/scan.png")
        (self.dir / "copy/scan.png").rename(self.dir / "copy/renamed.png")
        assert_kept(".", "copy", "copy/renamed.png")

    def test_a_change_is_seen_whatever_the_size_and_time(self):
        path = self.dir / self.put("a.pgm", b"P5 8 8 255\n" + bytes(64))
        self.ocrprep("detect", "a.pgm", "-o", "out")
        before = path.stat()
        path.write_bytes(b"P5 8 8 255\n" + b"\xff" * 64)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertIn("were replaced", self.ocrprep("detect", "a.pgm", "-o", "out", "--resume").stderr)

    def test_another_file_of_the_same_name_is_another_input(self):
        for month in "jan", "feb", "feb":
            self.run_in(month, "detect", ".", "-o", "../out", "--resume")
        self.assertEqual(self.sources_of("out"), ["../jan/scan.png", "./scan.png"])
        self.ocrprep("crop", "--labels", "out", "-o", "again")
        self.assertEqual(self.sources_of("again"), ["jan/scan.png", "feb/scan.png"])
        cut = [sorted(filter(None, tree(self.dir / folder / "crops").values())) for folder in ("out", "again")]
        self.assertEqual((len(cut[0]), cut[0]), (3, cut[1]))

    def test_identical_files_that_are_both_given_are_two_inputs(self):
        self.ocrprep("detect", "jan", "-o", "out")
        shutil.copytree(self.dir / "jan", self.dir / "copy")
        self.ocrprep("detect", "copy", "jan", "-o", "out", "--resume")
        self.ocrprep("detect", "copy", "jan", "-o", "fresh")
        self.assert_same_folders("out", "fresh")

    def test_shards_that_spelt_a_path_in_two_ways_double_no_page(self):
        self.put_scans(*(f"scans/{number}.png" for number in range(8)))
        for shard, labels in ("1/2", "Label.txt"), ("2/2", self.dir / "Label.txt"):
            self.ocrprep("crop", "--labels", labels, "-o", "out", "--shard", shard)
        self.ocrprep("crop", "--labels", "Label.txt", "-o", "out", "--resume")
        self.assertEqual((len(self.manifest("out")), len(list(self.dir.glob("out/crops/*")))), (8, 8))

    def test_changed_words_redo_their_page_alone(self):
        def words(month, text):
            self.write(f"words/{month}/gt_scan.txt", f"12,12,190,12,190,44,12,44,{text}\n")

        run = ("detect", "jan", "feb", "--text-from", "words", "--layout", "paddle-rec", "-o", "out", "--resume")
        words("jan", "Harbour")
        self.ocrprep(*run)
        self.assertEqual(self.labels("out"), ["Harbour"])
        words("feb", "Hardour")
        self.assertIn("2 done (1 by an earlier run)", self.ocrprep(*run).stderr)
        self.assertEqual(self.labels("out"), ["Harbour", "Hardour"])


class Images(ProjectTest):
    def cut(self, *arguments, status=0):
        result = self.ocrprep("crop", "-f", "jsonl", "--labels", *arguments, status=status)
        self.messages = result.stderr
        return {page["source"]: page["regions"][0]["text"] for page in json_lines(result.stdout) if "error" not in page}

    def test_a_manifest_is_cut_from_its_own_images(self):
        self.put("jan/scan.png", noise_png(1))
        self.put("feb/scan.png", noise_png(2))
        self.write("jan/Label.txt", label_line("scan.png", "January"))
        printed = self.run_in("jan", "crop", "--labels", "Label.txt", "-o", "../out", "-f", "jsonl").stdout
        self.assertIn("../jan/scan.png", self.run_in("feb", "crop", "--labels", "../out").stdout)
        self.write("jan/printed.jsonl", printed)
        self.assertIn("each have", self.run_in("feb", "crop", "--labels", "../jan/printed.jsonl", status=1).stderr)
        (self.dir / "jan").rename(self.dir / "archive")
        self.assertIn("not the one", self.run_in("feb", "crop", "--labels", "../out", status=1).stderr)
        self.assertEqual(self.cut("out", "archive"), {"archive/scan.png": "January"})

    def test_labels_keep_to_their_book(self):
        self.put("scans/book2/1.png", noise_png(2))
        for book in "book1", "book2":
            self.write(f"{book}.txt", label_line(f"old/{book}/1.png", book))
            self.write(f"gt/{book}/gt_1.txt", f"2,2,60,2,60,15,2,15,{book}\n")
            self.write(f"lists/{book}/Label.txt", label_line("1.png", book))
        self.write("both.txt", self.text("book1.txt") + self.text("book2.txt"))
        for labels in "both.txt", "gt", "lists":
            for images in "scans", "scans/book2":
                with self.subTest(labels=labels, images=images):
                    self.assertEqual(self.cut(labels, images, status=1), {"scans/book2/1.png": "book2"})
        self.assertEqual(self.cut("book1.txt", "scans", status=1), {})
        self.assertEqual(self.cut("book1.txt", "scans/book2"), {"scans/book2/1.png": "book1"})
        self.assertIn("folders of other names", self.messages)

    def test_words_and_scores_keep_to_their_book(self):
        for book in "book1", "book2":
            self.write(f"{book}.txt", label_line(self.put(f"scans/{book}/1.png", noise_png(1)), book))
        self.write("both.txt", self.text("book1.txt") + self.text("book2.txt"))
        result = self.ocrprep("crop", "--labels", "both.txt", "--text-from", "book1.txt")
        self.assertRegex(result.stderr, "book2/1.png: no text was taken")
        self.assertIn("folder of another name", self.ocrprep("eval", "--labels", "book1.txt", "book2.txt").stderr)
        self.assertRegex(self.ocrprep("eval", "--labels", "both.txt", "book2.txt").stdout, r"recall +0\.5")

    def test_many_files_of_one_name_find_their_partners(self):
        for name, root in ("truth", "old"), ("results", "new"):
            pages = ({"source": f"{root}/{n}/front.jpg", "regions": [{"points": BOXES[n % 2]}]} for n in range(6000))
            self.write(f"{name}.jsonl", "".join(json.dumps(page) + "\n" for page in pages))
        self.assertRegex(self.ocrprep("eval", "--labels", "truth.jsonl", "results.jsonl").stdout, r"F1 +1\.0")


class Copies(ProjectTest):
    def found(self, folder):
        shutil.rmtree(self.dir / "results", ignore_errors=True)
        self.write("small.yaml", "steps:\n  - resize: {width: 6, height: 4}\n")
        rows = self.ocrprep("transform", "small.yaml", folder, "-o", "results").stdout.splitlines()
        sources = self.sources(folder)
        self.assertEqual([row.split(" -> ")[0] for row in rows], sources)
        return sources

    def test_copies_are_no_new_scans(self):
        self.put_scans("scans/a.png")
        self.ocrprep("crop", "--labels", "Label.txt", "-o", "scans/out", "--draw", "scans")
        self.ocrprep("crop", "--labels", "Label.txt", "-o", "scans/pages", "--layout", "paddle-det")
        self.ocrprep("review", "Label.txt", "-o", "scans/review")
        self.ocrprep("transform", self.write("p.yaml", "steps: []\n"), "scans/a.png", "--to", "png", "-o", "scans/png")
        shutil.rmtree(self.dir / "scans/out/journal")
        self.assertEqual(self.found("scans"), ["scans/a.png"])
        for named in "scans/out", "scans/review", "scans/png":
            self.assertEqual(len(self.found(named)), 1)

    def test_scans_in_an_output_folder_are_still_read(self):
        self.put("project/images/a.png")
        for _ in range(2):
            self.ocrprep("detect", "project/images", "-o", "project", "--layout", "paddle-det", "--resume")
        self.assertEqual(len(self.manifest("project")), 1)
        self.assertEqual(self.found("project"), ["project/images/a.png"])

    def test_a_name_does_not_make_a_folder_ours(self):
        names = [self.put("in/bills/bill-1700000000-p1.png"), self.put("in/lab/journal/1.png")]
        self.write("in/lab/run.json", "{}")
        self.assertEqual(self.found("in"), names)

    def test_an_output_folder_among_labels_is_not_read_with_them(self):
        self.put_scans("a.png")
        for folder in "one", "one", "two":
            self.ocrprep("crop", "--labels", ".", "-o", folder, "--resume")
            self.assertEqual(len(self.manifest(folder)), 1)

    def test_reviews_of_two_files_of_one_name_are_two_pages(self):
        for month in "jan", "feb":
            self.put(f"{month}/scan.png", noise_png(month))
            self.write(f"{month}/Label.txt", label_line("scan.png", month))
            self.run_in(month, "review", "Label.txt", "-o", "review")
            self.ocrprep("crop", "--labels", f"{month}/review", "-o", "set", "--resume")
        self.assertEqual([page["regions"][0]["text"] for page in self.manifest("set")], ["jan", "feb"])
        self.assert_refused("no page", "review", "jan/Label.txt", "--except", "jan/review", "-o", "again")
