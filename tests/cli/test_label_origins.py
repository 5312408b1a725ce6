"""Guesses stay out of training sets, and a text keeps its origin through other programs' formats."""

import json

from articles import show
from image_files import pdf, scanned_page
from labelled import LabelsTest, box
from markup import FIRST, alto, alto_block, hocr, hocr_page, page_block, page_line, page_word, page_xml, span, string
from support import Page

ORIGINS = ["labels", "pdf", "ocr-layer", "model"]
TAGGED_FORMATS = ["jsonl", "paddle", "ppocrlabel", "coco", "labelme", "label-studio", "page", "alto", "hocr"]


class OriginTest(LabelsTest):
    def setUp(self):
        super().setUp()
        self.blank()
        self.records([{"points": box(*FIRST), "text": f"by {name}", "text_origin": name} for name in ORIGINS])

    def origins(self, *arguments):
        return [region["text_origin"] for region in self.regions(*arguments)]


class TrainingSets(OriginTest):
    def test_guesses_are_set_apart_unless_they_are_named(self):
        self.assertEqual(self.samples("labels.jsonl"), ["by labels", "by pdf"])
        self.assertEqual(len(list((self.dir / "set/unlabelled").iterdir())), 2)
        self.assertNotIn("m", (self.dir / "set/dict.txt").read_text())
        self.assertIn("--accept-origin ocr-layer,model takes", self.messages)
        self.assertIn(
            "labels by origin (labels: 1, pdf: 1); 2 texts not taken as labels (ocr-layer: 1, model: 1)", self.messages
        )
        for named, taken in ("model", [0, 1, 3]), ("ocr-layer,model", [0, 1, 2, 3]), ("labels", [0]):
            self.assertEqual(
                self.samples("labels.jsonl", "--accept-origin", named), [f"by {ORIGINS[i]}" for i in taken]
            )
        self.assertIn(
            "ocr-layer", self.ocrprep("crop", "--labels", "labels.jsonl", "--accept-origin", "ocr", status=2).stderr
        )

    def test_no_layout_for_a_trainer_holds_a_guess(self):
        for layout in "tesstrain", "doctr", "lmdb", "imagefolder", "webdataset", "npy", "paddle-det":
            self.crop("labels.jsonl", "--layout", layout, "--crop-height", 32 * (layout == "npy"), out=layout)
            files = [path for path in (self.dir / layout).rglob("*") if path.is_file()]
            held = b"".join(
                path.read_bytes() for path in files if path.name != "manifest.jsonl" and path.parent.name != "journal"
            )
            self.assertEqual([name for name in ORIGINS if f"by {name}".encode() in held], ["labels", "pdf"], layout)

    def test_a_guess_does_not_push_out_a_label_as_its_duplicate(self):
        self.records([{"points": box(*FIRST), "text": "same", "text_origin": name} for name in ("model", "labels")])
        for rule in "text", "image":
            self.assertEqual(self.samples("labels.jsonl", "--dedupe", rule), ["same"])

    def test_a_scans_ocr_layer(self):
        picture = Page(600, 150).text(50, 90, 40, "hidden words").pixels()
        layer = "3 Tr 110 Tz " + show([(24, 28.8, "hidden wards")], 20)
        self.write("scan.pdf", pdf(scanned_page(600, 150, picture, 150, over=layer)))
        messages = self.ocrprep(
            "detect", "scan.pdf", "--text-from", "pdf", "-o", "scan", "--layout", "paddle-rec"
        ).stderr
        self.assertIn("--accept-origin ocr-layer", messages)
        self.assertTrue(self.manifest("scan")[0]["regions"][0]["crop"].startswith("unlabelled/"))

    def test_a_recogniser_gives_labels_in_its_own_run_and_erases_no_doubt(self):
        Page(400, 200).text(50, 50, 26, "HARBOUR").save(self.dir / "page.png")
        facts = [{}, {"doubt": "word cut by the box"}, {"text": "old guess", "text_origin": "model"}]
        self.records([{"points": box(*FIRST), **more} for more in facts])
        self.assertEqual(self.samples("labels.jsonl", "--recognizer", "builtin"), ["HARBOUR"])
        doubted = self.manifest("set")[0]["regions"][1]
        self.assertEqual((doubted["text"], doubted["doubt"]), ("HARBOUR", "word cut by the box"))
        self.assertEqual(self.samples(self.records(*self.manifest("set"))), [])

    def test_a_review_that_is_half_confirmed(self):
        guess = {"points": box(*FIRST), "text_origin": "model"}
        self.records(
            *({"image": self.blank(f"{name}.png"), "regions": [guess | {"text": name}]} for name in ("one", "two"))
        )
        self.ocrprep("review", "labels.jsonl", "-o", "july")
        (line,) = [line for line in (self.dir / "july/Cache.cach").read_text().splitlines() if '"one"' in line]
        self.write("july/Label.txt", line)
        self.assertEqual(self.samples("july"), ["one"])
        self.assertEqual(self.samples("july", "--accept-origin", "model"), ["one", "two"])
        regions = self.crop("july", "--layout", "paddle-det")
        self.assertEqual([region.get("skipped") for region in regions], [None, "not confirmed"])
        self.assertEqual(len((self.dir / "out/train.txt").read_text().splitlines()), 1)


