"""Every label format: there and back, as other programs write it, as people save it, and damaged."""

import base64
import csv
import io
import json
import math
import random
import re

from labelled import LabelsTest, box

# What each format holds, and how many pixels a corner may move.
FORMATS = {
    "jsonl": ("text score type ignore polygon tilt empty", 0),
    "tsv": ("text score tilt", 0),
    "paddle": ("text score type ignore polygon tilt empty", 0),
    "ppocrlabel": ("text score type ignore polygon tilt empty", 0),
    "coco": ("text score type ignore polygon tilt empty", 0),
    "labelme": ("text score ignore polygon tilt empty", 0),
    "label-studio": ("text score type ignore polygon tilt empty", 0.3),
    "doctr": ("tilt", 0),
    "page": ("text score type polygon tilt empty", 0.5),
    "alto": ("text type polygon tilt empty", 0.5),
    "hocr": ("words polygon tilt empty", 0.5),
    "tesseract-tsv": ("words empty", 0.5),
    "yolo-obb": ("type tilt empty", 0),
    "icdar2015": ("line ignore tilt empty", 0.5),
    "icdar2013": ("line ignore empty", 0.5),
}
TEXTS = [
    "a\tb",
    "\nlead",
    "cr\r\nlf",
    '"',
    '"both"',
    "\\",
    "1,000",
    "<&>'",
    "😀",
    " pad ",
    "true null",
    "0.95",
    "0.5,x",
]
TEXTS += ["汉字", "Latin,x", "e\u0301", "]]>", "\\n", "[]", "&amp;", "a  b", "\u2028", "12 34 56 78 90", "Lot 7, €5"]
LOT = {"points": box(40, 20, 200, 60), "text": "Lot 7, €5", "text_origin": "labels"}
LOT_LINE = "40,20,200,20,200,60,40,60,Lot 7, €5\n"
LOT_JSON = '[{"transcription": "Lot 7, €5", "points": [[40,20],[200,20],[200,60],[40,60]]}]'


