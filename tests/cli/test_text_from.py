"""--text-from: a text is right, or it is absent with a reason."""

from articles import HEIGHT, WIDTH, article, line_at, show, text_page
from image_files import pdf, scanned_page
from labelled import LabelsTest, box
from support import Page

LINES = [(30, 300, "The first line, of two."), (30, 287, "Then (a second) one")]


def texts(regions):
    return [region.get("text") or region.get("doubt") for region in regions]


class FromPdf(LabelsTest):
    def found(self, *pages, options=()):
        records = self.detect(self.write("a.pdf", pdf(*pages)), "--text-from", "pdf", *options)
        return [record["regions"] for record in records]

    def test_twenty_pages_of_two_columns(self):
        data, lines = article(20)
        pages = self.detect(self.write("article.pdf", data), "--text-from", "pdf", "--dpi", 150)
        labelled = 0
        for page, page_lines in zip(pages, lines, strict=True):
            for region in (region for region in page["regions"] if "text" in region):
                self.assertEqual((region["text"], region["text_origin"]), (line_at(page_lines, page, region), "pdf"))
                labelled += 1
        self.assertGreaterEqual(labelled, 0.99 * sum(map(len, lines)))

    def test_turned_pages_and_crop_boxes(self):
        turns = {
            0: "",
            90: f"0 1 -1 0 {HEIGHT} 0 cm ",
            180: f"-1 0 0 -1 {WIDTH} {HEIGHT} cm ",
            270: f"0 -1 1 0 0 {WIDTH} cm ",
        }
        pages = [
            text_page(turn + show(LINES), f"/Rotate {degrees}/CropBox[15 20 {WIDTH - 10} {WIDTH - 5}]", (WIDTH, WIDTH))
            for degrees, turn in turns.items()
        ]
        pages.append(text_page(show(LINES), "/Rotate 90"))  # sideways on the displayed page
        for regions in self.found(*pages, options=("--dpi", 150)):
            self.assertCountEqual(texts(regions), [text for _, _, text in LINES])

    def test_words(self):
        (regions,) = self.found(text_page("6 Tw " + show(LINES)), options=("--level", "word"))
        self.assertEqual(texts(regions), " ".join(text for _, _, text in LINES).split())

    def test_a_scan_with_a_hidden_layer_counts_as_machine_read(self):
        picture = Page(600, 150).text(50, 90, 40, "hidden words").pixels()
        hidden = "3 Tr 110 Tz " + show([(24, 28.8, "hidden words")], 20)
        layered, bare = self.found(*(scanned_page(600, 150, picture, 150, over=over) for over in (hidden, "")))
        self.assertEqual(
            [(region["text"], region["text_origin"]) for region in layered], [("hidden words", "ocr-layer")]
        )
        self.assertEqual(texts(bare), ["no text layer"])

    def test_doubts(self):
        """Helvetica at 10 points: "Total 125" ends at x = 71.7 and its full stop at 74.5."""
        rows = {y: show([(30, y, "Total 125.")]) for y in range(380, 200, -20)}
        rows[300] += "80 300 6 6 re f\n"
        rows[280] += "1 g " + show([(80, 280, "white")]) + "0 g\n"
        rows[260] += "20 256.5 200 0.5 re 27 240 0.5 35 re f\n"
        rows[220] = "BT /F 10 Tf 30 220 Td (Total 12) Tj /F 7 Tf 3 Ts (5.) Tj ET\n"
        self.write("a.pdf", pdf(text_page("".join(rows.values()))))
        cases = [
            (380, 78, 10, "Total 125."),
            (360, 71.7, 10, "word cut by the box"),
            (340, 54, 10, "Total"),
            (320, 78, 4, "word cut by the box"),
            (300, 90, 10, "ink with no word"),
            (280, 110, 10, "word with no ink"),
            (260, 78, 10, "Total 125."),
            (220, 78, 10, "Total 125."),
            (100, 78, 10, "no words here"),
        ]
        boxes = [box(25 * 3, 3 * (HEIGHT - y - up), 3 * right, 3 * (HEIGHT - y + 4)) for y, right, up, _ in cases]
        upside_down = boxes[0][2:] + boxes[0][:2]
        self.records({"image": "a.pdf", "regions": [{"points": points} for points in [*boxes, upside_down]]})
        regions = self.crop("labels.jsonl", "--text-from", "pdf", "--dpi", 216)
        self.assertEqual(texts(regions), [case[-1] for case in cases] + ["words out of order"])
        self.assertTrue(all("crop" in region for region in regions))


