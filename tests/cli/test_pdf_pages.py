"""PDF pages, which poppler draws in the program ocrprep-pdf."""

import os
import random
import time

from image_files import BAD_DATA, MISSING, TIMEOUT, TOO_LARGE, UNSUPPORTED, DecodingTest, pdf, scanned_page, split_rows
from support import BUILD

WIDTH, HEIGHT = 248, 351
NOISE = random.Random(1).randbytes(WIDTH * HEIGHT)  # any resampling shows in it
SCAN = scanned_page(WIDTH, HEIGHT, NOISE)
HELPER = BUILD / "libocrprep/ocrprep-pdf"
SQUARE = ((144, 72), "", "36 18 36 36 re f", None)


class Rendering(DecodingTest):
    def test_a_scan_keeps_its_own_pixels(self):
        resolutions = 300, 72, 203
        pages = self.decode(pdf(*(scanned_page(WIDTH, HEIGHT, NOISE, dpi) for dpi in resolutions)))
        for page, dpi in zip(pages, resolutions, strict=True):
            self.assertEqual((page["shape"], page["is_scan"], round(page["dpi"])), ([WIDTH, HEIGHT, 1], True, dpi))
            self.assertEqual(page["pixels"], NOISE)
        self.assertEqual(self.pixels(pdf(SCAN), "dpi=300"), NOISE)

    def test_a_turned_scan_too(self):
        clockwise = b"".join(map(bytes, zip(*split_rows(NOISE, HEIGHT)[::-1], strict=True)))
        pages = self.decode(pdf(*(scanned_page(WIDTH, HEIGHT, NOISE, keys=f"/Rotate {a}") for a in (90, 180, 270))))
        self.assertEqual([page["pixels"] for page in pages], [clockwise, NOISE[::-1], clockwise[::-1]])

    def test_a_fax_gets_its_finer_resolution_both_ways(self):
        (page,) = self.decode(pdf(((72, 72), "", "72 0 0 72 0 0 cm /I Do", (204, 98, NOISE[: 204 * 98]))))
        self.assertEqual(page["shape"], [204, 204, 1])

    def test_other_pages_get_the_default_or_what_is_asked(self):
        logo = ((144, 72), "", "9 0 0 9 0 0 cm /I Do", (WIDTH, HEIGHT, NOISE))
        pages = self.decode(pdf(SQUARE, logo))
        self.assertEqual([(page["shape"], page["is_scan"]) for page in pages], 2 * [([400, 200, 1], False)])
        pages = self.decode(pdf(SQUARE, SQUARE, SCAN), "dpi=150 pages=2-")
        self.assertEqual([(page["page"], page["shape"]) for page in pages], [(2, [300, 150, 1]), (3, [124, 176, 1])])

    def test_a_small_scan_on_a_large_page_is_not_shrunk(self):
        _, keys, content, picture = SCAN
        text = "BT /F 9 Tf 9 9 Td (Lot 7) Tj ET"
        pages = self.decode(pdf(((144, 144), keys, content, picture), ((144, 144), keys, content + text, picture)))
        self.assertEqual([round(page["dpi"]) for page in pages], [300, 200])

    def test_text_over_a_coarse_backdrop_stays_sharp(self):
        (page,) = self.decode(pdf(scanned_page(WIDTH, HEIGHT, NOISE, 72, over="BT /F 9 Tf 9 9 Td (Lot 7) Tj ET")))
        self.assertEqual(round(page["dpi"]), 200)

    def test_a_coarse_scan_with_an_ocr_layer_keeps_its_pixels(self):
        text = "BT /F 9 Tf 9 9 Td (Lot 7) Tj ET"
        size, keys, content, picture = scanned_page(WIDTH, HEIGHT, NOISE, 72)
        for layered in f"{content} 3 Tr {text}", f"{text} {content}":  # with no paint, and under the picture
            self.assertEqual(self.pixels(pdf((size, keys, layered, picture))), NOISE)

    def test_a_page_may_have_a_unit_of_its_own(self):
        small = ((36, 18), "/UserUnit 4", "9 4.5 9 9 re f", None)
        scan = scanned_page(WIDTH, HEIGHT, NOISE, 1200, keys="/UserUnit 4")
        plain, in_units, scanned = self.decode(pdf(SQUARE, small, scan))
        self.assertEqual((in_units["shape"], in_units["pixels"]), (plain["shape"], plain["pixels"]))
        self.assertEqual((scanned["pixels"], round(scanned["dpi"])), (NOISE, 300))

    def test_the_page_is_its_crop_box(self):
        (page,) = self.decode(pdf((SQUARE[0], "/CropBox[36 18 72 54]", *SQUARE[2:])))
        self.assertEqual((page["shape"], set(page["pixels"])), ([100, 100, 1], {0}))

    def test_any_name_and_a_pipe(self):
        self.assertEqual(self.pixels(pdf(SCAN), name="-v"), NOISE)
        self.assertEqual(self.pixels(pdf(SCAN), piped=True), NOISE)

    def test_a_title_cannot_change_the_page_count(self):
        self.assertEqual(len(self.decode(pdf(SQUARE, SQUARE, trailer="/Info<</Title(a\\nPages: 1)>>"))), 2)


