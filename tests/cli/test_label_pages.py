"""Which image, which page of it and which of its pixels a label means; and label files that are left out."""

import json

from image_files import pdf, scanned_page, tiff
from labelled import LabelsTest, box
from markup import FIRST, SECOND, alto, alto_block, hocr, hocr_page, page_block, page_line, page_xml, span, string
from support import Page

WHITE = (400, 200, b"\xff" * 400 * 200, {})
BLOCK = alto_block(string("text"))
ROW = "40,20,200,20,200,60,40,60,text here\n"


def paddle(image, text="text", corners=FIRST):
    return f"{image}\t{json.dumps([{'transcription': text, 'points': box(*corners)}])}\n"


class PageNumbers(LabelsTest):
    def places(self, *arguments, **options):
        self.crop(*arguments, "--overwrite", **options)
        return [(page["source"], None if "error" in page else page["page"]) for page in self.manifest("out")]

    def test_numbers_that_count_through_a_book_of_single_images(self):
        page = Page(400, 200).text(50, 50, 30, "Fjord")
        self.write("0087.tif", tiff((400, 200, page.pixels(), {}))), self.write("b.tif", tiff(WHITE))
        self.write("0087.xml", alto(alto_block(string("Fjord")), image="0087.tif", first=87))
        self.write(
            "book.hocr",
            hocr(*(hocr_page(span("ocr_line", "x"), name, n) for n, name in enumerate(["0087.tif", "b.tif"]))),
        )
        self.assertEqual(self.places("0087.xml"), [("0087.tif", 1)])
        self.assertEqual(self.places("book.hocr"), [("0087.tif", 1), ("b.tif", 1)])
        self.assertEqual(self.detect("0087.tif", "--text-from", "0087.xml")[0]["regions"][0]["text"], "Fjord")
        self.records({"source": "0087.tif", "regions": [{"points": box(*FIRST)}]})
        for _ in "with the image", "without it":
            self.assertRegex(self.ocrprep("eval", "--labels", "0087.xml", "labels.jsonl").stdout, r"F1 +1\.0")
            (self.dir / "0087.tif").unlink(missing_ok=True)

    def test_numbers_of_a_documents_pages(self):
        self.write("doc.tif", tiff(WHITE, WHITE, WHITE))
        line = hocr_page(span("ocr_line", "x"), "doc.tif")
        for content, numbers in [
            (alto(BLOCK, image="doc.tif", first=3), [3]),
            (alto(BLOCK, BLOCK, image="doc.tif", first=0), [1, 2]),
            (alto(BLOCK, BLOCK, image="doc.tif", first=2), [2, 3]),
            (hocr(line, line), [1, 2]),
        ]:
            self.assertEqual(self.places(self.write("a.xml", content)), [("doc.tif", number) for number in numbers])

    def test_several_pages_that_name_one_single_image(self):
        self.blank()
        self.write("book.xml", alto(BLOCK, BLOCK, first=0))
        self.assertEqual(self.places("book.xml", status=1), [("page.png", 1), ("page.png", None)])
        self.assertIn("book.xml has several pages for this one image", self.messages)

    def test_a_later_page_comes_back_as_that_page(self):
        self.write("doc.tif", tiff(WHITE, WHITE))
        self.records(*({"source": "doc.tif", "page": n, "regions": [{"points": box(*FIRST)}]} for n in (1, 2)))
        for name in "page", "paddle", "ppocrlabel", "alto", "hocr", "labelme", "icdar2015":
            self.ocrprep("convert", "labels.jsonl", "--to", name, "-o", name)
            self.assertEqual([number for _, number in self.places(name)], [1, 2], name)
        self.write("doc_p2.xml", page_xml(page_block(page_line("x")), image="doc.tif"))
        self.assertEqual(self.places("doc_p2.xml"), [("doc.tif", 2)])

    def test_two_labels_for_a_document_that_name_no_page(self):
        self.write("doc.tif", tiff(WHITE, WHITE))
        self.assertEqual(self.places(self.write("Label.txt", 2 * paddle("doc.tif")), status=1)[1], ("doc.tif", None))
        self.assertIn("which of its pages", self.messages)


class Pdfs(LabelsTest):
    def test_labels_for_another_resolution_are_scaled(self):
        self.write("a.pdf", pdf(scanned_page(400, 200, WHITE[2], dpi=100)))
        record = {"source": "a.pdf", "width": 200, "height": 100, "regions": [{"points": box(20, 10, 100, 30)}]}
        self.assertEqual(self.crop(self.records(record), "--dpi", 100)[0]["points"], box(*FIRST))
        self.assertIn("they were scaled", self.messages)
        self.assertIn(
            "--size-mismatch", self.ocrprep("crop", "--labels", self.records(record | {"height": 200}), status=1).stderr
        )


