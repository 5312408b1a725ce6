"""Threads, and processes that are forked or spawned."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import ocrprep
import pytest
from examples import ROOT
from PIL import Image

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork")


class Book:
    """A data set whose engine and document were both used before the workers start."""

    def __init__(self, picture, path):
        first, *others = (Image.fromarray(picture[: 160 - 10 * index]) for index in range(6))
        first.save(path, save_all=True, append_images=others)
        self.engine, self.document = ocrprep.Engine(jobs=3), ocrprep.Document(path)
        self.wanted = [summary(self[index]) for index in range(len(self))]

    def __len__(self):
        return len(self.document)

    def __getitem__(self, index):
        return self.engine.read(self.document[index])


def summary(page):
    return page.height, page.text, page.regions[0].crop.tobytes()


def send_pages(book, queue):
    queue.put([book[index] for index in range(len(book))])


@pytest.fixture
def book(picture, tmp_path):
    return Book(picture, tmp_path / "book.pdf")


def test_threads_share_an_engine_and_a_document(book):
    with ThreadPoolExecutor(4) as pool:
        assert list(map(summary, pool.map(book.__getitem__, range(len(book))))) == book.wanted


def test_other_threads_run_during_a_call(picture):
    """With no switching by the clock, this thread gets a turn only if the other lets go of the GIL in the call."""
    engine, page, done = ocrprep.Engine(jobs=1), ocrprep.read(np.tile(picture, (6, 3, 1)), []), []
    thread = threading.Thread(target=lambda: done.append(engine.detect(page)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        assert not done
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert done[0].regions


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes(book, method):
    context = multiprocessing.get_context(method)
    queue = context.Queue()
    workers = [context.Process(target=send_pages, args=(book, queue)) for _ in range(2)]
    for worker in workers:
        worker.start()
    assert [list(map(summary, queue.get(timeout=120))) for _ in workers] == [book.wanted] * 2
    for worker in workers:
        worker.join()
        assert worker.exitcode == 0
    assert summary(book[0]) == book.wanted[0]


@pytest.mark.torch
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_data_loader(book, method):
    from torch.utils.data import DataLoader

    loader = DataLoader(book, batch_size=None, num_workers=2, multiprocessing_context=method, timeout=240)
    assert list(map(summary, loader)) == book.wanted


@pytest.mark.torch
def test_the_examples_in_the_manual():
    subprocess.run([sys.executable, ROOT / "python/tests/examples.py", ROOT / "docs/python.md"], check=True)
