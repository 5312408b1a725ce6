"""A detector that is named without a pipeline gets our own defaults, and none of a peer's losses."""

import json

import tiny_models as tiny
from support import Page
from test_models import ModelTest

PADDLEOCR_3 = """
Global: {model_name: PP-OCRv5_mobile_det}
PreProcess:
  transform_ops:
  - DecodeImage: {img_mode: BGR, channel_first: false}
  - DetLabelEncode: null
  - DetResizeForTest: {resize_long: 960}
  - NormalizeImage: {mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5], scale: 1./255., order: hwc}
  - ToCHWImage: null
  - KeepKeys: {keep_keys: [image, shape]}
PostProcess: {name: DBPostProcess, thresh: 0.3, box_thresh: 0.3, max_candidates: 1000, unclip_ratio: 0.5}
"""
LINE = "Harbour road, by the yellow gate"


def extent(region):
    xs, ys = zip(*region["points"], strict=True)
    return min(xs), min(ys), max(xs), max(ys)


class Defaults(ModelTest):
    def setUp(self):
        super().setUp()
        tiny.detector(self.dir / "det/inference.onnx", smear=5)
        (self.dir / "det/inference.yml").write_text(PADDLEOCR_3)

    def found(self, page, *options, model="det"):
        page.save(self.dir / "page.pgm")
        return self.detect("page.pgm", "--model", model, *options)[0]

    def test_the_scale_suits_the_text_whatever_size_the_file_states(self):
        def page(size):
            drawn = Page(2400, 1700)
            for row in range(6):
                drawn.text(100, 100 + 2 * size * row, size, LINE)
            return drawn

        small = self.found(page(18))
        self.assertEqual(len(small["regions"]), 6)
        self.assertGreater(small["scale"], 0.8)
        self.assertEqual(self.found(page(90))["scale"], 0.4)
        shrunk = self.found(page(18), "--pipeline", "paddleocr")
        self.assertLess(shrunk["scale"], 0.41)
        self.assertLess(len(shrunk["regions"]), 6)
        self.assertEqual(self.found(page(18), "--scale", 0.5)["scale"], 0.5)

    def test_large_text_beside_small_is_taken_from_a_coarser_scale(self):
        page = Page(2400, 900).text(100, 300, 190, "HHH", font="bold", spacing=-0.08)
        for row in range(6):
            page.text(100, 500 + 40 * row, 18, LINE)
        self.assertGreater(len(self.found(page, "--scale", 1)["regions"]), 7)
        self.assertEqual(len(self.found(page)["regions"]), 7)

    def test_text_is_turned_upright(self):
        for angle, (x, y), (across, down) in [
            (0, (100, 200), (0, 60)),
            (90, (500, 100), (-60, 0)),
            (180, (600, 500), (0, -60)),
            (-90, (200, 600), (60, 0)),
        ]:
            with self.subTest(angle):
                page = Page(700, 700)
                for row in range(4):
                    page.text(x + across * row, y + down * row, 24, "Understandably", angle=angle)
                regions = self.found(page)["regions"]
                self.assertEqual([round(region["angle"] / 10) * 10 % 360 for region in regions], [angle % 360] * 4)

    def test_a_column_of_upright_characters_stays_upright(self):
        page = Page(300, 500)
        for column, row in ((column, row) for column in range(3) for row in range(10)):
            page.text(60 + 70 * column, 70 + 34 * row, 32, "國語讀書電腦網路圖館"[row], font="cjk")
        regions = self.found(page, "--scale", 0.6)["regions"]
        self.assertEqual([(round(region["angle"]), region.get("flags")) for region in regions], [(0, ["vertical"])] * 3)

    def test_boxes_have_no_limit(self):
        page = Page(900, 900)
        for index in range(35 * 35):
            page.box(20 + index % 35 * 24, 20 + index // 35 * 24, 8, 6)
        self.assertEqual(len(self.found(page, "--scale", 1)["regions"]), 35 * 35)
        self.assertEqual(len(self.found(page, "--pipeline", "paddleocr")["regions"]), 1000)

    def test_tiles_leave_no_seams(self):
        bars = [(30, 20 + 47 * row, 2500 - 9 * row, 12) for row in range(30)]
        page = Page(2600, 1450)
        for bar in bars:
            page.box(*bar)
        for model in (
            tiny.detector(self.dir / "open.onnx"),
            tiny.detector(self.dir / "fixed.onnx", (320, 640)),
            tiny.detector(self.dir / "halving.onnx", (320, 640), shrink=2),
        ):
            regions = self.found(page, "--scale", 1, "--expand", 0, model=model)["regions"]
            for (x, y, width, height), region in zip(bars, regions, strict=True):
                for got, wanted in zip(extent(region), (x, y, x + width, y + height), strict=True):
                    self.assertAlmostEqual(got, wanted, delta=3.5)  # two pixels of the coarsest map

    def test_a_folder_from_when_a_model_brought_a_peers_settings_is_resumed(self):
        Page(400, 400).box(100, 80, 200, 30).save(self.dir / "page.png")
        command = "detect", "page.png", "--model", "det", "-o", "out"
        self.ocrprep(*command)
        run = json.loads((self.dir / "out/run.json").read_text())
        implied = {"order": "paddleocr", "upright": "false", "max-candidates": "1000", "clip": "paddleocr"}
        implied |= {"cut": "paddleocr", "turn": "tall", "min-text-score": "0.5"}
        old = run | {"settings": run["settings"] | implied, "chosen": [*run["chosen"], *implied]}
        (self.dir / "out/run.json").write_text(json.dumps(old))
        self.assertIn("--cut was paddleocr", self.ocrprep(*command, "--resume", status=2).stderr)
        (self.dir / "out/run.json").write_text(json.dumps(old | {"engine": "0123456789abcdef"}))
        self.assertIn("begun with another engine", self.ocrprep(*command, "--resume").stderr)

    def test_fast_and_linknet_take_a_lower_threshold(self):
        def count(model, *options):
            faint = Page(400, 400).box(100, 80, 200, 30, (218, 218, 218))  # a probability of about 0.2
            return len(self.found(faint, *options, model=model)["regions"])

        for name, wanted in ("db_resnet50", 0), ("fast_tiny", 1), ("linknet_resnet18", 1):
            with self.subTest(name):
                tiny.detector(self.dir / name / "model.onnx", (1024, 1024), logits=True)
                (self.dir / name / "config.json").write_text(json.dumps({"arch": name, "task": "detection"}))
                downloaded = tiny.detector(self.dir / f"{name}-3ba61c2f.onnx", (1024, 1024), logits=True)
                self.assertEqual([count(name), count(name, "--pipeline", "doctr"), count(downloaded)], [wanted] * 3)
        self.assertEqual(count("fast_tiny", "--threshold", 0.3), 0)
