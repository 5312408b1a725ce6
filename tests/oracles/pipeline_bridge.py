"""ocrprep's public pipeline functions on NumPy arrays, for the oracles and the benchmark."""

import ctypes as c
import json

import numpy as np
import support

library = c.CDLL(str(support.BUILD / "libocrprep.so"))
library.ocrprep_tensor_shape.restype = c.POINTER(c.c_int64)
library.ocrprep_tensor_data.restype = c.c_void_p

BGR, NO_FUSE = 1, 2
TYPES = {1: np.float32, 2: np.uint8, 6: np.int32, 7: np.int64, 11: np.float64}


class Error(c.Structure):
    _fields_ = [("status", c.c_int), ("message", c.c_char * 1020)]


class View(c.Structure):
    _fields_ = [
        ("pixels", c.c_void_p),
        *[(name, c.c_int) for name in ("width", "height", "channels")],
        ("stride", c.c_size_t),
    ]


class Refused(Exception):
    pass


def call(function, *arguments):
    """Returns the pointer that the function hands out, which is its last argument before the error."""
    result, error = c.c_void_p(), Error()
    if function(*arguments, c.byref(result), c.byref(error)) != 0:
        raise Refused(error.message.decode())
    return result


def view_of(image):
    height, width, channels = image.shape
    return View(image.ctypes.data, width, height, channels, image.strides[0])


def pipeline_text(steps, **sections):
    """A step is a name, or a pair of a name and its parameters."""
    return json.dumps({**sections, "steps": [step if isinstance(step, str) else dict([step]) for step in steps]})


class Pipeline:
    def __init__(self, steps, **sections):
        """`steps` may also be a ready pipeline's name, or a path."""
        self.handle = None
        if isinstance(steps, str):
            self.handle = call(library.ocrprep_pipeline_load, steps.encode())
        else:
            text = pipeline_text(steps, **sections).encode()
            self.handle = call(library.ocrprep_pipeline_parse, text, c.c_size_t(len(text)), b"test.yaml")

    def __del__(self):
        library.ocrprep_pipeline_free(self.handle)

    def run(self, image, flags=0):
        tensor = call(library.ocrprep_pipeline_run, self.handle, view_of(image), flags)
        shape = library.ocrprep_tensor_shape(tensor)[: library.ocrprep_tensor_rank(tensor)]
        result = np.empty(shape, TYPES[library.ocrprep_tensor_type(tensor)])
        c.memmove(result.ctypes.data, library.ocrprep_tensor_data(tensor), result.nbytes)
        library.ocrprep_tensor_free(tensor)
        return result


def noise(random, width, height, channels=3):
    return random.integers(0, 256, (height, width, channels), np.uint8)


def greatest_difference(ours, theirs):
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    return np.abs(ours.astype(np.float64) - theirs).max()
