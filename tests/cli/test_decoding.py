"""However a page is stored, the same pixels come out, so every later stage gives the same result for it."""

import itertools
import random
import struct
import zlib

from image_files import (
    BAD_DATA,
    GROUP_3,
    GROUP_4,
    LZW,
    MISSING,
    NO_MEMORY,
    NOT_IMAGE,
    TIFF_JPEG,
    TOO_LARGE,
    UNSUPPORTED,
    DecodingTest,
    bmp,
    exif,
    filtered_png_rows,
    gif,
    jpeg_with_exif,
    pack_bits,
    pdf,
    pgm,
    png,
    png_chunk,
    scanned_page,
    tiff,
    webp,
)
from sample_text import BILEVEL, HEIGHT, INK, SMALL_MEMORY, TEXT, WIDTH, interleave, largest_difference, stored_as
from support import SANITIZED


class SamePixels(DecodingTest):
    def test_every_orientation_in_every_format_that_has_one(self):
        for orientation in range(1, 9):
            width, height, grey = stored_as(orientation)
            jpeg = self.jpeg(width, height, grey)
            for order, mode in ("<", "wl"), (">", "wb"):
                with self.subTest(orientation=orientation, order=order):
                    block, tag = exif(orientation, order), {"orientation": orientation}
                    rgb = (width, height, interleave(grey, grey, grey), tag | {"samples": 3, "photometric": 2})
                    self.assertEqual(self.pixels(png(width, height, grey, eXIf=block)), TEXT)
                    self.assertEqual(self.pixels(webp(width, height, interleave(grey, grey, grey, 255), block)), TEXT)
                    pages = self.decode(tiff((width, height, grey, tag), rgb, mode=mode))
                    self.assertEqual([page["pixels"] for page in pages], [TEXT, TEXT])
                    self.assertLess(largest_difference(self.pixels(jpeg_with_exif(jpeg, block)), TEXT), 16)

    def test_text_that_is_only_in_the_alpha(self):
        rgba, rgb_tags = interleave(0, 0, 0, INK), {"samples": 4, "photometric": 2}
        files = {
            "RGBA PNG": png(WIDTH, HEIGHT, rgba, 6),
            "grey and alpha PNG": png(WIDTH, HEIGHT, interleave(0, INK), 4),
            "palette PNG": png(WIDTH, HEIGHT, INK, 3, PLTE=bytes(768), tRNS=bytes(range(256))),
            "WebP": webp(WIDTH, HEIGHT, rgba),
            "BMP": bmp(WIDTH, -HEIGHT, rgba, 32),
            "RGBA TIFF": tiff((WIDTH, HEIGHT, rgba, rgb_tags | {"alpha": 2})),
            "premultiplied TIFF": tiff((WIDTH, HEIGHT, rgba, rgb_tags | {"alpha": 1})),
            "16-bit TIFF": tiff((WIDTH, HEIGHT, interleave(0, 0, INK, INK), {"samples": 2, "bits": 16, "alpha": 2})),
        }
        for kind, data in files.items():
            with self.subTest(kind):
                self.assertEqual(self.pixels(data), TEXT)

    def test_white_text_on_transparency_gets_black_behind_it(self):
        white = png(WIDTH, HEIGHT, interleave(255, INK), 4)
        premultiplied = tiff((WIDTH, HEIGHT, interleave(INK, INK), {"samples": 2, "alpha": 1}))
        for data in white, premultiplied:
            (page,) = self.decode(data)
            self.assertEqual(page["pixels"], INK)
            self.assertIn("filled with black", page["warning"])
        self.assertEqual(set(self.pixels(white, "background=white")), {255})

    def test_white_and_black_text_both_show(self):
        shades = bytes([0] * (WIDTH // 2) + [255] * (WIDTH // 2)) * HEIGHT
        (page,) = self.decode(png(WIDTH, HEIGHT, interleave(shades, INK), 4))
        self.assertEqual((page["pixels"][0], min(page["pixels"]), max(page["pixels"])), (128, 0, 255))
        self.assertIn("filled with grey", page["warning"])

    def test_no_shade_of_text_is_hidden(self):
        for inks in (0, 128, 255), (0, 128, 240), (128, 255), (64, 128, 192), (0, 128):
            with self.subTest(inks):
                shades = b"".join(bytes([ink]) * len(INK) for ink in inks)
                (page,) = self.decode(png(WIDTH, HEIGHT * len(inks), interleave(shades, INK * len(inks)), 4))
                self.assertGreaterEqual(min(abs(page["pixels"][0] - ink) for ink in inks), 60)

    def test_a_pixel_past_the_end_of_a_pngs_palette_is_black(self):
        data = png(256, 1, bytes(range(256)), colour_type=3, PLTE=bytes(3 * [90] + 3 * [9]), tRNS=b"\0")
        self.assertEqual(list(self.pixels(data, "background=white")), [255, 9] + 254 * [0])

    def test_packed_greys_in_a_png_of_any_width(self):
        for depth, width in itertools.product((1, 2, 4, 8), (1, 7, 8, 9, 21)):
            most = 2**depth - 1
            values = random.Random(width).choices(range(most + 1), k=3 * width)
            samples = pack_bits(values, 3, depth)
            self.assertEqual(list(self.pixels(png(width, 3, samples, 0, depth))), [v * 255 // most for v in values])
            palette = bytes(255 - i // 3 for i in range(3 * most))  # one short
            greys = [255 - v if v < most else 0 for v in values]
            self.assertEqual(list(self.pixels(png(width, 3, samples, 3, depth, PLTE=palette))), greys)

    def test_every_filter_and_interlacing_of_every_kind_of_png(self):
        kinds = [(0, 1, 8), (4, 2, 8), (2, 3, 8), (6, 4, 8), (0, 1, 16), (2, 3, 16), (6, 4, 16), (3, 1, 8)]
        for (colour_type, count, depth), (width, height) in itertools.product(kinds, [(1, 1), (3, 2), (19, 11)]):
            with self.subTest(colour_type=colour_type, depth=depth, width=width):
                size = count * depth // 8
                samples = random.Random(width).randbytes(width * height * size)
                chunks = {"PLTE": random.Random(0).randbytes(768)} if colour_type == 3 else {}
                plain = self.decode(png(width, height, samples, colour_type, depth, **chunks))
                for interlaced in False, True:
                    rows = zlib.compress(filtered_png_rows(width, height, size, samples, interlaced))
                    data = png(width, height, b"", colour_type, depth, rows, interlaced, **chunks)
                    self.assertEqual(self.decode(data), plain)

    def test_a_transparent_colour_in_a_png(self):
        for data in (
            png(2, 1, b"\x40", 0, 2, tRNS=b"\0\1"),
            png(2, 1, b"\7\0", tRNS=b"\0\7"),
            png(2, 1, b"\1\2\3" + bytes(3), 2, tRNS=b"\0\1\0\2\0\3"),
            png(2, 1, b"\0\7\0\6", 0, 16, tRNS=b"\0\7"),
        ):
            self.assertEqual(self.pixels(data, "background=white"), b"\xff\0")

    def test_the_resolution_that_a_file_states(self):
        jpeg = self.jpeg(8, 8, bytes(64))
        unit_at, per_metre = jpeg.index(b"JFIF\0") + 7, struct.pack("<I", 11811)
        entries = struct.pack("<HHHIIHHIHH", 2, 0x11A, 5, 1, 38, 0x128, 3, 1, 2, 0)
        block = b"II*\0\x08\0\0\0" + entries + struct.pack("<III", 0, 600, 2)
        for data, dpi in [
            (png(1, 1, b"a", pHYs=2 * per_metre[::-1] + b"\1"), 300),
            (png(1, 1, b"a", pHYs=2 * per_metre[::-1] + b"\0"), 0),
            (jpeg, 0),
            (jpeg[:unit_at] + struct.pack(">BHH", 1, 300, 300) + jpeg[unit_at + 5 :], 300),
            (jpeg_with_exif(jpeg, block), 300),
            (tiff((8, 8, bytes(64), {"x_dpi": 100, "y_dpi": 200})), 200),
            (bmp(4, 1, bytes(4))[:38] + per_metre + bmp(4, 1, bytes(4))[42:], 300),
        ]:
            self.assertAlmostEqual(self.decode(data)[0]["dpi"], dpi, delta=0.01)

    def test_a_jpeg_with_a_million_markers(self):
        plain = self.jpeg(8, 16, bytes(128))
        turned = jpeg_with_exif(jpeg_with_exif(plain, exif(1, "<")), exif(6, "<"))  # the first block counts
        (page,) = self.decode(turned[:2] + 1_000_000 * b"\xff\xe1\0\2" + turned[2:])
        self.assertEqual(page["shape"], [16, 8, 1])

    def test_a_png_from_apples_tools(self):
        blue_green_red_alpha = bytes([0, 50, 200, 255, 0, 0, 51, 51])  # premultiplied
        bare_deflate = zlib.compress(b"\0" + blue_green_red_alpha)[2:-4]
        data = png(2, 1, b"", colour_type=6, compressed=bare_deflate)
        data = data[:8] + png_chunk(b"CgBI", b"\x50\0\x20\x06") + data[8:]
        self.assertEqual(list(self.pixels(data, "background=white")), [200, 50, 0, 255, 204, 204])

    def test_deep_samples_are_scaled(self):
        deep = [max(256, 257 * grey) for grey in TEXT]
        big, native = struct.pack(f">{len(deep)}H", *deep), struct.pack(f"={len(deep)}H", *deep)
        twelve = pack_bits([round(grey * 4095 / 255) for grey in TEXT], HEIGHT, 12)
        expected = bytes(max(1, grey) for grey in TEXT)
        self.assertEqual(self.pixels(png(WIDTH, HEIGHT, big, depth=16)), expected)
        self.assertEqual(self.pixels(pgm(WIDTH, HEIGHT, big, 65535)), expected)
        for mode in "wl", "wb", "w8":
            self.assertEqual(self.pixels(tiff((WIDTH, HEIGHT, native, {"bits": 16}), mode=mode)), expected)
        self.assertEqual(self.pixels(tiff((WIDTH, HEIGHT, twelve, {"bits": 12}))), TEXT)

    def test_few_bits_in_deep_samples_are_stretched(self):
        def files(samples):
            def packed(order, *planes):
                return struct.pack(f"{order}{len(planes) * len(TEXT)}H", *itertools.chain(*zip(*planes, strict=True)))

            opaque, rgb = [65535] * len(TEXT), {"bits": 16, "samples": 3, "photometric": 2}
            ink = [max(samples) - sample for sample in samples]
            return {
                "PNG": png(WIDTH, HEIGHT, packed(">", samples), depth=16),
                "RGBA PNG": png(WIDTH, HEIGHT, packed(">", samples, samples, samples, opaque), 6, 16),
                "PGM": pgm(WIDTH, HEIGHT, packed(">", samples), 65535),
                "plain PGM": f"P2 {WIDTH} {HEIGHT} 65535 {' '.join(map(str, samples))}\n".encode(),
                "TIFF": tiff((WIDTH, HEIGHT, packed("=", samples), {"bits": 16})),
                "TIFF that counts ink": tiff((WIDTH, HEIGHT, packed("=", ink), {"bits": 16, "photometric": 0})),
                "RGB TIFF": tiff((WIDTH, HEIGHT, packed("=", samples, samples, samples), rgb)),
                "planar TIFF": tiff((WIDTH, HEIGHT, 3 * packed("=", samples), rgb | {"planar": 2})),
            }

        for bits in 8, 10, 12, 14, 16:
            for kind, data in files([round(grey * (2**bits - 1) / 255) for grey in TEXT]).items():
                with self.subTest(kind, bits=bits):
                    (page,) = self.decode(data)
                    self.assertEqual(page["pixels"], TEXT)
                    self.assertEqual(f"use only {bits} bits" in page["warning"], bits < 16)

    def test_deep_samples_that_are_meant_to_be_dark_stay_so(self):
        dark = bytes(grey // 8 for grey in TEXT)
        self.assertEqual(self.pixels(png(WIDTH, HEIGHT, interleave(dark, dark), depth=16)), dark)
        nearly_black_on_nothing = png(WIDTH, HEIGHT, interleave(0, 200, INK, INK), 4, 16)
        self.assertEqual(self.pixels(nearly_black_on_nothing), TEXT)

    def test_shallow_samples_are_scaled(self):
        nibbles = pack_bits([grey // 17 for grey in TEXT], HEIGHT, 4)
        palette = bytes(17 * (i // 3) for i in range(48))
        self.assertEqual(
            self.pixels(png(WIDTH, HEIGHT, nibbles, 3, 4, PLTE=palette)), bytes(g // 17 * 17 for g in TEXT)
        )
        paper = pack_bits([grey // 255 for grey in BILEVEL], HEIGHT, 1)
        ink = bytes(255 - byte for byte in paper)
        self.assertEqual(self.pixels(png(WIDTH, HEIGHT, paper, depth=1)), BILEVEL)
        self.assertEqual(self.pixels(f"P4 {WIDTH} {HEIGHT}\n".encode() + ink), BILEVEL)
        self.assertEqual(self.pixels(tiff((WIDTH, HEIGHT, ink, {"bits": 1, "photometric": 0}))), BILEVEL)

    def test_plain_pnm_as_editors_save_it(self):
        for text in (
            "P2\r\n# note\r\n2 1\r\n10\r\n0 10\r\n",
            "P2 2 1 10 0\t10",
            "P1\n2 1\n10",
            "P3 2 1 1 0 0 0 1 1 1\n\n",
        ):
            self.assertEqual(self.pixels(text.encode()), b"\0\xff")
        self.assertIn("may be cut off", self.decode(b"P2 2 1 255 0 25")[0]["warning"])

    def test_run_length_bmp(self):
        runs = bytes([2, 9, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 3, 0, 200, 7, 0, 1])  # run, literal, new row, move, long run
        self.assertEqual(self.pixels(bmp(5, 2, runs, 8, 1)), bytes([0, 0, 0, 7, 7, 9, 9, 1, 2, 3]))

    def test_a_standard_fax_is_stretched(self):
        (page,) = self.decode(tiff((WIDTH, HEIGHT, TEXT, {"x_dpi": 204, "y_dpi": 98})))
        self.assertEqual(page["shape"], [WIDTH, 83, 1])
        self.assertIn("stretched from 152 x 40", page["warning"])
        (page,) = self.decode(tiff((WIDTH, HEIGHT, TEXT, {"x_dpi": 204, "y_dpi": 98, "orientation": 6})))
        self.assertEqual(page["shape"], [83, WIDTH, 1])
        self.assertEqual(self.pixels(tiff((WIDTH, HEIGHT, TEXT, {"x_dpi": 204, "y_dpi": 196}))), TEXT)


def three_page_tiff():
    fax = pack_bits([1 - grey // 255 for grey in BILEVEL], HEIGHT, 1)
    return tiff(
        (WIDTH, HEIGHT, fax, {"bits": 1, "photometric": 0, "compression": GROUP_4}),
        (*stored_as(6), {"compression": LZW}),
        (WIDTH, 2 * HEIGHT, TEXT + TEXT, {"compression": TIFF_JPEG}),
    )


class Pages(DecodingTest):
    def test_each_page_of_a_tiff(self):
        for piped in False, True:
            first, second, third = self.decode(three_page_tiff(), piped=piped)
            self.assertEqual((first["pixels"], second["pixels"]), (BILEVEL, stored_as(6)[2]))
            self.assertLess(largest_difference(third["pixels"], TEXT + TEXT), 64)

    def test_a_damaged_page_fails_alone(self):
        data = bytearray(three_page_tiff())
        directory = struct.unpack_from("=I", data, 4)[0]
        second_strip = directory + 2 + 12 * struct.unpack_from("=H", data, directory)[0] + 4
        data[second_strip + 20 : second_strip + 200] = b"\xff" * 180
        self.assertEqual([page.get("status") for page in self.decode(data)], [None, BAD_DATA, None])

    def test_damage_that_libtiff_would_paint_over(self):
        def damaged(compression, junk):
            tags = {"compression": compression} | ({} if compression == TIFF_JPEG else {"bits": 1, "photometric": 0})
            samples = TEXT if compression == TIFF_JPEG else pack_bits([1 - g // 255 for g in BILEVEL], HEIGHT, 1)
            data = tiff((WIDTH, HEIGHT, samples, tags))
            return data[:100] + junk + data[100 + len(junk) :]

        self.assert_refused(damaged(GROUP_4, bytes(9)), BAD_DATA, "the TIFF data is damaged")
        self.assert_refused(damaged(TIFF_JPEG, b"\xff\xd9"), BAD_DATA, "the TIFF data is damaged")
        self.assertIn("may be damaged", self.decode(damaged(GROUP_3, 4 * b"\xff"))[0]["warning"])

    def test_pages_before_a_cut_are_read(self):
        pages = self.decode(three_page_tiff()[:-400])
        self.assertEqual([page.get("error") for page in pages], [None, None, "the TIFF data ends early"])

    def test_a_thumbnail_is_not_a_page(self):
        (page,) = self.decode(tiff((WIDTH, HEIGHT, TEXT, {}), (2, 2, bytes(4), {"subfile": 1})))
        self.assertIn("left out 1 reduced copy", page["warning"])

    def test_selection(self):
        data = b"".join(pgm(1, 1, bytes([number])) for number in range(1, 10))
        self.assertEqual([page["pixels"][0] for page in self.decode(data, "pages=-2,5,4-5,8-")], [1, 2, 4, 5, 8, 9])

    def test_gif_frames_are_stacked_and_disposed_of(self):
        keep, clear, restore = 1, 2, 3
        frames = [(0, 0, 3, 1, [10, 20, 30], keep), (1, 0, 2, 1, [1, 40], restore), (0, 0, 1, 1, [50], clear)]
        pages = self.decode(gif(3, 1, *frames, (1, 0, 1, 1, [60], keep)))
        self.assertEqual(
            [list(page["pixels"]) for page in pages], [[10, 20, 30], [10, 20, 40], [50, 20, 30], [255, 60, 30]]
        )

    def test_an_animated_png_says_what_is_left_out(self):
        (page,) = self.decode(png(WIDTH, HEIGHT, TEXT, acTL=struct.pack(">II", 3, 0)))
        self.assertIn("its 3 frames", page["warning"])


class ThroughDetect(DecodingTest):
    def test_the_same_boxes_however_the_page_is_stored(self):
        files = {
            "plain.png": png(WIDTH, HEIGHT, TEXT),
            "turned.png": png(*stored_as(6), eXIf=exif(6, "<")),
            "alpha.png": png(WIDTH, HEIGHT, interleave(0, 0, 0, INK), 6),
            "deep.tif": tiff((WIDTH, HEIGHT, interleave(TEXT, TEXT), {"bits": 16})),
            "scan.pdf": pdf(scanned_page(WIDTH, HEIGHT, TEXT)),
        }
        for name, data in files.items():
            (self.dir / name).write_bytes(data)
        pages = self.detect(*files, "-", stdin=files["scan.pdf"])
        self.assertEqual(len(pages[0]["regions"]), 1)
        self.assertEqual([page["regions"] for page in pages], 6 * [pages[0]["regions"]])

    def test_a_lost_page_is_reported_by_number(self):
        (self.dir / "cut.tif").write_bytes(three_page_tiff()[:-400])
        pages = self.detect("--pages", "2-", "cut.tif", status=1)
        self.assertEqual([(page["page"], "error" in page) for page in pages], [(2, False), (3, True)])

    def test_a_decoder_warning_reaches_the_record(self):
        (page,) = self.detect("-", stdin=png(WIDTH, HEIGHT, interleave(255, INK), 4))
        self.assertEqual(len(page["regions"]), 1)
        self.assertIn("filled with black", page["warnings"][0])


class BadFiles(DecodingTest):
    def one_of_each(self):
        return {
            "JPEG": self.jpeg(WIDTH, HEIGHT, TEXT),
            "PNG": png(WIDTH, HEIGHT, TEXT),
            "TIFF": tiff((WIDTH, HEIGHT, TEXT, {"compression": LZW})),
            "WebP": webp(WIDTH, HEIGHT, interleave(TEXT, TEXT, TEXT, 255)),
            "BMP": bmp(WIDTH, HEIGHT, TEXT),
            "GIF": gif(8, 8, (0, 0, 8, 8, range(2, 66), 0)),
            "PNM": pgm(WIDTH, HEIGHT, TEXT),
        }

    def test_cut_off_files(self):
        for name, data in self.one_of_each().items():
            for size in 18, len(data) // 2, len(data) - 1:
                with self.subTest(name, size=size):
                    self.assert_refused(data[:size], BAD_DATA, f"the {name} data ends early")

    def test_missing_pixels_behind_a_proper_ending(self):
        jpeg = self.jpeg(WIDTH, HEIGHT, TEXT)
        self.assert_refused(jpeg[: len(jpeg) // 2] + b"\xff\xd9", BAD_DATA, "ends early")
        self.assert_refused(gif(2, 2, (0, 0, 2, 2, [5, 6], 0)), BAD_DATA, "ends early")
        self.assert_refused(png(9, 9, b"", compressed=zlib.compress(bytes(50))), BAD_DATA, "damaged")

    def test_a_flipped_bit_in_a_png(self):
        data = bytearray(png(WIDTH, HEIGHT, TEXT))
        data[100] ^= 4
        self.assert_refused(data, BAD_DATA, "checksum")

    def test_a_png_that_contradicts_itself(self):
        for data, words in [
            (png(1, 1, b"a", 2, 4), "a depth, a colour type or a method"),
            (png(1, 1, b"a", 3), "palette is missing"),
            (png(1, 1, b"a", 3, PLTE=bytes(4)), "impossible length"),
            (png(1, 1, b"ab", 4, tRNS=bytes(4)), "transparency does not fit"),
            (png(1, 1, b"a", NEWS=b""), "unknown"),
            (png(1, 1, b"", compressed=zlib.compress(b"\5a")), "filter that does not exist"),
            (png(1, 1, b"", compressed=zlib.compress(b"\0a")[:-1] + b"?"), "cannot be decompressed"),
        ]:
            self.assert_refused(data, BAD_DATA, words)
        self.assertEqual(self.pixels(png(1, 1, b"", compressed=zlib.compress(b"\0a\0b"))), b"a")

    def test_bytes_after_the_end_are_harmless(self):
        for name, data in self.one_of_each().items():
            with self.subTest(name):
                self.assertEqual(self.decode(data + bytes(99))[0]["pixels"], self.pixels(data))

    def test_files_that_are_no_images(self):
        for data in (
            b"BMW service record, 2019",
            b"P1 results\n",
            b"GIFT",
            b"see %PDF-1.4",
            random.Random(1).randbytes(2000),
        ):
            self.assert_refused(data, NOT_IMAGE, "not an image", name="x.png")
        self.assert_refused(b"", NOT_IMAGE, "the file is empty", name=".gitkeep")
        self.assert_refused(b"", BAD_DATA, "the file is empty", name="scan.JPG")
        self.assert_refused(bytes(5000), BAD_DATA, "nothing but zeros", name="scan.tif")

    def test_other_image_formats_are_named(self):
        heads = {"JPEG XL": b"\xff\x0a", "DjVu": b"AT&TFORM", "Photoshop": b"8BPS\0"}
        for name, head in heads.items():
            self.assert_refused(head + bytes(50), UNSUPPORTED, f"{name} images are not supported")
        self.assert_refused(tiff((1, 1, bytes(4), {"bits": 32, "sample_format": 3})), UNSUPPORTED, "real")

    def test_without_libtiff_its_package_is_named(self):
        (self.dir / "libtiff.so.6").write_bytes(b"")
        self.assert_refused(three_page_tiff(), MISSING, "package libtiff6", path={"LD_LIBRARY_PATH": str(self.dir)})


class Limits(DecodingTest):
    def test_too_many_pixels_are_refused_before_decoding(self):
        side, jpeg = 60000, self.jpeg(8, 8, bytes(64))
        size_at = jpeg.index(b"\xff\xc0") + 5
        files = [
            jpeg[:size_at] + struct.pack(">HH", side, side) + jpeg[size_at + 4 :],
            png(side, side, b"", compressed=zlib.compress(b"0")),
            tiff((side, side, bytes(8), {"compression": LZW})),
            bmp(side, side, b"\0\1", 8, 1),
            gif(side, side, (0, 0, 1, 1, [0], 0)),
            pgm(side, side, b""),
        ]
        for data in files:
            words = "is 60000 x 60000; the limit is 268435456 pixels (raise it with --max-pixels)"
            self.assert_refused(data, TOO_LARGE, words, memory=SMALL_MEMORY)
        data = webp(2, 2, bytes(16))
        self.assert_refused(data, TOO_LARGE, "--max-pixels", "max-pixels=3")
        self.assertEqual(len(self.pixels(data, "max-pixels=4")), 4)

    def test_lack_of_memory_is_an_error(self):
        if SANITIZED:
            self.skipTest("needs a memory cap")
        for data in bmp(16000, 16000, b"\0\1", 8, 1), png(16000, 16000, b"", compressed=zlib.compress(b"0")):
            self.assert_refused(data, NO_MEMORY, "out of memory", memory=SMALL_MEMORY)

    def test_a_small_png_cannot_inflate_without_end(self):
        packer = zlib.compressobj()
        start, piece = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
        data = png(9, 9, b"", compressed=start + 1000 * piece)
        self.assert_refused(data, BAD_DATA, "more pixels than its size", memory=SMALL_MEMORY)

    def test_pages(self):
        for data in three_page_tiff(), gif(1, 1, *3 * [(0, 0, 1, 1, [0], 0)]), 3 * pgm(1, 1, b"0"):
            self.assert_refused(data, TOO_LARGE, "limit of 2 pages (raise it with --max-pages)", "max-pages=2")
            self.assertEqual(len(self.decode(data, "max-pages=3")), 3)

    def test_a_tiff_whose_pages_run_in_a_circle(self):
        data = tiff((1, 1, b"0", {}), (1, 1, b"0", {}))
        self.assert_refused(data[:-4] + data[4:8], BAD_DATA, "circle")

    def test_progressive_scans(self):
        head, _, _ = self.jpeg(8, 8, bytes(64)).replace(b"\xff\xc0", b"\xff\xc2").partition(b"\xff\xda")
        first_values = b"\xff\xda\0\x08\x01\x01\0\0\0\0" + b"\x3f"
        data = head + 101 * first_values + b"\xff\xd9"
        self.assert_refused(data, TOO_LARGE, "limit of 100 scans (raise it with --max-scans)")
        self.assertEqual(len(self.pixels(data, "max-scans=101")), 64)

    def test_file_bytes(self):
        data = pgm(WIDTH, HEIGHT, TEXT)
        for piped in False, True:
            self.assert_refused(data, TOO_LARGE, "--max-file-bytes", f"max-file-bytes={len(data) - 1}", piped=piped)
            self.assertEqual(self.pixels(data, f"max-file-bytes={len(data)}", piped=piped), TEXT)
        self.assertEqual(len(self.decode(three_page_tiff(), "max-file-bytes=1")), 3)
