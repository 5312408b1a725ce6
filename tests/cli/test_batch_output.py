"""What `detect` and `crop` print and write."""

import ast
import json
import os
import pty
import re
import signal
import struct
import subprocess
import unittest

from batches import HEIGHT, WIDTH, BatchTest, page_pixels, page_png, peak_use, tree
from image_files import tiff
from support import BUILD, PROGRAM, SANITIZED, json_lines, png_bytes, read_png

BOX = [[10, 10], [190, 10], [190, 45], [10, 45]]


class OutputTest(BatchTest):
    def test_tsv_names_crops_that_a_shell_can_open(self):
        rows = [line.split("\t") for line in self.ocrprep("detect", self.put("a.png"), "-o", "out").stdout.splitlines()]
        [record] = self.manifest("out")
        self.assertEqual([row[4] for row in rows], ["out/" + region["crop"] for region in record["regions"]])
        self.assertEqual(len(rows), 2)
        for row in rows:
            self.assertEqual((row[0], row[1], len(row[2].split(",")), row[5]), ("a.png", "1", 8, ""))
            width, height, _, pixels = read_png(self.dir / row[4])
            self.assertTrue(width > 3 * height and min(pixels) < 64)

    def test_stats_add_a_table_of_stages_and_change_no_result(self):
        plain = self.ocrprep("detect", *self.put_pages(2), "-o", "plain")
        timed = self.ocrprep("detect", *self.put_pages(2), "-o", "timed", "--stats")
        self.assertEqual(timed.stdout.replace("timed/", "plain/"), plain.stdout)
        self.assertNotIn("%", plain.stderr)
        shares = dict(re.findall(r"^ocrprep: ([a-z -]+?) +\d+ +\d+\.\d\d +(\d+\.\d)%$", timed.stderr, re.MULTILINE))
        self.assertEqual(shares.pop("all threads"), "100.0")
        self.assertLessEqual({"start-up", "decode", "detector", "cut", "encode", "store", "last pass"}, set(shares))
        self.assertAlmostEqual(sum(map(float, shares.values())), 100, delta=1.5)

    def test_crop_names_never_change(self):
        [record] = self.detect(self.put("scans/a.png"), "-o", "out")
        self.assertEqual(record["regions"][1]["crop"], "crops/a-b65cafe839/p1-0002.png")

    def test_jpeg_crops_and_drawings(self):
        [record] = self.detect(self.put("a.png"), "-o", "out", "--crop-format", "jpeg", "--draw", "drawn")
        crop = self.dir / "out" / record["regions"][0]["crop"]
        self.assertEqual((crop.suffix, crop.read_bytes()[:2]), (".jpg", b"\xff\xd8"))
        [drawing] = self.dir.glob("drawn/*.png")
        self.assertEqual(read_png(drawing)[:3], (WIDTH, HEIGHT, 3))

    def test_the_closing_count_says_what_was_written(self):
        def count(*options):
            return self.ocrprep("detect", self.put("a.png"), "-o", "out", "--overwrite", *options).stderr

        self.assertIn("2 boxes: 2 crops written (and 6 copies), 0 skipped", count("--copies", 3))
        self.assertIn("2 boxes: 2 kept, 0 skipped", count("--layout", "paddle-det"))

    def test_tensors_and_their_index(self):
        records = self.detect(*self.put_pages(2), "-o", "out", "--tensors")
        index = json_lines((self.dir / "out/tensors/index.jsonl").read_text())
        crops = [region["crop"] for record in records for region in record["regions"]]
        self.assertEqual(sorted(entry["crop"] for entry in index), sorted(crops))
        for entry in index:
            data = (self.dir / "out" / entry["file"]).read_bytes()
            start = 10 + struct.unpack("<H", data[8:10])[0]
            _, channels, height, width = ast.literal_eval(data[10:start].decode())["shape"]
            crop_width, crop_height = read_png(self.dir / "out" / entry["crop"])[:2]
            self.assertEqual((channels, height, entry["width"]), (3, 48, -(-48 * crop_width // crop_height)))
            top_row = struct.unpack_from(f"<{width}f", data, start + 4 * entry["row"] * 3 * 48 * width)
            self.assertGreater(min(top_row[: entry["width"]]), 0.5)
            self.assertEqual(set(top_row[entry["width"] :]), {0.0})

    def test_the_same_bytes_for_any_number_of_jobs(self):
        self.put_pages(7)
        self.put("in/03-cut.png", page_png()[:200])
        results = [
            self.ocrprep("detect", "in", "-o", f"out{jobs}", "-j", jobs, "-f", "jsonl", "--tensors", status=1)
            for jobs in (1, 5)
        ]
        self.assertEqual((results[0].stdout, results[0].stderr), (results[1].stdout, results[1].stderr))
        self.assert_same_folders("out1", "out5")

    def test_cropping_again_from_the_manifest_gives_the_same_files(self):
        self.ocrprep("detect", *self.put_pages(2), "-o", "first")
        self.ocrprep("crop", "--labels", "first/manifest.jsonl", "-o", "second")
        self.assertEqual(self.manifest("second"), self.manifest("first"))
        self.assert_same_folders("second/crops", "first/crops")
        result = self.ocrprep("crop", "--labels", "first/manifest.jsonl", "-o", "first", "--overwrite", status=2)
        self.assertIn("manifest.jsonl is an input", result.stderr)

    def test_every_labelled_box_is_accounted_for(self):
        flat = [[10, 10], [20, 10], [30, 10], [40, 10]]
        pages = [(self.put("a.png"), [BOX, flat]), (self.put("cut.png", page_png()[:200]), [BOX]), ("gone.png", [BOX])]
        pages.append(("a.png", [BOX]))
        lines = [json.dumps({"source": name, "regions": [{"points": box} for box in boxes]}) for name, boxes in pages]
        self.put("labels.jsonl", "\n".join(lines).encode())
        for more in [[], ["--resume"]]:
            result = self.ocrprep("crop", "--labels", "labels.jsonl", "-o", "out", *more, status=1)
            self.assertRegex(result.stderr, r"2 failed; 5 boxes: 2 crops written, 3 skipped \(.*: 1, page failed: 2\)")
            regions = [region for record in self.manifest("out") for region in record["regions"]]
            self.assertEqual(["crop" in region for region in regions], [True, False, False, False, True])
            self.assertEqual(["skipped" in region for region in regions], [False, True, True, True, False])
            self.assertEqual(len(list((self.dir / "out/crops").rglob("*.png"))), 2)

    def test_labelled_pages_of_one_document(self):
        self.put("a.tif", tiff(*[(WIDTH, HEIGHT, page_pixels(lines), {}) for lines in (1, 2, 1)]))
        self.ocrprep("detect", "a.tif", "-o", "first")
        records = self.manifest("first")
        for edit in [False, True]:
            if edit:
                del records[1]["regions"][1]
            lines = [json.dumps(record) for record in records] + ["{damaged", json.dumps(records[0] | {"page": 4})]
            self.put("labels.jsonl", "\n".join(lines).encode())
            result = self.ocrprep("crop", "--labels", "labels.jsonl", "-o", "out", "--resume", "-j3", status=1)
            self.assertIn(f"5 pages read: 3 done{' (2 by an earlier run)' * edit}, 2 failed", result.stderr)
            self.assertEqual(self.manifest("out")[:3], records)
            self.assertEqual(len(list((self.dir / "out/crops").rglob("*.png"))), 4 - edit)

    def test_options_that_cannot_work_are_refused_before_anything_is_written(self):
        self.put("a.png")
        wrong = [["--resume"], ["--tensors"], ["-o", ""], ["-o", "a.png"], ["-o", "out", "-f", "nothing"]]
        wrong += [["-o", "out", "--shard", share] for share in ["0/2", "3/2", "2"]]
        wrong += [["-o", "out", "--layout", "nothing"], ["-o", "out", "--resume", "--overwrite"]]
        wrong.append(["-o", "out", "--shard", "1/2", "-f", "page"])
        for options in wrong:
            with self.subTest(options):
                self.ocrprep("detect", "a.png", *options, status=2)
                self.assertEqual(list(tree(self.dir)), ["a.png"])

    def test_a_closed_pipe_ends_the_program_quietly(self):
        for ignored, status in [(False, -signal.SIGPIPE), (True, 2)]:
            reading, writing = os.pipe()
            os.close(reading)
            process = self.start("detect", self.put("a.png"), stdout=writing, restore_signals=not ignored)
            os.close(writing)
            self.assertEqual((process.stderr.read(), process.wait()), (b"", status))

    def test_results_that_cannot_be_printed_are_an_error(self):
        with open("/dev/full", "wb") as full:
            process = self.start("detect", self.put("a.png"), stdout=full)
        self.assertIn(b"cannot write the results: No space left", process.stderr.read())
        self.assertEqual(process.wait(), 2)

    def test_a_terminal_shows_progress(self):
        screen, terminal = pty.openpty()
        process = self.start("detect", *self.put_pages(4), stderr=terminal, env=os.environ | {"TERM": "xterm"})
        self.assertEqual(process.wait(), 0)
        shown = b""
        while b"skipped" not in shown:
            shown += os.read(screen, 4096)
        os.close(screen)
        os.close(terminal)
        self.assertRegex(shown, rb"\[=+ +\] +25%  1 page  [0-9.]+ pages/s  \d:\d\d:\d\d left")
        self.assertIn(b"\r\033[Kocrprep: 4 pages read", shown)

    def test_a_run_needs_no_home_and_prints_only_results(self):
        self.put("a.png")
        result = self.ocrprep("detect", "a.png", env={"HOME": str(self.dir / "none"), "TMPDIR": str(self.dir / "none")})
        self.assertEqual([line.split("\t")[0] for line in result.stdout.splitlines()], ["a.png"] * 2)
        self.assertEqual(list(tree(self.dir)), ["a.png"])

    def test_the_program_has_no_way_to_the_network(self):
        for binary in [PROGRAM, BUILD / "libocrprep.so"]:
            imported = subprocess.run(["nm", "-Du", binary], capture_output=True, text=True, check=True).stdout
            self.assertRegex(imported, r"\bwrite\b")
            self.assertNotRegex(imported, r"\b(socket|connect|getaddrinfo)\b")

    @unittest.skipIf(SANITIZED, "the sanitizers hold on to freed memory")
    def test_memory_and_open_files_do_not_grow(self):
        sizes = sorted(((24 + n % 50, 16 + n // 50) for n in range(2000)), key=lambda size: -size[0] * size[1])
        for rank, (width, height) in enumerate(sizes):
            folder = "all/largest" if rank < 100 else "all"
            self.put(f"{folder}/{width}x{height}.png", png_bytes(width, height, 1, b"\xff" * width * height))
        uses = []  # on one thread: with more, the peak depends on how their pages happen to overlap
        for folder, count in [("all/largest", 100), ("all", 2000)]:
            uses.append(peak_use(self.start("detect", folder, "-o", f"out{count}", "-j1", stdout=subprocess.DEVNULL)))
            self.assertEqual(len(self.manifest(f"out{count}")), count)
        self.assertLess(uses[1][0], 1.1 * uses[0][0])
        self.assertLess(uses[1][1], 20)
