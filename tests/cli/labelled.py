"""What the tests of labels share."""

import json

from support import CommandTest, json_lines, png_bytes


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


class LabelsTest(CommandTest):
    def write(self, name, content):
        """`content` is bytes, text, or a value to write as JSON."""
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)).encode()
        (self.dir / name).parent.mkdir(parents=True, exist_ok=True)
        (self.dir / name).write_bytes(content)
        return name

    def blank(self, name="page.png", width=400, height=200):
        return self.write(name, png_bytes(width, height, 1, b"\xff" * (width * height)))

    def records(self, *pages, name="labels.jsonl"):
        """Each page is a record, or a list of regions on page.png."""
        pages = [page if isinstance(page, dict) else {"image": "page.png", "regions": page} for page in pages]
        return self.write(name, "".join(json.dumps(page) + "\n" for page in pages))

    def read(self, *arguments, **options):
        """The pages that labels in any format hold."""
        return json_lines(self.ocrprep("convert", "--to", "jsonl", *arguments, **options).stdout)

    def regions(self, *arguments, **options):
        (page,) = self.read(*arguments, **options)
        return page["regions"]

    def refusal(self, *arguments, status=2):
        return self.ocrprep("convert", "--to", "jsonl", *arguments, status=status).stderr

    def crop(self, labels, *arguments, out="out", status=0):
        """The regions in the manifest, over all pages."""
        self.messages = self.ocrprep("crop", "--labels", labels, "-o", out, *arguments, status=status).stderr
        return [region for page in self.manifest(out) for region in page.get("regions", [])]

    def texts(self, *arguments, **options):
        return [region.get("text") for region in self.regions(*arguments, **options)]

    def samples(self, labels, *arguments, status=0):
        """The labels of a recogniser's training set that is cut from these."""
        self.crop(labels, "--layout", "paddle-rec", "--overwrite", *arguments, out="set", status=status)
        listed = self.dir / "set/train.txt"
        return [line.split("\t")[1] for line in listed.read_text().splitlines()] if listed.exists() else []
