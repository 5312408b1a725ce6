"""The command read, and the built-in reader in detect and crop."""

import os
import re
import shutil
import subprocess

from articles import show, text_page
from boxes import centre, contains, turned
from image_files import pdf, scanned_page
from reading import likeness, note, prose, reader_with
from support import ROOT, CommandTest, Page, json_lines

ITEMS = [("Rye bread", "3.40"), ("Green tea", "11.80"), ("Lemons", "2.70"), ("Butter", "16.00"), ("TOTAL", "33.90")]


def scan(page, **options):
    return scanned_page(page.width, page.height, page.pixels(), 150, **options)


class ReadTest(CommandTest):
    def records(self, *arguments, **options):
        return json_lines(self.ocrprep("read", "-f", "jsonl", *arguments, **options).stdout)

    def assert_reads(self, text, wanted):
        """Lines, blank lines, form feeds and the gaps between cells are exact; a few letters may be wrong."""
        self.assertEqual(re.findall(r"[\n\f]|  ", text), re.findall(r"[\n\f]|  ", wanted), text)
        for line, wanted_line in zip(text.split("\n"), wanted.split("\n"), strict=True):
            self.assertGreater(likeness(line, wanted_line), 0.75, text)


class Order(ReadTest):
    def read(self, page, *options):
        return self.ocrprep("read", page.save(self.dir / "page.pgm"), *options).stdout

    def test_columns_come_one_after_another_between_their_heading_and_a_table(self):
        page, lines = Page(1100, 760), prose(12)
        page.text(60, 40, 22, "Harbour Notes").text(1000, 40, 22, "17").text(
            250, 130, 36, "A morning on the market quay"
        )
        for index, line in enumerate(lines):
            page.text(60 + 520 * (index // 6), 200 + 34 * (index % 6), 24, line)
        for row, (item, price) in enumerate(ITEMS):
            page.text(60, 500 + 38 * row, 24, item).text(700, 500 + 38 * row, 24, price)
        blocks = [["Harbour Notes  17"], ["A morning on the market quay"], lines[:6], lines[6:], map("  ".join, ITEMS)]
        self.assert_reads(self.read(page), "\n\n".join(map("\n".join, blocks)) + "\n")

    def test_a_row_stays_on_one_line_however_the_page_lies(self):
        for angle in 0, 5, 90, 180:
            page = Page(760, 760)
            cells = [(120, 220, "Corner market, receipt number 20417")]
            cells += [
                (x, 262 + 42 * row, text)
                for row, pair in enumerate(ITEMS)
                for x, text in zip((120, 560), pair, strict=True)
            ]
            for x, y, text in cells:
                page.text(*turned((x, y), (380, 380), angle), 26, text, angle=angle)
            with self.subTest(angle=angle):
                self.assert_reads(self.read(page), "\n".join([cells[0][2], *map("  ".join, ITEMS)]) + "\n")

    def test_a_price_stays_with_its_item_on_a_receipt_seen_from_the_side(self):
        page, rows = Page(760, 800), [(ITEMS[row % 5][0], f"{row + 10}.00") for row in range(16)]
        for row, (item, price) in enumerate(rows):
            page.text(60, 130 + 37 * row, 22, item).text(600, 78 + 44 * row, 25, price)
        self.assert_reads(self.read(page), "".join("  ".join(row) + "\n" for row in rows))

    def side_by_side(self, *blocks, pitches=(32, 32, 32)):
        """The text of a page that has the blocks beside each other, above a table."""
        page = Page(420 * len(blocks), 470)
        for column, lines in enumerate(blocks):
            for row, line in enumerate(lines):
                page.text(40 + 420 * column, 50 + pitches[column] * row, 22, line)
        for row, (item, price) in enumerate(ITEMS):
            page.text(40, 290 + 34 * row, 22, item).text(page.width - 110, 290 + 34 * row, 22, price)
        return self.read(page)

    def test_addresses_side_by_side_come_one_after_another(self):
        salem = ["Bill to:", "Ann Weaver", "12 Harbour Road", "Salem, OR 97301"]
        for blocks in [
            (salem, ["Ship to:", "Tom Baker", "Mill Lane", "York YO1 7HH"]),
            (["Eva Keller", "Hafenweg 12", "8001 Basel"], salem, ["Luc Martin", "4 Rue Neuve", "Lyon"]),
            (salem, ["Invoice: 2041", "Date: 4 May", "Terms: net"]),
        ]:
            with self.subTest(blocks):
                wanted = "\n\n".join(map("\n".join, [*blocks, map("  ".join, ITEMS)]))
                self.assert_reads(self.side_by_side(*blocks), wanted + "\n")

    def test_the_parts_of_a_letterhead_keep_their_own_spacing(self):
        blocks = (
            ["Harbour Office", "Market Hall", "Open every day"],
            ["Ann Weaver", "Tom Baker", "Eva Keller", "Luc Martin"],
        )
        wanted = "\n\n".join(map("\n".join, [*blocks, map("  ".join, ITEMS)]))
        self.assert_reads(self.side_by_side(*blocks, pitches=(41, 29)), wanted + "\n")

    def test_a_small_table_stays_in_rows_though_it_holds_an_address(self):
        for rows in [
            [("Name", "Ann Weaver"), ("Street", "12 Harbour Road"), ("Town", "Salem, OR 97301")],
            [
                ("Home", "Work"),
                ("4 Mill Lane", "9 High Street"),
                ("7 Park Road", "2 Quay Side"),
                ("5 The Row", "8 Old Way"),
            ],
            [("Opened", "Closed"), ("May 2018", "June 2019"), ("Spring", "Autumn")],
        ]:
            with self.subTest(rows):
                wanted = "\n\n".join("\n".join(map("  ".join, table)) for table in (rows, ITEMS))
                self.assert_reads(self.side_by_side(*zip(*rows, strict=True)), wanted + "\n")

    def test_a_forms_labels_stay_with_what_was_typed_a_little_above_them(self):
        page, (first, *rest) = Page(1000, 330), prose(4)
        rows = [("Project leader:", "Ann Weaver"), ("Requested by:", "Tom Baker"), ("Project objective:", first)]
        for row, (label, value) in enumerate(rows):
            page.text(40, 60 + 38 * row, 24, label).text(380, 52 + 38 * row, 24, value)
        for row, line in enumerate(rest):
            page.text(380, 166 + 38 * row, 24, line)
        self.assert_reads(self.read(page), "\n".join([*map("  ".join, rows), *rest]) + "\n")

    def test_records_have_blocks_rows_and_words(self):
        page, x = Page(700, 260), 30
        for word, width in (("Seven", 100), ("boats", 92), ("came", 92), ("home", 0)):
            page.text(x, 60, 30, word)
            x += width + 4
        page.text(30, 200, 30, "TOTAL").text(500, 200, 30, "33.90")
        (record,) = self.records(page.save(self.dir / "page.png"))
        self.assertEqual([(region["block"], region["row"]) for region in record["regions"]], [(1, 1), (2, 1), (2, 1)])
        words = [word for region in record["regions"] for word in region["words"]]
        for region in record["regions"]:
            self.assertEqual(" ".join(word["text"] for word in region["words"]), region["text"])
            self.assertEqual(region["text_origin"], "model")
        for word, ink in zip(words, page.inks, strict=True):
            self.assertTrue(0 < word["text_score"] <= 1 and contains(word["points"], centre(ink)))
            self.assertAlmostEqual(word["points"][0][0], ink[0][0], delta=12)
            self.assertAlmostEqual(word["points"][1][0], ink[1][0], delta=12)


class Reader(ReadTest):
    def test_detect_reads_only_when_asked_and_then_as_read_does(self):
        note(*prose(3)).save(self.dir / "a.png")
        (plain,), (read,) = self.detect("a.png"), self.detect("a.png", "--recognizer", "builtin")
        self.assertFalse(any({"text", "block", "words"} & set(region) for region in plain["regions"]))
        self.assertEqual([read], self.records("a.png"))
        self.ocrprep("detect", "a.png", "-o", "boxes")
        self.ocrprep("crop", "--labels", "boxes", "-o", "out", "--recognizer", "builtin", "--crop-height", 12)
        (cropped,) = self.manifest("out")
        self.assertEqual([r["words"] for r in cropped["regions"]], [r["words"] for r in read["regions"]])

    def test_threads_and_processors_change_nothing(self):
        for index in range(3):
            note(*prose(3, start=9 * index)).save(self.dir / f"in/{index}.png")
        wanted = self.records("in", "-j", 1)
        self.assertEqual(self.records("in", "-j", 5), wanted)
        self.assertEqual(self.records("in/0.png", env=os.environ | {"OCRPREP_CPU": "scalar"}), wanted[:1])

    def test_a_line_of_any_length(self):
        (line,) = prose(1, 700)
        Page(7600, 60).text(20, 40, 20, line).save(self.dir / "long.png")
        corners = "[[10,20],[7500,20],[7500,48],[10,48]]"
        (self.dir / "long.jsonl").write_text(f'{{"image": "long.png", "regions": [{{"points": {corners}}}]}}')
        self.ocrprep("crop", "--labels", "long.jsonl", "-o", "out", "--recognizer", "builtin")
        self.assertGreater(likeness(self.manifest("out")[0]["regions"][0]["text"], line), 0.9)

    def test_weights_bring_another_reader_and_leave_the_detector(self):
        note("the tide").save(self.dir / "a.png")
        weights = reader_with(self.dir / "other.weights", {"t": "ŧ"})
        own = self.ocrprep("read", "a.png").stdout
        self.assertEqual(self.ocrprep("read", "a.png", "--weights", weights).stdout, own.replace("t", "ŧ"))
        self.assertEqual(self.ocrprep("read", "a.png", "--weights", ROOT / "lib/net/builtin.weights").stdout, own)
        self.ocrprep("detect", "a.png", "-o", "out", "--recognizer", "builtin")
        again = self.ocrprep(
            "detect", "a.png", "-o", "out", "--recognizer", "builtin", "--resume", "--weights", weights, status=None
        )
        self.assertIn("weights", again.stderr)

    def test_narrow_print_keeps_its_double_letters(self):
        lines = ["SETTLED BILL: 11,880.00 TOTAL", "Buttered muffins, toffee, 1100 ml", "Hill Street 4411, Mississippi"]
        page = note(*lines)
        doubled = bytes(level for level in page.pixels() for _ in range(2))
        squeezed = bytes(sum(doubled[at : at + 5]) // 5 for at in range(0, len(doubled), 5))
        (self.dir / "a.pgm").write_bytes(f"P5\n{page.width * 2 // 5} {page.height}\n255\n".encode() + squeezed)
        self.assertGreater(likeness(self.ocrprep("read", "a.pgm").stdout, "\n".join(lines) + "\n"), 0.97)

    def test_letters_of_another_script_are_not_invented(self):
        note("at one time", "It is a kind of map to win").save(self.dir / "a.png")
        weights = reader_with(self.dir / "other.weights", {"e": "\ufffd", "w": "\ufffd"})
        result = self.ocrprep("read", "a.png", "-f", "jsonl", "--weights", weights)
        whole, stray = json_lines(result.stdout)[0]["regions"]
        self.assertEqual((whole.get("text"), whole["doubt"]), (None, "other script"))
        self.assertEqual((stray["text"][-3], stray["text_score"], stray["doubt"]), ("\ufffd", 0, "unknown letter"))
        self.assertRegex(result.stderr, "1 line is in a script .* \\(name a model .* --recognizer")
        self.ocrprep(
            "detect",
            "a.png",
            "--recognizer",
            "builtin",
            "--weights",
            weights,
            "-o",
            "out",
            "--layout",
            "tesstrain",
            status=None,
        )
        self.assertEqual(list(self.dir.glob("out/**/*.gt.txt")), [])

    def test_a_reading_that_is_probably_wrong_is_no_label(self):
        page = Page(500, 200).text(40, 60, 24, "Plain words here")
        for row in range(2):  # two lines printed over each other
            page.text(40, 150, 24, ["1234567890123", "8905312746058"][row])
        page.save(self.dir / "a.png")
        self.ocrprep("detect", "a.png", "--recognizer", "builtin", "-o", "out", "--layout", "paddle-rec")
        plain, garbled = self.manifest("out")[0]["regions"]
        self.assertLess(garbled["text_score"], 0.5)
        self.assertNotIn("doubt", garbled)
        self.assertEqual((self.dir / "out/train.txt").read_text(), f"{plain['crop']}\tPlain words here\n")

    def test_options_of_onnx_recognisers_are_refused(self):
        self.assertIn(
            "not for the built-in reader", self.ocrprep("read", "a.png", "--piece-width", 99, status=2).stderr
        )


class Files(ReadTest):
    def setUp(self):
        super().setUp()
        self.lines = prose(3)
        for name, line in zip(("in/a.png", "in/a.pgm", "in/deep/b.png"), self.lines, strict=True):
            note(line).save(self.dir / name)

    def files(self, folder):
        return sorted(str(p.relative_to(self.dir / folder)) for p in (self.dir / folder).rglob("[!.]*") if p.is_file())

    def test_pages_are_parted_by_form_feeds_and_a_bad_file_costs_only_itself(self):
        pages = [note(line) for line in self.lines[:2]] + [Page(640, 96)]
        (self.dir / "c.pdf").write_bytes(pdf(scan(pages[0]), scan(pages[2]), scan(pages[1])))
        (self.dir / "bad.png").write_bytes((self.dir / "in/a.png").read_bytes()[:300])
        result = self.ocrprep(
            "read", "c.pdf", "bad.png", "-", stdin=(self.dir / "in/deep/b.png").read_bytes(), status=1
        )
        self.assert_reads(result.stdout, "{}\n\f\f{}\n\f{}\n".format(*self.lines))
        self.assertIn("4 done, 1 failed", result.stderr)

    def test_one_file(self):
        printed = self.ocrprep("read", "in").stdout
        for _ in range(2):
            self.assertEqual(self.ocrprep("read", "in", "-o", "in/all.txt").stdout, "")
            self.assertEqual((self.dir / "in/all.txt").read_text(), printed)
        self.ocrprep("read", "absent.png", "-o", "in/all.txt", status=None)
        self.assertEqual((self.dir / "in/all.txt").read_text(), printed)
        self.assertIn("-f", self.ocrprep("read", "in", "-o", "all.xml", status=2).stderr)
        self.assertIn("text, pdf or", self.ocrprep("read", "in", "-f", "txt", status=2).stderr)

    def test_a_folder_has_a_file_for_each_input(self):
        self.ocrprep("read", "in", "-o", "out")
        self.assertEqual(self.files("out"), ["a-2.txt", "a.txt", "deep/b.txt"])
        for name, index in ("a.txt", 1), ("a-2.txt", 0), ("deep/b.txt", 2):
            self.assert_reads((self.dir / "out" / name).read_text(), self.lines[index] + "\n")
        self.ocrprep("read", "in/a.png", "-o", "out")
        self.ocrprep("read", "in/deep", "-o", "more", "-f", "jsonl")
        self.ocrprep("read", "in/deep", "-o", "more", "-f", "alto")
        self.assertEqual((len(self.files("out")), self.files("more")), (3, ["b.jsonl", "b.xml"]))

    def test_a_corrected_text_is_never_lost(self):
        self.ocrprep("read", "in/deep", "-o", "out")
        (self.dir / "out/b.txt").write_text("corrected")
        self.assertIn("b.txt", self.ocrprep("read", "in/a.png", "in/deep", "-o", "out", status=2).stderr)
        self.assertEqual(self.files("out"), ["b.txt"])
        self.assertIn(
            "1 file was already read", self.ocrprep("read", "in/a.png", "in/deep", "-o", "out", "--resume").stderr
        )
        self.assertIn("0 pages read", self.ocrprep("read", "in/a.png", "in/deep", "-o", "out", "--resume").stderr)
        self.assertIn("has been changed", self.ocrprep("read", "in/a.png", "-o", "out/b.txt", status=2).stderr)
        self.assertEqual((self.dir / "out/b.txt").read_text(), "corrected")
        self.ocrprep("read", "in/deep", "-o", "out", "--overwrite")
        self.assertEqual((self.dir / "out/b.txt.edited").read_text(), "corrected")

    def test_resuming_goes_by_content_and_not_by_time(self):
        resume = ("read", "in/deep", "-o", "out", "--resume")
        self.ocrprep(*resume)
        (scanned,) = (self.dir / "in/deep").iterdir()
        (self.dir / "in/a.png").replace(scanned)
        self.ocrprep(*resume)
        self.assert_reads((self.dir / "out/b.txt").read_text(), self.lines[0] + "\n")
        (self.dir / "out/b.txt").write_text("corrected")
        scanned.touch()
        self.assertIn("0 pages read", self.ocrprep(*resume).stderr)

    def test_resuming_with_more_pages_reads_them(self):
        (self.dir / "c.pdf").write_bytes(pdf(*(scan(note(line)) for line in self.lines[:2])))
        self.ocrprep("read", "c.pdf", "-o", "out", "--pages", 1)
        self.ocrprep("read", "c.pdf", "-o", "out", "--resume")
        self.assertEqual((self.dir / "out/c.txt").read_text().count("\f"), 1)

    def test_resuming_with_other_options_reads_again(self):
        resume = ("read", "in/deep", "-o", "out", "--resume")
        weights = reader_with(self.dir / "other.weights", {"t": "ŧ"})
        self.ocrprep(*resume)
        self.assertIn("0 pages read", self.ocrprep(*resume, "-j", 1, "--level", "line").stderr)
        self.assertIn("1 file was read again", self.ocrprep(*resume, "--min-text-score", 0.01).stderr)
        self.ocrprep(*resume, "--weights", weights)
        self.assertIn("ŧ", (self.dir / "out/b.txt").read_text())
        self.assertIn("0 pages read", self.ocrprep(*resume, "--weights", weights.rename(self.dir / "moved")).stderr)
        self.ocrprep(*resume, "--weights", reader_with(self.dir / "moved", {"t": "ţ"}))
        self.assertIn("ţ", (self.dir / "out/b.txt").read_text())

    def test_resuming_tries_failed_pages_again(self):
        (self.dir / "c.pdf").write_bytes(pdf(scan(note(self.lines[0])), scan(note(*self.lines))))
        self.ocrprep("read", "c.pdf", "-o", "out", "--max-pixels", 100000, status=1)
        self.ocrprep("read", "c.pdf", "-o", "out", "--resume")
        self.assertEqual((self.dir / "out/c.txt").read_text().count("\n"), 4)

    def test_a_moved_folder_keeps_its_files_and_a_twin_gets_its_own(self):
        self.ocrprep("read", "in/deep", "-o", "out")
        (self.dir / "in/deep").rename(self.dir / "moved")
        self.assertIn("0 pages read", self.ocrprep("read", "moved", "-o", "out", "--resume").stderr)
        self.assertEqual(self.files("out"), ["b.txt"])
        shutil.copytree(self.dir / "moved", self.dir / "twin")
        self.ocrprep("read", "twin", "moved", "-o", "out")
        self.assertEqual(self.files("out"), ["b-2.txt", "b.txt"])

    def test_searchable_pdfs_beside_their_scans_are_no_new_scans(self):
        self.ocrprep("read", "in", "-o", "in", "-f", "pdf")
        self.assertEqual(len(self.detect("in")), 3)
        for path in list((self.dir / "in").rglob("*.*")):
            if path.suffix not in (".pdf", ""):
                path.unlink()
        self.assertEqual(len(self.detect("in")), 3)

    def test_one_pdf_among_its_scans_is_no_new_scan(self):
        for _ in range(2):
            self.assertIn("3 pages read", self.ocrprep("read", "in", "-o", "in/deep/all.pdf").stderr)
        self.assertEqual(len(self.detect("in")), 3)
        self.ocrprep("read", "in/deep/b.png", "-o", "elsewhere/b.pdf")
        self.assertEqual(os.listdir(self.dir / "elsewhere"), ["b.pdf"])

    def test_the_words_of_text_from_are_an_input(self):
        (self.dir / "words.tsv").write_text("a-0123456789/p1-0001.png\tword\n")
        result = self.ocrprep("read", "in/a.png", "--text-from", "words.tsv", "-o", "words.tsv", status=2)
        self.assertIn("is an input", result.stderr)

    def test_results_among_the_inputs_are_not_read_and_inputs_are_not_replaced(self):
        own = pdf(scan(note("A scan")))
        (self.dir / "in/a.pdf").write_bytes(own)
        for _ in range(2):
            self.assertIn("4 pages read", self.ocrprep("read", "in", "-o", "in", "-f", "pdf", "--overwrite").stderr)
        self.assertEqual(
            [name for name in self.files("in") if name.endswith("pdf")],
            ["a-2.pdf", "a-3.pdf", "a-4.pdf", "a.pdf", "deep/b.pdf"],
        )
        for inputs in ["in/a.pdf"], ["in"], ["-0"]:
            self.assertIn(
                "input", self.ocrprep("read", *inputs, "-o", "in/a.pdf", stdin=b"in/a.pdf\0", status=2).stderr
            )
        self.assertEqual((self.dir / "in/a.pdf").read_bytes(), own)


class SearchablePdf(ReadTest):
    """tests/oracles/test_searchable_pdf.py has the geometry, the scripts and the pictures."""

    def texts(self, name):
        pages = subprocess.check_output(["pdftotext", self.dir / name, "-"], text=True).split("\f")[:-1]
        return [" ".join(page.split()) for page in pages]

    def test_images_and_pdfs_go_into_one_file_whatever_the_threads(self):
        lines = prose(3)
        note(lines[0]).save(self.dir / "a.png")
        (self.dir / "b.pdf").write_bytes(pdf(scan(note(lines[1])), scan(note(lines[2]))))
        (self.dir / "bad.pdf").write_bytes(b"%PDF-1.4\n%%EOF\n")
        for jobs in 1, 3:
            self.ocrprep("read", "a.png", "bad.pdf", "b.pdf", "a.png", "-o", f"{jobs}.pdf", "-j", jobs, status=1)
        self.assertEqual((self.dir / "1.pdf").read_bytes(), (self.dir / "3.pdf").read_bytes())
        self.assert_reads("\n".join(self.texts("1.pdf")), "\n".join(lines + lines[:1]))
        piped = self.ocrprep("read", "-", "-f", "pdf", "--pages", 2, stdin=(self.dir / "b.pdf").read_bytes()).stdout
        (self.dir / "piped.pdf").write_bytes(piped.encode(errors="surrogateescape"))
        self.assertEqual(self.texts("piped.pdf"), ["", self.texts("1.pdf")[2]])

    def test_pages_that_have_text_are_left_alone(self):
        (line,) = prose(1)
        stamped = scan(note(line, ""), over=show([(20, 8, "Stamp 0042")]))
        (self.dir / "a.pdf").write_bytes(pdf(text_page(show([(30, 300, "Born digital")])), stamped, scan(note(line))))
        result = self.ocrprep("read", "a.pdf", "-o", "b.pdf")
        self.assertRegex(result.stderr, "(?s)page 2: left alone.*--complete-pdf.*2 pages had text already")
        read = self.texts("b.pdf")[2]
        self.assertGreater(likeness(read, line), 0.75)
        self.assertEqual(self.texts("b.pdf")[:2], ["Born digital", "Stamp 0042"])
        self.ocrprep("read", "b.pdf", "-o", "c.pdf")
        self.assertEqual(self.texts("c.pdf"), self.texts("b.pdf"))
        self.ocrprep("read", "b.pdf", "-o", "d.pdf", "--complete-pdf")
        first, second, third = self.texts("d.pdf")
        self.assertEqual((first, third, second.count("Stamp")), ("Born digital", read, 1))
        self.assertGreater(likeness(second, line + " Stamp 0042"), 0.75)
