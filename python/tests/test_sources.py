"""However a picture is given, the library sees the same pixels."""

import gc
import io
import weakref

import numpy as np
import ocrprep
import pytest
from PIL import Image


def seen(source, **options):
    return ocrprep.read(source, boxes=[], **options).image


def test_files(picture, tmp_path):
    path = tmp_path / "caf\udce9 é.png"
    Image.fromarray(picture).save(path)
    data = path.read_bytes()
    for source in path, str(path), data, bytearray(data), memoryview(data), io.BytesIO(data):
        assert np.array_equal(seen(source), picture)


def test_arrays(picture):
    height, width, _ = picture.shape
    opaque = np.dstack([picture, np.full((height, width), 255, np.uint8)])
    for source in (
        opaque,
        opaque[..., :3],
        np.asfortranarray(picture),
        picture[::-1, ::-1].copy()[::-1, ::-1],
        np.repeat(picture, 2, axis=1)[:, ::2],
        picture.transpose(2, 0, 1).copy().transpose(1, 2, 0),
        picture.astype(np.uint16) * 257,
        (picture.astype(np.uint16) * 257).astype(">u2"),
        picture.astype(np.float32),
        picture / 255,
        (picture / 255).astype(np.float16),
    ):
        assert np.array_equal(seen(source), picture)
    assert np.array_equal(seen(picture[..., ::-1], bgr=True), picture)
    assert np.array_equal(seen(opaque[..., [2, 1, 0, 3]] / 255, bgr=True), picture)
    grey = picture[..., 0]
    for source in grey, grey[..., None], grey[::-1].copy()[::-1]:
        assert np.array_equal(seen(source), grey)
    assert np.array_equal(seen(grey > 127), (grey > 127) * 255)
    assert np.array_equal(seen(np.broadcast_to(grey[0], (9, width))), np.tile(grey[0], (9, 1)))


def test_depth_and_transparency_are_treated_as_in_a_file(picture):
    grey = picture[..., 0]
    twelve_bits = ocrprep.detect(np.round(grey * (4095 / 255)).astype(np.uint16))
    assert np.array_equal(twelve_bits.image, grey)
    assert "use only 12 bits" in twelve_bits.warnings[0]
    assert np.array_equal(seen(np.dstack([0 * grey, 255 - grey])), grey)
    assert seen(np.dstack([0 * grey, 255 - grey]), background="black").max() == 0


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "PA", "RGB", "RGBA", "RGBa", "CMYK", "YCbCr"])
def test_pil_images(picture, mode):
    image = Image.fromarray(picture).convert("RGBA" if mode == "RGBa" else mode).convert(mode)
    wanted = picture if mode == "RGBa" else np.asarray(image.convert("RGB"))
    assert np.array_equal(np.broadcast_to(np.atleast_3d(seen(image, bgr=True)), wanted.shape), wanted)


def test_deep_and_transparent_pil_images(picture):
    grey = picture[..., 0]
    for kind in np.uint16, np.int32:
        assert np.array_equal(seen(Image.fromarray(grey.astype(kind) * 257)), grey)
    assert np.array_equal(seen(Image.fromarray(grey.astype(np.float32))), grey)
    palette = Image.new("P", (2, 1))
    palette.putpalette(bytes(6))
    palette.putpixel((1, 0), 1)
    palette.info["transparency"] = 1
    assert seen(palette)[..., 0].tolist() == [[0, 255]]


@pytest.mark.parametrize(
    ("source", "kind", "words"),
    [
        (np.zeros((3, 40, 50), np.uint8), ValueError, "move its channels last"),
        (np.zeros((1, 40, 50, 3), np.uint8), ValueError, r"not \[1, 40, 50, 3\]"),
        (np.zeros((0, 50), np.uint8), ValueError, r"not \[0, 50\]"),
        (np.zeros((40, 50), np.int64), ValueError, "not int64"),
        (np.linspace(-1, 1, 50)[None], ValueError, "run from -1 to 1"),
        (np.linspace(0, 2.6, 50)[None], ValueError, "undo any normalising"),
        (np.full((4, 4), np.nan), ValueError, "NaN"),
        (None, TypeError, "not NoneType"),
        (b"", ocrprep.InputError, "the file is empty"),
        (b"plain words", ocrprep.InputError, "not an image"),
        (b"\x89PNG\r\n\x1a\n", ocrprep.InputError, "the PNG data ends early"),
        ("absent.png", FileNotFoundError, "absent.png: cannot open"),
        ("a\0.png", ValueError, "NUL"),
    ],
)
def test_refusals(source, kind, words):
    with pytest.raises(kind, match=words):
        ocrprep.detect(source)


def test_an_array_is_borrowed_for_as_long_as_its_page_lives(picture):
    whole = picture.copy()
    page, alive = ocrprep.detect(whole[10:, 5:-5]), weakref.ref(whole)
    assert np.shares_memory(page.image, whole)
    del whole
    assert alive() is not None
    del page
    assert alive() is None  # with no help from the garbage collector


def test_crops_outlive_their_page_and_a_change_to_its_array(picture):
    wanted = [region.crop.copy() for region in ocrprep.detect(picture).regions]
    page = ocrprep.detect(picture)
    picture[:] = 0
    crops = [region.crop for region in page.regions]
    del page
    gc.collect()
    ocrprep.detect(np.full_like(picture, 77))
    assert crops and not crops[0].flags.owndata
    assert all(np.array_equal(*pair) for pair in zip(crops, wanted, strict=True))


@pytest.mark.parametrize("name", ["book.tif", "book.pdf"])
def test_the_pages_of_a_document(picture, tmp_path, name):
    first, *others = (Image.fromarray(picture[:height]) for height in (160, 120, 80))
    first.save(tmp_path / name, save_all=True, append_images=others)
    pages = ocrprep.pages(tmp_path / name)
    assert "CORNER MARKET" in ocrprep.read(next(pages)).text
    assert [(page.number, page.height) for page in pages] == [(2, 120), (3, 80)]
    assert [page.number for page in ocrprep.Document(tmp_path / name, pages=[1, 3])] == [1, 3]
    assert ocrprep.detect(tmp_path / name, pages=2).number == 2
    with pytest.raises(ValueError, match="gives 3 pages"):
        ocrprep.read(tmp_path / name)


def test_the_pages_after_a_damaged_one_can_be_read():
    pages = ocrprep.pages(b"P2 1 1 9 1\nP2 0 1 9\nP2 1 1 9 9\n")
    next(pages)
    with pytest.raises(ocrprep.InputError, match="page 2: the PNM data is damaged"):
        next(pages)
    assert next(pages).image.tolist() == [[255]]