class FromFiles(LabelsTest):
    def test_word_boxes_in_any_format(self):
        page = Page(400, 200).text(30, 50, 24, "Lot").text(80, 50, 24, "7,").text(30, 150, 24, "unlisted")
        page.save(self.dir / "page.png")
        words = [{"points": ink, "text": text} for ink, text in zip(page.inks[:2], page.texts, strict=False)]
        self.records(words)
        for name in ("jsonl", "hocr", "icdar2015", "tesseract-tsv", "coco"):
            self.ocrprep("convert", "labels.jsonl", "--level", "word", "--to", name, "-o", name)
            (found,) = self.detect("page.png", "--text-from", name)
            self.assertEqual(texts(found["regions"]), ["Lot 7,", "no words here"], name)
            self.assertEqual(found["regions"][0]["text_origin"], "labels")

    def test_right_to_left_words_keep_their_reading_order(self):
        Page(400, 200).box(30, 30, 30, 20).box(70, 30, 30, 20).save(self.dir / "page.png")
        words = [{"points": box(68, 28, 102, 52), "text": "שלום"}, {"points": box(28, 28, 62, 52), "text": "עולם"}]
        self.records(words, name="words.jsonl"), self.records([{"points": box(10, 15, 130, 65)}])
        self.assertEqual(texts(self.crop("labels.jsonl", "--text-from", "words.jsonl")), ["שלום עולם"])

    def test_texts_come_back_by_crop_name(self):
        regions = [{"points": box(10, 10, 90, 40)}] * 2
        self.records(*({"image": self.blank(name), "regions": regions} for name in ("a.png", "b.png")))
        names = [region["crop"] for region in self.crop("labels.jsonl")]
        flat_name = names[1].replace("/p1", "-p1")
        windows_path = "D:\\work\\" + names[2].replace("/", "\\")
        self.write("read.tsv", f'\ufeffout/{names[0]}\tLot 7\t0.9\r\n\r\n{flat_name}\t\f\r\n{windows_path}\t"x"\r\n')
        regions = self.crop("out", "--text-from", "read.tsv", out="labelled")
        self.assertEqual(texts(regions), ["Lot 7", "nothing was read", '"x"', "not in the list of texts"])
        self.assertEqual((regions[0]["text_score"], regions[0]["text_origin"]), (0.9, "model"))

        self.write("fixed.tsv", f'"{names[0]}"\t"Lot ""8"""\n')
        regions = self.crop("labelled", "--text-from", "fixed.tsv", out="fixed")
        self.assertEqual(texts(regions)[::2], ['Lot "8"', '"x"'])
        self.assertIn("keep their own: 1", self.messages)
        self.assertNotIn("fit only if", self.messages)
        self.assertIn("fit only if", self.ocrprep("detect", "a.png", "--text-from", "fixed.tsv").stderr)

    def test_ambiguous_lists_are_refused(self):
        self.blank()
        cases = {
            "a/p1-0001.png\tone\nb.png two\n": "line 2: there is no tab",
            "a/p1-0001.png\tone\nx/a/p1-0001.png\ttwo\n": "line 2: an earlier line",
            'a/p1-0001.png\t"one\ntwo"\t0.9\n': "line 2: a quoted text from an earlier line",
            "p1-0001.png\tone\n": "line 1: p1-0001.png could be a crop of any document",
        }
        for content, message in cases.items():
            result = self.ocrprep("detect", "page.png", "--text-from", self.write("read.tsv", content), status=2)
            self.assertIn("read.tsv: " + message, result.stderr)
