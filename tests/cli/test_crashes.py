"""A run goes on when its worker crashes, hangs or is killed."""

import os
import resource
import signal

from batches import HEIGHT, WIDTH, BatchTest, page_pixels, worker_of
from image_files import pdf, scanned_page
from support import json_lines

# It gives no answer meanwhile, since the signal may reach another thread a little later.
CRASH = "kill -ILL $PPID; while kill -0 $PPID 2>/dev/null; do sleep 0.05; done"


class BadDecoderTest(BatchTest):
    """A stand-in for the program that reads PDF plays a decoder that takes its process down, or never returns."""

    def setUp(self):
        super().setUp()
        self.names = [self.put("a.png"), self.put("bad.pdf", pdf(scanned_page(WIDTH, HEIGHT, page_pixels())))]
        self.names.append(self.put("c.png"))

    def with_stand_in(self, script):
        (self.dir / self.put("stand-in", f"#!/bin/sh\n{script}\n".encode())).chmod(0o755)
        return {
            "env": os.environ | {"OCRPREP_PDF_HELPER": str(self.dir / "stand-in")},
            "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)),
        }

    def assert_got_past(self, records, words):
        self.assertEqual([record["source"] for record in records], self.names)
        self.assertEqual(["error" in record for record in records], [False, True, False])
        self.assertIn(words, records[1]["error"])
        self.assertEqual(self.manifest("out"), records)

    def test_a_crash(self):
        options = self.with_stand_in(CRASH)
        for more in ["--overwrite", "--resume"]:
            self.assert_got_past(self.detect(*self.names, "-o", "out", "-j3", more, status=1, **options), "crashes")
        self.assertEqual(len(self.detect(*self.names, "-o", "out", "--resume")[1]["regions"]), 2)

    def test_a_crash_in_the_first_file_when_overwriting(self):
        self.ocrprep("detect", "a.png", "-o", "out")
        options = self.with_stand_in(CRASH)
        records = self.detect(*self.names[1:], "-o", "out", "--overwrite", "-j1", status=1, **options)
        self.assertEqual(["error" in record for record in records], [True, False])

    def test_a_hang(self):
        options = self.with_stand_in("sleep 6")
        limit = ["--decode-timeout", 1]
        self.assertIn("bad.pdf", self.ocrprep("detect", *self.names, *limit, status=2, **options).stderr)
        self.assert_got_past(self.detect(*self.names, "-o", "out", *limit, status=1, **options), "--decode-timeout")

    def test_a_kill_as_for_lack_of_memory(self):
        options = self.with_stand_in("kill -KILL $PPID")
        self.assert_got_past(self.detect(*self.names, "-o", "out", status=1, **options), "lack of memory")

    def test_reading_gets_past_a_crash_and_a_hang(self):
        (self.dir / "wanted").write_text(self.ocrprep("read", "a.png", "c.png").stdout)
        result = self.ocrprep("read", *self.names, "-o", "all.txt", "-j3", status=1, **self.with_stand_in(CRASH))
        self.assertIn("bad.pdf: this page crashes", result.stderr)
        self.assertEqual((self.dir / "all.txt").read_text(), (self.dir / "wanted").read_text())
        options = self.with_stand_in("sleep 6")
        result = self.ocrprep("read", *self.names, "-o", "out", "--decode-timeout", 1, "-j1", status=1, **options)
        self.assertRegex(result.stderr, "(?s)bad.pdf: decoding takes too long.*1 file was already read")
        self.assertEqual(sorted(os.listdir(self.dir / "out")), [".ocrprep-files", "a.txt", "c.txt"])

    def test_a_list_from_a_pipe_gets_past_the_page_by_resuming(self):
        options = self.with_stand_in("kill -KILL $PPID") | {"stdin": "\n".join(self.names).encode()}
        arguments = "--files-from", "-", "-o", "out", "--resume", "-j1"
        for _ in range(2):
            self.assertIn("--resume", self.ocrprep("detect", *arguments, status=-signal.SIGKILL, **options).stderr)
        self.assert_got_past(self.detect(*arguments, status=1, **options), "two runs")


class KilledWorkerTest(BatchTest):
    def test_no_page_is_blamed_lost_or_printed_twice(self):
        self.put_pages(60)
        process = self.start("detect", "in", "-o", "out", "-f", "jsonl", "-j2", bufsize=0, pipesize=4096)
        first = process.stdout.readline()
        os.kill(worker_of(process), signal.SIGKILL)
        printed, messages = process.communicate()
        self.assertEqual(process.returncode, 0, messages)
        self.assertIn(b"goes on from where it was", messages)
        self.assertEqual(json_lines((first + printed).decode()), self.detect("in", "-o", "unbroken"))
        self.assert_same_folders("out", "unbroken")

    def test_the_worker_dies_with_its_parent(self):
        process = self.start_fed(self.put_pages(2), "-o", "out")
        process.kill()
        self.assertEqual(process.stderr.read(), b"")  # this returns once no process holds the pipe
