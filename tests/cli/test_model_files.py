"""What the inference.yml or config.json beside a model says is obeyed, or the model is refused."""

import json

import tiny_models as tiny
from test_models import ModelTest


def paddle(*operators, post="{name: CTCLabelDecode, character_dict: [r, g, b]}"):
    return f"PreProcess: {{transform_ops: [{', '.join(operators)}]}}\nPostProcess: {post}\n"


BGR, RGB = "DecodeImage: {img_mode: BGR}", "DecodeImage: {img_mode: RGB}"
RESIZE = "RecResizeImg: {image_shape: [3, 48, 320]}"


class ModelFiles(ModelTest):
    def folder(self, text, make=None, **options):
        """A new folder with a model, which is a recogniser unless `make` says otherwise, and its file."""
        folder = self.dir / f"model-{len(list(self.dir.glob('model-*')))}"
        (make or tiny.recognizer)(folder / "model.onnx", **({} if make else {"characters": None}), **options)
        name, text = ("config.json", json.dumps(text)) if isinstance(text, dict) else ("inference.yml", text)
        (folder / name).write_text(text)
        return folder.name

    def test_the_order_of_channels(self):
        self.bars(["rrgb"])
        for operators, text in [
            ([BGR, RESIZE], "rrgb"),
            ([RGB, RESIZE], "bbgr"),  # the model expects BGR
            ([RGB], "bbgr"),
            ([RESIZE], "bbgr"),
            (["DecodeImage: {to_rgb: false}", "SARLabelEncode", RESIZE], "rrgb"),
        ]:
            with self.subTest(operators):
                self.assertEqual(self.texts("--recognizer", self.folder(paddle(*operators))), [text])
        self.assertEqual(self.texts("--recognizer", self.folder(paddle(RGB)), "--batch-channels", "bgr"), ["rrgb"])

    def test_a_paddle_model_of_doctrs_size_has_its_blank_first(self):
        self.bars(["rgb"])
        model = self.folder(paddle(BGR, "RecResizeImg: {image_shape: [3, 32, 128]}"), width=128, height=32)
        self.assertEqual(self.texts("--recognizer", model), ["rgb"])

    def test_lines_are_stretched_for_a_model_that_was_trained_so(self):
        """Bars that are squeezed into less than a frame each blend into one grey."""
        self.bars(["rg", "rgb" * 40])
        for operators, squeezes in [
            (["SVTRRecResizeImg: {image_shape: [3, 48, 96]}"], False),
            (["SVTRRecResizeImg: {image_shape: [3, 48, 96], padding: false}"], True),
            (["ResizeImage: {size: [96, 48]}", "NormalizeImage: {mean: 0.5, std: 0.5}", "ToCHWImage"], True),
        ]:
            short, long = self.texts("--recognizer", self.folder(paddle(BGR, *operators), width=96))
            self.assertEqual((short, len(long or "") <= 24), ("rg", squeezes))

    def test_doctrs_file_gives_the_dictionary_and_the_normalisation(self):
        self.bars(["rgb"])
        config = {"arch": "crnn_vgg16_bn", "task": "recognition", "vocab": "xé€", "input_shape": [3, 32, 128]}
        self.assertEqual(self.texts("--recognizer", self.folder(config, doctr=True)), ["xé€"])
        all_red = self.folder(config | {"mean": [-9, 0.5, 0.5], "std": [0.3, 0.3, 0.3]}, doctr=True)
        self.assertEqual(self.texts("--recognizer", all_red), ["x"])

    def test_another_programs_config_json_is_left_alone(self):
        self.bars(["rgb"])
        self.assertEqual(self.texts("--recognizer", self.folder({"port": 8}, tiny.recognizer)), ["rgb"])

    def test_the_labels_say_which_class_is_upside_down(self):
        self.bars(["rgb", "bgr"])
        for labels, texts in ("0_degree, 180_degree", ["rgb", "rgb"]), ("'180', '0'", ["bgr", "bgr"]):
            post = f"{{name: ClsPostProcess, label_list: [{labels}]}}"
            model = self.folder(paddle(BGR, "ClsResizeImg: {image_shape: [3, 48, 192]}", post=post), tiny.classifier)
            self.assertEqual(self.texts("--classifier", model, *self.recognizer()), texts)

    def test_what_we_would_misread_is_refused(self):
        def attention(name):
            return self.folder({"arch": name, "task": "recognition", "vocab": "rgb"}, doctr=True, width=128)

        def classifier(post, colours=(tiny.RED, tiny.BLUE)):
            return self.folder(f"PostProcess: {post}", tiny.classifier, colours=colours)

        self.bars(["rgb"])
        downloaded = tiny.recognizer(self.dir / "parseq-00b40714.onnx", doctr=True, width=128)
        turns = "{Topk: {topk: 1, label_list: ['0', '90', '180', '270']}}"
        for option, model, words in [
            *(("--recognizer", attention(name), "attention decoder") for name in ("parseq", "sar_resnet31", "master")),
            ("--recognizer", downloaded, "by its name: parseq has an attention decoder"),
            ("--recognizer", attention("trocr"), "meant for trocr"),
            ("--recognizer", self.folder(paddle(RESIZE, post="{name: NRTRLabelDecode}")), "meant for NRTRLabelDecode"),
            ("--recognizer", self.folder(paddle("SARRecResizeImg", post="{name: SARLabelDecode}")), "SARLabelDecode"),
            ("--recognizer", self.folder(paddle("GrayRecResizeImg")), "unknown PaddleX operator"),
            ("--recognizer", self.folder(paddle(post="{name: DBPostProcess}")), "is that of a detector"),
            ("--model", self.folder(paddle(post="{name: PSEPostProcess}"), tiny.detector), "meant for PSEPostProcess"),
            ("--classifier", classifier(turns, 2 * (tiny.RED, tiny.BLUE)), "four quarter turns"),
            (
                "--classifier",
                classifier("{Topk: {label_list: [a, b, c]}}"),
                "has 2 classes, but its inference.yml names 3",
            ),
            ("--classifier", classifier("{MultiLabelThreshOutput: {threshold: 0.5}}"), "MultiLabelThreshOutput"),
        ]:
            with self.subTest(words):
                self.assertIn(words, self.ocrprep("detect", "0.ppm", option, model, status=2).stderr)
