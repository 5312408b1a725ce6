"""HEIC and AVIF, which phones make, and JPEG 2000, which archives do."""

import itertools
import struct

import boxed_files as files
from boxed_files import AVIF, HEIC, box, channel_roles, codestream, heif, jp2
from image_files import BAD_DATA, MISSING, NOT_IMAGE, TOO_LARGE, UNSUPPORTED, DecodingTest, exif, png
from sample_text import HEIGHT, INK, SMALL_MEMORY, TEXT, WIDTH, interleave, largest_difference, stored_as

NAMES = {HEIC: "HEIC", AVIF: "AVIF"}
ORANGE = interleave(230, 120, 20)


class Heif(DecodingTest):
    def assert_shows(self, data, pixels, shape=(WIDTH, HEIGHT), settings=""):
        (page,) = self.decode(data, settings)
        self.assertEqual(page.get("error", page.get("warning")), "")
        self.assertEqual(page["shape"][:2], list(shape))
        repeats = len(page["pixels"]) // len(pixels)  # rounding can give a grey page a tint
        self.assertLess(largest_difference(page["pixels"][::repeats], pixels), 12)

    def test_every_depth_in_grey_colour_and_alpha(self):
        for compression, bits in (HEIC, 8), (HEIC, 10), (HEIC, 12), (AVIF, 8):  # libheif writes no deeper AVIF
            for stored, shown in (TEXT, TEXT), (ORANGE, ORANGE), (interleave(0, 0, 0, INK), TEXT):
                with self.subTest(NAMES[compression], bits=bits, channels=len(stored) // len(TEXT)):
                    self.assert_shows(heif(compression, (WIDTH, HEIGHT, stored), bits=bits), shown)

    def test_a_turn_is_made_once_though_exif_repeats_it(self):
        for compression, orientation in itertools.product(NAMES, range(1, 9)):
            with self.subTest(NAMES[compression], orientation=orientation):
                width, height, grey = stored_as(orientation)
                picture = width, height, interleave(grey, grey, grey)
                self.assert_shows(
                    heif(compression, picture, orientation=orientation, exif=exif(orientation, ">")), TEXT
                )

    def test_odd_sides(self):
        for compression, orientation in itertools.product(NAMES, (1, 6)):
            data = heif(compression, (67, 65, ORANGE[: 3 * 67 * 65]), orientation=orientation)
            self.assert_shows(data, ORANGE[: 3 * 67 * 65], (65, 67) if orientation == 6 else (67, 65))

    def test_premultiplied_colours(self):
        data = heif(AVIF, (WIDTH, HEIGHT, interleave(INK, INK, INK, INK)), premultiplied=True)
        self.assert_shows(data, INK, settings="background=black")

    def test_each_picture_is_a_page_and_the_main_one_is_first(self):
        data = heif(HEIC, *[(96, 96, bytes([grey]) * 96 * 96) for grey in (50, 150, 250)], primary=2, thumbnail=True)
        self.assertEqual([round(page["pixels"][0], -1) for page in self.decode(data)], [250, 50, 150])
        self.assert_refused(data, TOO_LARGE, "--max-pages", "max-pages=2")

    def test_a_photo_with_a_second_form_for_hdr_screens(self):
        data = heif(HEIC, (WIDTH, HEIGHT, interleave(0, 0, 0, INK)), exif=exif(1, ">"), thumbnail=True)
        self.assert_shows(files.with_second_targets(data), TEXT)

    def test_films(self):
        still, film = heif(AVIF, (WIDTH, HEIGHT, TEXT)), box(b"moov", bytes(8))
        self.assertIn("only the still image", self.decode(still + film)[0]["warning"])
        self.assert_refused(box(b"ftyp", b"avis\0\0\0\0") + film, UNSUPPORTED, "no still image")
        self.assert_refused(box(b"ftyp", b"isom\0\0\0\0mp41") + film, NOT_IMAGE, "not an image")

    def test_damaged_pixels(self):
        for compression, name in NAMES.items():
            data = heif(compression, (WIDTH, HEIGHT, TEXT))
            start = data.index(b"mdat") + 4
            self.assert_refused(data[:start] + b"\xff" * (len(data) - start), BAD_DATA, f"the {name} data")


class Jpeg2000(DecodingTest):
    def test_every_depth_and_sign(self):
        for bits, signed in itertools.product((8, 12, 16), (False, True)):
            with self.subTest(bits=bits, signed=signed):
                samples = [round(grey * (2**bits - 1) / 255) - signed * 2 ** (bits - 1) for grey in TEXT]
                self.assertEqual(self.pixels(jp2(codestream(WIDTH, HEIGHT, samples, bits=bits, signed=signed))), TEXT)
        bilevel = codestream(WIDTH, HEIGHT, [grey // 128 for grey in TEXT], bits=1)
        self.assertEqual(self.pixels(bilevel), bytes(grey // 128 * 255 for grey in TEXT))

    def test_few_bits_in_16_are_stretched(self):
        (page,) = self.decode(jp2(codestream(WIDTH, HEIGHT, [round(grey * 4095 / 255) for grey in TEXT], bits=16)))
        self.assertEqual(page["pixels"], TEXT)
        self.assertIn("use only 12 bits", page["warning"])

    def test_tiles_on_a_shifted_grid(self):
        self.assertEqual(self.pixels(codestream(WIDTH, HEIGHT, TEXT, options=["-t", "32,32", "-d", "5,3"])), TEXT)

    def test_colour_spaces(self):
        def flat(*values, **options):
            return codestream(WIDTH, HEIGHT, *([value] * len(TEXT) for value in values), **options)

        quarter = len(TEXT) // 4
        subsampled = codestream(WIDTH, HEIGHT, [141] * len(TEXT), [59] * quarter, [191] * quarter, steps="1x1:2x2:2x2")
        palette = box(b"pclr", struct.pack(">HB", 2, 3), b"\7\7\7", bytes(3), ORANGE[:3])
        palette += box(b"cmap", *(struct.pack(">HBB", 0, 1, column) for column in range(3)))
        for kind, data in {
            "RGB": jp2(flat(230, 120, 20), files.SRGB),
            "blue first": jp2(flat(20, 120, 230), files.SRGB, channel_roles((0, 3), (0, 2), (0, 1))),
            "YCC": jp2(flat(141, 59, 191), files.SYCC),
            "subsampled": subsampled,
            "CMYK": jp2(flat(0, 122, 233, 25), files.CMYK),
            "palette": jp2(flat(1), files.SRGB, palette),
        }.items():
            with self.subTest(kind):
                self.assertLessEqual(largest_difference(self.pixels(data), ORANGE), 1)
        self.assert_refused(jp2(flat(1, 2, 3), files.CIELAB), UNSUPPORTED, "CIELab")
        self.assert_refused(flat(*range(6)), UNSUPPORTED, "6 components; the limit is 5")

    def test_transparency(self):
        black = codestream(WIDTH, HEIGHT, bytes(len(INK)), INK)
        self.assertEqual(self.pixels(black), TEXT)
        self.assertEqual(self.pixels(jp2(black, files.GREY, channel_roles((0, 1), (1, 0)))), TEXT)
        white = jp2(codestream(WIDTH, HEIGHT, INK, INK), files.GREY, channel_roles((0, 1), (2, 0)))
        self.assertEqual(self.pixels(white, "background=black"), INK)

    def test_orientation_and_resolution(self):
        turned = jp2(codestream(*stored_as(6))) + box(b"uuid", b"JpgTiffExif->JP2", exif(6, "<"))
        self.assertEqual(self.pixels(turned), TEXT)
        resolution = box(b"res ", box(b"resc", struct.pack(">4H2b", 100, 254, 200, 254, 4, 4)))
        (page,) = self.decode(jp2(codestream(WIDTH, HEIGHT, TEXT), files.GREY, resolution))
        self.assertEqual((page["shape"], round(page["dpi"])), ([WIDTH, 2 * HEIGHT, 1], 200))

    def test_a_header_cannot_claim_countless_tiles(self):
        data = codestream(WIDTH, HEIGHT, TEXT)
        data = data[:8] + struct.pack(">6I", 255, 255, 0, 0, 1, 1) + data[32:]
        self.assert_refused(data, BAD_DATA, "too short for the tiles", memory=SMALL_MEMORY)


class EachFormat(DecodingTest):
    @classmethod
    def setUpClass(cls):
        stream = codestream(WIDTH, HEIGHT, TEXT)
        cls.files = [(name, heif(kind, (WIDTH, HEIGHT, TEXT))) for kind, name in NAMES.items()]
        cls.files += [("JPEG 2000", stream), ("JPEG 2000", jp2(stream))]

    def test_a_folder_of_them_gives_the_lines_of_a_png(self):
        for index, (_, data) in enumerate([("PNG", png(WIDTH, HEIGHT, TEXT)), *self.files]):
            (self.dir / f"page-{index}").write_bytes(data)
        corners = [sum(region["points"], []) for page in self.detect(".") for region in page["regions"]]
        self.assertEqual(len(corners), 5)
        self.assertLess(max(largest_difference(corners[0], other) for other in corners), 1.5)

    def test_cut_off_files(self):
        for name, data in self.files:
            for size in 18, 100, len(data) // 2, len(data) - 1:
                with self.subTest(name, size=size):
                    self.assert_refused(data[:size], BAD_DATA, f"the {name} data ends early")

    def test_bytes_after_the_end_are_harmless(self):
        for (name, data), extra in itertools.product(self.files, (bytes(99), b"\n", b"Signed by the scanner.\n")):
            with self.subTest(name, extra=extra):
                self.assertEqual(self.pixels(data + extra), self.pixels(data))

    def test_too_many_pixels_are_refused_before_decoding(self):
        for name, data in self.files:
            with self.subTest(name):
                sides = struct.pack(">II", WIDTH, HEIGHT)
                huge = data.replace(sides, struct.pack(">II", 60000, 60000))
                self.assert_refused(huge, TOO_LARGE, "is 60000 x 60000; the limit is", memory=SMALL_MEMORY)

    def test_a_library_that_does_not_load_is_named(self):
        for library in "libheif.so.1", "libopenjp2.so.7":
            (self.dir / library).write_bytes(b"")
        for name, data in self.files:
            package = "libopenjp2-7" if name == "JPEG 2000" else "libheif1"
            self.assert_refused(data, MISSING, f"package {package}", path={"LD_LIBRARY_PATH": str(self.dir)})
