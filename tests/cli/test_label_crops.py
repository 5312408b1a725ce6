"""crop --labels: corner order, frames, curves, broken shapes."""

import math

from image_files import exif, png
from labelled import LabelsTest, box
from support import Page, read_png


def ink(path):
    """(width, height, the places of the dark pixels)."""
    width, height, _, pixels = read_png(path)
    return width, height, [(i % width, i // width) for i, value in enumerate(pixels) if value < 128]


def arc(radius, count, degrees=120):
    """Points from left to right on an arch around (200, 220)."""
    angles = [math.radians(degrees * (i / (count - 1) - 0.5)) for i in range(count)]
    return [[round(200 + radius * math.sin(a), 1), round(220 - radius * math.cos(a), 1)] for a in angles]


class Crops(LabelsTest):
    def crop_bytes(self, regions, out="out"):
        return [(self.dir / out / region["crop"]).read_bytes() for region in regions]

    def test_eight_ways_to_label_one_word(self):
        Page(400, 200).text(50, 50, 30, "Fjord").save(self.dir / "page.png")
        corners = box(40, 20, 200, 60)
        ways = [way[i:] + way[:i] for way in (corners, corners[::-1]) for i in range(4)]
        self.records([{"points": way} for way in ways])
        self.assertEqual(
            [region["points"] for region in self.crop("labels.jsonl", "--corners", "geometry")], [corners] * 8
        )
        for way, region in zip(ways, self.crop("labels.jsonl", out="first"), strict=True):
            start = corners.index(way[0])
            self.assertEqual(region["points"], corners[start:] + corners[:start])

    def test_diagonal_words_lie_along_their_long_side(self):
        self.blank(width=600, height=600)
        quads = [[[300, 100], [500, 300], [440, 360], [240, 160]]]
        for degrees in (44, 45, 46, 60, -44, -45, -46, -60):
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            quads.append(
                [[round(300 + u * cos - v * sin), round(300 + u * sin + v * cos)] for u, v in box(-90, -20, 90, 20)]
            )
        quads.append(box(10, 10, 20, 50))  # a narrow upright character
        self.records([{"points": quad[::-1]} for quad in quads])
        regions = self.crop("labels.jsonl", "--corners", "geometry")
        self.assertEqual([region["points"] for region in regions], quads)
        self.assertEqual(read_png(self.dir / "out" / regions[0]["crop"])[:2], (283, 85))

    def test_labels_in_the_stored_frame(self):
        shown = Page(400, 200).text(50, 50, 30, "Fjord").pixels()
        stored = bytes(shown[x * 400 + 399 - y] for y in range(400) for x in range(200))
        self.write("page.png", png(200, 400, stored, eXIf=exif(6, "<")))
        wanted = self.crop_bytes(self.crop(self.records([{"points": box(40, 20, 200, 60)}]), out="shown"), "shown")
        in_order = [[y, 400 - x] for x, y in box(40, 20, 200, 60)]
        regions = [{"points": in_order}, {"points": box(20, 200, 60, 360)}]
        self.records({"image": "page.png", "width": 200, "height": 400, "regions": regions})
        self.assertEqual(self.crop_bytes(self.crop("labels.jsonl", "--label-frame", "stored")), wanted * 2)
        self.assertFalse(any("crop" in region for region in self.crop("labels.jsonl", out="wrong", status=1)))
        self.assertRegex(self.messages, "200 x 400, but the image is 400 x 200.*--label-frame stored")

    def test_labels_for_another_size(self):
        self.blank()
        self.records({"image": "page.png", "width": 800, "height": 400, "regions": [{"points": box(80, 40, 400, 120)}]})
        self.assertIn("--size-mismatch", self.refusal("labels.jsonl"))
        for action, points in (("scale", box(40, 20, 200, 60)), ("keep", box(80, 40, 400, 120))):
            (page,) = self.read("labels.jsonl", "--size-mismatch", action)
            self.assertEqual(page["regions"][0]["points"], points)
            self.assertIn("800 x 400", page["warnings"][0])

    def test_a_scaled_coordinate_stays_within_what_a_record_holds(self):
        self.blank()
        self.records({"image": "page.png", "width": 100, "height": 50, "regions": [{"points": box(10, 10, 1e30, 40)}]})
        (page,) = self.read("labels.jsonl", "--size-mismatch", "scale", status=1)
        self.assertEqual(page["regions"][0]["points"], box(40, 40, 1e9, 160))
        self.assertEqual(page["regions"][0]["skipped"], "coordinate out of range")

    def draw_arch(self):
        """Capitals 22 pixels high on a baseline of radius 150, after a full stop that marks the start."""
        x, y = arc(150, 2, 110)[0]
        Page(400, 200).text(x, y, 30, ".HHHHHHHHHHHH", angle=-55, radius=150).save(self.dir / "page.png")

    def assert_straight(self, region, out="out"):
        self.assertEqual(region["flags"], ["curved"])
        width, height, dark = ink(self.dir / out / region["crop"])
        self.assertAlmostEqual(len(dark) / len(ink(self.dir / "page.png")[2]), 1, delta=0.12)
        rows = [y for _, y in dark]
        self.assertLess(max(rows) - min(rows), 29)
        self.assertGreater(width, 7 * height)
        start = min(x for x, _ in dark)
        self.assertGreater(min(y for x, y in dark if x < start + 3), height / 2)

    def test_an_arch_is_straightened_wherever_its_polygon_starts(self):
        self.draw_arch()
        outline = arc(180, 7) + arc(143, 7)[::-1]
        dense = arc(180, 150) + arc(143, 61)[::-1]
        self.records(
            [{"points": p} for p in (outline, outline[3:] + outline[:3], outline[::-1], dense[40:] + dense[:40])]
        )
        regions = self.crop("labels.jsonl")
        for region in regions:
            self.assert_straight(region)
        self.assertEqual(self.crop_bytes(self.crop("out", out="again"), "again"), self.crop_bytes(regions))
        self.assertNotIn("flags", self.crop("labels.jsonl", "--curves", "box", out="boxes")[0])

    def test_a_baseline_leads_the_band(self):
        self.draw_arch()
        ragged = [arc(176 + 4 * (i % 2), 41)[i] for i in range(41)] + arc(143, 9)[::-1]
        outline, baseline = (" ".join(f"{x},{y}" for x, y in points) for points in (ragged[::-1], arc(150, 9, 110)))
        line = f'<TextLine><Coords points="{outline}"/><Baseline points="{baseline}"/></TextLine>'
        self.write("page.xml", f"<PcGts><Page><TextRegion>{line}</TextRegion></Page></PcGts>")
        self.assert_straight(self.crop("page.xml")[0])

    def test_a_straight_polygon_is_masked_on_request(self):
        Page(400, 200).box(45, 22, 20, 10).box(120, 35, 20, 10).save(self.dir / "page.png")
        self.records([{"points": [[40, 34], [80, 34], [80, 20], [300, 20], [300, 60], [40, 60]]}])
        for options, dark in (((), 400), (("--mask",), 200)):
            (region,) = self.crop("labels.jsonl", "--overwrite", *options)
            self.assertEqual(region["points"], box(40, 20, 300, 60))
            self.assertEqual(len(ink(self.dir / "out" / region["crop"])[2]), dark)

    def test_every_box_is_cut_or_skipped_with_a_reason(self):
        self.blank(), self.write("cut.png", (self.dir / "page.png").read_bytes()[:60])
        shapes = {
            "no area": [[10, 10], [20, 20], [30, 30], [40, 40]],
            "repeated corner": [[10, 10], [90, 10], [90, 10], [10, 40]],
            "too few corners": [],
            "coordinate out of range": box(10, 10, 1e30, 40),
            "off the page": box(500, 10, 600, 40),
            None: box(-10, 180, 60, 210),
        }
        good = [{"points": box(1, 1, 30, 20)}]
        self.records(good, [{"points": shape} for shape in shapes.values()], {"image": "cut.png", "regions": good})
        self.write("labels.jsonl", (self.dir / "labels.jsonl").read_text().replace("page.png", self.blank("b.png"), 1))
        self.crop("labels.jsonl", status=1)
        first, second, third = self.manifest("out")
        self.assertEqual([region.get("skipped") for region in second["regions"]], list(shapes))
        self.assertTrue("crop" in first["regions"][0] and "crop" in second["regions"][-1] and "error" in third)
        for position, reason in enumerate(list(shapes)[:-1], 1):
            self.assertIn(f"labels.jsonl:2: region {position} skipped: {reason}", self.messages)

    def test_types_and_marks(self):
        self.blank()
        extras = [{"type": "Heading"}, {"type": "note"}, {}, {"ignore": True}]
        self.records([{"points": box(1, 1, 30, 20), **extra} for extra in extras])
        regions = self.crop("labels.jsonl", "--region-type", "heading", "--region-type", "text")
        self.assertEqual([r.get("skipped") for r in regions], [None, "another type", None, "marked to be ignored"])

    def test_detected_boxes_crop_again_to_the_same_bytes(self):
        page = Page(1001, 333).text(20, 40, 24, "top left").text(820, 270, 24, "far corner", angle=12)
        page.text(700, 40, 24, "upside down", angle=180).text(
            330, 260, 26, "over the arched bridge", angle=-45, radius=170
        )
        page.save(self.dir / "page.png")
        for name in ("jsonl", "paddle"):
            self.write(f"{name}.txt", self.ocrprep("detect", "page.png", "-o", "out", "--overwrite", "-f", name).stdout)
        found = self.manifest("out")[0]["regions"]
        wanted = self.crop_bytes(found)
        self.assertGreaterEqual(len(wanted), 4)
        for i, labels in enumerate(("out/manifest.jsonl", "jsonl.txt")):
            self.assertEqual(self.crop_bytes(self.crop(labels, out=f"again{i}"), f"again{i}"), wanted)
        again = self.crop_bytes(self.crop("paddle.txt", out="paddle"), "paddle")
        for region, first, second in zip(found, wanted, again, strict=True):
            self.assertTrue(first == second or "polygon" in region)
