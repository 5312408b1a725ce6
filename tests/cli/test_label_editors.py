"""The fields of editors' and data sets' files that change a crop or its text: COCO, LabelMe, Label Studio, ICDAR."""

import itertools

from labelled import LabelsTest, box

BOX = box(40, 20, 200, 60)
CORNERS = "40,20,200,20,200,60,40,60"


class EditorTest(LabelsTest):
    def setUp(self):
        super().setUp()
        self.blank()


class Coco(EditorTest):
    def file(self, *annotations):
        annotations = [{"image_id": 1, "bbox": [40, 20, 160, 40], **annotation} for annotation in annotations]
        return self.write("coco.json", {"images": [{"id": 1, "file_name": "page.png"}], "annotations": annotations})

    def test_turned_and_other_boxes(self):
        turned = [[140, 20], [140, 180], [100, 180], [100, 20]]
        for annotation, points in [
            ({"bbox": [40, 80, 160, 40], "segmentation": [], "attributes": {"rotation": 90}}, turned),
            ({"bbox": [120, 100, 160, 40, -90], "bbox_mode": 4}, turned),
            ({"bbox": [40, 20, 200, 60], "bbox_mode": 0}, BOX),
        ]:
            self.assertEqual(self.regions(self.file(annotation))[0]["points"], points)

    def test_illegible_words_are_ignored(self):
        marks = [{"utf8_string": "."}, {"utf8_string": "", "legibility": "illegible"}, {"text": "x", "ignore": 1}]
        marks += [{"attributes": {"Text": "x", "illegible": True}}]
        stop = {"utf8_string": ".", "legibility": "legible", "bbox": [40, 100, 20, 20]}
        self.assertEqual(self.samples(self.file(*marks, stop)), ["."])
        self.records([{"points": box(40, 100, 60, 120)}])
        self.assertRegex(self.ocrprep("eval", "--labels", "coco.json", "labels.jsonl").stdout, r"recall +1\.0")

    def test_what_is_not_understood_is_reported(self):
        (page,) = self.read(self.file({"attributes": {"ocr": "Lot 7"}}, {"bbox": [], "keypoints": [1, 2, 2]}), status=1)
        self.assertIn('attribute "ocr" was not read', page["warnings"][0])
        self.assertEqual(page["regions"][1]["skipped"], "not a box or polygon")


class LabelMe(EditorTest):
    def file(self, *shapes):
        shapes = [{"label": shape} if isinstance(shape, str) else shape for shape in shapes]
        return self.write("page.json", {"imagePath": "page.png", "shapes": [{"points": BOX, **s} for s in shapes]})

    def test_a_class_is_no_text(self):
        self.assertEqual(self.texts(self.file("word", "word", "line")), [None] * 3)
        self.assertEqual(self.texts(self.file("word", {"label": "word", "description": "Lot"})), [None, "Lot"])
        self.assertEqual(self.texts(self.file({"label": "price", "text": "€5"})), ["€5"])

    def test_a_file_that_could_mean_either_is_refused(self):
        remarked = ["Invoice", {"label": "Total", "description": "blurry, check again"}, "Thanks"]
        for shapes in ["plate", "plate"], ["question", "answer"] * 3, remarked:
            self.assertIn("--labelme-text", self.refusal(self.file(*shapes)))
        self.assertEqual(self.texts("page.json", "--labelme-text", "label"), ["Invoice", "Total", "Thanks"])
        self.ocrprep("eval", "--labels", "page.json", "page.json")

    def test_our_own_files_are_never_in_doubt(self):
        self.records([{"points": BOX, "text": "word"}] * 2)
        self.ocrprep("convert", "labels.jsonl", "--to", "labelme", "-o", "out")
        self.assertEqual(self.texts("out"), ["word", "word"])

    def test_x_anylabeling(self):
        shapes = [{"shape_type": "quadrilateral", "description": "cut"}, {"difficult": True, "description": "sec?nd"}]
        self.assertEqual(self.samples(self.file(*({"label": "text", **shape} for shape in shapes))), ["cut"])


class LabelStudio(EditorTest):
    def file(self, data, *results):
        return self.write("tasks.json", [{"data": data, "annotations": [{"result": list(results)}]}])

    def result(self, text=None, value=None, **facts):
        value = value or {"x": 10, "y": 10, "width": 40, "height": 20}
        size = {"original_width": 400, "original_height": 200}
        return {"id": "a", "to_name": "image", **size, "value": value | ({"text": text} if text else {}), **facts}

    def test_a_task_with_several_images(self):
        self.blank("front.png"), self.blank("back.png")
        named = {"front": "/data/local-files/?d=front.png", "back": "/data/local-files/?d=back.png"}
        for data, front, back in [
            (named, {"to_name": "front"}, {"to_name": "back"}),
            ({"pages": list(named.values())}, {"item_index": 0}, {"item_index": 1}),
        ]:
            pages = self.read(self.file(data, self.result(["2"], id="b", **back), self.result(["1"], **front)))
            found = [(page["source"], [region["text"] for region in page["regions"]]) for page in pages]
            self.assertEqual(found, [("back.png", ["2"]), ("front.png", ["1"])])
        self.assertIn('the image "left"', self.refusal(self.file(named, self.result(to_name="left"))))

    def test_a_view_that_was_turned_to_read_the_text(self):
        (region,) = self.regions(self.file({"ocr": "page.png"}, self.result(image_rotation=180)))
        self.assertEqual(region["points"], BOX[2:] + BOX[:2])

    def test_a_remark_is_not_the_text(self):
        text, remark = self.result(["Lot"], from_name="transcription"), self.result(["faint"], from_name="note")
        self.assertEqual(self.samples(self.file({"ocr": "page.png"}, text, remark)), ["Lot"])
        for results in [text | {"from_name": "words"}, remark], [self.result(["Lot", "Lat"])]:
            self.assertEqual(self.samples(self.file({"ocr": "page.png"}, *results)), [])
            self.assertIn("several texts: 1", self.messages)

    def test_shapes_that_cannot_be_cut_are_counted(self):
        shapes = [
            {"x": 9, "y": 9, "radiusX": 5, "radiusY": 5},
            {"format": "rle", "rle": [0]},
            {"x": 9, "y": 9, "width": 1},
        ]
        results = [self.result(value=shape, id=str(i)) for i, shape in enumerate(shapes)]
        regions = self.regions(self.file({"ocr": "page.png"}, *results), status=1)
        self.assertEqual([region["skipped"] for region in regions], ["not a box or polygon"] * 3)


