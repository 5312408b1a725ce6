"""100,000 pages need the memory of 1,000. That takes too long to show in tests/cli."""

import json
import subprocess

from batches import peak_use
from support import PROGRAM


def test_memory_is_flat_in_a_run_and_its_last_pass(tmp_path):
    (tmp_path / "page.pgm").write_bytes(b"P5 16 16 255\n" + b"\xff" * 256)
    box = {"points": [[1, 1], [12, 1], [12, 8], [1, 8]]}
    # One page in fifty has a crop, or the test would mostly wait for the disk.
    regions = [box] + [box | {"skipped": "unwanted"}] * 49
    fifty_pages = "".join(json.dumps({"source": "page.pgm", "regions": [region]}) + "\n" for region in regions)
    memory = []
    for count in (1000, 100_000):
        (tmp_path / "labels.jsonl").write_text(fifty_pages * (count // 50))
        command = [PROGRAM, "crop", "--labels", "labels.jsonl", "-o", f"out{count}", "-j2"]
        process = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL)
        memory.append(peak_use(process)[0])
        assert process.returncode == 0
        manifest = (tmp_path / f"out{count}/manifest.jsonl").read_text()
        assert (manifest.count("\n"), manifest.count('"crop"')) == (count, count // 50)
    print("peak memory in kB:", memory)
    assert memory[1] < 1.1 * memory[0]
