"""The `microclust_*` Airflow Variables, which locate the comments and the work files."""

from typing import Self

from pydantic import Field

from microclust.errors import MicroclustError
from microclust.orchestration.secret_lookup import find_variable
from microclust.paths import get_home_directory
from microclust.redaction import redact_url
from microclust.settings import BaseSettingsModel

VARIABLE_PREFIX = "microclust_"


class AirflowVariables(BaseSettingsModel):
    """Each field is the Variable named `VARIABLE_PREFIX` plus the field's name."""

    dump_folder: str = Field(default_factory=lambda: str(get_home_directory() / "dumps"))
    dump_pattern: str = "*%Y-%m-%d*"
    dump_marker: str | None = None
    source_connection: str | None = None
    source_query: str | None = None
    quiet_seconds: float = Field(default=60, ge=0)
    wait_minutes: float = Field(default=360, ge=0)
    work_url: str = Field(default_factory=lambda: str(get_home_directory() / "work"))
    keep_days: int = Field(default=7, ge=1)
    retention_days: int | None = Field(default=None, ge=1, le=36500)

    @classmethod
    def load_values(cls, *names: str) -> Self:
        """Read and validate the Variables `names`, or all. A blank one takes its default."""
        values = {
            name: (find_variable(VARIABLE_PREFIX + name) or "").strip() or None
            for name in names or cls.model_fields
        }
        try:
            variables = cls.validate_values(**values)
        except MicroclustError as error:
            message = f"{error}. Correct the Variable {VARIABLE_PREFIX}<that name>."
            raise MicroclustError(message) from None
        variables._reject_credentials()
        return variables

    def _reject_credentials(self) -> None:
        urls = {
            "dump_folder": self.dump_folder,
            "dump_pattern": f"{self.dump_folder}/{self.dump_pattern}",
            "dump_marker": f"{self.dump_folder}/{self.dump_marker}",
            "work_url": self.work_url,
        }
        for name, url in urls.items():
            if redact_url(url) != url:
                raise MicroclustError(
                    f"The Variable {VARIABLE_PREFIX}{name} appears in logs and XComs, so it must "
                    "have no password or query string. Pass credentials to fsspec instead, in an "
                    "environment variable such as FSSPEC_SFTP_PASSWORD."
                )
