"""--text-from pdf, on the ways in which real PDFs draw their text. Each row of a page is one case."""

from articles import show
from image_files import pdf, scanned_page
from labelled import LabelsTest, box
from support import Page

WIDTH, ROW, SCALE = 240, 24, 3  # points, and pixels to a point


def to_unicode(texts):
    """A font's map, from {code: text}."""
    pairs = "".join(f"<{code:02x}><{text.encode('utf-16-be').hex()}>\n" for code, text in texts.items())
    return f"begincmap {len(texts)} beginbfchar\n{pairs}endbfchar endcmap"


def type3(letters, first, keys="", stream=0):
    """(a font, its streams) whose glyphs, from the code `first`, look like these letters and have no names."""
    codes = range(first, first + len(letters))
    programs = "".join(f"/g{code} STREAM{stream + i}" for i, code in enumerate(codes))
    font = "<</Type/Font/Subtype/Type3/FontBBox[0 0 0 0]/FontMatrix[.001 0 0 .001 0 0]"
    font += f"/FirstChar {first}/LastChar {codes[-1]}/Widths[{'560 ' * len(codes)}]/CharProcs<<{programs}>>"
    font += f"/Encoding<</Differences[{first}{''.join(f'/g{code}' for code in codes)}]>>{keys}"
    font += "/Resources<</Font<</H<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>"
    return font, [f"560 0 0 -220 560 760 d1 BT /H 1000 Tf ({letter}) Tj ET" for letter in letters]


class PdfTextTest(LabelsTest):
    def regions(self, rows, *options, **document):
        """Each row is what follows "Td" in a text object, which starts in Helvetica of 12 points."""
        height = ROW * (len(rows) + 1)
        content = "".join(f"q BT /F 12 Tf 20 {height - ROW * i} Td {row} ET Q\n" for i, row in enumerate(rows, 1))
        self.write("a.pdf", pdf(((WIDTH, height), "", content, None), **document))
        boxes = [box(45, SCALE * (ROW * i - 14), SCALE * WIDTH, SCALE * (ROW * i + 6)) for i in range(1, len(rows) + 1)]
        self.records({"image": "a.pdf", "regions": [{"points": points} for points in boxes]})
        return self.crop("labels.jsonl", "--text-from", "pdf", "--dpi", 72 * SCALE, "--overwrite", *options)

    def assert_labels(self, cases, **document):
        regions = self.regions(list(cases), **document)
        self.assertEqual([region.get("text") or region["doubt"] for region in regions], list(cases.values()))


class Letters(PdfTextTest):
    def test_accents_that_are_glyphs_of_their_own(self):
        self.assert_labels(
            {
                r"[(caf) -111 (\302) 444 (e)] TJ": "café",
                r"3 Ts [-167 (\302) 500] TJ 0 Ts (Ecole) Tj": "École",
                r"[(gar) -83 (\313) 416 (con)] TJ": "garçon",
                r"[(na) 27 (\310) 305 (\365ve)] TJ": "naïve",
                r"[(Dvor) 333 (\317) (ak)] TJ": "Dvořak",
                r"(Krs) Tj -2.5 Ts [389 (.) -111] TJ 0 Ts (na) Tj": "Krṣna",
                r"(x^2 ~ `a') Tj": "x^2 ~ ‘a’",
            }
        )

    def test_spaces(self):
        self.assert_labels(
            {
                "[(gaps) -200 (alone) 60 (,) -333 (a) -333 (b)] TJ": "gaps alone, a b",
                "3 Tc (SPACED OUT) Tj": "SPACED OUT",
                "[(taken ) 278 (back)] TJ": "takenback",
                "(x) Tj /F 8 Tf [(T) -260] TJ /F 12 Tf (, y) Tj": "xT, y",
                "(a ) Tj 0.8 g (-) Tj 0 g ( faint dash) Tj": "a - faint dash",
                "( two   spaces ) Tj": "two spaces",
            }
        )

    def test_text_that_is_drawn_twice_or_not_at_all(self):
        self.assert_labels(
            {
                "(bold) Tj 0.3 0 Td (bold) Tj": "bold",
                "(over) Tj 1 0 Td (print) Tj": "words overlap",
                "(se) Tj 1 g (cr) Tj 0 g (et) Tj": "word with no ink",
                "ET 0 0 41 999 re W n BT /F 12 Tf 20 48 Td (Total 125) Tj": "word cut by the PDF",
                "ET 0 0 50 999 re W n BT /F 12 Tf 20 24 Td (Total 125) Tj": "Total",
            }
        )

    def test_ink_past_the_stated_descent_is_the_words_own(self):
        font = "/M<</Type/Font/Subtype/TrueType/BaseFont/DejaVuSansMono/Encoding/WinAnsiEncoding/FirstChar 32"
        font += f"/LastChar 126/Widths[{'602 ' * 95}]/FontDescriptor<</Flags 33/Ascent 400/Descent -20>>>>"
        self.assert_labels({"/M 12 Tf (apt-get query_type) Tj": "apt-get query_type"}, fonts=font)

    def test_a_drawn_hyphen_stays_whatever_the_actual_text_says(self):
        font, streams = type3("ab", 1)
        cases = {
            "(exam) Tj /Span<</ActualText(ple)>>BDC (-) Tj EMC": "exam-",
            r"/T 12 Tf /Span<</ActualText(ab)>>BDC (\001\002) Tj EMC": "ab",
            r"/T 12 Tf (\001\002) Tj": "unknown character",
        }
        self.assert_labels(cases, fonts="/T" + font, streams=streams)

    def test_a_prime_is_not_its_code(self):
        font, streams = type3(["\\251"], ord("0"))
        row = "(f) Tj /T 8 Tf 4 Ts (0) Tj /F 12 Tf 0 Ts (\\(x\\)) Tj"
        (region,) = self.regions([row], fonts="/T" + font.replace("/g48", "/prime"), streams=streams)
        self.assertEqual((region["text"], region.get("flags")), ("f′(x)", None))

    def test_raised_and_lowered_text_is_flagged(self):
        rows = ["(mc) Tj /F 8 Tf 4 Ts (2) Tj", "(H) Tj /F 8 Tf -2 Ts (2) Tj", "(Large) Tj /F 8 Tf ( small) Tj"]
        flags = [region.get("flags") for region in self.regions(rows)]
        self.assertEqual(flags, [["raised-or-lowered"], ["raised-or-lowered"], None])
        skipped = [region.get("skipped") for region in self.regions(rows, "--skip-flag", "raised-or-lowered")]
        self.assertEqual(skipped, ["flagged", "flagged", None])


