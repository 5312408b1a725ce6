"""Which files a batch reads, in which order, and what it says of them."""

import os
import re

from batches import HEIGHT, WIDTH, BatchTest, page_pixels, page_png
from image_files import GROUP_4, LZW, TIFF_JPEG, pack_bits, pdf, scanned_page, tiff


class InputTest(BatchTest):
    def test_a_folder_is_read_in_depth_and_in_order(self):
        names = ["in/B.png", "in/a/z.png", "in/b/c/d.dat", "in/c.png"]
        for name in reversed(names):
            self.put(name)
        self.put("in/notes.txt", b"some notes")
        os.mkfifo(self.dir / "in/pipe")
        result = self.ocrprep("detect", "in/")
        self.assertEqual([line.split("\t")[0] for line in result.stdout.splitlines()[::2]], names)
        self.assertEqual(
            result.stderr, "ocrprep: 4 pages read: 4 done, 0 failed; 8 boxes: 8 kept, 0 skipped; 2 files passed over\n"
        )

    def test_each_bad_file_gets_one_line_and_the_rest_are_done(self):
        bad = ["missing.png", self.put("empty.png", b""), self.put("cut.png", page_png()[:300])]
        bad.append(self.put("notes.txt", b"some notes"))
        result = self.ocrprep("detect", *bad, self.put("good.png"), "-o", "out", status=1)
        lines = result.stderr.splitlines()
        self.assertEqual([line.split(": ")[1] for line in lines[:-1]], bad)
        self.assertIn("5 pages read: 1 done, 4 failed; 2 boxes: 2 crops written", lines[-1])
        self.assertEqual(["error" in record for record in self.manifest("out")], [True] * 4 + [False])

    def test_a_lost_scan_in_a_folder_is_not_passed_over_in_silence(self):
        self.put("in/good.png")
        self.put("in/empty.jpg", b"")
        self.put("in/web-page.jpg", b"<html>Not found</html>")
        self.put("in/._good.png", b"\0\5\26\7 what macOS leaves beside a file")
        (self.dir / "in/gone.png").symlink_to("nowhere")
        (self.dir / "in/gone.txt").symlink_to("nowhere")
        lines = self.ocrprep("detect", "in", status=1).stderr.splitlines()
        self.assertEqual(
            [line.split(": ")[1] for line in lines[:-1]], ["in/empty.jpg", "in/gone.png", "in/web-page.jpg"]
        )
        self.assertRegex(lines[-1], "1 done, 2 failed.* 3 files passed over")

    def test_no_pages_at_all_is_status_2(self):
        self.put("in/notes.txt", b"some notes")
        self.assertIn("no pages", self.ocrprep("detect", "in", status=2).stderr)
        self.assertIn("name an image", self.ocrprep("detect", status=2).stderr)

    def test_links_are_followed_but_not_in_circles(self):
        self.put("in/a/page.png")
        self.put("elsewhere/page.png")
        (self.dir / "in/a/up").symlink_to("..")
        (self.dir / "in/link").symlink_to("../elsewhere")
        (self.dir / "in/self").symlink_to("self")
        self.assertEqual(self.sources("in"), ["in/a/page.png", "in/link/page.png"])

    def test_output_folders_inside_an_input_folder_are_not_read(self):
        names = self.put_pages(2)
        for more in [[], ["--resume"]]:
            self.assertEqual(self.sources("in", "-o", "in/out", "--draw", "./in/z", *more), names)
        self.assertIn("both an input and an output", self.ocrprep("detect", "in", "-o", "in/", status=2).stderr)

    def test_folders_of_other_runs_are_read_only_when_named(self):
        names = self.put_pages(2)
        self.ocrprep("detect", "in", "-o", "in/lines", "--draw", "in/drawn")
        self.ocrprep("detect", "in", "-o", "in/old/pages", "--layout", "paddle-det")
        result = self.ocrprep("detect", "in", "-o", "in/words", "--level", "word")
        self.assertEqual([record["source"] for record in self.manifest("in/words")], names)
        passed_over = re.findall(r"ocrprep: (\S+): passed over", result.stderr)
        self.assertEqual(passed_over, ["in/drawn", "in/lines", "in/old/pages"])
        for folder, count in ("in/lines", 3), ("in/lines/crops", 3), ("in/drawn", 2), ("in/old/pages", 2):
            self.assertEqual(len(self.sources(folder)), count, folder)

    def test_lists_as_people_save_them(self):
        names = [self.put("b c.png"), self.put("a.png")]
        for text in ["b c.png\na.png\n", "\ufeffb c.png\r\n\r\na.png", "\nb c.png \t\n \na.png\n\n", "b c.png\ra.png"]:
            self.assertEqual(self.sources("--files-from", self.put("list", text.encode())), names)
        self.assertEqual(self.sources("a.png", "--files-from", "-", stdin=b"b c.png\n"), names[::-1])
        self.assertEqual(self.sources("-0", stdin=b"b c.png\0a.png\0"), names)
        self.assertEqual(self.sources("--files-from", "-", stdin="b c.png\r\na.png".encode("utf-16")), names)
        self.assertIn("use -0", self.ocrprep("detect", "--files-from", "-", stdin=b"a.png\0b c.png\0", status=2).stderr)
        self.assertIn("cannot open the list", self.ocrprep("detect", "--files-from", "none", status=2).stderr)

    def test_a_list_from_windows_gets_a_hint(self):
        self.put("in/a.png")
        self.put("'b\\c.png'")
        listed = b"""in\\a.png\r\n"in/a.png"\r\n"C:\\in\\a.png"\r\nin/b.png\r\n'b\\c.png'\r\n"""
        *lines, closing = self.ocrprep("detect", "--files-from", "-", stdin=listed, status=1).stderr.splitlines()
        hints = [re.findall("quotes|backslash", line) for line in lines]
        self.assertEqual(hints, [["backslash"], ["quotes"], ["quotes", "backslash"], []])
        self.assertIn("1 done, 4 failed", closing)

    def test_standard_input_is_named_by_its_content(self):
        self.ocrprep("detect", "-", "-o", "out", stdin=page_png(1))
        self.ocrprep("detect", "-", "-o", "out", "--resume", stdin=page_png(2))
        records = self.manifest("out")
        self.assertEqual([(record["source"], len(record["regions"])) for record in records], [("-", 1), ("-", 2)])
        self.assertEqual(len(list((self.dir / "out/crops").glob("stdin-*/*.png"))), 3)
        self.assertIn("only once", self.ocrprep("detect", "-", "-0", status=2).stderr)

    def test_any_bytes_in_a_name(self):
        names = ['扫描 01/größe "a",b.v2.png', "-x.png", "line\nbreak\t\\.png", os.fsdecode(b"caf\xe9.png"), "n" * 255]
        names += [os.fsdecode(b"caf\xe8.png"), "$(x) %s #.png", "other/-x.png"]
        for name in names:
            self.put(name)
        printed = self.ocrprep("detect", "-o", "out", "--draw", "drawn", "--", *names).stdout
        self.assertEqual([line.count("\t") for line in printed.split("\n")[:-1]], [5] * 2 * len(names))
        records = self.manifest("out")
        traced = [
            bytes.fromhex(one["source_hex"]) if "source_hex" in one else one["source"].encode() for one in records
        ]
        self.assertEqual(traced, [os.fsencode(name) for name in names])
        crops = {region["crop"] for record in records for region in record["regions"]}
        self.assertEqual(len(crops), 2 * len(names))
        for crop in crops:
            self.assertRegex(crop, r"^crops/[A-Za-z0-9_][A-Za-z0-9_-]*-[0-9a-f]{10}/p1-000[12]\.png$")
            self.assertTrue((self.dir / "out" / crop).is_file())
        self.assertEqual(len(list(self.dir.glob("drawn/*.png"))), len(names))

        listed = b"".join(os.fsencode(name) + b"\0" for name in names)
        self.assertEqual(self.detect("-0", "-o", "out", "--resume", stdin=listed), records)

    def test_a_file_that_comes_twice_is_stored_once(self):
        self.put("in/a.png")
        result = self.ocrprep("detect", "in", "./in/../in//a.png", "-o", "out")
        self.assertIn("more than once", result.stderr)
        self.assertEqual(len(self.manifest("out")), 1)

    def test_every_page_of_a_document_has_a_result(self):
        grey = page_pixels()
        bits = pack_bits([int(value > 128) for value in grey], HEIGHT, 1)
        pages = [(WIDTH, HEIGHT, bits, {"bits": 1, "compression": GROUP_4})]
        pages.append((WIDTH, HEIGHT + 8, grey + b"\xff" * 8 * WIDTH, {"compression": LZW}))
        pages.append((WIDTH, HEIGHT + 16, grey + b"\xff" * 16 * WIDTH, {"compression": TIFF_JPEG}))
        self.put("three.tif", tiff(*pages))
        self.put("three.pdf", pdf(*[scanned_page(WIDTH, HEIGHT, grey)] * 3))
        records = self.detect("three.tif", "three.pdf", "-j", 3)
        self.assertEqual([(record["page"], len(record["regions"])) for record in records], [(1, 2), (2, 2), (3, 2)] * 2)
        self.assertEqual([record["height"] for record in records[:3]], [HEIGHT, HEIGHT + 8, HEIGHT + 16])
        self.assertEqual([record["page"] for record in self.detect("three.tif", "--pages", "2-")], [2, 3])
        self.assertIn("--pages selects none", self.ocrprep("detect", "three.tif", "--pages", 4, status=2).stderr)

    def test_a_bad_page_is_reported_by_number(self):
        good = (WIDTH, HEIGHT, page_pixels(), {})
        cut_off = (WIDTH, HEIGHT, page_pixels()[:3000], {"compression": LZW})
        result = self.ocrprep("detect", self.put("a.tif", tiff(good, cut_off, good)), "-o", "out", status=1)
        self.assertEqual(re.findall(r"a.tif: page (\d)", result.stderr), ["2"])
        self.assertEqual(["error" in record for record in self.manifest("out")], [False, True, False])
