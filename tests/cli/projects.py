"""What the tests of users' files share: tiny labelled scans that all differ, and ways to see what is where."""

import json
import random

from batches import BatchTest, tree
from labelled import box
from support import png_bytes

BOXES = [box(2, 2, 60, 15), box(2, 17, 60, 30)]


def noise(seed):
    return random.Random(seed).randbytes(64 * 32)


def noise_png(seed):
    return png_bytes(64, 32, 1, noise(seed))


def label_line(image, *texts):
    boxes = [{"transcription": text, "points": points} for text, points in zip(texts, BOXES, strict=False)]
    return f"{image}\t{json.dumps(boxes)}\n"


class ProjectTest(BatchTest):
    def write(self, name, text):
        return self.put(name, text.encode())

    def text(self, name):
        return (self.dir / name).read_text()

    def edit(self, name, old, new):
        self.assertIn(old, self.text(name))
        self.write(name, self.text(name).replace(old, new))

    def put_scans(self, *names, labels="Label.txt"):
        """Each is an image of its own, whose one box has the text "of NAME"."""
        for name in names:
            self.put(name, noise_png(name))
        return self.write(labels, "".join(label_line(name, f"of {name}") for name in names))

    def run_in(self, folder, *arguments, status=0):
        return self.ocrprep(*arguments, status=status, cwd=self.dir / folder)

    def holders(self, text, folder="."):
        return sorted(name for name, data in tree(self.dir / folder).items() if data and text.encode() in data)

    def assert_refused(self, words, *arguments, **options):
        """The run fails with such a message, and changes no file."""
        before = tree(self.dir)
        self.assertIn(words, self.ocrprep(*arguments, status=2, **options).stderr)
        self.assertEqual(tree(self.dir), before)

    def samples(self, folder, split="train"):
        """The crop and text of each line of a paddle-rec list."""
        path = self.dir / folder / f"{split}.txt"
        return [tuple(line.split("\t")) for line in path.read_text().splitlines()] if path.exists() else []

    def labels(self, folder, split="train"):
        return [text for _, text in self.samples(folder, split)]
