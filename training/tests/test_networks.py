from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from ocrprep_training import checkpoints
from ocrprep_training.bands import box_band
from ocrprep_training.classifier import Classifier
from ocrprep_training.commands.options import SHIPPED_DETECTOR, SHIPPED_UPRIGHT
from ocrprep_training.detector.loss import direction_loss, kernel_loss, sampled, sampled_tiles
from ocrprep_training.detector.network import SIZES, Detector, deepened, load_detector
from ocrprep_training.detector.targets import COLOUR, KERNELS, tile_of
from ocrprep_training.errors import InputError
from ocrprep_training.export import classifier_model, detector_model
from ocrprep_training.generator.dice import reseed
from ocrprep_training.generator.pages import Generator
from ocrprep_training.layers import Conv
from ocrprep_training.muon import orthogonalised
from ocrprep_training.page import Page

COMPILED_IN = Path(__file__).parents[2] / "lib/net/builtin.weights"


def with_random_norms(network):
    torch.manual_seed(0)
    for module in network.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            for tensor in (module.weight.data, module.bias.data, module.running_mean, module.running_var):
                tensor.uniform_(0.3, 1)
    return network.eval()


def assert_same_answers(model, inputs, expected):
    onnx.checker.check_model(model, full_check=True)
    runtime = onnxruntime.InferenceSession(model.SerializeToString())
    for got, wanted in zip(runtime.run(None, {model.graph.input[0].name: inputs.numpy()}), expected, strict=True):
        np.testing.assert_allclose(got, wanted.detach(), atol=1e-4)


def multiply_adds(detector):
    counts = []
    for module in detector.modules():
        if isinstance(module, torch.nn.Conv2d):
            module.register_forward_hook(lambda conv, _, out: counts.append(conv.weight[0].numel() * out.numel()))
    detector.eval()(torch.zeros(1, 3, 32, 32))
    return sum(counts) / 32**2


def one_box(band, ignored=()):
    return torch.tensor(tile_of(Page(np.zeros((64, 64, 3), np.uint8), {"line": [band]}, list(ignored))))[None]


@pytest.mark.parametrize("size", SIZES)
def test_branches_and_norms_fold_into_the_same_answers(size):
    detector, image = with_random_norms(Detector(SIZES[size], True, branched=True)), torch.rand(1, 3, 64, 96)
    assert_same_answers(detector_model(detector), image, detector(image))


def test_a_classifier_exports_to_the_same_answers():
    classifier, windows = with_random_norms(Classifier(2)), torch.randn(3, 1, 32, 128)
    assert_same_answers(classifier_model(classifier, "upright"), windows, [classifier(windows)])


def test_the_shipped_checkpoints_give_the_compiled_in_weights(run, tmp_path):
    run("export", "-o", tmp_path)
    assert (tmp_path / "weights.bin").read_bytes() == COMPILED_IN.read_bytes()


def test_the_shipped_and_deep_networks_are_within_the_budget(run, tmp_path):
    deep = Detector(SIZES["deep"], True)
    budget = 1.3 * multiply_adds(Detector(SIZES["standard"], True))
    assert multiply_adds(deep) <= budget
    assert multiply_adds(load_detector(SHIPPED_DETECTOR)) <= budget
    assert COMPILED_IN.stat().st_size <= 1_500_000
    checkpoints.save(deep, tmp_path / "deep.pt")
    run("export", "-o", tmp_path, "--detector", tmp_path / "deep.pt")
    assert (tmp_path / "weights.bin").stat().st_size <= 1_500_000


def test_new_branches_leave_trained_weights_as_they_were():
    image = torch.rand(1, 3, 32, 32)
    plain, branched = (load_detector(SHIPPED_DETECTOR, flag).eval()(image)[0] for flag in (False, True))
    assert torch.equal(plain, branched)


