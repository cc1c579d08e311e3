"""Checks a machine's fingerprint and disk space.

Run as `python -m microclust.diagnostics.machine_probe REQUIREMENTS_JSON WORK_DIRECTORY`.
"""

import json
import shutil
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

from microclust.diagnostics.fingerprint import Fingerprint, compute_fingerprint
from microclust.errors import MicroclustError

MIN_FREE_BYTES = 100_000_000


@dataclass(frozen=True)
class MachineRequirements:
    """What the Airflow worker requires of every machine."""

    fingerprint: Fingerprint
    free_bytes: int

    @classmethod
    def from_this_machine(cls, free_bytes: int = 0) -> Self:
        return cls(compute_fingerprint(), max(free_bytes, MIN_FREE_BYTES))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def build_probe_arguments(self, work_directory: str) -> list[str]:
        """Return the Python arguments that call `verify_machine` on another machine."""
        return ["-m", __name__, self.to_json(), work_directory]

    def verify_machine(self, work_url: str) -> None:
        """Raise `MicroclustError` unless this machine meets the requirements.

        Disk space is checked only if `work_url` is a local path.
        """
        self._verify_fingerprint()
        if "://" not in (path := work_url.removeprefix("file://")):
            self._verify_disk_space(Path(path).expanduser())

    def _verify_fingerprint(self) -> None:
        actual = compute_fingerprint()
        mismatches = [
            f"{component} is {actual.get(component, 'absent')}, expected {expected}"
            for component, expected in self.fingerprint.items()
            if actual.get(component) != expected
        ]
        if mismatches:
            raise MicroclustError(
                f"Fingerprint mismatch with the Airflow worker: {'; '.join(mismatches)}. "
                "Install the same commit of microclust on both, on the same Python version, "
                "with `pip install -c requirements.txt .`."
            )

    def _verify_disk_space(self, directory: Path) -> None:
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=directory).close()
        except OSError as error:
            raise MicroclustError(
                f"Cannot write to {directory}: {error.strerror}. Choose another work directory."
            ) from None
        if (free_bytes := shutil.disk_usage(directory).free) < self.free_bytes:
            raise MicroclustError(
                f"{directory} has {free_bytes / 1e6:,.0f} MB free, but "
                f"{self.free_bytes / 1e6:,.0f} MB are required. "
                "Free some space or choose another work directory."
            )


if __name__ == "__main__":
    requirements_json, work_directory = sys.argv[1:]
    try:
        MachineRequirements.from_json(requirements_json).verify_machine(work_directory)
    except MicroclustError as error:
        sys.exit(str(error))
