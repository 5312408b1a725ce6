"""Stopping, resuming, sharding and merging: the folder must end as an unbroken run leaves it, to the byte."""

import json
import os
import resource
import shutil
import signal
import subprocess

from batches import HEIGHT, WIDTH, BatchTest, page_pixels, page_png, tree
from image_files import tiff
from labelled import box
from support import PROGRAM, ROOT, read_png


class ResumeTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.names = self.put_pages(6)

    def assert_as_unbroken(self, *arguments, status=0):
        self.ocrprep("detect", *arguments, "-o", "unbroken", "--overwrite", status=status)
        self.assert_same_folders("out", "unbroken")

    def crop_inodes(self):
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in (self.dir / "out").rglob("*.png")}

    def test_after_a_signal(self):
        for number in [signal.SIGKILL, signal.SIGINT, signal.SIGTERM]:
            with self.subTest(number):
                shutil.rmtree(self.dir / "out", ignore_errors=True)
                process = self.start_fed(self.names, "-o", "out", "-j2", results=2)
                process.send_signal(number)
                messages = process.communicate()[1]
                self.assertEqual(process.returncode, -number)
                self.assertEqual(b"--resume" in messages, number != signal.SIGKILL)
                self.assertFalse((self.dir / "out/manifest.jsonl").exists())
                finished = {path: facts for path, facts in self.crop_inodes().items() if path.parent.name < "02"}
                self.assertEqual(len(finished), 3)

                self.assertEqual(self.detect("in", "-o", "out", "--resume"), self.manifest("out"))
                self.assertLessEqual(finished.items(), self.crop_inodes().items())
                self.assert_as_unbroken("in")

    def test_from_any_point_of_a_journal(self):
        inputs = [self.put("two.tif", tiff(*[(WIDTH, HEIGHT, page_pixels(1), {})] * 2)), "missing.png"]
        self.ocrprep("detect", *inputs, "-o", "unbroken", status=1)
        self.ocrprep("detect", *inputs, "-o", "whole", "--shard", "1/1", "-j1", status=1)
        journal = (self.dir / "whole/journal/000001.log").read_bytes()
        for end in [0] + [at for at, byte in enumerate(journal) if byte == ord("\n")]:
            with self.subTest(journal[:end][-60:]):
                shutil.copytree(self.dir / "whole", self.dir / "out")
                self.put("out/journal/000001.log", journal[:end])
                self.ocrprep("detect", *inputs, "-o", "out", "--resume", status=1)
                self.assert_same_folders("out", "unbroken")
                shutil.rmtree(self.dir / "out")

    def test_after_a_write_fails(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))  # crops fit, and batches do not

        result = self.ocrprep("detect", "in", "-o", "out", "--tensors", preexec_fn=limit, status=2)
        self.assertIn("cannot write out/tensors/", result.stderr)
        self.assertEqual(list((self.dir / "out").rglob("*.npy*")), [])
        self.ocrprep("detect", "in", "-o", "out", "--tensors", "--resume")
        self.assert_as_unbroken("in", "--tensors")

    def test_after_a_full_disk(self):
        (self.dir / "disk").mkdir()
        mount = "mount -t tmpfs -o size=$1 none disk"
        private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
        if subprocess.run([*private, mount, "sh", "4k"], cwd=self.dir, capture_output=True).returncode != 0:
            self.skipTest("cannot mount a small disk")
        script = mount + ' && "$0" detect in -o disk/out; status=$?; cp -a disk/out . && exit $status'
        for size in ["8k", "36k", "72k", "100k"]:  # full at the start, among the pages, and in the last pass
            with self.subTest(size):
                result = subprocess.run([*private, script, PROGRAM, size], cwd=self.dir, capture_output=True)
                self.assertEqual(result.returncode, 2)
                self.assertIn(b"No space left on device", result.stderr)
                for crop in self.crop_inodes():
                    read_png(crop)
                self.ocrprep("detect", "in", "-o", "out", "--resume")
                self.assert_as_unbroken("in")
                shutil.rmtree(self.dir / "out")

    def test_new_changed_and_mended_inputs(self):
        self.put("in/02.png", b"")
        self.ocrprep("detect", "in", "-o", "out", "--tensors", status=1)
        self.put("in/01.png", page_png(0))
        self.put("in/02.png")
        self.put("in/03-new.png")
        result = self.ocrprep("detect", "in", "-o", "out", "--tensors", "--resume")
        self.assertIn("7 pages read: 7 done (4 by an earlier run)", result.stderr)
        self.assert_as_unbroken("in", "--tensors")

    def test_results_are_not_replaced_in_silence(self):
        self.put("jan/scan.png", page_png(1))
        for _ in range(2):
            self.assertNotIn("replaced", self.ocrprep("detect", "jan", "-o", "out", "--resume").stderr)
        self.put("jan/scan.png", page_png(2))
        each, closing, _ = self.ocrprep("detect", "jan", "-o", "out", "--resume").stderr.splitlines()
        self.assertIn("scan.png: its earlier results were replaced", each)
        self.assertIn("replaced for 1 changed input", closing)
        self.put("jan/scan.png", b"no image any more")
        result = self.ocrprep("detect", "jan", "-o", "out", "--resume", status=2)
        self.assertIn("scan.png: its earlier results were replaced", result.stderr)

    def test_pages_of_earlier_runs_stay(self):
        self.ocrprep("detect", "in", "-o", "out")
        self.assertEqual(self.sources(self.put("august/a.png"), "-o", "out", "--resume"), ["august/a.png"])
        self.assert_as_unbroken("in", "august")
        (self.dir / "august/a.png").unlink()
        self.assertIn("cannot be found now", self.ocrprep("detect", "august/a.png", "-o", "out", "--resume").stderr)
        self.assert_same_folders("out", "unbroken")

    def test_merging_a_run_that_was_killed_within_a_file(self):
        self.put("two.tif", tiff(*[(WIDTH, HEIGHT, page_pixels(1), {})] * 2))
        self.ocrprep("detect", "two.tif", "-o", "out", "--shard", "1/1", "-j1")
        journal = self.dir / "out/journal/000001.log"
        journal.write_text(journal.read_text().rpartition("done ")[0])
        self.assertIn("lacks 1 of its pages", self.ocrprep("merge", "out", "--incomplete").stderr)
        self.assertEqual([path.name for path in self.crop_inodes()], ["p1-0001.png"])

    def test_a_mistyped_input_does_not_stay_in_the_manifest(self):
        self.ocrprep("detect", "in", "typo", "-o", "out", status=1)
        self.ocrprep("detect", "in", "-o", "out", "--resume")
        self.assertEqual([record["source"] for record in self.manifest("out")], self.names)

    def test_changed_settings_are_named(self):
        self.ocrprep("detect", self.names[0], "-o", "out")
        before = tree(self.dir / "out")
        result = self.ocrprep("detect", "in", "-o", "out", "--resume", "--level", "word", "--dpi", 90, status=2)
        self.assertIn("--dpi was not set, and is now 90; --level was line, and is now word", result.stderr)
        self.assertEqual(tree(self.dir / "out"), before)
        self.ocrprep("detect", self.names[0], "-o", "out", "--resume", "-j1", "-f", "jsonl", "--quality", "095")

    def test_weights_are_known_by_their_content(self):
        weights = (ROOT / "tests/data/format-1/dark.weights").read_bytes()
        self.ocrprep("detect", self.names[0], "-o", "out", "--weights", self.put("here.weights", weights))
        result = self.ocrprep("detect", "in", "-o", "out", "--resume", "--weights", self.put("moved.weights", weights))
        self.assertNotIn("engine", result.stderr)
        self.assert_as_unbroken("in", "--weights", "here.weights")
        self.assertIn("--weights was here", self.ocrprep("detect", "in", "-o", "out", "--resume", status=2).stderr)

    def test_folders_of_other_releases(self):
        self.ocrprep("detect", self.names[0], "-o", "out")
        run = json.loads((self.dir / "out/run.json").read_text())
        del run["settings"]["quality"]
        self.put("out/run.json", json.dumps(run | {"engine": "0123"}).encode())
        self.assertIn("another engine", self.ocrprep("detect", self.names[1], "-o", "out", "--resume").stderr)
        self.assertEqual(len(self.manifest("out")), 2)
        self.put("out/run.json", json.dumps(run | {"format": 3}).encode())
        self.assertIn("later release", self.ocrprep("merge", "out", status=2).stderr)

    def test_a_release_with_other_defaults(self):
        self.ocrprep("detect", self.names[0], "-o", "out", "--margin", "0.3")
        run = json.loads((self.dir / "out/run.json").read_text())
        self.assertEqual(run["chosen"], ["margin"])

        def resume(settings, *options, chosen=(), status=2):
            changed = {"settings": run["settings"] | settings, "chosen": ["margin", *chosen]}
            self.put("out/run.json", json.dumps(run | changed).encode())
            return self.ocrprep("detect", "in", "-o", "out", "--resume", "--margin=0.3", *options, status=status).stderr

        self.assertIn("another engine", resume({"threshold": "0.123"}, status=0))
        self.assertIn("--threshold was 0.123", resume({"threshold": "0.123"}, chosen=["threshold"]))
        self.assertIn("--threshold was 0.123", resume({"threshold": "0.123"}, "--threshold=0.2"))
        self.assertIn("--quality was 12", resume({"quality": "12"}))
        self.assertNotIn("another engine", resume({"sparkle": "false"}, status=0))
        self.assertIn("a later release", resume({"sparkle": "true"}, chosen=["sparkle"]))

    def test_results_are_replaced_only_when_asked(self):
        self.ocrprep("detect", "typo", "-o", "out", status=1)
        self.ocrprep("detect", "in", "-o", "out", "--tensors")
        self.put("out/crops/mine.txt", b"mine")
        before = tree(self.dir / "out")
        self.assertIn("--overwrite", self.ocrprep("detect", "in", "-o", "out", status=2).stderr)
        self.assertIn("is an input", self.ocrprep("detect", "out/crops", "-o", "out", "--overwrite", status=2).stderr)
        self.assertEqual(tree(self.dir / "out"), before)
        self.ocrprep("detect", self.names[0], "-o", "out", "--overwrite")
        (self.dir / "out/crops/mine.txt").unlink()
        self.assert_as_unbroken(self.names[0])

        self.put("theirs/manifest.jsonl", b"theirs")
        self.ocrprep("detect", "in", "-o", "theirs", "--resume", status=2)
        self.assertEqual(tree(self.dir / "theirs"), {"manifest.jsonl": b"theirs"})

    def test_overwriting_with_no_pages_removes_nothing(self):
        self.ocrprep("detect", "in", "-o", "out")
        before = tree(self.dir / "out")
        (self.dir / "unmounted").mkdir()
        self.put("other/notes.txt", b"some notes")
        labels = json.dumps({"source": "gone.png", "regions": [{"points": box(10, 10, 180, 44)}]})
        for command in [
            ["detect", "typo"],
            ["detect", "in", "typo"],
            ["detect", "unmounted"],
            ["detect", "other"],
            ["detect", "in", "--pages", "2"],
            ["detect", "-"],
            ["detect", "-0"],
            ["detect", "--files-from", self.put("list", b"gone.png\n")],
            ["crop", "--labels", self.put("labels.jsonl", labels.encode())],
        ]:
            with self.subTest(command):
                self.assertIn("removed nothing", self.ocrprep(*command, "-o", "out", "--overwrite", status=2).stderr)
                self.assertEqual(tree(self.dir / "out"), before)

    def test_overwriting_loses_no_input_by_looking_ahead(self):
        self.ocrprep("detect", "in", "-o", "out")
        names = ["gone.png", *self.names[:2]]
        self.assertEqual(
            self.sources("-0", "-o", "out", "--overwrite", stdin="\0".join(names).encode(), status=1), names
        )
        self.assertEqual(len(self.detect("-", "-o", "out", "--overwrite", stdin=page_png())[0]["regions"]), 2)

    def test_overwriting_removes_nothing_outside_the_folder(self):
        self.ocrprep("detect", self.names[0], "-o", "out")
        with open(self.dir / "out/journal/000000.log", "a") as journal:
            journal.write(f"gathered 0 0 0 0 ../in/01.png\ngathered 0 0 0 0 {self.dir}/in/02.png\n")
        self.ocrprep("detect", self.names[0], "-o", "out", "--overwrite")
        self.assertEqual(len(tree(self.dir / "in")), 6)

    def test_a_mended_label_file_leaves_no_failure_behind(self):
        good = json.dumps({"source": self.names[0], "regions": [{"points": box(10, 10, 180, 44)}]}) + "\n"
        self.ocrprep("crop", "--labels", self.put("a.jsonl", (good + good[:30]).encode()), "-o", "out", status=1)
        self.ocrprep("crop", "--labels", self.put("a.jsonl", good.encode()), "-o", "out", "--resume")
        self.assertEqual([record["source"] for record in self.manifest("out")], self.names[:1])

    def test_a_journal_that_lacks_a_needed_text(self):
        record = {"source": self.names[0], "regions": [{"points": box(10, 10, 180, 44), "text": "Harbour"}]}
        labels = self.put("a.jsonl", json.dumps(record).encode())
        for layout in "paddle-rec", "doctr", "lmdb":
            self.ocrprep("crop", "--labels", labels, "-o", layout, "--layout", layout)
            journal = self.dir / layout / "journal/000000.log"
            journal.write_text(journal.read_text().replace('"Harbour"', "null"))
            self.assertIn("a journal is damaged", self.ocrprep("merge", layout, status=2).stderr)

    def test_a_second_run_is_kept_out(self):
        first = self.start_fed(self.names, "-o", "out")
        for options in [[], ["--resume"], ["--overwrite"], ["--resume", "--shard", "1/2"]]:
            self.assertIn("in use", self.ocrprep("detect", "in", "-o", "out", *options, status=2).stderr)
        self.assertIn("in use", self.ocrprep("merge", "out", "--incomplete", status=2).stderr)
        first.communicate()
        self.assert_as_unbroken("in")

    def test_shards_side_by_side(self):
        self.put("in/03-cut.png", page_png()[:200])
        shards = [self.start("detect", "in", "-o", "out", "--tensors", "--shard", f"{k}/9") for k in range(1, 10)]
        self.assertEqual(sum(len(process.communicate()[0].splitlines()) for process in shards), 9)
        self.assertEqual(sorted(process.returncode for process in shards), [0] * 8 + [1])
        self.assertFalse((self.dir / "out/manifest.jsonl").exists())
        for _ in range(2):
            self.assertIn("7 pages read: 6 done, 1 failed", self.ocrprep("merge", "out", status=1).stderr)
            self.assert_as_unbroken("in", "--tensors", status=1)

    def test_merge_names_the_shards_that_have_not_finished(self):
        self.ocrprep("detect", "in", "-o", "out", "--shard", "1/3")
        self.ocrprep("detect", "in", "-o", "out", "--shard", "1/3", status=2)
        self.ocrprep("detect", "in", "-o", "out", "--shard", "2/3", "--level", "word", status=2)
        killed = self.start_fed(self.names, "-o", "out", "--shard", "2/3")
        killed.kill()
        killed.wait()
        self.assertIn("shard 2/3, 3/3 did not finish", self.ocrprep("merge", "out", status=2).stderr)
        self.assertFalse((self.dir / "out/manifest.jsonl").exists())
        self.ocrprep("merge", "out", "--incomplete")
        self.assertIn(len(self.manifest("out")), range(1, 6))
        for share in ["3/3", "2/3"]:
            self.ocrprep("detect", "in", "-o", "out", "--shard", share, "--resume")
        self.ocrprep("merge", "out")
        self.assert_as_unbroken("in")

    def test_merge_refuses_when_the_inputs_changed_between_shards(self):
        self.ocrprep("detect", "in", "-o", "out", "--shard", "1/2")
        self.put("in/late.png")
        self.ocrprep("detect", "in", "-o", "out", "--shard", "2/2")
        self.assertIn("did not all see the same inputs", self.ocrprep("merge", "out", status=2).stderr)
        shutil.copytree(self.dir / "out", self.dir / "shards")
        self.ocrprep("detect", "in", "-o", "out", "--resume")
        self.assert_as_unbroken("in")
        for share in ["1/2", "2/2"]:
            self.ocrprep("detect", "in", "-o", "shards", "--shard", share, "--resume")
        self.ocrprep("merge", "shards")
        self.assert_same_folders("shards", "unbroken")

    def test_merge_refuses_shards_that_spelt_the_paths_differently(self):
        self.ocrprep("detect", "in", "-o", "out", "--shard", "1/2")
        self.ocrprep("detect", self.dir / "in", "-o", "out", "--shard", "2/2")
        self.ocrprep("merge", "out", status=2)
        self.assertFalse((self.dir / "out/manifest.jsonl").exists())
        self.assertIn("did not all see the same inputs", self.ocrprep("merge", "out", "--incomplete").stderr)
        self.assertTrue((self.dir / "out/manifest.jsonl").exists())
        self.ocrprep("merge", "out", status=2)