class Processes(DecodingTest):
    def with_helper(self, script):
        """An environment in which a shell script stands in for ocrprep-pdf."""
        (self.dir / "stand-in").write_text(f"#!/bin/sh\n{script}\n")
        (self.dir / "stand-in").chmod(0o755)
        return {"OCRPREP_PDF_HELPER": str(self.dir / "stand-in")}

    def test_a_file_is_opened_once_for_all_its_pages_and_their_text(self):
        page = ((144, 72), "", "BT /F 12 Tf 20 30 Td (Harbour road) Tj ET", None)
        (self.dir / "a.pdf").write_bytes(pdf(*5 * [page]))
        counting = self.with_helper(f"echo >> starts; exec {HELPER}")
        printed = self.ocrprep("detect", "a.pdf", "-j1", "--text-from", "pdf", env=os.environ | counting).stdout
        self.assertEqual((printed.count("Harbour road"), (self.dir / "starts").read_text()), (5, "\n"))

    def test_a_helper_that_died_between_pages_is_replaced(self):
        """The first one counts the pages, and is gone by the next request."""
        count_one_page = r"head -c 40 <&3 > request; printf '\4\0\0\0\0\0\0\0\1\0\0\0'"
        script = f"[ -e request ] && exec {HELPER}; exec 3<&1; {count_one_page}"
        self.assertEqual(self.pixels(pdf(SCAN), path=self.with_helper(script)), NOISE)

    def test_an_error_is_found_after_many_warnings(self):
        script = 'yes "Syntax Warning: odd" | head -n 200 >&2; echo "Syntax Error: this" >&2; exit 1'
        self.assert_refused(pdf(SQUARE), BAD_DATA, 'says "Syntax Error: this"', path=self.with_helper(script))

    def test_what_is_missing_is_named(self):
        self.assert_refused(pdf(SQUARE), MISSING, "/none is missing", path={"OCRPREP_PDF_HELPER": f"{self.dir}/none"})
        loader = "echo 'ocrprep-pdf: error while loading shared libraries: libpoppler.so' >&2; exit 127"
        self.assert_refused(pdf(SQUARE), MISSING, "libpoppler.so", path=self.with_helper(loader))

    def test_a_helper_that_hangs(self):
        start = time.monotonic()
        self.assert_refused(pdf(SQUARE), TIMEOUT, "--pdf-timeout", "pdf-timeout=1", path=self.with_helper("sleep 60"))
        self.assertLess(time.monotonic() - start, 30)

    def test_a_helper_that_dies_or_says_too_much(self):
        self.assert_refused(pdf(SQUARE), BAD_DATA, "ended by a signal", path=self.with_helper("kill -KILL $$"))
        self.assert_refused(pdf(SQUARE), TOO_LARGE, "gave more than", path=self.with_helper("yes"))