def spreadsheet(rows, delimiter, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    return text.getvalue()


def random_region(rng):
    x, y, angle = rng.uniform(100, 300), rng.uniform(85, 115), math.radians(rng.choice([0, rng.uniform(-40, 40)]))
    length, height = rng.uniform(30, 70), rng.uniform(4, 12)
    shape = box(-length, -height, length, height)
    if rng.random() < 0.2:
        shape = [shape[0], [0, -height - 9], shape[1], shape[2], [0, height - 9], shape[3]]
    cos, sin = math.cos(angle), math.sin(angle)
    region = {"points": [[round(x + u * cos - v * sin, 1), round(y + u * sin + v * cos, 1)] for u, v in shape]}
    choices = {"text": TEXTS, "score": [0.5, 0.975, 1], "type": ["heading", "a&b"]}
    region |= {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.8}
    return {"points": region["points"], "ignore": True} if rng.random() < 0.1 else region


def expected_text(region, holds):
    text = region.get("text", "")
    if "line" in holds:
        return text.replace("\r", " ").replace("\n", " ")
    if "words" in holds:
        return " ".join(word.decode() for word in text.encode().split())
    return text if "text" in holds else ""


def expected_shape(region, holds):
    if "tilt" not in holds:
        xs, ys = zip(*region["points"], strict=True)
        return box(min(xs), min(ys), max(xs), max(ys))
    return region.get("polygon", region["points"]) if "polygon" in holds else region["points"]


class RoundTrip(LabelsTest):
    def test_the_table_above_has_every_format(self):
        listed = [line.split()[0] for line in self.ocrprep("convert", "--list").stdout.splitlines()]
        self.assertCountEqual(listed, FORMATS)
        described = self.ocrprep("convert", "--help").stdout
        self.assertEqual([name for name in listed if name not in described], [])

    def test_random_pages_through_every_format_and_back(self):
        rng = random.Random(5)
        names = [self.blank(f"scans/{i:02} größe.v2, 50%.png") for i in range(12)]
        pages = [{"image": name, "regions": [random_region(rng) for _ in range(i)]} for i, name in enumerate(names)]
        self.write("labels.jsonl", b"\xef\xbb\xbf" + (self.dir / self.records(*pages)).read_bytes())
        before = self.read("labels.jsonl")
        for name, (holds, tolerance) in FORMATS.items():
            with self.subTest(name):
                self.ocrprep("convert", "labels.jsonl", "--to", name, "-o", name)
                after = {page["source"].split("/")[-1]: page for page in self.read(name, "scans")}
                for page in before:
                    self.compare(page, after.get(page["source"].split("/")[-1]), holds.split(), tolerance)

    def compare(self, page, again, holds, tolerance):
        kept = [region for region in page["regions"] if "ignore" in holds or not region.get("ignore")]
        if not kept and "empty" not in holds:
            return self.assertIsNone(again)
        self.assertEqual((again["width"], again["height"]), (400, 200))
        for region, other in zip(kept, again["regions"], strict=True):
            self.assertEqual(other.get("text", ""), expected_text(region, holds))
            for key in ("score", "type", "ignore"):
                self.assertEqual(other.get(key), region.get(key) if key in holds else None, key)
            if "polygon" in region and "tilt" not in holds:
                continue
            shape = other.get("polygon", other["points"])
            for point, moved in zip(expected_shape(region, holds), shape, strict=True):
                self.assertLessEqual(max(abs(a - b) for a, b in zip(point, moved, strict=True)), tolerance + 1e-6)

    def test_what_a_format_cannot_hold_is_counted(self):
        self.blank()
        tilted = {"points": [[10, 10], [90.5, 20], [88, 40], [8, 30]], "text": "a\nb", "score": 0.5, "type": "title"}
        marked = {"points": box(1, 1, 9, 9), "ignore": True}
        self.records([tilted, marked, {"points": box(-5, 50, 60, 70), "text": "###"}])
        wanted = {
            "icdar2013": ["scores of regions: 1", "types: 1", "tilted boxes: 1", "fractions of a pixel: 1", "###: 1"],
            "icdar2015": ["characters or spacing: 1 texts changed"],
            "tsv": ["types: 1", "ignored: 1 left out"],
            "yolo-obb": ["transcriptions: 2", "ignored: 1 left out", "off the page: 1"],
        }
        for name, losses in wanted.items():
            messages = self.ocrprep("convert", "labels.jsonl", "--to", name).stderr
            for loss in losses:
                self.assertIn(loss, messages)
        self.assertNotIn("cannot hold", self.ocrprep("convert", "labels.jsonl", "--to", "jsonl").stderr)

    def test_ppocrlabel_gets_nothing_that_it_would_rewrite(self):
        self.blank("scans/page.png")
        self.records(
            {"image": "scans/page.png", "regions": [{**LOT, "text": "true/\null\true😀"}, {"points": LOT["points"]}]}
        )
        key, regions = self.ocrprep("convert", "labels.jsonl", "--to", "ppocrlabel").stdout.rstrip("\n").split("\t")
        self.assertEqual(key, "scans/page.png")
        for word in ("true", "null", "\\/", "\\ud"):
            self.assertNotIn(word, regions)
        self.assertEqual(
            [region["transcription"] for region in json.loads(regions)], ["true/\null\true😀", "TEMPORARY"]
        )

    def test_pages_of_one_name_get_files_of_their_own(self):
        size = {"width": 400, "height": 200, "regions": [LOT]}
        self.records(
            *({"source": name, "page": n, **size} for name, n in [("a/x.tif", 1), ("a/x.tif", 2), ("b/x.png", 1)])
        )
        self.assertIn("1 given a number", self.ocrprep("convert", "labels.jsonl", "--to", "page", "-o", "out").stderr)
        self.assertEqual(
            sorted(path.name for path in (self.dir / "out").glob("[!.]*")), ["x-2.xml", "x.xml", "x_p2.xml"]
        )
        self.assertIn("-o DIR", self.ocrprep("convert", "labels.jsonl", "--to", "page", status=2).stderr)


class Dialects(LabelsTest):
    def setUp(self):
        super().setUp()
        self.blank()

    def test_icdar(self):
        for line in ['40 20 200 60 "Lot 7, €5"', '40, 20, 200, 60, "Lot 7, €5"', LOT_LINE]:
            (page,) = self.read(self.write("gt_page.txt", line))
            self.assertEqual((page["source"], page["regions"]), ("page.png", [LOT]))
        self.assertEqual(self.regions(self.write("gt_page.txt", "")), [])

    def test_files_that_look_like_icdar(self):
        self.write("gt_page.txt", LOT_LINE.replace("Lot", "Latin,Lot") + "1,1,9,1,9,9,1,9,None,###\n")
        first, second = self.regions("gt_page.txt")
        self.assertEqual((first, second["ignore"]), ({**LOT, "type": "Latin"}, True))
        for line in ("0,0,5,0,9,0,9,9,5,9,0,9,####six corners", "0 0 749 860 47 105 -0.048"):
            self.assertIn("more than ICDAR's", self.refusal(self.write("gt_page.txt", line)))

    def test_icdar_score_or_price(self):
        self.write("res_page.txt", "40,20,200,20,200,60,40,60,0.95\n")
        self.assertIn("--icdar-fields", self.refusal("res_page.txt"))
        self.assertEqual(self.regions("res_page.txt", "--icdar-fields", "text")[0]["text"], "0.95")
        self.assertEqual(
            self.regions("res_page.txt", "--icdar-fields", "score"), [{"points": LOT["points"], "score": 0.95}]
        )

    def test_ppocrlabel_folder(self):
        proposal = LOT_JSON.replace("Lot 7, €5", "待识别")
        self.write("scans/Label.txt", f"renamed/a.png\t{LOT_JSON}\n")
        self.write("scans/Cache.cach", f"renamed/a.png\t{proposal}\nrenamed/b.png\t{proposal}\n")
        self.write("scans/fileState.txt", "renamed/a.png\t1\n")
        confirmed, proposed = self.read("scans")
        self.assertEqual((confirmed["regions"], proposed["regions"]), ([LOT], [{"points": LOT["points"]}]))
        self.assertIn("nobody has confirmed", proposed["warnings"][0])

    def test_coco_masks_and_dialects(self):
        image = {"id": "k", "file_name": "page.png", "width": 400, "height": 200}
        word = {"image_id": "k", "bbox": [40, 20, 160, 40], "utf8_string": "Lot 7, €5"}
        masked = {"images": [image], "annotations": [{**word, "segmentation": {"counts": "x", "size": [200, 400]}}]}
        for document in (masked, {"imgs": {"k": image}, "anns": {"1": word}}):
            self.assertEqual(self.regions(self.write("coco.json", document)), [LOT])

    def test_labelme_with_its_image_inside(self):
        shape = {
            "label": "price",
            "description": "Lot 7, €5",
            "shape_type": "rectangle",
            "points": [[200, 60], [40, 20]],
        }
        circle = {"label": "x", "shape_type": "circle", "points": [[50, 50], [60, 60]]}
        data = base64.b64encode((self.dir / "page.png").read_bytes()).decode()
        self.write("a.json", {"imagePath": "..\\gone.png", "imageData": data, "shapes": [shape, circle]})
        first, second = self.crop("a.json", status=1)
        self.assertEqual((first["points"], first["text"], first["type"]), (LOT["points"], LOT["text"], "price"))
        self.assertTrue((self.dir / "out" / first["crop"]).is_file())
        self.assertEqual(second["skipped"], "not a box or polygon")

    def test_label_studio_export_with_a_turned_rectangle(self):
        value = {"x": 50, "y": 10, "width": 25, "height": 10, "rotation": 90}
        result = {"id": "a", "original_width": 400, "original_height": 200, "type": "rectangle", "value": value}
        text = {**result, "type": "textarea", "value": {**value, "text": ["down"]}}
        work = [{"result": [result, text]}, {"was_cancelled": True, "result": []}]
        task = {"data": {"ocr": "/data/upload/3/0a1b2c3d-page.png"}, "annotations": work, "predictions": [7]}
        (page,) = self.read(self.write("export.json", [task]))
        self.assertEqual((page["source"], page["regions"][0]["text"]), ("page.png", "down"))
        self.assertEqual(page["regions"][0]["points"], [[200, 20], [200, 120], [180, 120], [180, 20]])

    def test_yolo_tree(self):
        self.blank("set/images/train/a.JPG.png")
        self.write("set/labels/train/a.JPG.txt", "1 0.1 0.1 0.5 0.1 0.5 0.3 0.1 0.3\n")
        self.assertEqual(self.regions("set/labels"), [{"points": LOT["points"], "type": "1"}])
        self.assertIn("not in pixels", self.refusal(self.write("lost.txt", "0 0.1 0.1 0.5 0.1 0.5 0.3 0.1 0.3\n")))

    def test_yolo_level_boxes_and_polygons(self):
        lines = ["0 0.3 0.2 0.4 0.2", "0 0.3 0.2 0.4 0.2 0.75", "0 0.1 0.1 0.3 0.05 0.5 0.1 0.5 0.3 0.1 0.3"]
        level, predicted, outlined = self.regions(self.write("page.txt", "\n".join(lines)))
        self.assertEqual((level, predicted), ({"points": LOT["points"]}, {"points": LOT["points"], "score": 0.75}))
        self.assertEqual(outlined["polygon"], [[40, 20], [120, 10], [200, 20], [200, 60], [40, 60]])

    def test_page_xml_of_2010_with_a_reading_order(self):
        points = "".join(f'<p:Point x="{x}" y="{y}"/>' for x, y in LOT["points"][::-1])
        line = f"<p:TextLine><p:Coords>{points}</p:Coords>{{}}</p:TextLine>"
        text = '<p:TextEquiv index="{}"><p:Unicode>{}</p:Unicode></p:TextEquiv>'
        heading = line.format(text.format(2, "no") + text.format(1, "größe"))
        document = f"""<?xml version="1.0" encoding="ISO-8859-1"?><p:PcGts xmlns:p="u"><p:Page imageFilename="page.png">
            <p:ReadingOrder><p:OrderedGroup><p:RegionRefIndexed index="1" regionRef="a"/>
            <p:RegionRefIndexed index="0" regionRef="b"/></p:OrderedGroup></p:ReadingOrder>
            <p:TextRegion id="a" type="heading">{heading}</p:TextRegion>
            <p:TableRegion id="b"><p:TextRegion>{line.format(text.format(0, "cell"))}</p:TextRegion></p:TableRegion>
            </p:Page></p:PcGts>"""
        regions = self.regions(self.write("old.xml", document.encode("latin-1")))
        self.assertEqual([(r["text"], r.get("type")) for r in regions], [("cell", None), ("größe", "heading")])
        self.assertEqual(regions[0]["points"], LOT["points"])

    def test_alto_in_tenths_of_a_millimetre(self):
        word = '<String CONTENT="{}" HPOS="{}" VPOS="40" WIDTH="100" HEIGHT="80" WC="{}"/>'
        self.write("page.xml", f"""<alto><Description><MeasurementUnit>mm10</MeasurementUnit></Description><Layout>
            <Page WIDTH="800" HEIGHT="400" PHYSICAL_IMG_NR="57"><TextLine HPOS="80" VPOS="40" WIDTH="320" HEIGHT="80"
            BASELINE="110">{word.format("a", 80, 1)}<SP/>{word.format("hy", 300, 0.5)}<HYP CONTENT="-"/></TextLine>
            </Page></Layout></alto>""")  # fmt: skip
        line = {"points": LOT["points"], "text": "a hy-", "text_score": 0.75, "text_origin": "model"}
        words = [(box(40, 20, 90, 60), "a", 1), (box(150, 20, 200, 60), "hy-", 0.5)]
        line["words"] = [{"points": points, "text": text, "text_score": score} for points, text, score in words]
        self.assertEqual(self.regions("page.xml"), [line])
        self.assertEqual([word["text"] for word in self.regions("page.xml", "--level", "word")], ["a", "hy-"])

    def test_hocr_that_is_not_xml(self):
        self.blank("a;b.png")
        document = """<HTML><meta charset=utf-8><body><div class=ocr_page title='image "a;b.png"; bbox 0 0 400 200'>
            <p><span class="x ocr_header" title="bbox 40 20 200 60">
            <span class='ocrx_word' title='bbox 40 20 90 60'><b>L</b>ot</span><br>
            <span class=ocrx_word title="bbox 99 20 200 60">&euro;5</span></span></div></body>"""
        self.write("a.html", document)
        words = [{"points": box(40, 20, 90, 60), "text": "Lot"}, {"points": box(99, 20, 200, 60), "text": "€5"}]
        self.assertEqual(self.regions("a.html"), [{**LOT, "text": "Lot €5", "type": "header", "words": words}])


class AsPeopleSaveThem(LabelsTest):
    def test_marks_line_ends_and_blank_lines_change_nothing(self):
        self.blank()
        self.records([LOT, LOT])
        for name in FORMATS:
            clean = self.ocrprep("convert", "labels.jsonl", "--to", name).stdout
            wanted = self.regions(self.write("page.txt", clean), "page.png")
            for saved in (
                "\ufeff" + clean.replace("\n", "\r\n"),
                "\n" + clean.replace("\n", "\r \r"),
                clean.rstrip("\n"),
            ):
                with self.subTest(name, saved=saved[:20]):
                    self.assertEqual(self.regions(self.write("page.txt", saved), "page.png"), wanted)

    def test_encodings(self):
        self.blank()
        self.records([LOT])
        for name in FORMATS:
            clean = self.ocrprep("convert", "labels.jsonl", "--to", name).stdout
            wanted = self.regions(self.write("page.txt", clean), "page.png")
            ways = [(("\ufeff" + clean).encode(encoding), []) for encoding in ("utf-16-le", "utf-16-be", "utf-32-le")]
            ways += [(clean.encode("cp1252"), ["--encoding", "windows-1252"])]
            for declared in ("windows-1252", "GB18030", "UTF-16") if "UTF-8" in clean else ():
                ways += [(re.sub("(?i)utf-8", declared, clean).encode(declared), [])]
            for saved, options in ways:
                with self.subTest(name, saved=saved[:50]):
                    self.assertEqual(self.regions(self.write("page.txt", saved), "page.png", *options), wanted)

    def test_tables_that_went_through_a_spreadsheet(self):
        self.blank()
        texts = ['say "no", twice', '"quoted"', "plain"]
        self.records([{**LOT, "text": text} for text in texts])
        for name in "tsv", "tesseract-tsv":
            clean = self.ocrprep("convert", "labels.jsonl", "--to", name).stdout
            rows = [line.split("\t") for line in clean.splitlines()]
            reversed_with_an_index = [[i or "", *row[::-1]] for i, row in enumerate(rows)]
            tables = [(rows, csv.QUOTE_MINIMAL), (rows, csv.QUOTE_ALL)]
            tables += [(reversed_with_an_index, csv.QUOTE_MINIMAL)] if name == "tesseract-tsv" else []
            for saved in clean, *(spreadsheet(table, "\t", quoting) for table, quoting in tables):
                with self.subTest(name, saved=saved[:30]):
                    regions = self.regions(self.write("page.tsv", saved), "page.png")
                    self.assertEqual([(r["points"], r["text"]) for r in regions], [(LOT["points"], t) for t in texts])
        rows = [[40, 20, 200, 20, 200, 60, 40, 60, text] for text in texts] + [[""] * 9]
        regions = self.regions(self.write("gt_page.csv", spreadsheet(rows, ",", csv.QUOTE_MINIMAL)))
        self.assertEqual([region["text"] for region in regions], texts)

    def test_stale_paths(self):
        self.blank("moved/a/1.PNG"), self.blank("moved/b/1.png")
        paths = ["C:\\old\\b\\1.png", "/old/a/1.png", "1.png", "c/1.png"]
        self.write("gt/Label.txt", "".join(f"{path}\t{LOT_JSON}\n" for path in paths))
        self.crop("gt/Label.txt", "moved", status=1)
        found, other_case, ambiguous, contradicted = self.manifest("out")
        self.assertEqual((found["source"], other_case["source"]), ("moved/b/1.png", "moved/a/1.PNG"))
        self.assertIn("several images", ambiguous["error"])
        self.assertIn("was not found", contradicted["error"])

    def test_labels_that_name_no_image_belong_to_the_only_one_given(self):
        self.assertEqual(self.read(self.write("out.txt", LOT_LINE), self.blank("scan.png"))[0]["source"], "scan.png")

    def test_messages_give_file_line_and_cause(self):
        cases = [
            ((LOT_LINE + "\n").encode() + LOT_LINE.encode("cp1252"), "line 3: not UTF-8 (byte 0x80)"),
            (LOT_LINE.encode("utf-16-le"), "line 1: not text: it has a zero byte"),
            (LOT_LINE + "1,2,3,4,5,6,7\n", "line 2: the line does not start with 8 coordinates"),
            (f"page.png {LOT_JSON}\n", "line 1: there is no tab"),
            ('{"shapes": [\n{"points": [[1, 2]]},\n]}', "line 3: not valid JSON"),
            ('{"shapes": [{"points": [[1, "2"]]}]}', "shape 1: point 1 is not two numbers"),
            ("<PcGts>\n<Page>\n</PcGts>", "line 3: not valid XML"),
            ('<?xml version="1.0" encoding="klingon"?><alto>', "the encoding 'klingon' is not known"),
            (b"<alto>\n\xe9</alto>", "line 2: not UTF-8 (byte 0xE9)"),
            (b"<html><div class='ocr_page'>\xe9</html>", "not UTF-8 (byte 0xE9)"),
            ('<!DOCTYPE alto SYSTEM "a.dtd"><alto a="&nbsp;"/>', "line 1: its DOCTYPE refers to another file"),
            ('<!DOCTYPE a [<!ENTITY e SYSTEM "e.txt">]><alto>&e;</alto>', "line 1: its DOCTYPE refers to another"),
            ("<html><div class='ocr_page'>" + 300 * "<b>" + "</html>", "elements nest more than 200 deep"),
            ("<html><body><div class='ocr_page'><span", "the file ends early"),
            ('[{"image_id": 1, "bbox": [1, 2, 3, 4]}]', 'there is no list of "images"'),
            ('{\n"source": "a.png",\n"regions": []}', "line 1: records must stand one to a line"),
            ("a.png\t1\t0,0,9,0,9,9,0,9\t\t\ttext\tchecked\n", "line 1: there are more than 6 columns"),
            ("Dear diary\n", "line 1: no label format that ocrprep knows starts with 'Dear diary'"),
            ("1|1|9|1|9|9|1|9\n", "line 1: no label format that ocrprep knows starts with '1|1|9|1|9|9|1|9'; each row"),
            ("level,page_num,word_num\n", "line 1: the columns must have tabs between them"),
            ("level\tpage_num\tword_num\n", 'line 1: there is no column "left"'),
        ]
        for content, message in cases:
            self.assertIn("bad.txt: " + message, self.refusal(self.write("bad.txt", content)))

    def test_a_bad_line_or_file_spoils_only_itself(self):
        self.write("gt/Label.txt", f"a.png\t{LOT_JSON}\nb.png\t[{{\nc.png\t{LOT_JSON}\n")
        self.write("gt/gt_d.txt", "oops\n"), self.write("gt/notes.txt", "hello\n")
        result = self.ocrprep("convert", "gt", "--to", "tsv", status=1)
        self.assertEqual([line.split("\t")[0] for line in result.stdout.splitlines()], ["a.png", "c.png"])
        for message in ("Label.txt: line 2: not valid JSON", "gt_d.txt: line 1", "notes.txt was not read", "2 failed"):
            self.assertIn(message, result.stderr)

    def test_a_named_format_and_standard_input(self):
        self.assertEqual(self.regions("-", "--from", "icdar2015", stdin=LOT_LINE.encode()), [LOT])
        self.assertIn("icdar2015", self.refusal("-", "--from", "icdar"))
