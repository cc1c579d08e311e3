"""Which day a DAG run clusters, and whether it waits for that day's dump."""

from datetime import date, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pendulum
import pytest
from airflow.dag_processing.dagbag import DagBag
from airflow.serialization.serialized_objects import DagSerialization
from airflow.timetables.base import TimeRestriction
from airflow.timetables.interval import CronDataIntervalTimetable
from airflow.utils.types import DagRunType

from microclust import MicroclustError
from microclust.orchestration.params import get_run_day
from microclust.orchestration.sensor import DumpSensor
from microclust.orchestration.timetable import DailyIntervalTimetable
from microclust.orchestration.variables import AirflowVariables
from microclust.settings import Settings
from tests.servers import REPO

TIMEZONE = "Asia/Shanghai"
WEEKDAYS = "0 2 * * 1-5"


def parse_time(text, timezone=TIMEZONE):
    return pendulum.parse(text, tz=timezone)


def build_dag_run(run_type, run_after, interval, logical_date=None, **conf):
    return SimpleNamespace(
        run_type=run_type,
        run_after=run_after,
        logical_date=logical_date,
        data_interval_start=interval.start,
        data_interval_end=interval.end,
        conf=conf,
    )


def get_scheduled_day(info, timezone=TIMEZONE):
    dag_run = build_dag_run("scheduled", info.run_after, info.data_interval)
    return get_run_day(dag_run, ZoneInfo(timezone))


def list_run_infos(timetable, restriction, interval=None):
    infos = []
    while info := timetable.next_dagrun_info(
        last_automated_data_interval=interval, restriction=restriction
    ):
        infos.append(info)
        interval = info.data_interval
    return infos


def restrict_to_march(timezone=TIMEZONE):
    bounds = (parse_time(text, timezone) for text in ("2026-03-01", "2026-03-31 23:59"))
    return TimeRestriction(*bounds, catchup=True)


@pytest.mark.parametrize("run_type", ["manual", "operator_triggered"])
@pytest.mark.parametrize("time", ["00:30", "02:00", "23:59"])
def test_triggered_run_clusters_the_previous_day_at_any_time(run_type, time):
    now = parse_time(f"2026-01-06 {time}")
    timetable = DailyIntervalTimetable("0 2 * * *", TIMEZONE)
    dag_run = build_dag_run(run_type, now, timetable.infer_manual_data_interval(run_after=now), now)
    assert get_run_day(dag_run, ZoneInfo(TIMEZONE)) == date(2026, 1, 5)


@pytest.mark.parametrize("timezone", [TIMEZONE, "America/New_York", "Europe/Berlin"])
@pytest.mark.parametrize("cron", [WEEKDAYS, "30 2 * * 3", "30 23 * * 1,4", "@weekly", "@monthly"])
def test_sparse_schedule_runs_each_day_once_at_the_first_tick_after_it(cron, timezone):
    timetable = DailyIntervalTimetable(cron, timezone)
    infos = list_run_infos(timetable, restrict_to_march(timezone))
    days = [get_scheduled_day(info, timezone) for info in infos]
    assert days == [date(2026, 3, day) for day in range(1, 32)]

    two_months = TimeRestriction(parse_time("2026-02-01"), parse_time("2026-04-30"), catchup=True)
    cron_infos = list_run_infos(CronDataIntervalTimetable(cron, timezone), two_months)
    ticks = [info.run_after.in_timezone(timezone) for info in cron_infos]
    for day, info in zip(days, infos, strict=True):
        assert info.run_after == min(tick for tick in ticks if tick.date() > day)


@pytest.mark.parametrize("cron", ["0 2 * * *", "@daily", "0 */6 * * *"])
def test_daily_schedule_has_the_runs_of_airflows_timetable(cron):
    actual, expected = (
        list_run_infos(timetable_class(cron, TIMEZONE), restrict_to_march())
        for timetable_class in (DailyIntervalTimetable, CronDataIntervalTimetable)
    )
    assert actual == expected


def test_nightly_dag_on_weekdays_starts_three_runs_on_monday(monkeypatch):
    monkeypatch.setenv("AIRFLOW__MICROCLUST__SCHEDULE", WEEKDAYS)
    dag = DagBag(REPO / "dags" / "microclust_nightly.py").dags["microclust_nightly"]
    dag = DagSerialization.from_dict(DagSerialization.to_dict(dag))
    monday = parse_time("2026-03-09 02:00")
    monkeypatch.setattr("airflow.timetables.interval.utcnow", lambda: monday.add(seconds=5))

    infos = [dag.next_dagrun_info(last_automated_run_info=None)]
    for _ in range(3):
        infos.append(dag.next_dagrun_info(last_automated_run_info=infos[-1]))

    assert [get_scheduled_day(info).day for info in infos] == [6, 7, 8, 9]
    assert [info.run_after for info in infos] == [monday] * 3 + [monday.add(days=1)]
    run_ids = {
        dag.timetable.generate_run_id(
            run_type=DagRunType.SCHEDULED,
            run_after=info.run_after,
            data_interval=info.data_interval,
        )
        for info in infos
    }
    assert len(run_ids) == 4


@pytest.mark.parametrize(
    ("run_type", "age_days", "is_awaited"),
    [
        ("manual", 0, True),
        ("manual", 1, True),
        ("manual", 2, False),
        ("operator_triggered", 1, True),
        ("operator_triggered", 2, False),
        ("scheduled", 3, True),
        ("backfill", 1, False),
    ],
)
def test_missing_dump_is_awaited_only_if_it_can_be_late(run_type, age_days, is_awaited, tmp_path):
    run_after = parse_time("2026-01-06 00:30")
    day = str(run_after.date() - timedelta(days=age_days))
    no_interval = SimpleNamespace(start=None, end=None)
    context = {
        "params": {"day": day},
        "dag_run": build_dag_run(run_type, run_after.in_timezone("UTC"), no_interval),
        "triggering_asset_events": {},
    }
    sensor = DumpSensor(task_id="wait", model=Settings)
    sensor.variables = AirflowVariables(dump_folder=str(tmp_path))
    if is_awaited:
        assert sensor._resolve_urls(context) == (f"{tmp_path}/*{day}*", None)
    else:
        with pytest.raises(MicroclustError, match=f"no dump at {tmp_path}"):
            sensor._resolve_urls(context)
