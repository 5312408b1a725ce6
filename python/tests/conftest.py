import sys

import numpy as np
import pytest
from examples import ROOT
from PIL import Image

sys.path.append(str(ROOT / "tests/cli"))  # for its writers of files and models


@pytest.fixture(scope="session")
def receipt():
    return ROOT / "samples/receipt.png"


@pytest.fixture
def picture():
    """The top of the receipt, tinted so that the order of its channels shows."""
    grey = np.array(Image.open(ROOT / "samples/receipt.png").convert("L"))[::-1, ::-1][
        :160
    ]  # the sample is upside down
    return (grey[..., None] * np.array([1, 0.9, 0.7])).astype(np.uint8)
