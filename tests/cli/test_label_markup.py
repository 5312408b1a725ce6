"""The fields of PAGE, ALTO, hOCR and Tesseract's TSV that change a crop or its text."""

from xml.etree import ElementTree

from labelled import LabelsTest, box
from markup import (
    FIRST,
    SECOND,
    TALL,
    alto,
    alto_block,
    coords,
    equiv,
    hocr,
    hocr_page,
    page_block,
    page_line,
    page_word,
    page_xml,
    span,
    string,
    tesseract_tsv,
)
from support import Page

LEFT, RIGHT = (40, 20, 100, 60), (110, 20, 200, 60)


def started_at(corner, corners):
    return box(*corners)[corner:] + box(*corners)[:corner]


class MarkupTest(LabelsTest):
    def setUp(self):
        super().setUp()
        self.blank()

    def file(self, content):
        return self.write("page.xml", content)

    def one(self, content, *options):
        (region,) = self.regions(self.file(content), *options)
        return region

    def in_each_format(self, line, *words):
        """The same line as Tesseract writes it in three formats, and as PAGE."""
        strings = "<SP/>".join(string(text, corners, 'WC="0.9"') for text, corners in words)
        spans = " ".join(span("ocrx_word", text, corners, "x_wconf 90") for text, corners in words)
        yield alto(alto_block(strings, line))
        yield hocr(hocr_page(span("ocr_line", spans, line, "baseline -521 1042")))
        yield tesseract_tsv(line, *words)
        yield page_xml(page_block(page_line("", line, inside="".join(page_word(*word) for word in words))))


class Directions(MarkupTest):
    def test_an_orientation_is_the_turn_that_corrects_the_text(self):
        for on_page, on_block, on_line, corners, start in [
            ('orientation="180"', "", "", FIRST, 2),
            ("", 'orientation="90"', "", TALL, 3),
            ("", 'readingOrientation="-90"', "", TALL, 1),
            ('orientation="180"', 'orientation="1.5"', "", FIRST, 0),
            ("", 'orientation="90" readingOrientation="90"', "", FIRST, 2),
            ("", 'orientation="90"', 'orientation="180"', TALL, 1),
        ]:
            with self.subTest(on_page + on_block + on_line):
                content = page_xml(page_block(page_line("text", corners, on_line), on_block), on_page)
                self.assertEqual(self.one(content)["points"], started_at(start, corners))

    def test_words_run_along_their_lines_baseline(self):
        line = page_line("up", TALL, inside='<Baseline points="325,190 325,10"/>' + page_word("up", TALL))
        self.assertEqual(self.one(page_xml(page_block(line)), "--level", "word")["points"], started_at(3, TALL))

    def test_a_right_to_left_baseline_may_be_drawn_from_either_end(self):
        for text, y, start in ("שלום", 52, 0), ("שלום", 28, 2), ("peace", 52, 2):
            line = page_line(text, inside=f'<Baseline points="200,{y} 40,{y}"/>')
            self.assertEqual(self.one(page_xml(page_block(line)))["points"], started_at(start, FIRST))

    def test_columns_are_cut_upright_and_have_no_spaces(self):
        for content in self.in_each_format(TALL, ("今日", (300, 10, 330, 70)), ("は", (300, 78, 330, 190))):
            region = self.one(content)
            self.assertEqual((region["text"], region["points"], region["flags"]), ("今日は", box(*TALL), ["vertical"]))

    def test_a_turned_line_runs_the_way_of_its_words(self):
        for content in self.in_each_format(TALL, ("going", (300, 90, 330, 190)), ("up", (300, 10, 330, 70))):
            region = self.one(content)
            self.assertEqual((region["text"], region["points"]), ("going up", started_at(3, TALL)))
        for content in self.in_each_format(FIRST, ("upside", RIGHT), ("down", LEFT)):
            self.assertEqual(self.one(content)["points"], started_at(2, FIRST))

    def test_a_wide_gap_is_a_space_in_any_script(self):
        for content in self.in_each_format(FIRST, ("姓名", (40, 20, 90, 60)), ("张三", (140, 20, 200, 60))):
            self.assertEqual(self.one(content)["text"], "姓名 张三")


