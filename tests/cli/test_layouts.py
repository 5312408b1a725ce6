"""Each layout holds what the manifest says, however the work was divided."""

import hashlib
import json
import random
import tarfile

from batches import BatchTest
from collection import AWKWARD_TEXTS, BOXES, CROP_LAYOUTS, PAGE_LAYOUTS, page_png, texts_by_split, write_collection
from labelled import LabelsTest, box
from lmdb_file import read_lmdb
from support import json_lines, png_bytes, read_png


def lines(path):
    return path.read_bytes().decode().split("\n")[:-1]


def read_paddle_rec(out, split):
    return [((out / name).read_bytes(), text) for name, text in (x.split("\t") for x in lines(out / f"{split}.txt"))]


def read_tesstrain(out, split):
    paths = [out / line for line in lines(out / f"list.{split.replace('val', 'eval')}")]
    assert len(list((out / "ground-truth" / split).glob("*.gt.txt"))) == len(paths)
    return [(path.with_suffix(".png").read_bytes(), *lines(path.with_suffix(".gt.txt"))) for path in paths]


def read_doctr(out, split):
    labels = json.loads((out / split / "labels.json").read_text("ascii"))
    return [((out / split / "images" / name).read_bytes(), text) for name, text in labels.items()]


def read_database(out, split):
    values = read_lmdb(out / split / "data.mdb")
    numbers = range(1, int(values["num-samples"]) + 1)
    return [(values[f"image-{number:09}"], values[f"label-{number:09}"].decode()) for number in numbers]


def read_imagefolder(out, split):
    rows = map(json.loads, lines(out / split / "metadata.jsonl"))
    return [((out / split / row["file_name"]).read_bytes(), row.get("text")) for row in rows]


def read_webdataset(out, split):
    samples = {}
    for path in sorted((out / split).glob("*.tar")):
        with tarfile.open(path) as tar:
            for member in tar:
                key, field = member.name.split(".")
                samples.setdefault(key, {})[field] = tar.extractfile(member).read()
    return [(sample["png"], sample["txt"].decode() if "txt" in sample else None) for sample in samples.values()]


READERS = {
    "paddle-rec": read_paddle_rec,
    "tesstrain": read_tesstrain,
    "doctr": read_doctr,
    "lmdb": read_database,
    "imagefolder": read_imagefolder,
    "webdataset": read_webdataset,
}


