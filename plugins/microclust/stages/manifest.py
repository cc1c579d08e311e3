"""The run metadata that the split stage writes and every later stage reads."""

from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel

from microclust import __version__
from microclust.errors import MicroclustError
from microclust.settings import DailyRunSettings
from microclust.stages.workspace import MANIFEST_FILE, Workspace

if TYPE_CHECKING:
    from microclust.readers.dump import Dump


class RunManifest(BaseModel, frozen=True):
    """The fields common to both pipelines. Each pipeline's subclass adds its `settings`."""

    key: str
    version: str = __version__
    dump_name: str
    shard_count: int
    split_count: int
    row_count: int
    blank_count: int
    repeated_count: int
    rejected_count: int
    bad_byte_count: int

    @classmethod
    def from_dump(cls, dump: Dump, **fields: Any) -> Self:
        """Build a manifest from the counts of a fully read `dump` and the remaining `fields`."""
        return cls(
            dump_name=dump.name,
            row_count=dump.row_count,
            blank_count=dump.blank_count,
            repeated_count=dump.repeated_count,
            rejected_count=len(dump.rejects),
            bad_byte_count=dump.bad_byte_count,
            **fields,
        )

    @classmethod
    def from_workspace(cls, workspace: Workspace) -> Self:
        fields = workspace.read_json(MANIFEST_FILE)
        if fields["version"] != __version__:
            raise MicroclustError(
                f"This run started on microclust {fields['version']}, but this machine has "
                f"{__version__}. Install the same version on every machine and restart the run."
            )
        return cls.model_validate(fields)

    @property
    def comment_count(self) -> int:
        return self.row_count - self.blank_count - self.repeated_count - self.rejected_count

    def write_to(self, workspace: Workspace) -> None:
        workspace.write_json(MANIFEST_FILE, self.model_dump(mode="json"))

    def list_shard_files(self, frame_name: str) -> list[str]:
        return [get_frame_file(frame_name, index) for index in range(self.shard_count)]


def get_frame_file(frame_name: str, index: int) -> str:
    """Return the file of one shard or partition of a frame."""
    return f"{frame_name}-{index}.arrow"


def open_run_workspace(
    work_url: str, run_name: str, dump: Dump, settings: DailyRunSettings, shard_count: int
) -> Workspace:
    """Return the workspace under `work_url` for these inputs. A retry gets the same one."""
    return Workspace.from_identity(
        work_url, run_name, dump.source.fingerprint, settings.model_dump_json(), shard_count
    )
