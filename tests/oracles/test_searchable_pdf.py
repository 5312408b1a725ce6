"""Searchable PDFs as qpdf, poppler and PDFium see them."""

import html
import io
import re
import string
import subprocess

import numpy as np
import pypdfium2 as pdfium
import pytest
from boxes import centre, contains
from image_files import pdf, scanned_page
from PIL import Image
from reading import prose, reader_with
from support import Page, json_lines


def drawn(lines=None):
    page = Page(760, 300)
    for row, line in enumerate(lines or prose(4)):
        page.text(40, 60 + 56 * row, 32, line)
    return Image.frombytes("L", (page.width, page.height), page.pixels())


def checked(path):
    done = subprocess.run(["qpdf", "--check", path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return pdfium.PdfDocument(path)


def poppler_words(path, number, scale):
    command = ["pdftotext", "-bbox", "-cropbox", "-f", str(number), "-l", str(number), path, "-"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    for *box, text in re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', done.stdout):
        left, top, right, bottom = (scale * float(value) for value in box)
        yield html.unescape(text), ((left + right) / 2, (top + bottom) / 2)


def pdfium_places(page, text, record):
    """The middle of each place where PDFium has the text, in the record's pixels."""
    text_page = page.get_textpage()
    # PDFium counts in UTF-16.
    units = "".join(chr(pdfium.raw.FPDFText_GetUnicode(text_page, i)) for i in range(text_page.count_chars()))
    wanted = "".join(map(chr, np.frombuffer(text.encode("utf-16-le"), "<u2")))
    to_pixels = pdfium.PdfPosConv(page, (0, 0, record["width"], record["height"], 0))
    for found in re.finditer(re.escape(wanted), units):
        boxes = np.array([text_page.get_charbox(i) for i in range(*found.span())])
        yield to_pixels.to_bitmap(boxes[:, 0::2].mean(), boxes[:, 1::2].mean())


def assert_words_are_found(ocrprep, folder, *arguments, least=12, as_poppler_gives=str):
    """Each word of the records is where they say, for both programs."""
    records = json_lines(ocrprep("read", "-f", "jsonl", *arguments).stdout)
    ocrprep("read", "-o", "out.pdf", *arguments)
    document = checked(folder / "out.pdf")
    assert len(document) == len(records)
    for index, record in enumerate(records):
        words = [word for region in record["regions"] for word in region.get("words", [])]
        theirs = list(poppler_words(folder / "out.pdf", index + 1, record["width"] / document[index].get_width()))
        assert least <= len(words) == len(theirs)
        for word in words:
            wanted = as_poppler_gives(word["text"])
            # poppler's box is always level, so that of a slanted word can only lie within the word's bounds.
            (left, top), (right, bottom) = np.min(word["points"], 0), np.max(word["points"], 0)
            assert any(text == wanted and left < x < right and top < y < bottom for text, (x, y) in theirs), word
            places = list(pdfium_places(document[index], word["text"], record))
            assert any(contains(word["points"], at) for at in places), (word, centre(word["points"]), places)
    return document


def assert_looks_like(path, wanted, tolerance):
    page = pdfium.PdfDocument(path)[0]
    by_pdfium = page.render(scale=(wanted.width - 0.01) / page.get_width()).to_pil()
    sizes = ["-scale-to-x", str(wanted.width), "-scale-to-y", str(wanted.height)]
    by_poppler = Image.open(io.BytesIO(subprocess.check_output(["pdftoppm", "-png", *sizes, path])))
    for shown in by_pdfium, by_poppler:
        assert shown.size == wanted.size
        small = [np.asarray(image.convert("RGB").reduce(10), int) for image in (shown, wanted)]
        assert abs(small[0] - small[1]).mean() < tolerance


@pytest.mark.parametrize("angle", [0, 1.5, -4, 12, 45, 90, -120, 180, -88])
def test_each_word_is_where_it_is_seen(ocrprep, tmp_path, angle):
    drawn().rotate(angle, Image.BICUBIC, expand=True, fillcolor=255).save(tmp_path / "page.png", dpi=(150, 150))
    assert_words_are_found(ocrprep, tmp_path, "page.png")


def test_text_stays_in_lines_for_poppler(ocrprep, tmp_path):
    drawn().rotate(1, Image.BICUBIC, fillcolor=255).save(tmp_path / "page.png")
    ocrprep("read", "page.png", "-o", "out.pdf")
    text = subprocess.check_output(["pdftotext", tmp_path / "out.pdf", "-"], text=True)
    assert text.strip().replace("\n\n", "\n") == ocrprep("read", "page.png").stdout.strip()


@pytest.mark.parametrize("first", [0x3B1, 0x4E00, 0x20000, 0x5D0])
def test_any_script(ocrprep, tmp_path, first):
    letters = {letter: chr(first + index % 26) for index, letter in enumerate(string.ascii_letters)}
    drawn().save(tmp_path / "page.png")
    weights = reader_with(tmp_path / "other.weights", letters)
    # Its list of boxes has right-to-left words as they are drawn.
    as_poppler_gives = (lambda text: text[::-1]) if first == 0x5D0 else str
    assert_words_are_found(ocrprep, tmp_path, "page.png", "--weights", weights, as_poppler_gives=as_poppler_gives)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_goes_in_as_it_is(ocrprep, tmp_path, orientation):
    undo = {2: [0], 3: [3], 4: [1], 5: [5], 6: [2], 7: [6], 8: [4]}.get(orientation, [])
    stored = upright = Image.merge("RGB", [drawn(), drawn(), drawn().point(lambda value: value // 2)])
    for step in undo:
        stored = stored.transpose(step)
    stored = stored.convert(("RGB", "L", "CMYK")[orientation % 3])
    exif = Image.Exif()
    exif[0x112] = orientation
    stored.save(tmp_path / "page.jpg", exif=exif, dpi=(200, 200), progressive=orientation > 4, quality=90)
    document = assert_words_are_found(ocrprep, tmp_path, "page.jpg")
    assert document[0].get_size() == pytest.approx((760 * 72 / 200, 300 * 72 / 200))
    assert (tmp_path / "page.jpg").read_bytes() in (tmp_path / "out.pdf").read_bytes()
    assert_looks_like(tmp_path / "out.pdf", upright.convert(stored.mode), 25 if stored.mode == "CMYK" else 4)


@pytest.mark.parametrize("kind", ["colour", "grey", "dithered", "two greys"])
def test_other_pictures_keep_every_pixel(ocrprep, tmp_path, kind):
    image = {
        "colour": Image.merge("RGB", [drawn(), drawn().point(lambda value: value // 2), drawn()]),
        "grey": drawn(),
        "dithered": drawn().point(lambda value: value * 0.8).convert("1"),
        "two greys": drawn().point(lambda value: 200 if value > 128 else 30),
    }[kind]
    image.save(tmp_path / "page.png")
    ocrprep("read", "page.png", "-o", "out.pdf")
    (picture,) = checked(tmp_path / "out.pdf")[0].get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
    got, wanted = (np.asarray(one.convert("RGB"), int) for one in (picture.get_bitmap().to_pil(), image))
    assert abs(got - wanted).max() <= (kind == "two greys")  # PDFium rounds those down
    assert_looks_like(tmp_path / "out.pdf", image, 6)


@pytest.mark.parametrize("down", [200, 100])  # dots to an inch; a fax has fewer down than across
def test_a_bilevel_scan_stays_small(ocrprep, tmp_path, down):
    page = Page(1700, 2200)
    for row, line in enumerate(prose(36, 78)):
        page.text(100, 120 + 56 * row, 36, line, font="serif", angle=0.3)
    image = Image.frombytes("L", (1700, 2200), page.pixels())
    stored = image.resize((1700, 11 * down)).convert("1", dither=Image.Dither.NONE)
    stored.save(tmp_path / "page.tif", compression="group4", dpi=(200, down))
    ocrprep("read", "page.tif", "-o", "out.pdf")
    assert (tmp_path / "out.pdf").stat().st_size < (
        tmp_path / "page.tif"
    ).stat().st_size + 16000  # the text and its font
    assert checked(tmp_path / "out.pdf")[0].get_size() == pytest.approx((612, 792))
    assert_looks_like(tmp_path / "out.pdf", image, 6)


def test_a_pdf_keeps_its_pages_however_they_are_turned_and_cropped(ocrprep, tmp_path):
    pages = []
    for degrees in 0, 90, 180, -90:
        image = drawn().rotate(degrees, expand=True)
        size, keys, content, picture = scanned_page(*image.size, image.tobytes(), 150, f"/Rotate {degrees}")
        # This content leaves its state changed.
        pages.append((size, keys + f"/CropBox[6 4 {size[0] - 3} 9999]", content + " 2 0 0 2 50 50 cm", picture))
    (tmp_path / "scan.pdf").write_bytes(pdf(*pages))
    document = assert_words_are_found(ocrprep, tmp_path, "scan.pdf")
    for page, own in zip(document, pdfium.PdfDocument(tmp_path / "scan.pdf"), strict=True):
        assert page.render().to_pil().tobytes() == own.render().to_pil().tobytes()


def test_an_encrypted_pdf_stays_so(ocrprep, tmp_path):
    (tmp_path / "plain.pdf").write_bytes(pdf(scanned_page(*drawn().size, drawn().tobytes(), 150)))
    subprocess.run(["qpdf", "--encrypt", "", "owner", "256", "--", "plain.pdf", "scan.pdf"], cwd=tmp_path, check=True)
    assert_words_are_found(ocrprep, tmp_path, "scan.pdf")
    assert subprocess.run(["qpdf", "--is-encrypted", tmp_path / "out.pdf"]).returncode == 0


def test_a_long_document_is_joined_from_parts(ocrprep, tmp_path):
    """JPEG files may end in padding, which makes these pages large and still quick to read."""
    names = []
    for index, line in enumerate(prose(8)):
        names.append(f"{index}.{'pdf' if index % 3 == 1 else 'jpg'}")
        drawn([line]).save(tmp_path / names[-1], resolution=150)
        if names[-1].endswith("jpg"):
            (tmp_path / names[-1]).write_bytes((tmp_path / names[-1]).read_bytes() + bytes(13 << 20))
    assert_words_are_found(ocrprep, tmp_path, *names, least=3)
    assert (tmp_path / "out.pdf").stat().st_size > 65 << 20
