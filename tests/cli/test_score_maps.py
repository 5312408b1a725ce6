"""Score maps from elsewhere, and the options that turn a map into boxes."""

import struct

from support import CommandTest, Page, png_bytes


def bar(width, height, inside, outside=0):
    """A kernel of 100 x 10 at (40, 30)."""
    return [inside if 40 <= x < 140 and 30 <= y < 40 else outside for y in range(height) for x in range(width)]


def npy_bytes(code, shape, values):
    header = f"{{'descr': '<f{struct.calcsize(code)}', 'fortran_order': False, 'shape': {shape}, }}".ljust(117) + "\n"
    return b"\x93NUMPY\x01\x00\x76\x00" + header.encode() + struct.pack(f"<{len(values)}{code}", *values)


GROWTH = 100 * 10 * 1.5 / (2 * 110)


class ScoreMaps(CommandTest):
    def setUp(self):
        super().setUp()
        Page(400, 200).save(self.dir / "page.png")

    def regions(self, name, data, *options):
        (self.dir / name).write_bytes(data)
        return self.detect("page.png", "--score-map", name, *options)[0]["regions"]

    def assert_box(self, regions, growth):
        left, top, right, bottom = 2 * (40 - growth), 2 * (30 - growth), 2 * (140 + growth), 2 * (40 + growth)
        (region,) = regions
        for got, wanted in zip(
            sum(region["points"], []), [left, top, right, top, right, bottom, left, bottom], strict=True
        ):
            self.assertAlmostEqual(got, wanted, delta=0.06)

    def test_every_encoding_gives_the_same_box(self):
        maps = {
            "half.npy": npy_bytes("e", (100, 200), bar(200, 100, 0.9)),
            "single.npy": npy_bytes("f", (1, 1, 100, 200), bar(200, 100, 0.9)),
            "double.npy": npy_bytes("d", (100, 200, 1), bar(200, 100, 0.9)),
            "grey.png": png_bytes(200, 100, 1, bytes(bar(200, 100, 230))),
            "mask.png": png_bytes(200, 100, 1, bytes(bar(200, 100, 1))),
        }
        for name, data in maps.items():
            with self.subTest(name):
                self.assert_box(self.regions(name, data, "--margin", "0"), GROWTH)

    def test_the_options_shape_the_box(self):
        data = npy_bytes("f", (100, 200), bar(200, 100, 0.8))
        self.assert_box(self.regions("m.npy", data), GROWTH + 0.1 * (10 + 2 * GROWTH))
        self.assert_box(self.regions("m.npy", data, "--expand", "3", "--margin", "0"), 2 * GROWTH)
        self.assertEqual(self.regions("m.npy", data)[0]["score"], 0.8)
        self.assertEqual(self.regions("m.npy", data, "--threshold", "0.85"), [])
        self.assertEqual(self.regions("m.npy", data, "--min-score", "0.85"), [])

    def test_a_folder_serves_each_page_by_its_stem(self):
        Page(400, 200).save(self.dir / "other.png")
        (self.dir / "maps").mkdir()
        (self.dir / "maps/page.npy").write_bytes(npy_bytes("f", (100, 200), bar(200, 100, 1)))
        found, missing = self.detect("page.png", "other.png", "--score-map", "maps", status=1)
        self.assertEqual(len(found["regions"]), 1)
        self.assertIn("no score map named other.npy", missing["error"])

    def test_a_wrong_map_is_named(self):
        cases = {
            "sigmoid": npy_bytes("f", (100, 200), bar(200, 100, 4, -4)),
            "any other side is 1": npy_bytes("f", (2, 50, 200), bar(200, 100, 1)),
            "not an image": b"text",
        }
        for cause, data in cases.items():
            (self.dir / "map.npy").write_bytes(data)
            self.assertRegex(
                self.ocrprep("detect", "page.png", "--score-map", "map.npy", status=1).stderr, f"map.npy: .*{cause}"
            )

    def test_lines_that_a_narrow_bridge_joins_are_parted(self):
        def is_kernel(x, y):
            return 10 <= x < 190 and (30 <= y < 35 or 42 <= y < 47) or 90 <= x < 102 and 30 <= y < 47

        data = npy_bytes("f", (100, 200), [0.99 * is_kernel(x, y) for y in range(100) for x in range(200)])
        upper, lower = (region["points"] for region in self.regions("m.npy", data, "--margin", "0"))
        for points, middle in ((upper, 65), (lower, 89)):
            self.assertAlmostEqual((points[0][1] + points[2][1]) / 2, middle, delta=1)
            self.assertGreater(points[1][0] - points[0][0], 360)
