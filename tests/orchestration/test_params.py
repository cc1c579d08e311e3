"""Settings as Airflow Params, and the day of a DAG run."""

from datetime import UTC, date, datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from microclust import MicroclustError
from microclust.orchestration.params import get_run_day, params_of
from microclust.orchestration.sensor import DumpSensor
from microclust.settings import Settings
from microclust.topics.settings import TopicSettings

JANUARY_5 = datetime(2026, 1, 4, 18, tzinfo=UTC)  # 02:00 on 5 January in Shanghai.
JANUARY_4 = JANUARY_5 - timedelta(days=1)


def write_settings_file(home, content):
    home.mkdir()
    (home / "settings.toml").write_text(content)


@pytest.mark.parametrize(
    ("run_type", "interval_start", "interval_end", "logical_date", "expected_day"),
    [
        ("scheduled", JANUARY_4, JANUARY_5, JANUARY_4, date(2026, 1, 4)),
        ("scheduled", JANUARY_5, JANUARY_5, JANUARY_5, date(2026, 1, 4)),
        ("manual", None, None, None, date(2026, 1, 4)),
        ("manual", None, None, JANUARY_4, date(2026, 1, 3)),
    ],
)
def test_run_day_is_computed_in_the_configured_time_zone(
    run_type, interval_start, interval_end, logical_date, expected_day
):
    dag_run = SimpleNamespace(
        run_type=run_type,
        data_interval_start=interval_start,
        data_interval_end=interval_end,
        logical_date=logical_date,
        run_after=JANUARY_5,
    )
    assert get_run_day(dag_run, ZoneInfo("Asia/Shanghai")) == expected_day


@pytest.mark.parametrize("model", [Settings, TopicSettings])
def test_every_setting_is_a_typed_and_described_param(model):
    params = params_of(model)
    assert params.keys() == {"dump", *model.model_fields}
    assert all(param.description and param.schema["type"] for param in params.values())


@pytest.mark.parametrize("model", [Settings, TopicSettings])
def test_param_defaults_come_from_the_settings_file(model, home):
    write_settings_file(home, "split_size = 7")
    defaults = {name: param.resolve() for name, param in params_of(model).items() if name != "dump"}
    assert model.validate_values(**defaults) == model(split_size=7)


def test_settings_file_can_mix_the_settings_of_both_dags(home):
    write_settings_file(home, "k = 20\nmin_size = 3")
    assert params_of(TopicSettings)["k"].resolve() == 20
    assert params_of(Settings)["min_size"].resolve() == 3


def test_invalid_settings_file_fails_the_run_but_not_the_dag_import(home):
    write_settings_file(home, "treshold = 0.3")
    assert params_of(Settings)["threshold"].resolve() == 0.5
    context = {"params": {"dump": "a.csv"}, "dag_run": SimpleNamespace(conf={})}
    with pytest.raises(MicroclustError, match="Did you mean 'threshold'"):
        DumpSensor(task_id="wait", model=Settings)._resolve_urls(context)
