"""--text-from with a list of texts by crop name."""

import base64
import re

from labelled import LabelsTest, box
from support import Page


class Lists(LabelsTest):
    def cut(self, *texts):
        """Cuts a box with each text, and gives the rows of the listing."""
        self.blank()
        self.records([{"points": box(10, 10, 90, 40)} | ({"text": text} if text else {}) for text in texts])
        printed = self.ocrprep("crop", "--labels", "labels.jsonl", "-o", "out").stdout
        return [row.split("\t") for row in printed.splitlines()]

    def listed(self, *rows):
        return "--text-from", self.write("texts.tsv", "".join("\t".join(row) + "\n" for row in rows))

    def test_our_own_columns_come_back_as_they_were(self):
        first, second = (row[4:] for row in self.cut("C:\\data", "a\\b"))
        self.assertEqual(self.samples("out", *self.listed(first, [second[0], "a\\\\c"])), ["C:\\data", "a\\c"])

    def test_other_programs_backslashes_stay(self):
        names = [row[4] for row in self.cut(None, None)]
        for texts in ["\\theta", "C:\\new"], ["a \\\\ b", "\\sum"]:
            self.assertEqual(self.samples("out", *self.listed(*zip(names, texts, strict=True))), texts)

    def test_a_list_saved_as_csv(self):
        a, b = (row[4] for row in self.cut(None, None))
        for content in (
            f'crop,text\r\n{a},"1,5; 2"\r\n,\r\n{b},"say ""no"""\r\n',
            f'sep=;\n"{a}";"1,5; 2";labels\n"{b}";"say ""no""";\n',
        ):
            self.assertEqual(self.samples("out", "--text-from", self.write("t.csv", content)), ["1,5; 2", 'say "no"'])
        for content in f"{a},one\n{b},3,1\n", f'{a},"one\n{b},two"\n':
            result = self.ocrprep("crop", "--labels", "out", "--text-from", self.write("t.csv", content), status=2)
            self.assertIn("each line of a CSV list", result.stderr)

    def test_our_own_readings_stay_guesses_in_another_detection(self):
        Page(400, 200).text(30, 50, 24, "HARBOUR").text(30, 150, 24, "LIGHT").save(self.dir / "page.png")
        printed = self.ocrprep("detect", "page.png", "--recognizer", "builtin", "-o", "out").stdout
        first, second = (row.split("\t")[4:] for row in printed.splitlines())
        options = self.listed(first, [second[0], "Light"])
        result = self.ocrprep("detect", "page.png", *options, "-o", "set", "--layout", "paddle-rec")
        self.assertIn("1 text not taken as labels", result.stderr)
        self.assertEqual((self.dir / "set/train.txt").read_text().split("\t")[1:], ["Light\n"])

    def test_the_third_column(self):
        names = [row[4] for row in self.cut(None, None, None, None)]
        rows = zip(names, "abcd", ["", "0.9", "labels", "ignore"], strict=True)
        self.assertEqual(self.samples("out", *self.listed(["crop", "text", "score"], *rows)), ["a", "c"])
        found = [region.get("text_origin") or region["skipped"] for region in self.manifest("set")[0]["regions"]]
        self.assertEqual(found, ["model", "model", "labels", "marked to be ignored"])

    def test_a_list_that_matches_nothing_is_a_failure(self):
        ((*_, name, _),) = self.cut(None)
        self.crop("out", *self.listed(["Invoice 7", name]), out="swapped", status=2)
        self.assertIn("texts.tsv lists none of these crops", self.messages)
        self.crop("out", *self.listed([name, "a"], ["other-0001.png", "b"]), out="partly")
        self.assertIn("1 of the 2 texts", self.messages)

    def test_texts_of_lines_never_go_to_words(self):
        Page(400, 200).text(30, 50, 24, "Invoice   number").text(30, 150, 24, "Thank   you").save(self.dir / "page.png")
        names = [row.split("\t")[4] for row in self.ocrprep("detect", "page.png", "-o", "lines").stdout.splitlines()]
        for folder, message in ("", "lists none of these crops"), ("moved/", "has the texts of lines"):
            options = self.listed(*((folder + name, "two words") for name in names))
            result = self.ocrprep("detect", "page.png", "--level", "word", *options, status=2)
            self.assertIn(message, result.stderr)
            self.assertNotIn("two words", result.stdout)
            self.assertEqual(self.ocrprep("detect", "page.png", *options).stdout.count("two words"), len(names))

    def test_only_a_person_takes_a_doubt_away(self):
        self.blank()
        self.records([{"points": box(10, 10, 90, 40), "doubt": "word cut by the box"}] * 2)
        names = [region["crop"] for region in self.crop("labels.jsonl")]
        options = self.listed([names[0], "read", "0.9"], [names[1], "typed", "labels"])
        self.assertEqual(self.samples("out", *options, "--accept-origin", "model"), ["typed"])


class ReviewOfLines(LabelsTest):
    """tests/oracles/test_review_lines.py uses the page in a browser."""

    def setUp(self):
        super().setUp()
        self.blank()
        facts = [{"text": "sure", "text_score": 0.99}, {"text": "typed"}, {"text": "<b>unsure", "text_score": 0.4}]
        facts += [{"doubt": "no words here"}, {"text": "fair", "text_score": 0.8}]
        self.crop(self.records([{"points": box(10, 10, 90, 40), **more} for more in facts]))

    def test_the_least_sure_come_first(self):
        messages = self.ocrprep("review", "out", "--for", "lines", "-n", 3, "-o", "july").stderr
        self.assertIn("picked 3 of 5 lines (left aside: 1 that people", messages)
        page = (self.dir / "july/lines.html").read_text()
        fields = re.findall('<img alt="" src="data:image/png;base64,(.*?)">.* name="(.*)" value="(.*)">', page)
        self.assertEqual([text for _, _, text in fields], ["", "&lt;b&gt;unsure", "fair"])
        self.assertEqual(base64.b64decode(fields[0][0]), (self.dir / fields[0][1]).read_bytes())

    def test_refusals(self):
        self.crop("out", "--layout", "lmdb", "--accept-origin", "model", out="packed")
        for results, message in ("labels.jsonl", "not an output folder"), ("packed", "a file for each crop"):
            self.assertIn(message, self.ocrprep("review", results, "--for", "lines", "-o", "a.html", status=2).stderr)
        self.write("july/lines.html", "my page")
        self.ocrprep("review", "out", "--for", "lines", "-o", "july", status=2)
        self.assertEqual((self.dir / "july/lines.html").read_text(), "my page")