class Faults(DecodingTest):
    def test_cut_off(self):
        data = pdf(SCAN, SCAN)
        for part in data[:9], data[: len(data) * 3 // 4], data[:-3], data + b"9 0 obj\n<<":
            self.assert_refused(part, BAD_DATA, "the PDF data ends early")

    def test_damaged(self):
        self.assert_refused(b"%PDF-1.4\nnothing\n%%EOF\n", BAD_DATA, "the PDF data is damaged")

    def test_a_damaged_page_fails_alone(self):
        lost, partly_lost = ((72, 72), "", "/Gone Do", None), ((72, 72), "", "/Gone Do 9 9 9 9 re f", None)
        pages = self.decode(pdf(SQUARE, lost, partly_lost, ((72, 72), "", "", None)))
        self.assertEqual([page.get("status") for page in pages], [None, BAD_DATA, None, None])
        self.assertIn("may be missing", pages[2]["warning"])

    def test_damage_inside_a_jpeg_picture(self):
        whole = self.jpeg(WIDTH, HEIGHT, NOISE)
        middle = len(whole) // 2
        damaged = [whole[:middle], whole[:middle] + whole[middle + 999 :], whole[:30] + bytes(200) + whole[230:]]
        scans = [scanned_page(WIDTH, HEIGHT, data) for data in damaged]
        pages = self.decode(pdf(*scans))
        self.assertEqual([page["status"] for page in pages], 3 * [BAD_DATA])
        self.assertEqual(pages[0]["error"], "a picture on the page: the JPEG data ends early")

        _, keys, content, picture = scans[0]
        figure = ((144, 144), keys, content, picture)
        logo = ((144, 144), "", "9 9 9 9 re f 9 0 0 9 0 0 cm /I Do", (WIDTH, HEIGHT, damaged[1]))
        with_figure, with_logo = self.decode(pdf(figure, logo))
        self.assertIn("the JPEG data ends early", with_figure["warning"])
        self.assertIn("Corrupt JPEG data", with_logo["warning"])

    def test_a_jpeg_picture_that_cannot_be_checked_gives_a_warning(self):
        whole = self.jpeg(WIDTH, HEIGHT, NOISE)
        cut_off = pdf(scanned_page(WIDTH, HEIGHT, whole[: len(whole) // 2]))
        (page,) = self.decode(cut_off, f"dpi=72 max-pixels={WIDTH * HEIGHT - 1}")
        self.assertIn("not checked for damage: it is past --max-pixels", page["warning"])

    def test_oddities_of_a_jpeg_picture_do_not_fail_it(self):
        whole = self.jpeg(WIDTH, HEIGHT, NOISE)
        at = whole.index(b"\xff\xc0") + 5
        heights = [whole[:at] + height + whole[at + 2 :] for height in (b"\xff\xff", b"\x10\0")]
        pixels = self.pixels(whole)
        (unended,) = self.decode(pdf(scanned_page(WIDTH, HEIGHT, whole[:-2])))
        self.assertEqual(unended["pixels"][: -8 * WIDTH], pixels[: -8 * WIDTH])
        self.assertIn("its last rows may be blank", unended["warning"])
        for data in whole, b"\r\n" + whole, *heights:
            self.assertEqual(self.pixels(pdf(scanned_page(WIDTH, HEIGHT, data))), pixels)

    def test_a_jpeg_picture_that_poppler_leaves_blank(self):
        whole = self.jpeg(WIDTH, HEIGHT, NOISE)
        at = whole.index(b"\xff\xc0") + 5
        height_comes_later = whole[:at] + bytes(2) + whole[at + 2 :]
        self.assert_refused(pdf(scanned_page(WIDTH, HEIGHT, height_comes_later)), UNSUPPORTED, "DNL")

    def test_a_fault_of_the_whole_file_does_not_fail_its_blank_pages(self):
        data = pdf(SQUARE, ((72, 72), "", "", None)).replace(b"/Type/Catalog", b"/Type/Catalo>")
        first, blank = self.decode(data)
        self.assertIn("the file may be damaged", first["warning"])
        self.assertEqual(blank["warning"], "")

    def test_encrypted(self):
        key = "<" + 32 * "ab" + ">"
        lock = f"/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>"
        self.assert_refused(pdf(SQUARE, trailer=lock), UNSUPPORTED, "encrypted and needs a password")

    def test_limits(self):
        poster = pdf(((14400, 14400), "", "", None))
        self.assert_refused(poster, TOO_LARGE, "--max-pixels, or lower --dpi", memory=300 << 20)
        self.assert_refused(pdf(SQUARE, SQUARE), TOO_LARGE, "--max-pages", "max-pages=1")
