"""MNN's own ImageProcess, from its PyPI wheel.

The Python classes leave out most formats and draw mode, so this calls the C++ class, which the wheel exports.
"""

import ctypes as c

import _mnncengine
import numpy as np
from imaging_bridge import FORMATS, pointer

engine = c.CDLL(_mnncengine.__file__)


def method(mangled):
    return getattr(engine, "_ZN3MNN2CV12ImageProcess" + mangled)


create = method("6createERKNS1_6ConfigEPKNS_6TensorE")
create.restype = c.POINTER(c.c_uint8)
destroy = method("7destroyEPS1_")
set_matrix = method("9setMatrixERKNS0_6MatrixE")
convert = method("7convertEPKhiiiPviiii13halide_type_t")
set_draw = method("7setDrawEv")
draw_spans = method("4drawEPhiiiPKiiPKh")

PADDING_OFFSET = 88  # the setter is inline; the field follows two matrices and a pointer
UNKNOWN_MATRIX_TYPE = 0x80


class Config(c.Structure):
    _fields_ = [
        *[(name, c.c_int) for name in ("filter", "source", "dest")],
        ("mean", c.c_float * 4),
        ("normal", c.c_float * 4),
        ("wrap", c.c_int),
    ]


class Matrix(c.Structure):
    _fields_ = [("values", c.c_float * 9), ("type", c.c_uint32)]


class HalideType(c.Structure):
    _fields_ = [("code", c.c_int), ("bits", c.c_uint8), ("lanes", c.c_uint16)]


HALIDE_TYPES = {np.dtype(np.uint8): HalideType(1, 8, 1), np.dtype(np.float32): HalideType(2, 32, 1)}


class MnnProcess:
    """Runs an imaging_bridge.Process."""

    def __init__(self, job):
        formats = FORMATS.index(job.source), FORMATS.index(job.dest)
        self.job = job
        self.handle = create(c.byref(Config(job.filter, *formats, tuple(job.mean), tuple(job.normal), job.wrap)), None)
        self.handle[PADDING_OFFSET] = job.padding
        set_matrix(self.handle, c.byref(Matrix(tuple(job.matrix), UNKNOWN_MATRIX_TYPE)))

    def __del__(self):
        destroy(self.handle)

    def convert(self, data, out):
        height, width, channels = out.shape
        source = pointer(data), *map(int, self.job.source_size), int(self.job.stride)
        assert convert(self.handle, *source, pointer(out), width, height, channels, 0, HALIDE_TYPES[out.dtype]) == 0
        return out

    def draw(self, image, spans, colour):
        height, width, channels = image.shape
        set_draw(self.handle)
        draw_spans(self.handle, pointer(image), width, height, channels, pointer(spans), len(spans), pointer(colour))
