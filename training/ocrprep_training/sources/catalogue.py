"""The list of sources, and the files in a clone of one."""

import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..errors import InputError


@dataclass(frozen=True)
class Source:
    """One table of sources.toml, which explains the fields."""

    name: str
    repository: str
    commit: str
    licence: str
    credit: str
    files: str
    pages: int | None = None
    held_out: bool = False


def read_sources(path: Path) -> list[Source]:
    try:
        return [Source(name, **fields) for name, fields in tomllib.loads(path.read_text("utf-8-sig")).items()]
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is not a list of sources: {error}") from error


class Clone:
    """Reads the source's own commit, whatever is checked out. The clone may be bare, and may lack large files."""

    def __init__(self, source: Source, clones: Path) -> None:
        self.folder, self.commit = clones / source.repository.partition("/")[2], source.commit
        listing = self._git("ls-tree", "-r", "-z", "--name-only", self.commit)
        if listing is None:
            address = f"https://github.com/{source.repository}"
            raise InputError(f"{self.folder} is not a clone that has commit {self.commit}; clone {address} there")
        self.paths = [PurePosixPath(name) for name in listing.decode().split("\0") if name]

    def read(self, path: PurePosixPath) -> bytes | None:
        return self._git("cat-file", "blob", f"{self.commit}:{path}")

    def _git(self, *arguments: str) -> bytes | None:
        done = subprocess.run(["git", "-C", self.folder, *arguments], capture_output=True, check=False)
        return None if done.returncode else done.stdout
