"""Keeps the peers from sending telemetry. Import this before them."""

import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino.tools.ovc"] = None  # this optional part of OpenVINO reports when it is imported