class RoundTrips(OriginTest):
    def test_an_origin_holds_until_a_person_changes_the_text(self):
        for name in TAGGED_FORMATS:
            with self.subTest(name):
                self.ocrprep("convert", "labels.jsonl", "--to", name, "-o", name)
                self.assertEqual(self.origins(name, "page.png"), ORIGINS)
                (path,) = (path for path in (self.dir / name).iterdir() if not path.name.startswith("."))
                path.write_text(path.read_text().replace("by model", "by me"))
                self.assertEqual(
                    self.origins(name, "page.png")[2:], ["ocr-layer", "model" if name == "jsonl" else "labels"]
                )

    def test_a_format_with_no_room_for_it_says_so(self):
        for name in "tsv", "icdar2015":
            self.assertIn("origins of texts: 2", self.ocrprep("convert", "labels.jsonl", "--to", name).stderr)
        self.ocrprep("convert", "labels.jsonl", "--to", "tesseract-tsv", "-o", "out")
        self.assertEqual(self.origins("out", "page.png"), ["labels", "labels", "model", "model"])

    def test_a_folder_keeps_the_origins_beside_a_format_with_no_room_for_them(self):
        for name in "tsv", "icdar2015", "icdar2013":
            with self.subTest(name):
                result = self.ocrprep("convert", "labels.jsonl", "--to", name, "-o", name)
                self.assertNotIn("origins of texts", result.stderr)
                self.assertEqual(self.origins(name, "page.png"), ORIGINS)
                (path,) = (path for path in (self.dir / name).iterdir() if not path.name.startswith("."))
                path.write_text(path.read_text().replace("by model", "by me"))
                self.assertEqual(self.origins(path, "page.png")[2:], ["ocr-layer", "labels"])
        self.records([{"points": box(*FIRST), "text": "by ocr-layer"}])
        self.ocrprep("convert", "labels.jsonl", "--to", "icdar2015", "-o", "icdar2015", "--overwrite")
        self.assertEqual(self.origins("icdar2015", "page.png"), ["labels"])

    def test_a_printed_listing_takes_its_origins_from_the_manifest(self):
        printed = self.ocrprep("crop", "--labels", "labels.jsonl", "-o", "out").stdout
        self.assertEqual(self.origins(self.write("out.tsv", printed)), ORIGINS)
        self.assertEqual(self.origins(self.write("out.tsv", printed.replace("by model", "by me")))[3], "labels")

    def test_a_printed_reading_is_a_guess(self):
        Page(400, 200).text(50, 50, 26, "HARBOUR").save(self.dir / "page.png")
        listing = self.write("read.tsv", self.ocrprep("read", "page.png", "-f", "tsv").stdout)
        self.assertEqual(self.samples(listing), [])
        self.assertEqual(self.samples(listing, "--accept-origin", "model"), ["HARBOUR"])

    def test_ticking_the_flag_in_labelme_confirms_a_page(self):
        written = json.loads(self.ocrprep("convert", "labels.jsonl", "--to", "labelme").stdout)
        self.assertEqual(written["flags"], {"confirmed": False})
        self.assertEqual(
            self.origins(self.write("page.json", written | {"flags": {"confirmed": True}})), ["labels"] * 4
        )

    def test_what_other_programs_say_of_their_texts(self):
        step = "<OCRProcessing><ocrProcessingStep><softwareName>{}</softwareName></ocrProcessingStep></OCRProcessing>"
        metadata = '<Creator>prov=READ-COOP:name=PyLaia@TranskribusPlatform</Creator><TranskribusMetadata status="{}"/>'
        line, read_word = page_block(page_line("a")), page_word("a", FIRST, 'conf="0.5"')
        result = {"value": {"x": 1, "y": 1, "width": 9, "height": 9, "text": ["a"]}}
        proposal = 'page.png\t[{"transcription": "a", "points": [[1,1],[9,1],[9,9],[1,9]]}]'
        for name, content, origin in [
            ("a.xml", alto(alto_block(string("a")), description=step.format("ABBYY FineReader")), "model"),
            ("a.xml", alto(alto_block(string("a")), description=step.format("Transkribus")), "labels"),
            ("a.xml", alto(alto_block(string("a", attributes='WC="0.5"'), attributes='CS="true"')), "labels"),
            ("a.xml", page_xml(line, metadata=metadata.format("IN_PROGRESS")), "model"),
            ("a.xml", page_xml(line, metadata=metadata.format("GT")), "labels"),
            ("a.xml", page_xml(page_block(page_line("a", inside=read_word))), "model"),
            ("a.xml", page_xml(page_block(page_line("corrected", inside=read_word))), "labels"),
            (
                "a.xml",
                hocr(hocr_page(span("ocr_line", "a")), head='<meta name="ocr-system" content="OCRopus">'),
                "model",
            ),
            ("a.json", [{"data": {"ocr": "page.png"}, "predictions": [{"result": [result]}]}], "model"),
            ("a.json", [{"data": {"ocr": "page.png"}, "annotations": [{"result": [result]}]}], "labels"),
            ("Cache.cach", proposal, "model"),
            ("system_results.txt", proposal, "model"),
            ("res_page.txt", "1,1,9,1,9,9,1,9,a", "model"),
        ]:
            with self.subTest(content):
                self.assertEqual(self.origins(self.write(name, content)), [origin])
