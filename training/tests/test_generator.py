import math

import cv2
import numpy as np
import pytest
from ocrprep_training.bands import box_band, mapped, outline
from ocrprep_training.detector.targets import ANGLE, EXPAND, KERNELS, tile_of
from ocrprep_training.generator.block import Block
from ocrprep_training.generator.dice import reseed
from ocrprep_training.generator.layouts import set_manuscript
from ocrprep_training.generator.listings import set_listing
from ocrprep_training.generator.pages import KINDS, Generator, any_turn
from ocrprep_training.generator.paste import homography, paste
from ocrprep_training.generator.signs import sign_block
from ocrprep_training.generator.style import SCRIPT_SHARES, Style
from ocrprep_training.page import Page
from ocrprep_training.scripts import UNSEEN
from ocrprep_training.upright.windows import window


def white_page(side):
    return Page(np.full((side, side, 3), 255, np.uint8))


def test_assets_keep_each_licence_and_will_not_overwrite(assets, run):
    assert "Bitstream" in (assets.folder / "licences/fonts-dejavu-core.txt").read_text()
    assert "not empty" in run("assets", "-o", assets.folder, "wamerican", fails=True)


def test_assets_have_real_words_in_other_scripts(assets):
    assert "Ալբանիա" in assets.words["armenian"]


def test_no_training_draws_the_unseen_scripts(assets):
    unseen = {face.file for face in assets.faces["unseen"]}
    assert len(unseen) == len(UNSEEN)
    assert not any(face.file in unseen for script in SCRIPT_SHARES for face in assets.faces.get(script, []))


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_has_labels_and_depends_on_its_seed_alone(assets, kind):
    def tile(seed):
        reseed(seed)
        return tile_of(Generator(assets, 256, 0.5).page(kind))

    tiles = [tile(seed) for seed in range(6)]
    assert np.array_equal(tile(0), tiles[0])
    assert not np.array_equal(tiles[1], tiles[0])
    assert np.array(tiles)[:, KERNELS].any((0, 2, 3)).all()


@pytest.mark.parametrize("script", [name for name in SCRIPT_SHARES if name != "segments"])
def test_every_script_is_set(assets, script):
    reseed(script)
    style = Style(assets, 20, script=script)
    assert style.script == script
    assert style.line(400).mask.any()


@pytest.mark.parametrize(("bend", "vertical"), [(0, False), (2, False), (-2, False), (0, True)])
def test_labels_follow_the_ink_through_bending_and_perspective(assets, bend, vertical):
    for seed in range(5):
        reseed(seed)
        page, block = white_page(512), sign_block(assets, 28, 250, vertical, plain=True)
        if bend:
            block.bend(bend)
        assert paste(page, block, homography(block.width, block.height, (256, 256), seed, 0.1), 28, None, np.zeros(3))
        ink = page.image[..., 0] < 200
        for bands in page.bands.values():
            covered = np.zeros(ink.shape, np.uint8)
            for band in bands:
                cv2.fillPoly(covered, [outline(band).astype(np.int32)], 1)
            assert covered[ink].mean() > 0.98
            assert ink[covered > 0].mean() > 0.03


@pytest.mark.parametrize("layout", [set_manuscript, set_listing])
def test_lines_follow_the_ink_through_slant_and_curl(assets, layout):
    for seed in range(5):
        reseed(seed)
        layout(assets, block := Block(400, 300), 20)
        block.curl(np.outer([40, -25], np.linspace(0, 1, 32) ** 4))
        covered = np.zeros_like(block.ink)
        for band in block.bands["line"]:
            cv2.fillPoly(covered, [outline(band).astype(np.int32)], 1)
        assert covered[block.ink > 127].mean() > 0.97
        assert covered.mean() < 0.9


@pytest.mark.parametrize(("length", "height"), [(200, 12), (30, 20), (150, 61.3)])
def test_growing_a_kernel_as_ocrprep_does_gives_back_the_box(length, height):
    page = white_page(256)
    page.bands["line"].append(box_band(20.3, 40.6, 20.3 + length, 40.6 + height))
    kernel = tile_of(page)[KERNELS][0] / 255
    along, across = kernel.sum(1).max(), kernel.sum(0).max()
    growth = along * across * EXPAND / (2 * (along + across))
    assert (along + 2 * growth, across + 2 * growth) == pytest.approx((length, height), abs=0.7)
    centre = [np.average(np.arange(256) + 0.5, weights=kernel.sum(axis)) for axis in (0, 1)]
    assert centre == pytest.approx((20.3 + length / 2, 40.6 + height / 2), abs=0.2)


def test_the_angle_is_clockwise_in_256ths_of_a_turn():
    page = white_page(128)
    page.bands["line"].append(mapped(box_band(0, 0, 80, 16), homography(80, 16, (64, 64), math.tau * 3 / 8, 0)))
    assert tile_of(page)[ANGLE, 64, 64] == 96


def test_turned_pages_reach_every_angle():
    reseed(0)
    counts = np.histogram(np.mod([any_turn(1) for _ in range(2400)], math.tau), 12, (0, math.tau))[0]
    assert counts.min() > 100


@pytest.mark.parametrize("width", [24, 64, 400])
def test_a_window_of_the_turned_box_is_the_turned_window(width):
    """Otherwise the window itself would tell the network which way up it is."""
    grey = cv2.resize(np.random.default_rng(0).integers(0, 256, (8, 40), np.uint8), (500, 100))
    corners = outline(box_band(30, 30, 30 + width, 62))
    difference = window(grey, np.roll(corners, 2, 0))[::-1, ::-1] - window(grey, corners)
    assert abs(difference).mean() < 0.15  # the samples lie a quarter of a pixel off centre
