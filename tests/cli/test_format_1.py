"""Every build must open what the first release wrote, and add to it. Nothing here depends on the detector's boxes."""

import json
import os
import shutil
import struct

from batches import BatchTest, tree
from lmdb_file import read_lmdb
from support import ROOT, Page

STORED = ROOT / "tests/data/format-1"
STORED_TIME = 10**9
FINISHED_OPTIONS = ("-o", "finished", "--split", "50,50", "--copies", "1", "--margin", "0.2")
SHARDED_SCANS = ("scans/a.png", "scans/b.tif", "scans/c.png")


def stored_records(folder):
    return (STORED / folder / "manifest.jsonl").read_text().splitlines()


def floats_of(path):
    data = path.read_bytes()
    values = data[10 + struct.unpack_from("<H", data, 8)[0] :]
    return struct.unpack(f"<{len(values) // 4}f", values)


class StoredTest(BatchTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(STORED, self.dir, dirs_exist_ok=True)
        for path in self.dir.rglob("*"):
            os.utime(path, (STORED_TIME, STORED_TIME))

    def records(self, folder):
        return (self.dir / folder / "manifest.jsonl").read_text().splitlines()

    def pages(self, folder):
        return [(record["source"], record["page"]) for record in self.manifest(folder)]

    def assert_untouched(self, folder, pattern):
        names = [path.relative_to(STORED) for path in (STORED / folder).glob(pattern)]
        self.assertTrue(names)
        for name in names:
            self.assertEqual((self.dir / name).read_bytes(), (STORED / name).read_bytes())
            self.assertEqual((self.dir / name).stat().st_mtime, STORED_TIME, name)


class Folders(StoredTest):
    def test_a_finished_folder_takes_new_pages_and_keeps_the_old(self):
        self.put("scans/d.png")
        self.put("scans/cut-off.png")
        result = self.ocrprep("detect", "scans", *FINISHED_OPTIONS, "--resume")
        self.assertIn("6 done (4 by an earlier run), 0 failed", result.stderr)
        self.assertEqual(self.records("finished")[:4], stored_records("finished")[:4])
        self.assertEqual(self.pages("finished")[4:], [("scans/cut-off.png", 1), ("scans/d.png", 1)])
        self.assert_untouched("finished", "crops/*/*")

    def test_a_lost_crop_is_noticed(self):
        next(self.dir.glob("finished/crops/c-*/*")).write_bytes(b"")
        result = self.ocrprep("detect", "scans", *FINISHED_OPTIONS, "--resume", status=1)
        self.assertIn("4 done (3 by an earlier run)", result.stderr)

    def test_the_options_that_were_given_are_still_known(self):
        result = self.ocrprep("detect", "scans", *FINISHED_OPTIONS, "--margin", "0.3", "--resume", status=2)
        self.assertIn("--margin was 0.2", result.stderr)

    def test_a_page_that_is_done_again_keeps_its_name_and_split(self):
        for name in ("a.png", "c.png"):
            Page(160, 72).text(10, 30, 20, f"Scanned {name}").save(self.dir / "scans" / name)
        self.ocrprep("detect", "scans", *FINISHED_OPTIONS, "--resume", status=1)
        splits = [json.loads(line).get("split") for line in stored_records("finished")]
        self.assertEqual([record.get("split") for record in self.manifest("finished")], splits)
        self.assertEqual(sorted(os.listdir(self.dir / "finished/crops")), sorted(os.listdir(STORED / "finished/crops")))

    def test_copied_and_moved_scans_are_known_by_their_crops(self):
        (self.dir / "scans/cut-off.png").unlink()
        shutil.copytree(self.dir / "scans", self.dir / "box", copy_function=shutil.copy)
        shutil.rmtree(self.dir / "scans")
        for _ in range(2):
            result = self.ocrprep("detect", "box", *FINISHED_OPTIONS, "--resume")
            self.assertIn("4 done (4 by an earlier run)", result.stderr)
        wanted = [line.replace("scans/", "box/") for line in stored_records("finished")[:4]]
        self.assertEqual(self.records("finished")[-4:], wanted)
        self.assert_untouched("finished", "crops/*/*")
        self.assertEqual(list(self.dir.rglob("*.edited")), [])

    def test_another_file_of_the_same_name_replaces_nothing(self):
        self.put("feb/scans/a.png")
        self.ocrprep("detect", "scans", *FINISHED_OPTIONS, "-o", "../finished", "--resume", cwd=self.dir / "feb")
        self.assertEqual(len(self.pages("finished")), 6)
        self.assert_untouched("finished", "crops/*/*")

    def test_a_correction_from_before_the_upgrade_is_taken_up(self):
        manifest = self.dir / "lmdb/manifest.jsonl"
        manifest.write_text(manifest.read_text().replace("Invoice 2041", "Invoice 2047"))
        self.ocrprep("merge", "lmdb")
        self.assertIn(b"Invoice 2047", read_lmdb(self.dir / "lmdb/train/data.mdb").values())

    def test_overwrite_knows_the_old_files(self):
        self.put("new.png")
        self.ocrprep("detect", "new.png", "-o", "finished", "--overwrite")
        self.ocrprep("detect", "new.png", "-o", "fresh")
        self.assert_same_folders("finished", "fresh")

    def test_shards_are_finished_and_merged(self):
        self.assertIn("2/2", self.ocrprep("merge", "shards", status=2).stderr)
        result = self.ocrprep("detect", *SHARDED_SCANS, "-o", "shards", "--shard", "2/2", "--resume")
        self.assertIn("3 done (2 by an earlier run)", result.stderr)
        self.ocrprep("merge", "shards")
        self.assertEqual(
            self.pages("shards"), [("scans/a.png", 1), ("scans/b.tif", 1), ("scans/b.tif", 2), ("scans/c.png", 1)]
        )
        self.assert_untouched("shards", "crops/*/p1-*")

    def test_a_database_grows_and_its_crops_still_count_as_duplicates(self):
        first = (STORED / "Label.txt").read_text().splitlines()[0]
        self.put("scans/copy.png", (STORED / "scans/a.png").read_bytes())
        self.put("scans/new.png")
        self.put("more.txt", "".join(first.replace("a.png", name) + "\n" for name in ("copy.png", "new.png")).encode())
        self.ocrprep("crop", "--labels", "more.txt", "-o", "lmdb", "--layout", "lmdb", "--dedupe", "image", "--resume")
        before, after = (read_lmdb(folder / "lmdb/train/data.mdb") for folder in (STORED, self.dir))
        self.assertEqual((before.pop("num-samples"), after.pop("num-samples")), (b"2", b"4"))
        self.assertEqual({key: after[key] for key in before}, before)
        self.assertEqual(self.records("lmdb")[:2], stored_records("lmdb"))

    def test_other_commands_read_the_folders(self):
        self.ocrprep("crop", "--labels", "finished/manifest.jsonl", "-o", "again", status=None)
        self.assertLessEqual(set(tree(self.dir / "again/crops")), set(tree(STORED / "finished/crops")))
        self.assertEqual(len(list(self.dir.glob("again/crops/*/*"))), 5)
        self.assertIn("Invoice 2041", self.ocrprep("convert", "lmdb/manifest.jsonl", "--to", "tsv").stdout)
        self.assertIn("2 samples", self.ocrprep("check", "lmdb").stdout)

    def test_a_review_folder_still_names_its_pages(self):
        result = self.ocrprep("review", "finished", "--except", "review", "-o", "second")
        self.assertIn("2 reviewed before", result.stderr)
        self.ocrprep("crop", "--labels", "review/Cache.cach", "-o", "corrected", "--split", "50,50")
        found = [(record["document"], record["split"]) for record in self.manifest("corrected")]
        self.assertEqual(found, [("scans/b.tif", "train")] * 2)


class Files(StoredTest):
    def test_the_pipeline_gives_the_same_tensor(self):
        self.ocrprep("transform", "pipeline.yaml", "scans/a.png", "-o", "now.npy")
        self.assertIn(b"(1, 3, 8, 16)", (self.dir / "now.npy").read_bytes())
        for now, then in zip(floats_of(self.dir / "now.npy"), floats_of(STORED / "pipeline.npy"), strict=True):
            self.assertAlmostEqual(now, then, places=5)

    def test_the_pipeline_gives_the_same_settings(self):
        self.ocrprep("detect", "scans/a.png", "--pipeline", "pipeline.yaml", "-o", "out")
        settings = json.loads((self.dir / "out/run.json").read_text())["settings"]
        wanted = {"threshold": "0.3", "min-score": "0.6", "fit": "min-area", "turn": "tall", "batch-size": "4"}
        self.assertEqual({name: settings[name] for name in wanted}, wanted)

    def test_the_weights_find_what_they_were_made_to(self):
        Page(256, 128).box(32, 24, 160, 16).box(64, 80, 96, 16).save(self.dir / "bars.png")
        rules = ("--scale", "1", "--ink=false", "--fit", "min-area", "--threshold", "0.5", "--min-score", "0.5")
        (record,) = self.detect("bars.png", "--weights", "dark.weights", *rules, "--order", "rows")
        for region, middle in zip(record["regions"], [(112, 32), (112, 88)], strict=True):
            for values, wanted in zip(zip(*region["points"], strict=True), middle, strict=True):
                self.assertAlmostEqual(sum(values) / 4, wanted, delta=3)
