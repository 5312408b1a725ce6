"""The commands `transform` and `export`."""

import ast
import resource
import struct
import unittest

from image_files import tiff
from support import SANITIZED, CommandTest, png_bytes, read_png

PIXELS = bytes(range(10, 190, 10))  # 3 x 2, RGB
SWAPPED = bytes(PIXELS[i + 2 - 2 * (i % 3)] for i in range(len(PIXELS)))


def read_npy(path):
    data = path.read_bytes()
    start = 10 + struct.unpack("<H", data[8:10])[0]
    header = ast.literal_eval(data[10:start].decode())
    return header["descr"], header["shape"], data[start:]


class PipelineTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.picture("a.png")

    def picture(self, name):
        (self.dir / name).parent.mkdir(parents=True, exist_ok=True)
        (self.dir / name).write_bytes(png_bytes(3, 2, 3, PIXELS))

    def pipeline(self, text):
        (self.dir / "p.yaml").write_text(text)
        return "p.yaml"

    def names(self, folder):
        return sorted(path.name for path in (self.dir / folder).glob("[!.]*"))


class Transform(PipelineTest):
    def test_what_was_done_to_a_page_is_said(self):
        square, fax = (4, 2, bytes(8), {}), (4, 2, bytes(8), {"x_dpi": 200, "y_dpi": 100})
        (self.dir / "fax.tif").write_bytes(tiff(square, fax))
        result = self.ocrprep("transform", "imagenet", "fax.tif", "-o", "out")
        self.assertEqual(result.stderr, "ocrprep: fax.tif: page 2: stretched from 4 x 2 to make its pixels square\n")

    def test_a_ready_pipeline(self):
        result = self.ocrprep("transform", "imagenet", "a.png", "-o", "a.npy")
        self.assertEqual(result.stdout, "a.png -> a.npy: float32 [1, 3, 224, 224]\n")
        dtype, shape, data = read_npy(self.dir / "a.npy")
        self.assertEqual((dtype, shape), ("<f4", (1, 3, 224, 224)))
        self.ocrprep("transform", "imagenet", "-", "--no-fuse", "-o", "b.npy", stdin=(self.dir / "a.png").read_bytes())
        self.assertEqual(read_npy(self.dir / "b.npy")[2], data)
        self.assertIn("imagenet\n", self.ocrprep("transform").stdout)

    def test_channel_order(self):
        self.ocrprep("transform", self.pipeline("input: bgr"), "a.png", "-o", "bgr.npy")
        self.assertEqual(read_npy(self.dir / "bgr.npy"), ("|u1", (2, 3, 3), SWAPPED))
        self.ocrprep("transform", "p.yaml", "bgr.npy", "-o", "back.png")
        self.assertEqual(read_png(self.dir / "back.png"), (3, 2, 3, PIXELS))
        self.ocrprep("transform", self.pipeline("steps: [rgb_to_bgr]"), "a.png", "-o", "swapped.png")
        self.assertEqual(read_png(self.dir / "swapped.png")[3], SWAPPED)

    def test_a_tensor_that_does_not_fit(self):
        self.ocrprep("transform", self.pipeline("steps: [cast]"), "a.png", "-o", "a.npy")
        result = self.ocrprep("transform", "p.yaml", "a.npy", "-o", "b.npy", status=1)
        self.assertIn("the tensor is float32, but the input_type of p.yaml is uint8", result.stderr)
        self.ocrprep("transform", self.pipeline("input_type: float32"), "a.npy", "-o", "b.npy")
        self.assertEqual(read_npy(self.dir / "b.npy"), read_npy(self.dir / "a.npy"))

    def test_a_folder_keeps_every_result(self):
        for name in ("in/x.png", "in/deep/x.png"):
            self.picture(name)
        (self.dir / "in/notes.txt").write_text("no image")
        (self.dir / "in/cut.png").write_bytes(png_bytes(3, 2, 3, PIXELS)[:40])
        for _ in range(2):
            result = self.ocrprep("transform", "imagenet", "in", "a.png", "-o", "in/out/put", status=1)
            self.assertEqual(self.names("in/out/put"), ["a.npy", "x-2.npy", "x.npy"])
        self.assertIn("in/cut.png: ", result.stderr)
        self.assertIn("not images: 1", result.stderr)

    def test_no_input_is_written_over(self):
        self.pipeline("steps: [rgb_to_gray]")
        self.assertIn("would be lost", self.ocrprep("transform", "p.yaml", "a.png", "-o", "./a.png", status=2).stderr)
        self.ocrprep("transform", "p.yaml", "a.png", "-o", ".", "--to", "png")
        self.assertEqual(read_png(self.dir / "a.png")[3], PIXELS)
        self.assertEqual(read_png(self.dir / "a-2.png")[:3], (3, 2, 1))

    def test_refusals_write_nothing(self):
        self.picture("b.png")
        self.pipeline("steps:\n  - cast\n  - normalise")
        for arguments, words in [
            (["p.yaml", "a.png", "-o", "out"], "p.yaml:3: unknown step 'normalise'; did you mean 'normalize'?"),
            (["imagenet", "a.png", "-o", "out.png"], "float32 [1, 3, 224, 224], which no image file can hold"),
            (["imagenet", "a.png", "b.png", "-o", "out.npy"], "-o must name a folder"),
            (["imagenet", "a.png"], "-o"),
            (["imagenet", "-o", "out"], "no images"),
            (["imagenet", "a.png", "-o", "absent/out.npy"], "absent/out.npy"),
            (["imagenet", "--explain", "--input-size", "640"], "WIDTHxHEIGHT"),
        ]:
            self.assertIn(words, self.ocrprep("transform", *arguments, status=2).stderr)
        self.assertEqual(self.names("."), ["a.png", "b.png", "p.yaml"])

    def test_an_image_that_is_too_small(self):
        self.pipeline("steps:\n  - center_crop: {width: 4, height: 2}")
        result = self.ocrprep("transform", "p.yaml", "a.png", "-o", "a.npy", status=1)
        self.assertIn("a.png: p.yaml:2: step 1 (center_crop): the image is 3 x 2 here", result.stderr)

    def test_explain(self):
        self.pipeline("steps: [bgr_to_rgb, det_resize, normalize: {mean: 0, std: 1}, hwc_to_chw]")
        text = self.ocrprep("transform", "p.yaml", "--explain", "--input-size", "1920x1080").stdout
        self.assertIn("step 1 (bgr_to_rgb) into step 3", text)
        self.assertIn("3. normalize_and_permute: {mean: 0, std: 1, swap_rb: true} -> float32 [3, 544, 960]\n", text)
        unfused = self.ocrprep("transform", "p.yaml", "--explain", "--no-fuse").stdout
        self.assertIn("4. hwc_to_chw -> float32 [3, ?, ?]\n", unfused)

    def test_a_paddlex_folder(self):
        (self.dir / "model").mkdir()
        (self.dir / "model/inference.yml").write_text("PreProcess: {transform_ops: [ResizeImage: {size: [8, 4]}]}")
        self.assertIn("uint8 [1, 4, 8, 3]", self.ocrprep("transform", "model", "a.png", "-o", "a.npy").stdout)

    @unittest.skipIf(SANITIZED, "a sanitizer needs more address space")
    def test_no_intermediate_is_whole(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))

        self.pipeline(
            "steps: [resize: {width: 3000, height: 3000}, pad: {left: 8}, normalize: {mean: 0, std: 1},"
            " resize: {width: 20, height: 20}, hwc_to_chw]"
        )
        arguments = "transform", "p.yaml", "a.png", "-o", "a.npy"
        self.ocrprep(*arguments, preexec_fn=limit)
        self.assertIn("out of memory", self.ocrprep(*arguments, "--no-fuse", preexec_fn=limit, status=1).stderr)