class Order(MarkupTest):
    def test_lines_and_blocks_come_in_their_stated_order(self):
        def lines(attribute):
            return page_line("second", SECOND, attribute.format(10)) + page_line("first", FIRST, attribute.format(9))

        custom = 'custom="readingOrder {{index:{};}}"'
        second, first = string("second"), string("first")
        references = (
            '<ReadingOrder><OrderedGroup><ElementRef REF="a"/><ElementRef REF="b"/></OrderedGroup></ReadingOrder>'
        )
        for content in [
            page_xml(page_block(lines('index="{}"'))),
            page_xml(page_block(lines(custom))),
            page_xml(
                page_block(page_line("second"), custom.format(1)) + page_block(page_line("first"), custom.format(0))
            ),
            alto(alto_block(second, SECOND, 'ID="b"') + alto_block(first, FIRST, 'ID="a"'), order=references),
            alto(alto_block(second, SECOND, 'ID="b"') + alto_block(first, FIRST, 'ID="a" IDNEXT="b"')),
            hocr(
                hocr_page(span("ocr_line", "second", SECOND, "order 2") + span("ocr_line", "first", FIRST, "order 1"))
            ),
        ]:
            with self.subTest(content):
                self.assertEqual(self.texts(self.file(content)), ["first", "second"])


class Texts(MarkupTest):
    def test_other_readings_stay_out(self):
        other = '<span class="alternatives">\n<ins class="alt">{}</ins>\n<del class="alt">{}</del></span>'
        first = span("ocrx_word", "Quiet", LEFT) + " "
        for content in [
            alto(alto_block(f"{string('Quiet', LEFT)}<SP/>{string('harbour', RIGHT)}{string('barbour', RIGHT)}")),
            hocr(hocr_page(span("ocr_line", first + span("ocrx_word", other.format("h", "b") + "arbour", RIGHT)))),
            hocr(
                hocr_page(
                    span("ocr_line", first + other.format(*(span("ocrx_word", w, RIGHT) for w in ("harbour", "b"))))
                )
            ),
        ]:
            with self.subTest(content):
                self.assertEqual(self.one(content)["text"], "Quiet harbour")
                self.assertEqual(self.texts("page.xml", "--level", "word"), ["Quiet", "harbour"])

    def test_words_that_all_have_their_lines_box_are_no_other_readings(self):
        content = alto(alto_block(f"{string('Quiet', FIRST)}<SP/>{string('harbour', FIRST)}"))
        self.assertEqual(self.one(content)["text"], "Quiet harbour")

    def test_a_hyphen_is_written_as_the_page_shows_it(self):
        for word, sign in ("har", "\xad"), ("har", "¬"), ("har", "172"), ("har", ""), ("har-", "-"), ("har\xad", "-"):
            self.assertEqual(
                self.samples(self.file(alto(alto_block(f'{string(word)}<HYP CONTENT="{sign}"/>')))), ["har-"]
            )
        self.records([{"points": box(*FIRST), "text": "har%bour li%"}])
        for name in "jsonl", "page", "hocr", "paddle", "icdar2015":
            written = self.ocrprep("convert", "labels.jsonl", "--to", name).stdout.replace("%", "\xad")
            self.assertEqual(self.one(written)["text"], "harbour li-")

    def test_text_between_hocr_words_is_kept(self):
        words = f"({span('ocrx_word', 'Quiet', LEFT)}, {span('ocrx_word', 'now', RIGHT)})"
        self.assertEqual(self.one(hocr(hocr_page(span("ocr_line", words))))["text"], "(Quiet, now)")

    def test_a_blocks_text_goes_to_its_lines_if_they_are_as_many(self):
        lines = page_line("") + page_line("", SECOND)
        self.assertEqual(self.texts(self.file(page_xml(page_block(lines + equiv("one\ntwo\n"))))), ["one", "two"])
        (page,) = self.read(self.file(page_xml(page_block(lines + equiv("one two")))))
        self.assertIn("has 1 lines, but the block has 2", page["warnings"][0])

    def test_text_that_is_marked_as_unclear_is_no_label(self):
        sure = page_line("sure", SECOND)
        for line in [
            page_line("ofte", attributes='custom="readingOrder {index:0;} unclear {offset:0; length:4;}"'),
            page_line("a [illegible] word"),
            page_line("backwards", attributes='mirrored="true"'),
            page_line("?", attributes='custom="structure {type:illegible;}"'),
        ]:
            self.assertEqual(self.samples(self.file(page_xml(page_block(line + sure)))), ["sure"])

    def test_a_block_with_no_lines_is_counted_as_skipped(self):
        for content in page_xml(page_block(coords(FIRST) + equiv("lost"))), hocr(hocr_page(span("ocr_par", "lost"))):
            (region,) = self.crop(self.file(content), "--overwrite")
            self.assertEqual((region["skipped"], region["points"]), ("a block with no lines", box(*FIRST)))

    def test_a_line_with_no_box_lies_around_its_words(self):
        content = alto(alto_block(string("Quiet", LEFT) + string("now", RIGHT), None))
        self.assertEqual(self.one(content)["points"], box(*FIRST))


