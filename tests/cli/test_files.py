"""Nothing that the user made is lost: what each command may replace or remove, and what becomes of edits."""

import os
import re
import resource
import shutil
import subprocess
import unittest

from batches import page_png, tree
from projects import ProjectTest, label_line, noise_png
from support import PROGRAM, ROOT, SANITIZED

PADDLE = ("crop", "--labels", "Label.txt", "-o", "set", "--layout", "paddle-rec")
TESSTRAIN = (*PADDLE[:-1], "tesstrain")
WRITING_CALLS = (
    r"\bO_(WRONLY|RDWR|CREAT|TRUNC|TMPFILE)\b|\bf(re)?open\([^;]*\"(r\+|[wa])[^\"]*\"|\bofstream\b"
    r"|(?<![\w.>])(creat|mko?stemps?|rename(at2?)?|unlink(at)?|remove|rmdir|truncate|link|symlink)\("
)


class OneOwner(unittest.TestCase):
    def test_only_the_store_opens_a_path_for_writing_or_removes_one(self):
        paths = [path for folder in ("lib", "cli", "pdf") for path in (ROOT / folder).rglob("*.c*")]
        code = {path: re.sub(r'/\*.*?\*/|open\("/dev/null"[^;]*', "", path.read_text(), flags=re.S) for path in paths}
        writers = {str(path.parent.relative_to(ROOT)) for path in paths if re.search(WRITING_CALLS, code[path])}
        self.assertEqual(writers, {"lib/store"})