class Export(PipelineTest):
    def test_report_and_file(self):
        text = self.ocrprep("export", "imagenet", "-o", "a.onnx").stdout
        self.assertIn("step 1 (resize_by_short): least opset 11\n", text)
        self.assertIn(
            "input 'image': uint8 [?, ?, 3], rgb\noutput 'output': float32 [1, 3, 224, 224]\nopset 13\n", text
        )
        self.assertIn(b"Resize", (self.dir / "a.onnx").read_bytes())
        self.assertIn("\nopset 18\n", self.ocrprep("export", "doctr", "--explain").stdout)

    def test_in_front_of_another_export(self):
        self.ocrprep("export", "imagenet", "-o", "a.onnx")
        text = self.ocrprep("export", self.pipeline("steps: [bgr_to_rgb]"), "--model", "a.onnx", "-o", "b.onnx").stdout
        self.assertIn("input 'image_2': uint8 [?, ?, 3], rgb\nfeeds the model's 'image'", text)

    def test_refusals_write_nothing(self):
        self.pipeline("steps:\n  - resize: {width: 8, height: 8, interp: area}")
        for arguments, words in [
            (["imagenet", "--opset", "10"], "step 1 (resize_by_short): it needs opset 11 or later"),
            (["imagenet", "--opset", "99"], "from 7 to 23"),
            (["imagenet", "--opset", "new"], "--opset: 'new' is not a whole number"),
            (["imagenet", "--model", "a.png"], "a.png: this is not an ONNX model"),
            (["p.yaml"], "p.yaml:2: step 1 (resize): it cannot be exported"),
            (["p.yaml", "--input-size", "20x16"], "by whole factors"),
        ]:
            self.assertIn(words, self.ocrprep("export", *arguments, "-o", "a.onnx", status=2).stderr)
        self.assertEqual(self.names("."), ["a.png", "p.yaml"])
