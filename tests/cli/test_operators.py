"""The `op` command with Ascend's operators."""

import ast
import struct

from support import CommandTest, Page, png_bytes, read_png

CODES = {"<i4": "i", "<f4": "f", "|u1": "B", "<f2": "e"}
SQUARE = "0,0,9,0,9,9,0,9"


def one_polygon(points):
    return f"polys_data={points}", "polys_offset=0", f"polys_size={points.count(',') + 1}"


def polygons_in(stem):
    return [f"polys_{part}={stem}_{part}.npy" for part in ("data", "offset", "size")]


def images_in(folder):
    return [f"imgs_{part}={folder}/imgs_{part}.npy" for part in ("data", "offset", "size")]


class OperatorTest(CommandTest):
    def op(self, name, *values, output="out", status=0):
        return self.ocrprep("op", name, *values, "-o", output, status=status)

    def save(self, name, kind, shape, values):
        header = repr({"descr": kind, "fortran_order": False, "shape": shape}).encode().ljust(117) + b"\n"
        data = struct.pack(f"<{len(values)}{CODES[kind]}", *values)
        (self.dir / f"{name}.npy").write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + data)

    def load(self, name):
        """The shape and the elements of an output."""
        data = (self.dir / "out" / f"{name}.npy").read_bytes()
        start = 10 + struct.unpack("<H", data[8:10])[0]
        header = ast.literal_eval(data[10:start].decode())
        return header["shape"], memoryview(data[start:]).cast(CODES[header["descr"]]).tolist()

    def values(self, name):
        return self.load(name)[1]

    def save_lines(self, *widths, height=64):
        """Each line is filled with its number, from 1."""
        sizes = [3 * height * width for width in widths]
        self.save("imgs_data", "|u1", (sum(sizes),), b"".join(bytes([i + 1]) * size for i, size in enumerate(sizes)))
        self.save("imgs_offset", "<i4", (len(widths),), [sum(sizes[:i]) for i in range(len(sizes))])
        self.save("imgs_size", "<i4", (len(widths), 3), [side for width in widths for side in (height, width, 3)])
        return images_in(".")

    def chain(self, page, scores, mask, width, height):
        self.op("OCRDetectionPreHandle", f"img={page}")
        self.op("OCRFindContours", f"img={mask}", "value_mode=1")
        self.op("BatchDilatePolys", *polygons_in("out/polys"), f"score={scores}")
        scales = "h_scale=out/h_scale.npy", "w_scale=out/w_scale.npy"
        self.op("ResizeAndClipPolys", *polygons_in("out/dilated_polys"), f"img_h={height}", f"img_w={width}", *scales)
        self.op("OCRDetectionPostHandle", f"img={page}", *polygons_in("out/clipped_polys"))

    def test_the_chain_by_hand_gives_the_crops_of_the_pipeline(self):
        page = Page(333, 211, 3).box(0, 0, 333, 100, (250, 220, 160))
        page.text(5, 50, 40, "Harbour tolls", colour=(160, 0, 0)).text(20, 190, 40, "paid in full", angle=-15)
        page.save(self.dir / "page.png")
        ink = Page(480, 480).box(0, 40, 200, 14).box(440, 200, 12, 110).box(300, 20, 60, 20, (140, 140, 140))
        ink.box(300, 100, 80, 2).text(30, 300, 150, "CO", angle=-20).text(200, 470, 120, "L", angle=10)
        levels = bytes(255 - level for level in ink.pixels())
        (self.dir / "map.png").write_bytes(png_bytes(480, 480, 1, levels))
        (self.dir / "mask.png").write_bytes(png_bytes(480, 480, 1, bytes(255 * (v / 255 > 0.3) for v in levels)))

        self.chain("page.png", "map.png", "mask.png", 333, 211)
        regions = self.detect("page.png", "--pipeline", "ascend", "--score-map", "map.png", "-o", "whole")[0]["regions"]
        self.assertEqual(self.values("clipped_polys_num"), [len(regions)])
        self.assertGreaterEqual(len(regions), 4)
        self.assertLess(len(regions), len(self.values("polys_size")))
        points = [value for region in regions for point in region["points"] for value in point]
        self.assertEqual(self.values("rect_points"), points)
        crops = [read_png(self.dir / "whole" / region["crop"]) for region in regions]
        self.assertEqual(self.values("imgs_size"), [side for w, h, c, _ in crops for side in (h, w, c)])
        self.assertTrue(bytes(self.values("imgs_data")) == b"".join(crop[3] for crop in crops))

    def test_a_blank_page_passes_through_every_operator(self):
        (self.dir / "blank.png").write_bytes(png_bytes(8, 6, 1, bytes(48)))
        self.chain("blank.png", "blank.png", "blank.png", 8, 6)
        self.assertEqual(self.load("rect_points"), ((0, 4, 2), []))
        self.op("OCRIdentifyPreHandle", *images_in("out"), "size=48,192", "data_format=NCHW")
        self.assertEqual(self.load("resized_imgs"), ((0, 3, 48, 192), []))
        self.save("scores", "<f4", (0,), [])
        self.op("OCRRecognitionPreHandle", *images_in("out"), "langs=out/imgs_offset.npy", "langs_score=scores.npy")
        self.assertEqual(self.load("imgs"), ((0, 64, 512, 3), []))
        self.op("BatchEnqueue", "x=out/imgs.npy")
        self.assertEqual(self.load("enqueue_count"), ((), [0]))

    def test_the_prehandle_takes_its_size_from_a_pipeline(self):
        (self.dir / "page.png").write_bytes(png_bytes(1920, 80, 1, bytes(1920 * 80)))
        self.op("OCRDetectionPreHandle", "img=page.png", "pipeline=paddleocr", "data_format=NCHW")
        self.assertEqual(self.load("resized_img")[0], (3, 32, 960))
        self.assertEqual(self.values("h_scale") + self.values("w_scale"), [2.5, 2])
        self.assertIn("shifts", self.op("OCRDetectionPreHandle", "img=page.png", "pipeline=doctr", status=2).stderr)

    def test_clipping_rounds_to_even_clamps_and_drops_what_has_no_area(self):
        polygons = "polys_data=-9,-9,-4,-2,5,-1,7,99,0,99,50,1,60,1,60,9", "polys_offset=10,0", "polys_size=6,10"
        self.op("ResizeAndClipPolys", *polygons, "img_h=20", "img_w=10", "h_scale=1", "w_scale=0.5")
        self.assertEqual(self.values("clipped_polys_data"), [0, 0, 2, 0, 4, 19, 0, 19])
        self.assertEqual(self.values("clipped_polys_num"), [1])

    def test_a_polygon_without_area_gives_one_pixel(self):
        self.save("img", "|u1", (2, 2, 3), range(12))
        self.op("OCRDetectionPostHandle", "img=img.npy", *one_polygon("1,1,50,50"))
        self.assertEqual(self.values("imgs_size"), [1, 1, 3])
        self.assertEqual(self.values("imgs_data"), [9, 10, 11])

    def test_a_long_line_is_cut_and_its_batch_completed(self):
        for pad_mode, padding in ("REPLICATE", 1), ("ZERO", 0):
            self.op(
                "OCRRecognitionPreHandle", *self.save_lines(1000), "langs=4", "langs_score=1", f"pad_mode={pad_mode}"
            )
            self.assertEqual(self.values("imgs_relation"), [0, 0, 0, -1, -1, -1, -1, -1])
            self.assertEqual(self.values("imgs_piece_fillers"), [0, 0, 280, 512, 512, 512, 512, 512])
            self.assertEqual(self.values("imgs_lang"), [4])
            shape, pixels = self.load("imgs")
            self.assertEqual(shape, (8, 64, 512, 3))
            self.assertEqual(pixels[-3 * 512 :], [padding] * 3 * 232 + [0] * 3 * 280)

    def test_doubtful_lines_take_the_language_that_the_sure_ones_favour(self):
        lines = self.save_lines(9, 9, 9, 9, height=8)
        for scores, relation, languages in [
            ([0.625, 1, 0.25, 0.625], [1, -1, 0, 2, 3, -1], [2, 5, 5]),
            ([0.5, 1, 0.25, 0.5], [1, 2, 0, 3], [2, 5]),
            ([0.25] * 4, [2, -1, 1, -1, 0, 3], [0, 2, 5]),
        ]:
            self.save("scores", "<f2", (4,), scores)
            self.op("OCRRecognitionPreHandle", *lines, "langs=5,2,0,5", "langs_score=scores.npy", "batch_size=2")
            self.assertEqual((self.values("imgs_relation"), self.values("imgs_lang")), (relation, languages))

    def test_the_queue_writes_every_batch(self):
        self.save("x", "<f4", (3, 2), range(6))
        self.op("Dequeue", "x=x.npy", "batch_size=2", "output_type=float32", "output_shape=2,2", "queue_name=lines")
        self.assertEqual(self.load("data_0000"), ((2, 2), [0, 1, 2, 3]))
        self.assertEqual(self.load("data_0001"), ((2, 2), [4, 5, 4, 5]))
        self.assertEqual(self.values("enqueue_count"), [2])

    def test_bad_input_is_refused_with_its_cause(self):
        self.save("img", "|u1", (2, 2, 3), range(12))
        self.save("score", "<f4", (2, 2), [1] * 4)
        self.save("mask", "|u1", (2, 2), [1] * 4)
        self.save("vast", "<i4", (1, 3), [2**31 - 1, 2**31 - 1, 3])
        self.save("flat", "<i4", (1, 3), [0, 5, 3])
        (self.dir / "note.txt").write_text("no tensor")
        square, lines = one_polygon(SQUARE), self.save_lines(2, height=2)
        copies = "polys_data=0,0,2000,0,2000,2000,0,2000", "polys_offset=0" + ",0" * 199, "polys_size=8" + ",8" * 199
        cut = ("OCRDetectionPostHandle", "img=img.npy", *square)
        dilate = ("BatchDilatePolys", "score=score.npy", *square)
        clip = ("ResizeAndClipPolys", *square, "img_h=9", "img_w=9", "h_scale=1", "w_scale=1")
        identify = ("OCRIdentifyPreHandle", *lines, "size=4,4")
        pieces = ("OCRRecognitionPreHandle", *lines, "langs=0", "langs_score=1")
        for words, call in [
            ("offset -1", (*cut, "polys_offset=-1")),
            ("has 8 elements", (*cut, "polys_offset=2147483647", "polys_size=2")),
            ("size -2", (*cut, "polys_size=-2")),
            ("odd size", (*cut, "polys_size=7")),
            ("polys_size is int32 [2]; it must be int32 [1]", (*cut, "polys_size=4,4")),
            ("no points", (*cut, "polys_size=0")),
            ("the limit is 16777216", (*cut, *one_polygon("0,0,-2147483648,0,5,5"))),
            ("polygon 0: its crop would be", (*cut, *one_polygon("0,0,900000,0,900000,900000"))),
            ("the limit is 2147483647", (*cut, *copies)),
            ("it must be uint8 [3, any, any]", (*cut, "data_format=NCHW")),
            ("one of NHWC, NCHW", (*cut, "data_format=HWCN")),
            ("whole number", (*cut, "polys_offset=0.5")),
            ("takes no 'image'", (*cut, "image=img.npy")),
            ("neither a .npy file nor an image", (*cut, "img=note.txt")),
            ("absent.npy", (*cut, "img=absent.npy")),
            ("img=VALUE is missing", ("OCRFindContours",)),
            ("as in img=mask.npy", ("OCRFindContours", "mask.npy")),
            ("value_mode", ("OCRFindContours", "img=mask.npy", "value_mode=2")),
            ("expand_scale", (*dilate, "expand_scale=-1")),
            ("expand_scale", (*dilate, "expands_cale=nan")),
            ("would grow past", (*dilate, "expand_scale=1e30")),
            ("h_scale", (*clip, "h_scale=0")),
            ("9 x 0", (*clip, "img_h=0")),
            ("has 12 elements", (*identify, "imgs_offset=1")),
            ("has 12 elements", (*identify, "imgs_size=vast.npy")),
            ("no side below 1", (*identify, "imgs_size=flat.npy")),
            ("(3, h, w)", (*identify, "data_format=NCHW")),
            ("takes 2 numbers", (*identify, "size=4")),
            ("the limit", (*identify, "size=100000,100000")),
            ("batch_size is 0", (*pieces, "batch_size=0")),
            ("the limit", (*pieces, "batch_size=2147483647")),
            ("language -1", (*pieces, "langs=-1")),
            ("overlap is 257", (*pieces, "overlap=257")),
            ("queue_depth of 1", ("BatchEnqueue", "x=img.npy", "batch_size=1", "queue_depth=1")),
            ("it must be int8", ("Dequeue", "x=img.npy", "output_type=int8")),
            ("no operator 'Blur'", ("Blur",)),
        ]:
            with self.subTest(call):
                message = self.op(*call, status=2).stderr
                self.assertIn(words, message)
                self.assertEqual(message.count("\n"), 1)
                self.assertFalse((self.dir / "out").exists())

    def test_each_listed_operator_describes_itself(self):
        names = [line.split()[0] for line in self.ocrprep("op").stdout.splitlines()]
        self.assertLessEqual({"OCRFindContours", "OCRIdentifyPreHandle", "BatchEnqueue", "Dequeue"}, set(names))
        for name in names:
            self.assertRegex(self.ocrprep("op", name).stdout, rf"(?s)^{name}: .*Takes:\n  \w+.*Writes: \w+")