class Layouts(LabelsTest, BatchTest):
    def samples(self, layout, split="train"):
        return READERS[layout](self.dir / layout, split)

    def labelled(self, *texts):
        self.write("page.png", page_png(0))
        return self.records([{"points": BOXES[i % 3], **({"text": t} if t else {})} for i, t in enumerate(texts)])

    def test_every_layout_has_the_same_samples(self):
        labels = write_collection(self.dir, range(8))
        options = ("--split", "2,1,1", "--copies", 1, "--dedupe", "image", "--tar-samples", 4)
        self.crop(labels, *options)
        wanted = {"train": [], "val": [], "test": []}
        for page in self.manifest("out"):
            for region in (region for region in page["regions"] if "crop" in region):
                for crop in [region, *region.get("copies", [])]:
                    wanted[page["split"]].append(((self.dir / "out" / crop["crop"]).read_bytes(), region["text"]))
        characters = sorted({c for samples in wanted.values() for _, text in samples for c in text} - {" "})
        for layout in READERS:
            with self.subTest(layout):
                self.crop(labels, *options, "--layout", layout, out=layout)
                self.assertEqual({split: self.samples(layout, split) for split in wanted}, wanted)
                self.assertEqual(lines(self.dir / layout / "dict.txt"), characters)
        self.assertEqual(len(list(self.dir.glob("webdataset/train/*.tar"))), -(-len(wanted["train"]) // 4))

    def test_shards_and_later_runs_give_the_folder_of_one_run(self):
        early, labels = write_collection(self.dir, [3, 1], "early.jsonl"), write_collection(self.dir, range(5))
        for layout in CROP_LAYOUTS + PAGE_LAYOUTS:
            with self.subTest(layout):
                options = ["--layout", layout, "--split", "60,40", "--max-length", 12]
                options += ["--copies", 1, "--dedupe", "image"] * (layout in CROP_LAYOUTS)
                self.crop(labels, *options, "-j", 1, out=f"{layout}/whole")
                for shard in ("2/2", "1/2"):
                    self.ocrprep("crop", "--labels", labels, *options, "--shard", shard, "-o", f"{layout}/shards")
                self.ocrprep("merge", f"{layout}/shards")
                self.assert_same_folders(f"{layout}/shards", f"{layout}/whole")
                self.crop(early, *options, out=f"{layout}/resumed")
                self.crop(labels, *options, "--resume", "-j", 3, out=f"{layout}/resumed")
                self.assert_same_folders(f"{layout}/resumed", f"{layout}/whole")

    def test_overwrite_leaves_nothing_of_another_layout(self):
        labels = write_collection(self.dir, range(2))
        self.crop(labels, out="fresh")
        for layout in CROP_LAYOUTS + PAGE_LAYOUTS:
            self.crop(labels, "--layout", layout, "--overwrite", *["--dedupe", "text"] * (layout in CROP_LAYOUTS))
        self.crop(labels, "--overwrite")
        self.assert_same_folders("out", "fresh")

    def test_files_from_elsewhere_are_not_written_over(self):
        labels, own = self.labelled("one"), self.write("out/dict.txt", "o\nn\ne\n")
        self.ocrprep("crop", "--labels", labels, "-o", "out", "--layout", "paddle-rec", status=2)
        self.crop(labels, "--layout", "paddle-rec", "--dictionary", own, "--overwrite")
        self.assertEqual((self.dir / own).read_text(), "o\nn\ne\n")

    def test_detect_writes_every_layout(self):
        self.write("page.png", page_png(0))
        self.ocrprep("detect", "page.png", "-o", "first")
        crops = [region["crop"] for region in self.manifest("first")[0]["regions"]]
        self.write("read.tsv", "".join(f"{crop}\tline {i}\n" for i, crop in enumerate(crops)))
        for layout in CROP_LAYOUTS + PAGE_LAYOUTS:
            self.ocrprep("detect", "page.png", "--text-from", "read.tsv", "--layout", layout, "-o", layout)
            texts = [region["text"] for region in self.manifest(layout)[0]["regions"]]
            self.assertEqual(texts, ["line 0", "line 1", "line 2"], layout)

    def test_awkward_texts_survive_or_are_counted(self):
        labels = self.labelled(*AWKWARD_TEXTS)
        changed = {"paddle-rec": (["a b", " lead", "x y"], 3), "tesstrain": (["a\tb", " lead", "x y"], 2)}
        for layout in READERS:
            with self.subTest(layout):
                self.crop(labels, "--layout", layout, out=layout)
                first, count = changed.get(layout, (AWKWARD_TEXTS[:3], 0))
                self.assertEqual([text for _, text in self.samples(layout)], first + AWKWARD_TEXTS[3:])
                self.assertEqual(f"replaced by spaces in {count} labels" in self.messages, count > 0)

    def test_crops_with_no_text_are_set_apart(self):
        labels = self.labelled("one", None, " ")
        for layout in READERS:
            with self.subTest(layout):
                regions = self.crop(labels, "--layout", layout, "--copies", 1, out=layout)
                self.assertEqual([text for _, text in self.samples(layout)], ["one", "one"])
                apart = sorted(f"unlabelled/{path.name}" for path in (self.dir / layout / "unlabelled").iterdir())
                self.assertEqual(apart, [region["crop"] for region in regions[1:]])
                self.assertIn("2 crops with no text: set apart", self.messages)

    def test_some_layouts_need_no_text(self):
        labels = self.labelled(None, None)
        for layout in ("imagefolder", "webdataset"):
            self.crop(labels, "--layout", layout, out=layout)
            self.assertEqual([text for _, text in self.samples(layout)], [None, None])

    def test_labels_past_the_trainers_limit_are_counted(self):
        self.crop(self.labelled("é" * 25, "x" * 26, "y" * 31), "--layout", "paddle-rec")
        self.assertRegex(self.messages, r"2 labels of more than 25 characters.*the longest has 31")

    def test_a_database_grows_and_the_manifest_has_its_keys(self):
        self.write("page.png", png_bytes(64, 64, 1, random.Random(1).randbytes(64 * 64)))
        labels = self.records([{"points": box(i % 50, 0, i % 50 + 8, 8), "text": f"n{i}"} for i in range(4500)])
        regions = self.crop(labels, "--layout", "lmdb")
        values = read_lmdb(self.dir / "out/train/data.mdb")
        self.assertEqual(values["num-samples"], b"4500")
        labels = [values[region["crop"].replace("image", "label")].decode() for region in regions]
        self.assertEqual(labels, [f"n{i}" for i in range(4500)])

    def test_a_damaged_pack_is_named_and_the_database_stays(self):
        self.crop(self.labelled("one", "two"), "--layout", "lmdb", out="lmdb")
        (pack,) = self.dir.glob("lmdb/journal/crops/*")
        pack.write_bytes(pack.read_bytes()[:-9])
        self.assertIn("cut short", self.ocrprep("merge", "lmdb", status=2).stderr)
        self.assertIn(f"{pack.name} is damaged", self.ocrprep("merge", "lmdb", "--incomplete", status=2).stderr)
        self.assertEqual(len(self.samples("lmdb")), 2)

    def test_npy_has_a_row_for_each_sample(self):
        self.crop(write_collection(self.dir, range(2)), "--layout", "npy", "--batch-max-width", 330)
        self.assertIn("squeezed 2 of the samples", self.messages)
        images = (self.dir / "out/train/images.npy").read_bytes()
        self.assertIn(b"'shape': (6, 3, 48, 330)", images[:128])
        self.assertEqual(len(images), 128 + 6 * 3 * 48 * 330 * 4)
        texts = [row["text"] for row in json_lines((self.dir / "out/train/index.jsonl").read_text())]
        self.assertEqual({"train": texts}, texts_by_split(self.manifest("out")))

    def test_filtered_text_is_not_taught_as_background(self):
        self.crop(self.labelled("short", "far too long", None), "--layout", "paddle-det", "--max-length", 5)
        ((image, regions),) = (line.split("\t") for line in lines(self.dir / "out/train.txt"))
        self.assertEqual(read_png(self.dir / "out" / image), read_png(self.dir / "page.png"))
        found = [(region["transcription"], region["points"]) for region in json.loads(regions)]
        self.assertEqual(found, list(zip(["short", "###", ""], BOXES, strict=True)))

    def test_nor_is_text_that_a_recogniser_doubted(self):
        self.blank()
        labels = self.records([{"points": BOXES[0], "text_score": 0.2, **more} for more in ({"text": "a"}, {})])
        self.crop(labels, "--layout", "paddle-det", "--min-text-score", 0.5)
        self.assertEqual((self.dir / "out/train.txt").read_text().count("###"), 2)

    def test_doctr_detection_labels_describe_the_written_image(self):
        self.crop(self.labelled("one"), "--layout", "doctr-det", "--crop-format", "jpeg")
        ((name, entry),) = json.loads((self.dir / "out/train/labels.json").read_text()).items()
        digest = hashlib.sha256((self.dir / "out/train/images" / name).read_bytes()).hexdigest()
        self.assertEqual(entry, {"polygons": BOXES[:1], "img_dimensions": [110, 240], "img_hash": digest})

    def test_corrected_pages_keep_their_documents_split(self):
        labels, split = write_collection(self.dir, range(8)), ("--split", "1,1,1")
        for kind in ("png", "jpeg"):
            self.crop(labels, "--layout", "ppocrlabel", *split, "--crop-format", kind, out=kind)
            corrected = self.write(f"{kind}/pages/Label.txt", (self.dir / kind / "pages/Cache.cach").read_bytes())
            self.crop(corrected, *split, out=f"{kind}-set")
            self.assertEqual(
                [(page["document"], page["split"]) for page in self.manifest(f"{kind}-set")],
                [(page["source"], page["split"]) for page in self.manifest(kind)],
            )

    def test_options_that_a_layout_cannot_honour(self):
        labels = self.labelled("one")
        for layout, option, message in [
            ("tesstrain", "--crop-format=jpeg", "does not read JPEG"),
            ("paddle-det", "--copies=2", "--copies is for crops"),
            ("doctr-det", "--crop-height=32", "--crop-height is for crops"),
        ]:
            result = self.ocrprep("crop", "--labels", labels, "-o", "out", "--layout", layout, option, status=2)
            self.assertIn(message, result.stderr)
            self.assertFalse((self.dir / "out").exists())
