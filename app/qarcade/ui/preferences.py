"""What the window remembers between starts. It is kept beside the saves."""

import json
from copy import deepcopy
from pathlib import Path
from typing import Any

from qarcade.storage import atomic
from qarcade.storage.reading import make_writable_folder

FILE = ".preferences.json"


class Notebook:
    """A dict in a JSON file. With no path it lasts only as long as the program."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.notes = self._read()
        self._as_saved = deepcopy(self.notes)

    def save(self) -> None:
        """Write what has changed here, and keep what another window has written meanwhile."""
        if self._path is None:
            return
        changed = {key: new for key, new in self.notes.items() if new != self._as_saved.get(key)}
        make_writable_folder(self._path.parent)
        with atomic.locked(self._path):
            text = json.dumps(self._read() | changed, indent=1)
            atomic.replace(self._path, [text.encode()])
        self._as_saved = deepcopy(self.notes)

    def _read(self) -> dict[str, Any]:
        try:
            notes = json.loads(self._path.read_bytes()) if self._path else {}
        except (OSError, ValueError):  # a first start, or a damaged file
            return {}
        return notes if isinstance(notes, dict) else {}


class Preferences(Notebook):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / FILE)

    def is_on(self, option: str) -> bool:
        return self.notes.get(option) is True

    def flip(self, option: str) -> None:
        self.notes[option] = not self.is_on(option)
        self.save()
