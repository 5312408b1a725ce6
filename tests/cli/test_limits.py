"""Each limit of the man page, at its default where a small file can pass it, with too little memory to do the work.

test_decoding.py has the exact boundaries.
"""

import json
import os
import resource
import struct
import zlib

import image_files as files
from batches import BatchTest
from support import SANITIZED

GIB = 1 << 30
SIDE = 16385  # the smallest square over the limit
NO_PIXELS = zlib.compress(b"0")
SQUARE = ((72, 72), "", "", None)
JPEG_TABLES = b"\xff\xdb\0\x43\0" + 64 * b"\1" + b"\xff\xc4\0\x14\0\1" + bytes(16)
JPEG_SCAN = b"\xff\xda\0\x08\x01\x01\0\0\0\0"


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))  # ends a refusal that does the work first
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))


def progressive_jpeg(side, scans):
    frame = b"\xff\xc2\0\x0b\x08" + struct.pack(">HH", side, side) + b"\1\1\x11\0"
    blocks = bytes((side // 8) ** 2 // 8)  # a bit each
    return b"\xff\xd8" + JPEG_TABLES + frame + scans * (JPEG_SCAN + blocks) + b"\xff\xd9"


def long_tiff(pages):
    """Every page is the one pixel at offset 8."""
    tags = (256, 1), (257, 1), (258, 8), (262, 1), (273, 8), (279, 1)
    page = struct.pack("<H", len(tags)) + b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags)
    places = [12 + number * (len(page) + 4) for number in range(1, pages)] + [0]
    return b"II*\0" + struct.pack("<II", 12, 0) + b"".join(page + struct.pack("<I", place) for place in places)


class LimitsTest(BatchTest):
    def assert_refused(self, name, words, *options, **more):
        """The batch goes on to the next page."""
        arguments = ["-j1", name, self.put("next.png"), *options]
        refused, following = self.detect(*arguments, status=1, preexec_fn=cap, **more)
        self.assertIn(words, refused["error"])
        self.assertEqual(len(following["regions"]), 2)

    def put_sparse(self, name, head, size):
        os.truncate(self.dir / self.put(name, head), size)
        return name

    def test_pixels(self):
        for name, data in {
            "a.jpg": progressive_jpeg(SIDE, 1),
            "a.png": files.png(SIDE, SIDE, b"", compressed=NO_PIXELS),
            "a.tif": files.tiff((SIDE, SIDE, bytes(8), {"compression": files.LZW})),
            "a.webp": files.animated_webp(SIDE, bytes(4)),
            "a.bmp": files.bmp(SIDE, SIDE, b"\0\1", 8, 1),
            "a.gif": files.gif(SIDE, SIDE, (0, 0, 1, 1, [0], 0)),
            "a.pgm": files.pgm(SIDE, SIDE, b""),
            "a.pdf": files.pdf(((14400, 14400), "", "", None)),
        }.items():
            with self.subTest(name):
                self.assert_refused(self.put(name, data), "268435456 pixels (raise it with --max-pixels")

    def test_pixels_in_the_other_commands(self):
        self.put("a.png", files.png(SIDE, SIDE, b"", compressed=NO_PIXELS))
        self.put("a.jsonl", b'{"source": "a.png", "regions": [{"points": [[0, 0], [9, 0], [9, 9], [0, 9]]}]}\n')
        for command in "crop --labels a.jsonl -o out", "transform ppocr-det a.png -o a.npy":
            with self.subTest(command):
                self.assertIn("--max-pixels", self.ocrprep(*command.split(), status=1, preexec_fn=cap).stderr)
                self.assertIn("limit is 5 ", self.ocrprep(*command.split(), "--max-pixels=5", status=1).stderr)

    def test_pages(self):
        count, empty = 100_001, files.gif(1, 1)[:-1]
        frame = files.gif(1, 1, (0, 0, 1, 1, [0], 0))[len(empty) : -1]
        for name, data in {
            "a.tif": long_tiff(count),
            "a.gif": empty + count * frame + b";",
            "a.webp": files.animated_webp(1, *count * [bytes(4)]),
            "a.pgm": count * files.pgm(1, 1, b"0"),
        }.items():
            with self.subTest(name):
                self.assert_refused(self.put(name, data), "limit of 100000 pages (raise it with --max-pages)")
        self.assert_refused(self.put("a.pdf", files.pdf(SQUARE, SQUARE)), "--max-pages", "--max-pages=1")

    def test_scans(self):
        name = self.put("a.jpg", progressive_jpeg(2048, 1000))
        self.assert_refused(name, "limit of 100 scans (raise it with --max-scans)")

    def test_file_bytes(self):
        name = self.put_sparse("a.pgm", files.pgm(8, 8, b""), 2 * GIB + 1)
        self.assert_refused(name, "limit of 2147483648 bytes (raise it with --max-file-bytes)")
        self.assert_refused("-", "--max-file-bytes", "--max-file-bytes=9999", stdin=files.pgm(8, 8, bytes(1 << 20)))

    def test_time_for_a_pdf_page(self):
        """A large page, filled again and again."""
        content = "0 0 m 999 1 l 999 999 l 1 998 l f " * 100_000
        name = self.put("a.pdf", files.pdf(((1000, 1000), "", content, None)))
        self.assert_refused(name, "--pdf-timeout", "--pdf-timeout=0.5")

    def test_time_for_an_image(self):
        self.put("a.jpg", progressive_jpeg(2048, 5000))  # 300 million blocks
        options = ["--decode-timeout=0.1", "--max-scans=5000", "-o", "out"]
        (refused,) = self.detect("-j1", "a.jpg", *options, status=1, preexec_fn=cap)
        self.assertIn("--decode-timeout", refused["error"])

    def test_limits_that_no_option_raises(self):
        wide = self.put("a.png", files.png(17000, 17000, b"", 6, compressed=NO_PIXELS))
        self.assert_refused(wide, "PNG images of over 1 GiB of pixels", f"--max-pixels={GIB}")
        header = b"{'descr': '|u1', 'fortran_order': False, 'shape': (65536, 65536)}\n"
        self.put_sparse("a.npy", b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header, 4 * GIB + 76)
        result = self.ocrprep("op", "OCRFindContours", "img=a.npy", "-o", "out", status=2, preexec_fn=cap)
        self.assertIn("the limit is 4294967296", result.stderr)

    def crop_boxes(self, width, height, boxes, *options, **more):
        """Cuts these (left, top, right, bottom) from a white page, and gives the regions' records."""
        self.put("a.pgm", files.pgm(width, height, b"\xff" * (width * height)))
        regions = [{"points": [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]} for x0, y0, x1, y1 in boxes]
        self.put("a.jsonl", json.dumps({"source": "a.pgm", "regions": regions}).encode())
        result = self.ocrprep("crop", "--labels=a.jsonl", "-o", "out", "-fjsonl", "-j1", *options, **more)
        return json.loads(result.stdout)["regions"]

    def test_a_pages_crops_need_not_fit_in_memory_together(self):
        if SANITIZED:
            self.skipTest("the sanitisers need more memory than the cap")
        regions = self.crop_boxes(2000, 1000, [(i, 0, 2000, 1000) for i in range(130)], preexec_fn=cap)
        self.assertEqual([(self.dir / "out" / region["crop"]).exists() for region in regions], 130 * [True])

    def test_a_crop_too_wide_for_jpeg_fails_its_page_unless_it_is_left_out(self):
        page = 66000, 16, [(0, 0, 66000, 16), (0, 0, 50, 16)], "--crop-format=jpg"
        wide, narrow = self.crop_boxes(*page, "--max-width=1000")
        self.assertEqual((wide["skipped"], "crop" in narrow), ("too large", True))
        regions = self.crop_boxes(*page, "--overwrite", status=1)
        self.assertEqual([region["skipped"] for region in regions], 2 * ["page failed"])
