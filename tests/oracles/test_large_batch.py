"""100,000 pages need the memory of 1,000. It takes half a minute, which is too long for tests/cli."""

import json
import subprocess

from batches import peak_use
from support import PROGRAM


def test_memory_is_flat_in_a_run_and_its_last_pass(tmp_path):
    (tmp_path / "page.pgm").write_bytes(b"P5 16 16 255\n" + b"\xff" * 256)
    regions = [{"points": [[1, 1], [12, 1], [12, 8], [1, 8]]}]
    memory = []
    for count in (1000, 100_000):
        line = json.dumps({"source": "page.pgm", "regions": regions}) + "\n"
        (tmp_path / "labels.jsonl").write_text(line * count)
        command = [PROGRAM, "crop", "--labels", "labels.jsonl", "-o", f"out{count}", "-j2"]
        process = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL)
        memory.append(peak_use(process)[0])
        assert process.returncode == 0
        with open(tmp_path / f"out{count}/manifest.jsonl") as manifest:
            assert len({json.loads(record)["regions"][0]["crop"] for record in manifest}) == count
        subprocess.run(["rm", "-r", tmp_path / f"out{count}"], check=True)
    print("peak memory in kB:", memory)
    assert memory[1] < 1.1 * memory[0]