class PowerCutTest(BatchTest):
    """The journal says that pages are done, but their files did not all reach the disk."""

    def setUp(self):
        super().setUp()
        self.names = self.put_pages(4)

    def run_twice(self, *arguments):
        for folder in "out", "unbroken":
            self.ocrprep(*arguments, "-o", folder, "--overwrite")

    def assert_mended(self, arguments, kept):
        result = self.ocrprep(*arguments, "-o", "out", "--resume")
        self.assertIn(f"4 done ({kept} by an earlier run)" if kept else "4 done,", result.stderr)
        self.assert_same_folders("out", "unbroken")

    def crop_command(self, *options):
        region = {"points": box(10, 10, 180, 44), "text": "Harbour road"}
        records = [{"source": name, "regions": [region]} for name in self.names]
        self.put("labels.jsonl", "".join(json.dumps(record) + "\n" for record in records).encode())
        return ["crop", "--labels", "labels.jsonl", *options]

    def test_crops_that_are_missing_empty_or_short(self):
        self.run_twice("detect", "in")
        missing, empty, short = (max(self.dir.glob(f"out/crops/0{page}-*/*")) for page in (0, 1, 3))
        shutil.rmtree(missing.parent)
        os.truncate(empty, 0)
        os.truncate(short, short.stat().st_size - 1)
        self.assert_mended(["detect", "in"], kept=1)

    def test_each_kind_of_file(self):
        for options, pattern in [
            (["--tensors"], "tensors/01-*"),
            (["--layout", "tesstrain"], "ground-truth/*/01-*.gt.txt"),
            (["--layout", "webdataset"], "journal/crops/01-*"),
            (["--layout", "paddle-det"], "**/01-*.png"),
            (["--dedupe", "text"], "crops/01-*/*.duplicate"),
        ]:
            with self.subTest(options):
                command = self.crop_command(*options)
                self.run_twice(*command)
                os.truncate(min((self.dir / "out").glob(pattern)), 0)
                self.assert_mended(command, kept=3)

    def test_every_file_but_the_journal_is_empty(self):
        self.run_twice("detect", "in")
        for path in (self.dir / "out").rglob("*.*"):
            if path.suffix != ".log":
                os.truncate(path, 0)
        self.assert_mended(["detect", "in"], kept=0)

    def test_zeros_in_the_journal(self):
        self.run_twice("detect", "in")
        journal = (self.dir / "out/journal/000000.log").read_bytes()
        self.put("out/journal/000000.log", journal.replace(b"files", bytes(5), 1))
        self.assert_mended(["detect", "in"], kept=3)

    def test_an_edited_page_is_left_alone(self):
        command = self.crop_command("--layout", "tesstrain", "--copies", "1")
        self.ocrprep(*command, "-o", "out")
        min(self.dir.glob("out/ground-truth/*/01-*.gt.txt")).write_text("Harbour\n")
        min(self.dir.glob("out/ground-truth/*/01-*.png")).unlink()
        before = tree(self.dir / "out")
        self.ocrprep(*command, "-o", "out", "--resume")
        self.assertEqual(tree(self.dir / "out"), before)

    def test_merge_refuses(self):
        self.ocrprep("detect", "in", "-o", "unbroken")
        shard = ["detect", "in", "-o", "out", "--shard", "1/1", "--resume"]
        self.ocrprep(*shard)
        os.truncate(min(self.dir.glob("out/crops/*/*")), 0)
        self.assertIn(
            "cut short for 1 of its pages (go on with --resume", self.ocrprep("merge", "out", status=2).stderr
        )
        self.assertIn("cut short", self.ocrprep("merge", "out", "--incomplete").stderr)
        self.ocrprep(*shard)
        self.ocrprep("merge", "out")
        self.assert_same_folders("out", "unbroken")
