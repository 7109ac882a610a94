"""An output folder with a journal of what rulec wrote there, so that a job resumes and never harms another file."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from rulec import files
from rulec.spec.faults import RulecError

JOURNAL = ".rulec-journal"
_INSIDE = re.compile(r"[\w-]+(/[\w-]+)*(\.\w+)+")
_NOTE = ""

Key = tuple[str, str]
"""A file's name and the hash of its content, or else `_NOTE` and a note's name."""


class Folder:
    def __init__(self, path: str | Path, inputs: Iterable[Path] = ()) -> None:
        self.path, self._inputs = Path(path), list(inputs)
        self._journal: dict[Key, str] = {}
        self._current: dict[str, str] = {}
        """The hash of each file that this job has written or kept."""
        for line in (self._content(JOURNAL) or b"").splitlines():
            # An interrupted job can leave half a line.
            with suppress(ValueError):
                match json.loads(line):
                    case [str(name), str(key), str(value)] if name == _NOTE or _INSIDE.fullmatch(name):
                        self._journal[name, key] = value

    def claim(self, names: Iterable[str]) -> None:
        """Refuses to replace an input, or a file that is someone else's."""
        foreign = []
        for name in names:
            files.refuse_overwriting(self.path / name, self._inputs)
            foreign += [name] * ((self.path / name).exists() and self._key(name) not in self._journal)
        if foreign:
            raise RulecError(
                "This would replace files that rulec did not write, or that have been edited since. "
                "Move them, or choose another folder:" + "".join(f"\n  {self.path / name}" for name in foreign)
            )

    def holds(self, name: str, origin: str) -> bool:
        """Whether the file is as it was written, and was made from what `origin` is the digest of."""
        key = self._key(name)
        if self._journal.get(key) != origin:
            return False
        self._current[name] = key[1]
        return True

    def write(self, contents: Mapping[str, str | bytes], origin: str = "", notes: Mapping[str, str] = {}) -> None:
        """Every file and note, or none."""
        data = {name: each.encode() if isinstance(each, str) else each for name, each in contents.items()}
        hashes = {name: _hash(content) for name, content in data.items()}
        changed = [name for name in data if self._key(name) != (name, hashes[name])]
        self.claim(changed)
        with ExitStack() as stack:
            for name in changed:
                stack.enter_context(files.replacing(self.path / name)).write_bytes(data[name])
            # The journal comes before any file takes its place, so that an interruption leaves none that it lacks.
            self._record(dict.fromkeys(hashes.items(), origin) | {(_NOTE, key): note for key, note in notes.items()})
        self._current |= hashes

    def recall(self, note: str) -> str | None:
        return self._journal.get((_NOTE, note))

    def tidy(self, is_ours: Callable[[str], object]) -> None:
        """Removes what an earlier job of this kind wrote and this one did not, unless it was edited or is an input."""
        inputs = {path.resolve() for path in self._inputs}
        for name, known in list(self._journal):
            if name == _NOTE or self._current.get(name) == known or not (name in self._current or is_ours(name)):
                continue
            del self._journal[name, known]
            if self._key(name) == (name, known) and (self.path / name).resolve() not in inputs:
                self._remove(name)
        files.write(self.path / JOURNAL, _lines(dict(sorted(self._journal.items()))))

    def _record(self, entries: Mapping[Key, str]) -> None:
        if new := {key: value for key, value in entries.items() if self._journal.get(key) != value}:
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                with (self.path / JOURNAL).open("a", encoding="ascii") as journal:
                    journal.write(f"\n{_lines(new)}")
            except OSError as error:
                raise RulecError(f"Cannot write in {self.path}: {error.strerror}.") from None
            self._journal |= new

    def _remove(self, name: str) -> None:
        with suppress(OSError):
            (self.path / name).unlink()
            for parent in Path(name).parents[:-1]:
                (self.path / parent).rmdir()

    def _key(self, name: str) -> Key:
        content = self._content(name)
        return name, "absent" if content is None else _hash(content)

    def _content(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes() if (self.path / name).is_file() else None
        except OSError as error:
            raise RulecError(f"Cannot read {self.path / name}: {error.strerror}.") from None


def _lines(entries: Mapping[Key, str]) -> str:
    return "\n".join(json.dumps([*key, value]) for key, value in entries.items())


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
