"""ocrprep's image routines on NumPy arrays, for the oracles and the benchmark."""

import ctypes as c

import numpy as np
import support

bridge = c.CDLL(str(support.BUILD / "tests/imaging_bridge.so"))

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
