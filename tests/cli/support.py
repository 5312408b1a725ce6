"""What the command-line tests share: running the program, drawing pages, reading crops. Standard library only.

Run one file with: cd tests/cli && python3 -m unittest test_NAME
"""

import json
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OCRPREP_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "ocrprep"
SHARED = ROOT.parent / "shared"
SANITIZED = bool(os.environ.get("OCRPREP_SANITIZE"))  # memory caps and preloaded libraries do not work then

needs_shared = unittest.skipUnless(SHARED.is_dir(), "needs ../shared")


class Page:
    """A white page to draw on. After `save`, `texts` and `inks` list each text and the corners of its ink."""

    def __init__(self, width, height, channels=1):
        self.width, self.height, self.channels = width, height, channels
        self.commands, self.texts, self.inks = [], [], []

    def text(self, x, y, size, text, *, font="sans", angle=0, spacing=0, radius=0, width=0, colour=(0, 0, 0)):
        """The baseline starts at (x, y). tests/support/canvas.h explains the rest."""
        self.commands.append(("text", *colour, font, size, x, y, angle, spacing, radius, width, text))
        self.texts.append(text)
        return self

    def box(self, x, y, width, height, colour=(0, 0, 0)):
        self.commands.append(("box", *colour, x, y, width, height))
        return self

    def pixels(self):
        script = "".join(" ".join(map(str, command)) + "\n" for command in self.commands)
        with tempfile.NamedTemporaryFile() as file:
            tool = [BUILD / "tests/draw_page", str(self.width), str(self.height), str(self.channels), file.name]
            printed = subprocess.run(tool, input=script.encode(), stdout=subprocess.PIPE, check=True).stdout
            data = file.read()
        numbers = [list(map(float, line.split())) for line in printed.splitlines()]
        self.inks = [list(zip(row[::2], row[1::2], strict=True)) for row in numbers]
        return data[-self.width * self.height * self.channels :]

    def save(self, path):
        """As PNM if the name ends in .pgm or .ppm, else as PNG."""
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix in (".pgm", ".ppm"):
            header = f"P{5 if self.channels == 1 else 6}\n{self.width} {self.height}\n255\n"
            path.write_bytes(header.encode() + self.pixels())
        else:
            path.write_bytes(png_bytes(self.width, self.height, self.channels, self.pixels()))
        return path


def png_bytes(width, height, channels, pixels):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    stride = width * channels
    rows = b"".join(b"\0" + pixels[y * stride : (y + 1) * stride] for y in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, {1: 0, 2: 4, 3: 2, 4: 6}[channels], 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")


def read_png(path):
    """(width, height, channels, pixels) of an 8-bit PNG that ocrprep wrote."""
    data = Path(path).read_bytes()
    width, height, _, colour_type = struct.unpack(">IIBB", data[16:26])
    channels = {0: 1, 4: 2, 2: 3, 6: 4}[colour_type]
    packed, at = b"", 8
    while at < len(data):
        size, kind = struct.unpack(">I4s", data[at : at + 8])
        packed += data[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    rows, stride = zlib.decompress(packed), width * channels
    pixels, above = bytearray(), bytes(channels + stride)
    for start in range(0, len(rows), stride + 1):
        row = bytearray(channels) + rows[start + 1 : start + 1 + stride]
        for i in range(channels, len(row)):
            row[i] = (row[i] + png_prediction(rows[start], row[i - channels], above[i], above[i - channels])) & 255
        pixels += row[channels:]
        above = row
    return width, height, channels, bytes(pixels)


def png_prediction(kind, left, up, corner):
    if kind == 4:
        return min((left, up, corner), key=lambda value: abs(left + up - corner - value))
    return (0, left, up, (left + up) // 2)[kind]


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


class CommandTest(unittest.TestCase):
    """Each test gets an empty folder, `self.dir`, which is where the program runs."""

    maxDiff = 4000

    def setUp(self):
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ocrprep-test-")))

    def ocrprep(self, *arguments, status=0, stdin=b"", **options):
        """Runs the program and checks its exit status, unless that is None. `stdout` and `stderr` come back as text."""
        arguments = [value if isinstance(value, bytes | Path) else str(value) for value in arguments]
        options.setdefault("cwd", self.dir)
        result = subprocess.run([PROGRAM, *arguments], input=stdin, capture_output=True, **options)
        result.stdout = result.stdout.decode(errors="surrogateescape")
        result.stderr = result.stderr.decode(errors="surrogateescape")
        self.assertNotIn("Sanitizer", result.stderr)
        self.assertNotIn("runtime error:", result.stderr)
        if status is not None:
            self.assertEqual(result.returncode, status, result.stderr)
        return result

    def detect(self, *arguments, **options):
        """The page records that `detect` prints."""
        return json_lines(self.ocrprep("detect", "-f", "jsonl", *arguments, **options).stdout)

    def manifest(self, folder):
        return json_lines((self.dir / folder / "manifest.jsonl").read_text(encoding="utf-8"))