def test_new_layers_leave_trained_answers_nearly_as_they_were(assets):
    reseed(0)
    image = torch.tensor(tile_of(Generator(assets, 128, 0).page("print")))[None, COLOUR] / 127.5 - 1
    shipped = load_detector(SHIPPED_DETECTOR).eval()
    before, layers = shipped(image)[0].sigmoid(), len(shipped.stages[2].layers)
    deeper = deepened(shipped, shipped.size._replace(depths=(0, 1, layers + 2, 4, 3)))
    assert len(deeper.stages[2].layers) == layers + 2
    assert 0 < (deeper(image)[0].sigmoid() - before).abs().mean() < 0.1 * before.mean()
    with pytest.raises(InputError, match="only add layers"):
        deepened(deeper, SIZES["standard"])


def test_the_loss_samples_the_same_pixels_of_answers_and_targets():
    cells, columns = torch.randn(2, 34, 3, 5), torch.tensor([2, 0, 3, 1])
    pictures = torch.nn.functional.pixel_shuffle(cells[:, :32], 4)
    assert torch.equal(sampled(cells, columns), sampled_tiles(pictures, columns))
    assert sampled(cells, columns)[1, 1, 6, 4] == pictures[1, 1, 6, 4 * 4 + 3]


def test_muon_evens_out_a_step_and_keeps_its_directions():
    left, _, right = torch.linalg.svd(torch.randn(8, 30, generator=torch.Generator().manual_seed(0)), False)
    step = orthogonalised(left * torch.logspace(0, -1.5, 8) @ right)
    assert (left.T @ step @ right.T - torch.eye(8)).abs().max() < 0.35


def test_int8_rounds_to_256_levels_and_still_passes_gradients():
    layer, image = with_random_norms(Conv(3, 8)), torch.randn(1, 3, 32, 32)
    exact = layer(image)
    layer.int8 = True
    rounded = layer(image)
    levels = (rounded / rounded.max() * 255).detach()
    assert (levels - levels.round()).abs().max() < 1e-3
    assert (rounded - exact).abs().max() < 0.02 * exact.max()
    rounded.sum().backward()
    assert layer.conv.weight.grad.abs().min() > 0


def test_the_doubled_angle_is_the_same_either_way_up():
    rightwards, upside_down = box_band(8, 20, 56, 40), box_band(56, 40, 8, 20)
    direction = torch.tensor([1.0, 0.0]).view(1, 2, 1, 1).expand(1, 2, 16, 16)
    assert direction_loss(direction, one_box(rightwards), doubled=False) < 1e-6
    assert direction_loss(direction, one_box(upside_down), doubled=True) < 1e-6
    assert direction_loss(direction, one_box(upside_down), doubled=False) > 0.5


def test_the_loss_passes_over_what_is_not_known():
    tiles = one_box(box_band(8, 8, 56, 24), ignored=[box_band(8, 40, 56, 60)])
    logits = torch.zeros(1, 2, 64, 64, requires_grad=True)
    kernel_loss(logits, tiles, hard_share=0.1).backward()
    lines, words = logits.grad[0]
    assert lines[16, 32] < 0 < lines[32, 32]
    assert not lines[42:58, 10:54].any()
    assert not words.any()


def test_hard_example_mining_weighs_a_small_false_alarm_more():
    tiles = one_box(box_band(8, 8, 56, 24))
    right = torch.logit(tiles[:, KERNELS] / 255, 1e-6)
    wrong = right.clone()
    wrong[0, 0, 50:53, 50:53] = 5
    assert kernel_loss(right, tiles, 0.005) < 1e-3
    assert kernel_loss(wrong, tiles, 0.005) > 2 * kernel_loss(wrong, tiles)


def test_the_wrong_file_is_refused_by_name(run, tmp_path):
    (tmp_path / "notes.txt").write_text("not a checkpoint")
    for option, file in (("--detector", SHIPPED_UPRIGHT), ("--upright", SHIPPED_DETECTOR)):
        assert f"{file} is not a checkpoint" in run("export", "-o", tmp_path, option, file, fails=True)
    assert "notes.txt is not" in run("export", "-o", tmp_path, "--detector", tmp_path / "notes.txt", fails=True)