class Fonts(PdfTextTest):
    """Only reading the crop tells a font that draws what it says from one that does not."""

    ALPHABET = "abcdefghijklmnopqrstuvwxyz"

    def rows(self, shift):
        lines = ["the harbour pages", "one season changed"]
        coded = [[bytes(ord(letter) + shift for letter in word).hex() for word in line.split()] for line in lines]
        return lines, ["/T 12 Tf [" + " -400 ".join(f"<{word}>" for word in words) + "] TJ" for words in coded]

    def test_a_font_with_no_map_is_believed_where_its_codes_are_read_as_such(self):
        for shift in 0, -40:
            font, streams = type3(self.ALPHABET, ord("a") + shift)
            lines, rows = self.rows(shift)
            cases = dict(zip(rows, 2 * ["unknown character"] if shift else lines, strict=True))
            self.assert_labels(cases | {"(A sound font) Tj": "A sound font"}, fonts="/T" + font, streams=streams)

    def test_a_map_that_names_other_letters(self):
        font = "/T<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode STREAM0>>"
        for wrong in self.ALPHABET[::-1], "".join(chr(0x4E00 + i) for i in range(26)):
            streams = [to_unicode(dict(zip(self.ALPHABET.encode(), wrong, strict=True)))]
            cases = dict.fromkeys(self.rows(0)[1], "font draws other letters")
            self.assert_labels(cases | {"(A sound font) Tj": "A sound font"}, fonts=font, streams=streams)


class RightToLeft(PdfTextTest):
    """The glyphs are Helvetica's, and the font's map calls its small letters Hebrew or Arabic."""

    def assert_mapped(self, texts, cases):
        font = "/R<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode STREAM0>>"
        streams = [to_unicode({ord(code): text for code, text in texts.items()})]
        self.assert_labels({"/R 12 Tf " + row: text for row, text in cases.items()}, fonts=font, streams=streams)

    def test_hebrew_with_numbers_latin_and_brackets(self):
        letters = {"a": "א", "b": "ב", "d": "ג", "e": "ד"}
        cases = {
            "(.ed 3.5 ba) Tj": "אב 3.5 גד.",
            "(ed NT 10 ba) Tj": "אב NT 10 גד",
            "([ed] ba) Tj": "אב [גד]",
            "50 0 Td [(a) 1112 (b) 1390 (d) 1112 (e)] TJ": "אב גד",
            "(THE WORD ba IS SHORT.) Tj": "THE WORD אב IS SHORT.",
        }
        self.assert_mapped(letters, cases)
        self.assert_mapped(letters | {"[": "]", "]": "["}, {"([ed] ba) Tj": "אב [גד]"})  # named by their meaning

    def test_arabic_forms_ligatures_and_marks(self):
        letters = {"a": "\ufeb3", "b": "\ufefc", "d": "\ufee1", "e": "لا", "\xc2": "\u064e"}
        cases = {
            "-1.5 Tc (dba) Tj": "سلام",
            "-1.5 Tc (dea) Tj": "سلام",
            "2 Tw -1.5 Tc (%50 dba) Tj": "سلام 50%",
            "2 Tw -1.5 Tc (2021-2020 dba) Tj": "سلام 2020-2021",
            r"-1.5 Tc [(d) -111 (\302) 319 (a)] TJ": "سَم",
            "(da) Tj": "س\u200cم",  # their ink does not touch
        }
        self.assert_mapped(letters, cases)

    def test_an_indic_vowel_that_is_drawn_first_needs_the_actual_text(self):
        cases = {"(ab) Tj": "letters out of order", "/Span<</ActualText<FEFF0915093F>>>BDC (ab) Tj EMC": "कि"}
        self.assert_mapped({"a": "\u093f", "b": "क"}, cases)


class Origins(LabelsTest):
    def test_text_is_an_ocr_layer_if_it_is_hidden(self):
        scan, backdrop = Page(600, 150).text(50, 90, 40, "hidden words").pixels(), bytes([230]) * 600 * 150
        text = "110 Tz " + show([(24, 28.8, "hidden words")], 20)
        size, keys, content, picture = scanned_page(600, 150, scan, 150)
        pages = [(size, keys, f"{text} {content}", picture), ((600, 600), keys, f"{content} 3 Tr {text}", picture)]
        pages.append(scanned_page(600, 150, backdrop, 150, over=text))
        records = self.detect(self.write("a.pdf", pdf(*pages)), "--text-from", "pdf")
        found = [(region["text"], region["text_origin"]) for record in records for region in record["regions"]]
        self.assertEqual(found, [("hidden words", origin) for origin in ("ocr-layer", "ocr-layer", "pdf")])
