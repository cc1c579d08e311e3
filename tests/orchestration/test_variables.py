import pytest

from microclust import MicroclustError
from microclust.orchestration.variables import AirflowVariables


@pytest.mark.parametrize("name", ["DUMP_FOLDER", "WORK_URL"])
def test_url_with_a_password_is_rejected_and_redacted(monkeypatch, name):
    for field in AirflowVariables.model_fields:
        monkeypatch.setenv(f"AIRFLOW_VAR_MICROCLUST_{field.upper()}", " ")
    monkeypatch.setenv(f"AIRFLOW_VAR_MICROCLUST_{name}", "sftp://me:hunter2@127.0.0.1/data")
    with pytest.raises(MicroclustError, match="FSSPEC_SFTP_PASSWORD") as raised:
        AirflowVariables.load_values()
    assert "hunter2" not in str(raised.value)