class Icdar(EditorTest):
    def file(self, *rests, start=CORNERS + ","):
        return self.write("gt_page.txt", "".join(f"{start}{rest}\n" for rest in rests))

    def test_four_corners_whose_sides_cross(self):
        orders = [
            order
            for order in itertools.permutations(range(4))
            if 2 in (abs(order[0] - order[1]), abs(order[1] - order[2]))
        ]
        rows = [",".join(str(value) for corner in order for value in BOX[corner]) for order in orders]
        self.assertEqual([region["points"] for region in self.regions(self.file(*rows, start=""))], [BOX] * 16)

    def test_commas_that_a_spreadsheet_added(self):
        self.assertEqual(self.texts(self.file("one,", "two, three", "four,")), ["one", "two, three", "four"])
        self.assertEqual(self.texts(self.file("one,", "two, three", "four")), ["one,", "two, three", "four"])
        self.assertEqual(self.texts(self.file("one,", "two, three,", "four,")), ["one", "two, three", "four"])
        self.assertIn("--icdar-fields text", self.refusal(self.file("Dear Sir,", "two, three")))
        self.assertEqual(self.texts("gt_page.txt", "--icdar-fields", "text"), ["Dear Sir,", "two, three"])

    def test_texts_that_only_look_like_other_fields_come_back(self):
        for texts in ["a,", "b, c", "d,"], ["1,000", "2,500"], ['0,"a"'], ["text", "text"], ["1,2,3,4", "five"]:
            self.records([{"points": BOX, "text": text} for text in texts])
            written = self.ocrprep("convert", "labels.jsonl", "--to", "icdar2015").stdout
            self.assertEqual(self.texts(self.write("gt_page.txt", written)), texts)

    def test_rctw_has_a_difficulty_before_the_text(self):
        self.assertEqual(
            self.samples(self.file('0,"Quiet, now"', '1,"###"', '1,"blurred"', '0,"pa###t"')), ["Quiet, now"]
        )

    def test_rows_with_more_numbers(self):
        for rows in ["60,one", "60,two"], ["one", "5,9,0,9,six corners"]:
            self.assertIn("--icdar-fields text", self.refusal(self.file(*rows)))

    def test_columns_that_are_not_read(self):
        self.assertIn("another column after its text", self.refusal(self.file("one;checked", start="40;20;200;60;")))
        self.assertIn("has an angle", self.refusal(self.file("x,y,w,h,angle", "40,20,160,40,30", start="")))
        (page,) = self.read(self.file("x,y,w,h,text,who", "40,20,160,40,one,me", start=""))
        self.assertEqual(page["regions"][0]["text"], "one")
        self.assertIn('column "who"', page["warnings"][0])

    def test_a_corner_and_a_size(self):
        self.assertIn("--icdar-box size", self.refusal(self.file("40,20,160,40,one", "40,100,160,40,two", start="")))
        self.assertEqual(self.regions("gt_page.txt", "--icdar-box", "size")[0]["points"], BOX)

    def test_headers_and_other_separators(self):
        for header, row in [
            ("x1,y1,x2,y2,x3,y3,x4,y4,text", f"{CORNERS},Lot 7, €5"),
            ("x;y;width;height;label", "40;20;160;40;Lot 7, €5"),
            ("xmin\tymin\txmax\tymax\tscore\ttext", "40\t20\t200\t60\t0.5\tLot 7, €5"),
            ("text,xmin,xmax,ymin,ymax", '"Lot 7, €5",40,200,20,60'),
            (",filename,width,height,X0,Y0,X1,Y1,Text", "0,page.png,400,200,40,20,200,60,Lot 7, €5"),
            ("sep=,", '40, 20, 200, 60," ""Lot 7"," €5"""'),
            ("", '"40","20","200","60","Lot 7"," €5"'),
        ]:
            (region,) = self.regions(self.file(header, row, start=""))
            self.assertEqual((region["points"], region["text"]), (BOX, "Lot 7, €5"))
        for header, row in ("x_center,y_center,w,h,text", "40,200,20,60,a"), ("", "40,5;20,5;200,5;60,5;a"):
            self.assertIn("no label format", self.refusal(self.file(header, row, start="")))
