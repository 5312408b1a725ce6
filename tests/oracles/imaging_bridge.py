"""ocrprep's image routines on NumPy arrays, for the oracles and the benchmark."""

import ctypes as c
from dataclasses import dataclass

import numpy as np
import support

bridge = c.CDLL(str(support.BUILD / "tests/imaging_bridge.so"))
library = c.CDLL(str(support.BUILD / "libocrprep.so"))

ONNX_TYPES = {np.dtype(np.float32): 1, np.dtype(np.uint8): 2}


class Raster(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("width", c.c_int),
        ("height", c.c_int),
        ("channels", c.c_int),
        ("stride", c.c_size_t),
        ("type", c.c_int),
    ]


def pointer(array):
    return c.c_void_p(array.ctypes.data)


def raster(array):
    height, width, channels = array.shape
    return c.byref(Raster(array.ctypes.data, width, height, channels, array.strides[0], ONNX_TYPES[array.dtype]))


def like(image, size):
    return np.empty((size[1], size[0], image.shape[2]), image.dtype)


def resize(image, size, interpolation, factor=0.0):
    out = like(image, size)
    assert bridge.bridge_resize(raster(image), raster(out), interpolation, c.c_double(factor)) == 0
    return out


def warp(image, to_source, size, interpolation, border, fill=(0, 0, 0, 0)):
    out = like(image, size)
    matrix = (c.c_double * 9)(*to_source.ravel())
    bridge.bridge_warp(raster(image), raster(out), matrix, interpolation, border, (c.c_double * 4)(*fill))
    return out


class ImageProcessOptions(c.Structure):
    _fields_ = [
        ("size", c.c_size_t),
        *[(name, c.c_int) for name in ("source_format", "dest_format", "filter", "wrap")],
        ("matrix", c.c_float * 9),
        ("mean", c.c_float * 4),
        ("normal", c.c_float * 4),
        ("padding", c.c_uint8),
    ]


BUFFER_FIELDS = [("data", c.c_void_p), ("size", c.c_size_t), ("width", c.c_int), ("height", c.c_int)]


class Frame(c.Structure):
    _fields_ = [*BUFFER_FIELDS, ("stride", c.c_size_t)]


class Surface(c.Structure):
    _fields_ = [*BUFFER_FIELDS, ("channels", c.c_int), ("type", c.c_int), ("planar", c.c_bool), ("stride", c.c_size_t)]


FORMATS = "RGBA RGB BGR GRAY BGRA YCrCb YUV HSV XYZ BGR555 BGR565 NV21 NV12 I420 HSV_FULL".split()  # noqa: SIM905
NEAREST, BILINEAR, BICUBIC = range(3)
CLAMP_TO_EDGE, ZERO, REPEAT = range(3)


@dataclass
class Process:
    """One ImageProcess job, which ocrprep and MNN can both run. Sizes are (width, height)."""

    source: str
    dest: str
    source_size: tuple
    matrix: tuple = (1, 0, 0, 0, 1, 0, 0, 0, 1)
    filter: int = NEAREST
    wrap: int = CLAMP_TO_EDGE
    mean: tuple = (0, 0, 0, 0)
    normal: tuple = (1, 1, 1, 1)
    padding: int = 0
    stride: int = 0

    def ours(self, data, out):
        """Fills `out`, which is [H, W, C], and returns it."""
        formats = FORMATS.index(self.source), FORMATS.index(self.dest)
        numbers = tuple(self.matrix), tuple(self.mean), tuple(self.normal), self.padding
        options = ImageProcessOptions(c.sizeof(ImageProcessOptions), *formats, self.filter, self.wrap, *numbers)
        height, width, channels = out.shape
        frame = Frame(data.ctypes.data, data.nbytes, *self.source_size, self.stride)
        surface = Surface(out.ctypes.data, out.nbytes, width, height, channels, ONNX_TYPES[out.dtype])
        assert library.ocrprep_image_process(c.byref(options), frame, surface, None) == 0
        return out