class Units(MarkupTest):
    BLOCK = alto_block(string("text"), [2 * value for value in FIRST])

    def test_early_alto_with_no_unit_is_in_tenths_of_a_millimetre(self):
        self.assertEqual(self.one(alto(self.BLOCK, unit=None, size=(800, 400)))["points"], box(*FIRST))

    def test_lengths_must_have_the_images_proportions(self):
        content = alto(self.BLOCK, unit="inch1200", size=(800, 800))
        self.assertIn("in other proportions; --size-mismatch scale", self.refusal(self.file(content)))
        self.assertEqual(self.one(content, "--size-mismatch", "scale")["points"], box(40, 10, 200, 30))


class Structure(MarkupTest):
    def setUp(self):
        super().setUp()
        words = page_word("Quiet", LEFT) + page_word("now", RIGHT)
        heading = page_line("Quiet now", inside='<Baseline points="40,52 200,52"/>' + words) + page_line("two", SECOND)
        self.file(page_xml(page_block(heading, 'type="heading"') + page_block(page_line("三", TALL))))

    def test_blocks_words_and_baselines_come_through(self):
        for name in "page", "alto", "hocr", "tesseract-tsv", "jsonl":
            with self.subTest(name):
                regions = self.regions(self.write("page.txt", self.ocrprep("convert", "page.xml", "--to", name).stdout))
                self.assertEqual([(region["block"], region["row"]) for region in regions], [(1, 1), (1, 2), (2, 1)])
                words = [(word["text"], word["points"]) for word in regions[0]["words"]]
                self.assertEqual(words, [("Quiet", box(*LEFT)), ("now", box(*RIGHT))])
                self.assertEqual(regions[0].get("baseline"), None if "tsv" in name else [[40, 52], [200, 52]])

    def test_a_block_is_one_element_around_its_lines(self):
        self.records([{"points": box(*at), "block": n, "row": 1} for n, at in [(1, FIRST), (2, TALL), (1, SECOND)]])
        root = ElementTree.fromstring(self.ocrprep("convert", "labels.jsonl", "--to", "page").stdout)
        blocks = root.findall(".//{*}TextRegion")
        self.assertEqual([len(block.findall("{*}TextLine")) for block in blocks], [2, 1])
        self.assertCountEqual(blocks[0][0].get("points").split(), ["40,20", "200,20", "200,140", "40,140"])

    def test_their_loss_is_counted(self):
        messages = self.ocrprep("convert", "page.xml", "--to", "coco").stderr
        self.assertIn("grouping of lines in blocks: 3", messages)
        self.assertIn("words: 1 lines", messages)


class Baselines(MarkupTest):
    def test_they_lie_on_the_writing(self):
        page = Page(600, 320).text(30, 50, 28, "a query by my gypsy pony").text(30, 120, 28, "CAPITALS AND 1234")
        page.text(30, 200, 22, "Skewed inside its level box, and long", angle=2).save(self.dir / "page.png")
        self.records(
            [{"points": box(*corners)} for corners in [(25, 20, 420, 80), (25, 80, 420, 124), (25, 178, 460, 226)]]
        )
        for name in "page", "alto", "hocr":
            for command in ["convert", "labels.jsonl", "--to"], ["crop", "--labels", "labels.jsonl", "-f"]:
                regions = self.regions(self.file(self.ocrprep(*command, name).stdout))
                for region, ends in zip(regions, [(50, 50), (120, 120), (200, 215)], strict=True):
                    for (_, y), wanted in zip(region["baseline"], ends, strict=True):
                        self.assertAlmostEqual(y, wanted, delta=1.5, msg=f"{command[0]} to {name}")

    def test_a_page_that_was_read_has_blocks_words_and_baselines(self):
        Page(400, 200).text(30, 50, 24, "HARBOUR LIGHTS").text(30, 82, 24, "are going quietly").save(
            self.dir / "page.png"
        )
        first, second = self.regions(self.file(self.ocrprep("read", "page.png", "-f", "page").stdout))
        self.assertEqual([(region["block"], len(region["words"])) for region in (first, second)], [(1, 2), (1, 3)])
        self.assertAlmostEqual(first["baseline"][0][1], 50, delta=1.5)
        self.assertAlmostEqual(second["baseline"][1][1], 82, delta=1.5)