class SingleCommands(ProjectTest):
    def setUp(self):
        super().setUp()
        self.put_scans("scans/a.png", "scans/b.png")
        self.write("small.yaml", "steps:\n  - resize: {width: 6, height: 4}\n")

    def test_convert_spares_a_file_that_was_not_named(self):
        self.write("typed/Label.txt", "by a person")
        self.write("typed/b.xml", "by a person")
        self.assert_refused("Label.txt already exists", "convert", "Label.txt", "--to", "paddle", "-o", "typed")
        self.assert_refused("b.xml already exists", "convert", "Label.txt", "--to", "page", "-o", "typed")
        self.ocrprep("convert", "Label.txt", "--to", "paddle", "-o", "typed/Label.txt")
        self.ocrprep("convert", "Label.txt", "--to", "page", "-o", "typed", "--overwrite")
        self.assertEqual(self.holders("by a person"), [])

    def test_convert_replaces_its_own_results_until_they_are_edited(self):
        convert = ("convert", "Label.txt", "--to", "page", "-o", "out")
        self.ocrprep(*convert)
        self.edit("Label.txt", "of scans/a", "second a")
        self.edit("out/b.xml", "of scans/b", "CORRECTED")
        self.assertIn("b.xml is not as ocrprep would write it, and stays", self.ocrprep(*convert).stderr)
        self.assertEqual(self.holders("second a", "out") + self.holders("CORRECTED", "out"), ["a.xml", "b.xml"])
        self.edit("Label.txt", "of scans/b", "second b")
        self.assert_refused("has been edited", *convert)
        self.assertIn("kept as out/b.xml.edited", self.ocrprep(*convert, "--overwrite").stderr)
        self.assertEqual(self.holders("CORRECTED"), ["out/b.xml.edited"])

    def test_convert_does_not_read_its_own_results_again(self):
        shutil.move(self.dir / "scans", self.dir / "book/scans")
        shutil.move(self.dir / "Label.txt", self.dir / "book")
        for _ in range(2):
            self.assertIn("2 pages converted", self.ocrprep("convert", "book", "--to", "page", "-o", "book/xml").stderr)

    def test_no_option_lets_an_input_be_replaced(self):
        self.ocrprep("convert", "Label.txt", "--to", "icdar2015", "-o", "gt")
        self.ocrprep(*PADDLE)
        (self.dir / "link.txt").symlink_to("Label.txt")
        for command in [
            ("convert", "Label.txt", "--to", "paddle", "-o", "./Label.txt", "--overwrite"),
            ("convert", "Label.txt", "--to", "paddle", "-o", "link.txt"),
            ("convert", "gt", "scans", "--to", "icdar2013", "-o", "gt", "--overwrite"),
            ("transform", "small.yaml", "scans/a.png", "-o", "scans/a.png", "--overwrite"),
            ("export", "small.yaml", "-o", "small.yaml"),
            ("check", "set", "--html", "set/train.txt"),
        ]:
            with self.subTest(command):
                self.assert_refused("would be lost", *command)
        with open(self.dir / "Label.txt") as labels:
            command = [PROGRAM, "convert", "-", "--to", "paddle", "-o", "Label.txt"]
            self.assertEqual(subprocess.run(command, cwd=self.dir, stdin=labels, capture_output=True).returncode, 2)

    def test_each_piped_image_is_another_input(self):
        command = "transform", "small.yaml", "-", "-o", "tensors"
        for _ in range(2):
            self.ocrprep(*command, stdin=noise_png("first"))
        self.assertIn("another input", self.ocrprep(*command, stdin=noise_png("second"), status=2).stderr)

    def test_a_named_output_is_no_part_of_one_of_our_folders(self):
        self.ocrprep(*PADDLE, "--draw", "drawn")
        self.ocrprep("review", "set", "-o", "review")
        (self.dir / "link.html").symlink_to("set/run.json")
        crop, drawing = min(self.dir.glob("set/crops/*/*.png")), min(self.dir.glob("drawn/*.png"))
        parts = "run.json", "corrections.list", "journal/000000.log", ".ocrprep-files"
        for command in [
            *(("check", "set", "--html", f"set/{name}") for name in parts),
            ("check", "set", "--html", "link.html"),
            ("export", "small.yaml", "-o", "review/origins.list"),
            ("convert", "Label.txt", "--to", "coco", "-o", "set/run.json"),
            ("convert", "Label.txt", "--to", "jsonl", "-o", "set/manifest.jsonl"),
            ("read", "scans", "-o", "set/train.txt"),
            ("transform", "small.yaml", "scans/a.png", "-o", crop),
            ("transform", "small.yaml", "scans/a.png", "-o", drawing),
        ]:
            with self.subTest(command):
                self.assert_refused("part of a folder that ocrprep made", *command)
        for _ in range(2):
            self.ocrprep("convert", "Label.txt", "--to", "coco", "-o", "set/coco.json")

    def test_the_files_that_options_name_are_inputs(self):
        self.put("reader.txt", (ROOT / "lib/net/reader.weights").read_bytes())
        self.assert_refused("is an input", "read", "scans", "--weights", "reader.txt", "-o", "reader.txt")
        self.ocrprep("convert", "Label.txt", "--to", "tesseract-tsv", "-o", "words")
        self.assert_refused("is an input", "read", "scans", "--text-from", "words", "-o", "words/a.tsv")
        self.ocrprep("convert", "Label.txt", "--to", "yolo-obb", "-o", "yolo")
        self.assert_refused("is an input", "convert", "yolo", "scans", "--to", "paddle", "-o", "yolo/classes.txt")

    def test_transform_spares_originals_and_the_results_of_other_scans(self):
        transform = ("transform", "small.yaml", "--to", "png", "-o")
        self.ocrprep(*transform, "small", "scans")
        self.put("feb/0.png", noise_png(0))
        self.put("feb/a.png", noise_png(1))
        self.assert_refused("made from another input", *transform, "small", "feb")
        self.assert_refused("no record of writing it", *transform, "scans", "feb/a.png")
        before = tree(self.dir / "small")
        self.edit("small.yaml", "6", "7")
        self.run_in("scans", "transform", "../small.yaml", ".", "--to", "png", "-o", "../small")
        self.assertNotEqual(tree(self.dir / "small")["a.png"], before["a.png"])

    def test_runs_side_by_side_share_a_folder(self):
        names = [self.put(f"many/{number}.png", noise_png(number)) for number in range(6)]
        runs = [self.start("transform", "small.yaml", name, "-o", "out") for name in names]
        self.assertEqual([run.wait() for run in runs], [0] * 6)
        self.edit("small.yaml", "6", "7")
        self.ocrprep("transform", "small.yaml", "many", "-o", "out")

    def test_a_failed_write_leaves_the_old_file(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))

        self.write("old.jsonl", "the old one")
        self.ocrprep("convert", "Label.txt", "--to", "jsonl", "-o", "old.jsonl", preexec_fn=limit, status=None)
        self.assertEqual(self.text("old.jsonl"), "the old one")

    def test_a_named_file_keeps_its_link_and_its_permissions(self):
        self.write("real.jsonl", "old")
        (self.dir / "real.jsonl").chmod(0o600)
        (self.dir / "link.jsonl").symlink_to("real.jsonl")
        self.ocrprep("convert", "Label.txt", "--to", "jsonl", "-o", "link.jsonl")
        self.assertIn("of scans/a", self.text("real.jsonl"))
        self.assertEqual((self.dir / "real.jsonl").stat().st_mode & 0o777, 0o600)


