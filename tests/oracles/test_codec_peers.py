"""Files that Pillow and NumPy write, and what they make of ours."""

import ctypes
import itertools
import subprocess

import numpy as np
import pytest
import support
from PIL import Image, ImageSequence


def decode(path, save="png"):
    command = [support.BUILD / "tests/decode_pages", path, save, "background=white"]
    pages = support.json_lines(subprocess.check_output(command, cwd=path.parent, text=True))
    assert [page.get("error", page.get("warning")) for page in pages] == [""] * len(pages)
    return [Image.open(path.parent / f"page-{page['page']}.{save}") for page in pages]


def on_white(image):
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")), int)


def picture(mode, seed=0):
    coarse = np.random.default_rng(seed).integers(0, 256, (9, 12, 4), np.uint8)
    image = Image.fromarray(coarse).resize((101, 75))
    return image.convert(mode) if "A" in mode else image.convert("RGB").convert(mode)


def assert_pages_match(path):
    for ours, theirs in zip(decode(path), ImageSequence.Iterator(Image.open(path)), strict=True):
        assert abs(on_white(ours) - on_white(theirs)).max() <= 1


STILLS = [
    ("png", ["1", "L", "LA", "P", "RGB", "RGBA"], [{}]),
    ("jpg", ["L", "RGB", "CMYK"], [{}, {"progressive": True}]),
    ("tif", ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK"], [{}, {"compression": "tiff_adobe_deflate"}]),
    ("tif", ["1"], [{"compression": name} for name in ("group3", "group4", "packbits")]),
    ("webp", ["RGB", "RGBA"], [{}, {"lossless": True}]),
    ("bmp", ["1", "L", "P", "RGB"], [{}]),
    ("gif", ["L", "P", "RGBA"], [{}, {"interlace": False}]),
    ("pnm", ["1", "L", "RGB"], [{}]),
]


@pytest.mark.parametrize(
    ("suffix", "mode", "options"),
    [(suffix, *case) for suffix, modes, options in STILLS for case in itertools.product(modes, options)],
)
def test_still_images(tmp_path, suffix, mode, options):
    picture(mode).save(tmp_path / f"still.{suffix}", **options)
    assert_pages_match(tmp_path / f"still.{suffix}")


@pytest.mark.parametrize(("suffix", "disposal"), [("gif", 1), ("gif", 2), ("webp", 0), ("tif", 0)])
def test_every_frame(tmp_path, suffix, disposal):
    frames = [Image.new("RGBA", (130, 100)) for _ in range(4)]
    for number, frame in enumerate(frames):
        frame.paste(picture("RGB", number), (8 * number, 6 * number))
        frame.putpixel((60, 50), (0, 0, 0, 0))  # or the WebP has no alpha, and Pillow shows its bare canvas as black
    frames[0].save(tmp_path / f"frames.{suffix}", save_all=True, append_images=frames[1:], disposal=disposal)
    assert_pages_match(tmp_path / f"frames.{suffix}")


@pytest.mark.parametrize("dpi", [72, 150, 300, 600])
def test_a_bilevel_scan_comes_out_of_a_pdf_unchanged(tmp_path, dpi):
    picture("1").save(tmp_path / "scan.pdf", resolution=dpi)
    assert np.array_equal(on_white(decode(tmp_path / "scan.pdf")[0]), on_white(picture("1")))


def test_our_jpeg_is_the_one_that_pillow_writes(tmp_path):
    picture("RGB").save(tmp_path / "source.png")
    picture("RGB").save(tmp_path / "theirs.jpg", quality=95, subsampling=0)
    assert np.array_equal(decode(tmp_path / "source.png", "jpg")[0], Image.open(tmp_path / "theirs.jpg"))


@pytest.mark.parametrize("code", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "b1"])
def test_npy_both_ways(library, tmp_path, code):
    theirs, ours = tmp_path / "theirs.npy", tmp_path / "ours.npy"
    shapes = [(), (5,), (0, 3), (2, 3, 4)]
    for shape, byte_order, axis_order, version in itertools.product(shapes, "<>", "CF", [(1, 0), (2, 0), (3, 0)]):
        array = np.array(np.random.default_rng(0).integers(0, 100, shape), byte_order + code, order=axis_order)
        with theirs.open("wb") as file:
            np.lib.format.write_array(file, array, version)
        tensor = ctypes.c_void_p()
        assert library.ocrprep_tensor_load(bytes(theirs), ctypes.byref(tensor), None) == 0
        assert library.ocrprep_tensor_save(tensor, bytes(ours), None) == 0
        library.ocrprep_tensor_free(tensor)
        np.testing.assert_array_equal(np.load(ours), array.astype(code.replace("b1", "u1")), strict=True)
