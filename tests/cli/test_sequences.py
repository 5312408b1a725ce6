"""Seeded random sequences of what users do. None may lose an edit or an input, double a page, or leak across splits.

Set OCRPREP_SEQUENCES=N to try N seeds.
"""

import os
import random
import shutil
import time

from batches import tree
from projects import ProjectTest, label_line, noise
from support import png_bytes

STEPS = 18
LAYOUTS = ("paddle-rec", "tesstrain")


class Sequences(ProjectTest):
    """Scans lie in folders of project/scans/, each with a label file beside it. Their first lines are often alike."""

    def begin(self, seed):
        self.random, self.seed, self.serial = random.Random(seed), seed, 0
        self.project = self.dir / f"project{seed}"
        self.layout = LAYOUTS[seed % 2]
        self.scans, self.edits, self.done = {}, [], []
        for _ in range(4):
            self.add()
        self.resume()

    def fresh(self, word):
        self.serial += 1
        return f"{word}{self.serial}x"

    def write_labels(self, path, text):
        path.with_suffix(".txt").write_text(label_line(path.name, "heading", text))

    def free_path(self):
        """Few names and folders, so that they often recur."""
        while True:
            path = self.project / f"scans/box{self.random.randrange(4)}/{self.random.randrange(8)}.png"
            if not path.exists() and path.relative_to(self.project) not in self.done:
                path.parent.mkdir(parents=True, exist_ok=True)
                return path

    def add(self):
        path, text = self.free_path(), self.fresh("page")
        path.write_bytes(png_bytes(64, 32, 1, noise(self.random.randrange(3))[:1024] + noise(text)[1024:]))
        self.write_labels(path, text)
        self.scans[text] = path.relative_to(self.project), path.read_bytes()

    def pick(self):
        text = self.random.choice(sorted(self.scans))
        return text, self.project / self.scans[text][0]

    def touch(self):
        os.utime(self.pick()[1], (self.serial, self.serial))

    def move(self):
        (text, old), new = self.pick(), self.free_path()
        old.rename(new)
        old.with_suffix(".txt").unlink()
        self.write_labels(new, text)
        self.scans[text] = new.relative_to(self.project), self.scans[text][1]

    def copy_project(self):
        copy = self.dir / self.fresh(f"copy{self.seed}-")
        self.project = shutil.copytree(self.project, copy, copy_function=shutil.copy)

    def relabel(self):
        path = self.pick()[1].with_suffix(".txt")
        path.write_text(path.read_text().replace("heading", "heading!"))

    def correct(self):
        files = sorted(self.project.glob("set/*/*/*.gt.txt")) + sorted(self.project.glob("set/[tv]*.txt"))
        if files:
            path = self.random.choice([*files, *self.project.glob("set/manifest.jsonl")])
            old = path.read_text()
            end = old.index('", "text_origin"') if path.suffix == ".jsonl" else old.index("\n")
            self.edits.append(self.fresh("edit"))
            path.write_text(old[:end] + self.edits[-1] + old[end:])

    def command(self, *options):
        folder, up = self.random.choice([(".", ""), ("scans", "../"), (".", f"{self.project}/")])
        paths = ("--labels", f"{up}scans", "-o", f"{up}set")
        return self.project / folder, ("crop", *paths, "--layout", self.layout, "--split", "2,1,1", *options)

    def resume(self, *options):
        folder, command = self.command(*options or ["--resume"])
        self.ocrprep(*command, cwd=folder)
        self.done = [path for path, _ in self.scans.values()]
        self.assert_complete()

    def overwrite(self):
        self.resume("--overwrite")

    def merge(self):
        self.ocrprep("merge", self.project / "set", "--incomplete", status=None)

    def kill(self):
        folder, command = self.command("--resume")
        process = self.start(*command, cwd=folder)
        time.sleep(self.random.uniform(0, 0.03))
        process.kill()
        process.communicate()
        self.done += [path for path, _ in self.scans.values()]

    def assert_nothing_is_lost(self):
        files = tree(self.project)
        self.assertEqual([text for text, (path, data) in self.scans.items() if files.get(str(path)) != data], [])
        everything = b"".join(filter(None, files.values()))
        self.assertEqual([edit for edit in self.edits if edit.encode() not in everything], [])

    def assert_complete(self):
        pages = self.manifest(self.project / "set")
        self.assertEqual(sorted(page["regions"][1]["text"].partition("edit")[0] for page in pages), sorted(self.scans))
        splits = {}
        for page in pages:
            for crop in (region["crop"] for region in page["regions"] if "crop" in region):
                splits.setdefault((self.project / "set" / crop).read_bytes(), set()).add(page["split"])
        self.assertEqual(max(map(len, splits.values())), 1)
        listed = {region.get("crop") for page in pages for region in page["regions"]} - {None}
        stored = {str(path.relative_to(self.project / "set")) for path in self.project.glob("set/**/*.png")}
        self.assertEqual(stored, listed)

    def test_random_sequences(self):
        steps = [self.add, self.touch, self.move, self.copy_project, self.relabel, self.merge, self.kill]
        steps += [self.correct, self.resume] * 3 + [self.overwrite]
        for seed in range(int(os.environ.get("OCRPREP_SEQUENCES", "4"))):
            self.begin(seed)
            chosen = [*self.random.choices(steps, k=STEPS), self.resume]
            with self.subTest(seed=seed, steps=" ".join(step.__name__ for step in chosen)):
                for step in chosen:
                    step()
                    self.assert_nothing_is_lost()