class Faxes(LabelsTest):
    def test_labels_on_stored_pixels_are_stretched_with_the_page(self):
        self.write("fax.tif", tiff((400, 100, b"\xff" * 400 * 100, {"x_dpi": 200, "y_dpi": 100})))
        stored = (40, 50, 200, 70)
        self.write("Label.txt", paddle("fax.tif", corners=stored))
        self.assertIn("--label-frame stored or displayed", self.refusal("Label.txt"))
        self.assertEqual(self.crop("Label.txt", "--label-frame", "stored")[0]["points"], box(*SECOND))
        self.assertEqual(self.regions("Label.txt", "--label-frame", "displayed")[0]["points"], box(*stored))
        self.assertEqual(
            self.regions(self.write("Label.txt", paddle("fax.tif", corners=SECOND)))[0]["points"], box(*SECOND)
        )
        sized = page_xml(page_block(page_line("x", stored)), 'imageWidth="400" imageHeight="100"', image="fax.tif")
        self.assertEqual(self.regions(self.write("fax.xml", sized))[0]["points"], box(*SECOND))


class Folders(LabelsTest):
    def test_a_label_file_that_is_left_out_is_a_failure(self):
        self.blank("gt/a.png"), self.blank("gt/b.png"), self.write("gt/a.txt", ROW)
        for name, content in {
            "b.txt": "Boxes for the second page\n" + ROW,
            "b.json": {"form": []},
            "other.csv": "image,cx,cy,w,h\nb.png,1,2,30,40\n",
            "other.xml": "<annotation><bndbox></bndbox></annotation>",
            "b.hocr": "",
        }.items():
            with self.subTest(name):
                self.assertIn(self.write(f"gt/{name}", content), self.refusal("gt", status=1))
                (self.dir / "gt" / name).unlink()

    def test_other_files_are_named_and_passed_over(self):
        self.blank("gt/page.png"), self.write("gt/page.xml", page_xml(page_block(page_line("text"))))
        (
            self.write("gt/page.txt", "The page's plain text\n"),
            self.write("gt/README.txt", b"Labelled in 2024, caf\xe9\n"),
        )
        self.assertEqual(self.refusal("gt", status=0).count("was not read"), 2)

    def test_a_folder_with_each_page_in_two_formats(self):
        for name in "ab":
            self.write(f"gt/alto/{name}.xml", alto(BLOCK)), self.write(f"gt/page/{name}.xml", page_xml(""))
        messages = self.refusal("gt", "--from", "page", status=0)
        self.assertEqual((messages.count("only page files were read"), messages.count("2 pages converted")), (1, 1))

    def test_a_page_that_was_emptied_in_ppocrlabel(self):
        for name in "abc":
            self.blank(f"pages/{name}.png")
        self.write("pages/Cache.cach", "".join(paddle(f"pages/{name}.png", "guess") for name in "abc"))
        self.write("pages/Label.txt", paddle("pages/a.png", "typed"))
        self.write("pages/batch/Label.txt", "")
        self.write(
            "pages/fileState.txt", "D:\\work\\pages\\a.png\t1\nD:\\work\\pages\\b.png\t1\npages/deleted.png\t1\n"
        )
        pages = [(page["source"], [region["text"] for region in page["regions"]]) for page in self.read("pages")]
        self.assertEqual(pages, [("pages/a.png", ["typed"]), ("pages/b.png", []), ("pages/c.png", ["guess"])])

    def test_the_names_of_yolo_classes(self):
        for n, (labels, list_name, content) in enumerate([
            ("labels", "classes.txt", "\ufeffHandwriting \r\nPrint\r\n"),
            ("labels/train", "data.yaml", "names:\n  1: Print\n  0: Handwriting\n"),
            ("train/labels", "data.yaml", "nc: 2\nnames: ['Handwriting', 'Print']\n"),
            ("obj_train_data", "obj.names", "Handwriting\nPrint\n"),
        ]):  # fmt: skip
            self.write(f"{n}/{labels}/page.txt", "0 0.3 0.6 0.4 0.2\n1 0.3 0.2 0.4 0.2\n")
            self.write(f"{n}/{list_name}", content)
            regions = self.regions(f"{n}/{labels}", self.blank(), "--region-type", "print")
            self.assertEqual([region["points"] for region in regions if "skipped" not in region], [box(*FIRST)])
