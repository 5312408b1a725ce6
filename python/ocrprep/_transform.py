"""From pixels to pixels or tensors: pipelines, and degrading."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Literal

from ._arrays import Image, Pixels, array_of_tensor
from ._document import Source, load
from ._native import Handle, c_text, lib

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Pipeline:
    """A ready pipeline by its name, a pipeline file, or a model's inference.yml. Call it with an image."""

    def __init__(self, name: str | os.PathLike[str]) -> None:
        self._name, self._handle = os.fspath(name), Handle(lib.pipeline_free)
        lib.pipeline_load(c_text(name), self._handle.out)

    def __call__(self, source: Source, *, bgr: bool = False) -> NDArray[Any]:
        page, tensor = load(source, bgr), Handle(lib.tensor_free)
        lib.pipeline_run(self._handle, page._pixels.view, 0, tensor.out)
        return array_of_tensor(tensor)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pipeline, (self._name,)


def transform(source: Source, pipeline: str | os.PathLike[str], *, bgr: bool = False) -> NDArray[Any]:
    """Runs a pipeline on an image. For many images, make a `Pipeline` once."""
    return Pipeline(pipeline)(source, bgr=bgr)


def degrade(
    crop: Source, kind: Literal["scan", "photo", "fax"] = "scan", *, seed: int | None = None, bgr: bool = False
) -> Image:
    """A copy of a clean crop that looks scanned, photographed or faxed.

    The same seed gives the same pixels. Without one, it comes from Python's `random`, which PyTorch seeds anew in each
    worker and epoch.
    """
    import random

    page, image = load(crop, bgr), Handle(lib.image_free)
    lib.degrade(page._pixels.view, c_text(kind), random.getrandbits(64) if seed is None else seed, image.out)
    return Pixels.of_image(image).array()
