"""Each way in which a command divides its work gives one thread's bytes. `make test-threads` looks for races."""

import shutil

import image_files as files
from batches import HEIGHT, WIDTH, BatchTest, page_pixels, tree
from support import Page


class ThreadsTest(BatchTest):
    def assert_same_on_many(self, *commands):
        outcomes = []
        for jobs in 5, 1:
            shutil.rmtree(self.dir / "out", ignore_errors=True)
            results = [self.ocrprep(*command.split(), "-j", jobs, status=None) for command in commands]
            self.assertLess(max(result.returncode for result in results), 2, results[-1].stderr)
            outcomes.append(([(result.stdout, result.stderr) for result in results], tree(self.dir / "out")))
        self.assertEqual(*outcomes)
        self.assertGreater(len(outcomes[0][1]), 3)

    def test_the_parts_of_one_page(self):
        """Large enough to be shrunk, and to be searched for fine print."""
        page = Page(2400, 700, 3).text(60, 200, 120, "Harbour Festival").text(2100, 650, 9, "Printed in 2041")
        for row in range(6):
            page.text(60, 330 + 60 * row, 36, f"Lantern boat number {row} leaves at dusk")
        page.text(1900, 400, 40, "This way up", angle=180).save(self.dir / "a.ppm")
        self.assert_same_on_many("detect a.ppm -o out --tensors --copies 1 --mask --draw out/drawn")

    def test_the_pages_of_one_file(self):
        pages = [(WIDTH, HEIGHT, page_pixels(1 + number % 2)) for number in range(4)]
        self.put("in/a.tif", files.tiff(*[(*page, {}) for page in pages]))
        self.put("in/b.gif", files.gif(WIDTH, HEIGHT, *[(0, 0, 40, 40, page[2][:1600], 1) for page in pages]))
        self.put("in/c.pdf", files.pdf(*[files.scanned_page(*page) for page in pages[:2]]))
        self.assert_same_on_many("detect in -o out/a", "crop --labels out/a -o out/b")

    def test_resuming_reviewing_and_checking(self):
        first = " ".join(self.put_pages(6)[::2])
        commands = [f"detect {first} -o out/a", "detect in -o out/a --resume"]
        self.assert_same_on_many(*commands, "review out/a -o out/b", "check out/a")
