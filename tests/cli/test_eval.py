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
