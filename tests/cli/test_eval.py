"""eval: the ICDAR rule."""

from labelled import LabelsTest, box


class Eval(LabelsTest):
    def score(self, *arguments, **options):
        self.result = self.ocrprep("eval", "--labels", *arguments, **options)
        return {line.split()[0]: float(line.split()[1]) for line in self.result.stdout.splitlines()[:7]}

    def test_matches_ignored_regions_and_absent_pages(self):
        self.write("gt/gt_a.txt", "0,0,100,0,100,20,0,20,one\n0,50,100,50,100,70,0,70,two\n0,90,99,90,99,99,0,99,###\n")
        self.write("gt/gt_b.txt", "0,0,100,0,100,20,0,20,lost\n")
        # A match, its double, a box at exactly one half, and one on the ignored label.
        found = [box(0, 0, 90, 20), box(5, 0, 100, 20), box(0, 50, 50, 70), box(10, 88, 40, 99)]
        regions = [{"points": points} for points in found] + [{"points": box(0, 50, 100, 70), "skipped": "low score"}]
        self.records({"source": "images/a.jpg", "regions": regions}, {"source": "c.jpg", "regions": regions})
        wanted = {
            "precision": 0.3333,
            "recall": 0.3333,
            "F1": 0.3333,
            "pages": 2,
            "labels": 3,
            "regions": 3,
            "matches": 1,
        }
        self.assertEqual(self.score("gt", "labels.jsonl"), wanted)
        self.assertEqual([line.split() for line in self.result.stdout.splitlines()[9:]], [list("121a"), list("101b")])
        self.assertIn("count as all missed: 1", self.result.stderr)
        self.assertIn("were not scored: 1", self.result.stderr)
        self.assertEqual(self.score("gt", "labels.jsonl", "--iou", 0.4, "--worst", 1)["matches"], 2)
        self.assertEqual(len(self.result.stdout.splitlines()), 10)

    def rates(self, labels, found, *options):
        def regions(rows):
            return [{"points": box(*row[:4]), "text": row[4], "ignore": row[4] == "?"} for row in rows]

        self.records({"source": "a.png", "regions": regions(labels)})
        self.records({"source": "a.png", "regions": regions(found)}, name="found")
        self.score("labels.jsonl", "found", "--worst", 0, *options)
        return [float(line.split()[1]) for line in self.result.stdout.splitlines()[7:]]

    def test_error_rates(self):
        line, halves = [(0, 0, 200, 20, "Café au lait")], [(100, 1, 200, 21, "au  lait"), (0, 0, 90, 20, "Cafe\u0301")]
        self.assertEqual(self.rates(line, halves), [0, 0, 12, 3])
        self.assertEqual(self.rates(halves, line), [0, 0, 12, 3])
        self.assertEqual(self.rates(line, [(0, 0, 200, 20, "café aulaid")]), [0.25, 1, 12, 3])
        self.assertEqual(self.rates(line, [(0, 0, 200, 20, "CAFÉ au laid")], "--ignore-case"), [0.0833, 0.3333, 12, 3])
        # One label is missed and one region invented; those on an ignored label and on one with no text do not count.
        labels = [*line, (0, 30, 80, 50, "gone"), (0, 60, 80, 80, "?"), (0, 90, 80, 110, "")]
        found = [*line, (0, 60, 80, 80, "any"), (0, 90, 80, 110, "thing"), (0, 120, 80, 140, "no")]
        self.assertEqual(self.rates(labels, found), [0.375, 0.5, 16, 4])
        self.assertEqual(self.rates(line, [(0, 0, 200, 20, "")]), [])

    def test_pages_pair_by_folder_and_number(self):
        pages = [("x/a.tif", 1), ("x/a.tif", 2), ("y/a.tif", 1)]
        records = [
            {"source": name, "page": number, "regions": [{"points": box(0, 30 * i, 50, 30 * i + 20)}]}
            for i, (name, number) in enumerate(pages)
        ]
        self.records(*records)
        self.records(*({**record, "source": "/moved/" + record["source"]} for record in records[::-1]), name="found")
        self.assertEqual(self.score("labels.jsonl", "-", stdin=(self.dir / "found").read_bytes())["F1"], 1)

    def test_nothing_in_common_is_no_score(self):
        self.records([]), self.records({"source": "other.png", "regions": []}, name="found")
        self.assertEqual(self.score("labels.jsonl", "found", status=2), {})
