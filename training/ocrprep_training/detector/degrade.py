"""Camera and scanner faults, drawn afresh for each tile."""

import math
from functools import cache
from random import randint, random, sample, uniform

import cv2
import numpy as np

from ..arrays import Array
from ..generator.dice import chance, field

BLUR_TAPS = 7
NOISE_STEPS = 32  # to one deviation, in the stored noise


@cache
def stored_noise(side: int) -> Array:
    """Drawing noise for each tile would cost more than all the other faults."""
    return np.asarray(np.random.default_rng(0).normal(128, NOISE_STEPS, (3, 2 * side, side)).clip(0, 255), np.uint8)


def blur_taps(sigma: float, sharpening: float) -> Array:
    """`sharpening` adds the halo of a camera's unsharp mask."""
    near, far = (cv2.getGaussianKernel(BLUR_TAPS, each) for each in (sigma, sigma + 0.8))
    return np.asarray(near + (near - far) * sharpening)


def degraded(planes: Array) -> Array:
    """3 x side x side bytes. Channels are shuffled, so that the network takes RGB and BGR alike."""
    side, greyness = planes.shape[1], min(1, max(0, uniform(-0.7, 1.3)))
    grey = cv2.addWeighted(cv2.addWeighted(planes[0], 0.5, planes[1], 0.5, 0), 2 / 3, planes[2], 1 / 3, 0)
    sigma, sharpening = 0.2 + random() ** 2.3 * 1.35, max(0, uniform(-1.6, 0.9))
    across, down = (blur_taps(sigma * uniform(0.7, 1.3), sharpening) for _ in "xy")
    inverted, light = chance(0.08), cv2.convertScaleAbs(field(side, side, (4, 4)), alpha=-190 * random() ** 4, beta=255)
    tones = np.linspace(0, 1, 256) ** math.exp(uniform(-0.45, 0.45))
    haze, haziness, noisiness = random(), random() ** 7 * 0.65, random() ** 4 * 13 / NOISE_STEPS
    result = np.empty_like(planes)
    for out, channel, noise in zip(result, sample(range(3), 3), stored_noise(side), strict=True):
        plane = cv2.sepFilter2D(cv2.addWeighted(planes[channel], 1 - greyness, grey, greyness, 0), -1, across, down)
        plane = cv2.multiply(255 - plane if inverted else plane, light, scale=1 / 255)
        hazy = tones + (haze + uniform(0, 0.1) - tones) * haziness
        plane = cv2.LUT(plane, np.rint(hazy.clip(0, 1) * 255).astype(np.uint8))
        out[:] = cv2.addWeighted(plane, 1, noise[randint(0, side) :][:side], noisiness, -128 * noisiness)
    return result
