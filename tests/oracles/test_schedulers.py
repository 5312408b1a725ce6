"""The recipes of docs/batches.md, run as they stand by the real GNU parallel and Slurm."""

import os
import re
import shutil
import subprocess

import pytest
from batches import page_png, tree
from support import BUILD, ROOT

# One node, and no cgroups or accounting. The test runs it in namespaces where loopback is the only network.
SLURM_CONF = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 State=UNKNOWN
PartitionName=all Nodes=ALL Default=YES State=UP
"""
START_SLURM = """
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # getaddrinfo() wants an address besides 127.0.0.1
slurmctld -D & slurmd -D &
until sinfo 2>/dev/null | grep -q idle; do sleep 0.5; done
"""


def recipes(heading):
    section = (ROOT / "docs/batches.md").read_text().split(f"### {heading}\n")[1].split("\n##")[0]
    return re.findall(r"```sh\n(.*?)```", section, re.DOTALL)


@pytest.fixture
def shell(tmp_path, ocrprep):
    """Runs a script beside scans/, and checks that it leaves in out/ what a single run would."""
    (tmp_path / "scans").mkdir()
    for number in range(12):
        (tmp_path / f"scans/{number:02} it's.png").write_bytes(page_png(1 + number % 2))
    ocrprep("detect", "scans", "-o", "single")

    def run(script, *wrapper, **variables):
        variables |= {"PATH": f"{BUILD}:{os.environ['PATH']}", "HOME": str(tmp_path)}
        command = [*wrapper, "sh", "-ec", script]
        subprocess.run(command, cwd=tmp_path, env=os.environ | variables, check=True, timeout=240)
        assert tree(tmp_path / "out") == tree(tmp_path / "single")

    return run


def test_gnu_parallel(shell, tmp_path):
    [recipe] = recipes("GNU parallel")
    for _ in range(2):
        shell(recipe)
        assert sum(len(path.read_text().splitlines()) for path in tmp_path.glob("regions-?.tsv")) == 18


@pytest.mark.full
def test_slurm(shell, tmp_path):
    if not shutil.which("slurmctld") or os.geteuid() != 0:
        pytest.skip("needs root, and Debian's slurmctld, slurmd, slurm-client and iproute2")
    script, submission = recipes("Slurm")
    (tmp_path / "shard.sh").write_text(script)
    (tmp_path / "slurm.conf").write_text(SLURM_CONF.format(folder=tmp_path))
    private = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]
    shell(START_SLURM + submission, *private, SLURM_CONF=str(tmp_path / "slurm.conf"))
    assert len(list(tmp_path.glob("shard-?.log"))) == 4