class OutputFolders(ProjectTest):
    def setUp(self):
        super().setUp()
        self.put_scans("scans/a.png", "scans/b.png")

    def add_scan(self):
        self.put("scans/c.png", noise_png("c"))
        self.write("Label.txt", self.text("Label.txt") + label_line("scans/c.png", "of c"))

    def test_files_in_the_way_stop_the_run_before_it_starts(self):
        for number, (name, options) in enumerate(
            [
                ("labels/b.txt", ("-f", "yolo-obb")),
                ("labels/classes.txt", ("-f", "yolo-obb", "--resume")),
                ("train.txt", ("--layout", "paddle-rec", "--resume")),
                ("run.json", ()),
                ("journal/2024.log", ("--overwrite",)),
            ]
        ):
            with self.subTest(name):
                self.write(f"{number}/{name}", "by a person")
                self.assert_refused("already", "crop", "--labels", "Label.txt", "-o", number, *options)
        self.write("other/labels/notes.txt", "by a person")
        self.ocrprep("crop", "--labels", "Label.txt", "-o", "other", "-f", "yolo-obb")
        self.ocrprep("review", "Label.txt", "-o", "review")
        self.assert_refused("already exists", "crop", "--labels", "Label.txt", "--draw", "review")

    def test_a_correction_in_a_list_is_taken_up(self):
        for layout, name in [
            ("paddle-rec", "train.txt"),
            ("doctr", "train/labels.json"),
            ("imagefolder", "train/metadata.jsonl"),
            ("lmdb", "manifest.jsonl"),
        ]:
            with self.subTest(layout):
                self.put_scans("scans/a.png", "scans/b.png")
                run = ("crop", "--labels", "Label.txt", "-o", layout, "--layout", layout)
                self.ocrprep(*run)
                self.edit(f"{layout}/{name}", "of scans/a.png", "CORRECTED")
                self.assertIn("1 corrected text taken up", self.ocrprep("merge", layout).stderr)
                self.add_scan()
                self.put("scans/a.png", noise_png("scanned again"))
                self.ocrprep(*run, "--resume")
                texts = [page["regions"][0]["text"] for page in self.manifest(layout)]
                self.assertEqual(texts, ["CORRECTED", "of scans/b.png", "of c"])
                self.assertIn("C\n", self.text(f"{layout}/dict.txt"))

    def test_a_typo_in_an_edited_list_is_named_and_can_be_mended(self):
        for layout, name, typo, cause in [
            ("paddle-rec", "train.txt", b"\xf6", "UTF-8"),
            ("doctr", "train/labels.json", b'"', "line 2: not valid JSON"),
            ("imagefolder", "train/metadata.jsonl", b'"', "line 1: not valid JSON"),
        ]:
            with self.subTest(layout):
                self.ocrprep("crop", "--labels", "Label.txt", "-o", layout, "--layout", layout)
                written = (self.dir / layout / name).read_bytes()
                self.put(f"{layout}/{name}", written.replace(b"of scans/a.png", b"CORRECTED" + typo))
                self.assertRegex(self.ocrprep("merge", layout).stderr, f"not all of your edits .*{name}.*{cause}")
                self.put(f"{layout}/{name}", written.replace(b"of scans/a.png", b"CORRECTED"))
                self.assertIn("1 corrected text taken up", self.ocrprep("merge", layout).stderr)

    def test_a_damaged_list_of_corrections_undoes_none(self):
        self.ocrprep(*PADDLE)
        self.edit("set/train.txt", "of scans/a.png", "CORRECTÉ")
        self.ocrprep("merge", "set")
        line = self.text("set/corrections.list")
        self.add_scan()
        for damaged, complaint in [
            (line.encode("latin-1"), "UTF-8"),
            (b"\n" + line[:-5].encode(), ": line 2: "),
            (line.replace("was", "is").encode(), ": line 1: a correction needs"),
        ]:
            with self.subTest(damaged):
                self.put("set/corrections.list", damaged)
                self.assertRegex(self.ocrprep(*PADDLE, "--resume", status=2).stderr, f"corrections.list.*{complaint}")
                self.assertEqual(self.labels("set")[0], "CORRECTÉ")
        self.put("set/corrections.list", f"\r\n{line.strip()}\r\n".encode("utf-8-sig"))
        self.ocrprep(*PADDLE, "--resume")
        self.assertEqual(self.labels("set"), ["CORRECTÉ", "of scans/b.png", "of c"])

    def test_a_newer_label_wins_and_the_correction_is_kept(self):
        self.ocrprep(*PADDLE)
        self.edit("set/train.txt", "of scans/a.png", "CORRECTED")
        self.edit("Label.txt", "of scans/a.png", "newer")
        self.assertIn("kept as set/train.txt.edited", self.ocrprep(*PADDLE, "--resume").stderr)
        self.assertEqual(self.labels("set"), ["newer", "of scans/b.png"])

    def test_other_edits_stay_until_there_is_something_new(self):
        run = (*PADDLE[:-1], "ppocrlabel", "--resume")
        self.ocrprep(*run)
        self.edit("set/pages/Cache.cach", "of scans/a", "OF SCANS/A")
        self.ocrprep(*run)
        self.assertEqual(self.holders("OF SCANS/A"), ["set/pages/Cache.cach"])
        self.add_scan()
        self.assertIn("kept as set/pages/Cache.cach.edited", self.ocrprep(*run).stderr)
        self.assertEqual(self.holders("OF SCANS/A"), ["set/pages/Cache.cach.edited"])

    def test_a_transcription_of_the_same_size_survives_a_redone_page(self):
        self.write("Label.txt", label_line("scans/a.png", "first", "second"))
        self.ocrprep(*TESSTRAIN)
        path = min(self.dir.glob("set/ground-truth/train/*.gt.txt"))
        path.write_text("FIRST\n")
        shutil.copytree(self.dir / "scans", self.dir / "copy", copy_function=shutil.copy)
        shutil.rmtree(self.dir / "scans")
        (self.dir / "copy").rename(self.dir / "scans")
        self.assertIn("1 by an earlier run", self.ocrprep(*TESSTRAIN, "--resume").stderr)
        self.edit("Label.txt", "second", "changed")
        self.ocrprep(*TESSTRAIN, "--resume")
        self.assertEqual(path.read_text(), "FIRST\n")
        self.assertIn(f"{path.name}.edited", self.ocrprep(*TESSTRAIN, "--overwrite").stderr)
        self.assertEqual(len(self.holders("FIRST")), 1)

    def test_label_files_follow_their_pages_and_keep_their_edits(self):
        run = ("crop", "--labels", "Label.txt", "-o", "out", "-f", "page")
        self.ocrprep(*run)
        self.edit("out/labels/a.xml", "of scans/a", "CORRECTED")
        self.add_scan()
        self.ocrprep(*run, "--resume")
        self.assertEqual(self.holders("CORRECTED"), ["out/labels/a.xml"])
        self.put_scans("scans/b.png")
        self.ocrprep(*run, "--overwrite")
        self.assertEqual(sorted(path.name for path in self.dir.glob("out/labels/[!.]*")), ["a.xml.edited", "b.xml"])
        self.put_scans("feb/b.png")
        self.ocrprep(*run, "--resume")
        self.assertEqual(self.holders("of scans/b", "out/labels"), ["b.xml"])
        self.edit("Label.txt", "of feb/b", "newer")
        self.ocrprep(*run, "--resume")
        self.assertEqual(self.holders("newer", "out/labels") + self.holders("of feb/b", "out/labels"), ["b-2.xml"])

    def test_overwrite_spares_the_inputs_that_lie_in_the_folder(self):
        self.ocrprep(*PADDLE[:-1], "ppocrlabel")
        shutil.copy(self.dir / "set/pages/Cache.cach", self.dir / "set/pages/Label.txt")
        self.assert_refused("is an input", "crop", "--labels", "set/pages/Label.txt", *PADDLE[3:], "--overwrite")
        image = os.fsencode(min(self.dir.glob("set/pages/*.png")))
        self.assert_refused("is an input", "detect", "-0", "-o", "set", "--overwrite", stdin=b"scans\0" + image)
        shutil.copy(self.dir / "Label.txt", self.dir / "set/train.txt")
        self.assert_refused("is an input", "crop", "--labels", "set/train.txt", *PADDLE[3:], "--overwrite")

    def test_overwrite_needs_no_journal(self):
        self.put_scans(*(f"scans/{number}.png" for number in range(9)))
        for layout in "lmdb", "webdataset", "tesstrain":
            run = ("crop", "--labels", "Label.txt", "--layout", layout, "--overwrite", "--split")
            self.ocrprep(*run, "1,1,1", "-o", layout)
            shutil.rmtree(self.dir / layout / "journal")
            self.ocrprep(*run, "4,1", "-o", layout)
            self.ocrprep(*run, "4,1", "-o", "fresh")
            self.assert_same_folders(layout, "fresh")

    def test_a_copy_without_the_hidden_files_is_still_ours(self):
        self.ocrprep(*PADDLE)
        for path in self.dir.glob("set/.ocrprep-*"):
            path.unlink()
        self.edit("set/train.txt", "of scans/a.png", "CORRECTED")
        self.add_scan()
        self.ocrprep(*PADDLE, "--resume")
        self.assertEqual(self.labels("set"), ["CORRECTED", "of scans/b.png", "of c"])

    def test_a_closed_output_leaves_no_folder_unfinished_in_silence(self):
        self.put("page.png", page_png())
        for option in "-o", "--draw":
            reading, writing = os.pipe()
            os.close(reading)
            process = self.start("detect", "page.png", option, f"folder{option}", stdout=writing)
            os.close(writing)
            self.assertIn(b"stopped before", process.stderr.read())
            self.assertEqual(process.wait(), 2)
        closed = self.start("detect", "page.png", "-o", "out", stdout=None, preexec_fn=lambda: os.close(1))
        self.assertIn(b"cannot write the results", closed.stderr.read())
        self.assertEqual(self.holders("page.png\t1\t", "out"), [])

    @unittest.skipIf(SANITIZED or not shutil.which("strace"), "needs strace, and a build that it can follow")
    def test_results_are_on_the_disk_at_the_end(self):
        def calls(*arguments):
            tracer = ["strace", "-f", "-qq", "-o", "trace", "-e", "trace=fsync,syncfs,/^rename"]
            if subprocess.run([*tracer, PROGRAM, *arguments], cwd=self.dir, capture_output=True).returncode != 0:
                self.skipTest("cannot trace a process")
            return " ".join(re.findall(r"\b(fsync|syncfs|rename)\w*\(", self.text("trace")))

        self.assertRegex(calls(*PADDLE), r"^(rename )+syncfs (rename |fsync )+fsync$")
        self.assertRegex(calls("crop", "--labels", "Label.txt", "-o", "out", "--shard", "1/1"), "rename syncfs$")
        self.assertRegex(calls("convert", "Label.txt", "--to", "coco", "-o", "a.json"), "^fsync rename fsync$")
