"""Forms of image that few programs write, each made here byte by byte, and the pixels that they stand for."""

import struct

from image_files import BAD_DATA, UNSUPPORTED, DecodingTest, animated_webp, bmp, exif, png

RED, GREEN, BLUE = b"\xff\0\0", b"\0\xff\0", b"\0\0\xff"


def with_masks(bits, masks, data):
    file = bmp(2, 1, struct.pack("<3I", *masks) + data, bits, compression=3)
    return file[:10] + struct.pack("<I", 66) + file[14:]


class RareImages(DecodingTest):
    def test_bmp_in_colour(self):
        for name, data in {
            "24 bits": bmp(2, 1, BLUE + GREEN + bytes(2), 24),
            "32 bits, whose fourth byte is no alpha": bmp(2, 1, BLUE + b"\0" + GREEN + b"\0", 32),
            "5-5-5": bmp(2, 1, struct.pack("<2H", 0x7C00, 0x3E0), 16),
            "5-6-5": with_masks(16, (0xF800, 0x7E0, 0x1F), struct.pack("<2H", 0xF800, 0x7E0)),
            "red first": with_masks(32, (0xFF, 0xFF00, 0xFF0000), RED + b"\0" + GREEN + b"\0"),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.pixels(data), RED + GREEN)

    def test_bmp_with_runs_of_4_bits(self):
        lower, upper = b"\4\x1f\0\0", b"\0\4\x01\x23\0\1"
        self.assertEqual(list(self.pixels(bmp(4, 2, lower + upper, 4, 2))), [0, 17, 34, 51, 17, 255, 17, 255])

    def test_bmp_that_holds_a_jpeg(self):
        self.assert_refused(bmp(2, 1, bytes(8), 24, 4), UNSUPPORTED, "with compression 4")

    def test_cmyk_jpeg(self):
        """One flat block. Adobe stores the light that each ink lets through: 255, 1, 192, and 192 for black."""
        adobe = b"\xff\xee\0\x0eAdobe\0\x64" + bytes(5)
        tables = b"\xff\xdb\0\x43\0" + 64 * b"\x08" + b"\xff\xc4\0\x14\0\1" + bytes(15) + b"\7"
        frame = b"\xff\xc2\0\x14\x08\0\1\0\1\4" + b"".join(bytes([ink, 0x11, 0]) for ink in b"CMYK")
        scan = b"\xff\xda\0\x0e\4C\0M\0Y\0K\0\0\0\0" + b"\x7f\x00\x40\x40"
        self.assertEqual(list(self.pixels(b"\xff\xd8" + adobe + tables + frame + scan + b"\xff\xd9")), [192, 1, 145])

    def test_each_frame_of_a_webp(self):
        pages = self.decode(animated_webp(1, *[colour + b"\xff" for colour in (RED, GREEN, BLUE)]))
        self.assertEqual([page["pixels"] for page in pages], [RED, GREEN, BLUE])

    def test_exif_that_is_damaged_turns_nothing(self):
        upside_down = exif(3, "<")
        self.assertEqual(self.pixels(png(2, 1, b"ab", eXIf=upside_down)), b"ba")
        far_off = upside_down[:4] + b"\xff" * 4 + upside_down[8:]
        other_tag = upside_down.replace(b"\x12\x01", b"\x13\x01")
        for block in upside_down[:7], upside_down[:17], b"XX" + upside_down[2:], far_off, other_tag, exif(9, "<"):
            with self.subTest(block):
                self.assertEqual(self.pixels(png(2, 1, b"ab", eXIf=block)), b"ab")

    def test_png_sent_as_text(self):
        self.assert_refused(png(2, 1, b"ab").replace(b"\r\n", b"\n"), BAD_DATA, "line ends were converted")
