"""Parts of label files and folders that other programs make and ocrprep does not."""

import json

from labelled import LabelsTest, box

BOX = box(10, 10, 90, 30)


class RareLabels(LabelsTest):
    def setUp(self):
        super().setUp()
        self.blank()

    def test_doctr_by_class_and_by_two_corners(self):
        polygons = {"title": [[[10, 10], [90, 30]]], "note": [box(10, 50, 90, 70)]}
        regions = self.regions(self.write("labels.json", {"page.png": {"polygons": polygons}}))
        self.assertEqual([region["type"] for region in regions], ["title", "note"])
        self.assertEqual([region["points"] for region in regions], [BOX, box(10, 50, 90, 70)])

    def test_page_xml_regions_without_lines_are_counted(self):
        region = '<TextRegion id="r"><Coords points="10,10 90,10 90,30 10,30"/></TextRegion>'
        (page,) = self.read(self.write("a.xml", f'<PcGts><Page imageFilename="page.png">{region}</Page></PcGts>'))
        self.assertIn("have no lines, and were not read: 1", str(page["warnings"]))

    def test_xml_that_nests_without_end(self):
        self.assertIn("nest more than", self.refusal(self.write("a.xml", "<PcGts>" + 100_000 * "<Page>"), status=None))

    def test_a_folder_with_hidden_files_and_links(self):
        for name in "labels/b.jsonl", "labels/.hidden.jsonl", "elsewhere/c.jsonl":
            self.records([{"points": BOX, "text": name}], name=name)
        (self.dir / "labels/a").symlink_to("../elsewhere")
        (self.dir / "labels/loop").symlink_to(".")
        (self.dir / "labels/dead.jsonl").symlink_to("nowhere")
        texts = [page["regions"][0]["text"] for page in self.read("labels", "page.png")]
        self.assertEqual(texts, ["elsewhere/c.jsonl", "labels/b.jsonl"])

    def test_texts_that_cannot_be_for_this_page_are_not_taken(self):
        words = {"source": "page.png", "width": 400, "height": 200, "regions": [{"points": BOX, "text": "Lot"}]}
        labels = self.records([{"points": BOX}])
        for doubt, records in {
            "no word boxes for this page": [words | {"source": "other.png"}],
            "not a PDF": None,
        }.items():
            with self.subTest(doubt):
                source = self.records(*records, name="words.jsonl") if records else "pdf"
                (region,) = self.crop(labels, "--text-from", source, "--overwrite", status=2 if records else 0)
                self.assertNotIn("text", region)
                self.assertIn(doubt, json.dumps(self.manifest("out")))


class PaddedCells(LabelsTest):
    def test_no_break_spaces_around_a_cell_are_not_its_text(self):
        self.blank()
        for content in (
            '1, 1, 90, 40,~"a,~b"~',
            '1,~1,~90,~40,~"a,~b"',
            '1,1,90,1,90,40,1,40,0,~"a,~b"',
            'xmin,ymin,text,xmax,ymax\n1,1,~"a,~b",90,40',
        ):
            (region,) = self.regions(self.write("gt_page.txt", content.replace("~", "\u00a0")))
            self.assertEqual(region["text"], "a,\u00a0b", content)

    def test_a_text_keeps_its_own(self):
        self.blank()
        texts = ["\u00a0a", "b\u00a0"]
        self.records([{"points": box(1, 1, 90, 40), "text": text} for text in texts])
        self.ocrprep("convert", "labels.jsonl", "--to", "icdar2015", "-o", "out")
        self.assertEqual([region["text"] for region in self.regions("out", "page.png")], texts)
