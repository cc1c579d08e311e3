"""A mistyped number, date or choice fails with an error that names the valid values."""

from datetime import date, datetime, timedelta
from typing import Literal, get_args, get_origin
from zoneinfo import ZoneInfo

import pytest

from microclust import MicroclustError, cluster
from microclust.settings import Settings, describe_valid_range, get_value_type
from microclust.topics.settings import TopicSettings
from tests.cli.commands import invoke_cli

FIELDS = [
    (command, model, name, field)
    for command, model in {"run": Settings, "topics": TopicSettings}.items()
    for name, field in model.model_fields.items()
]
MISTYPED_VALUES = {
    float: ["0,4", "-0.5", "40", "nan", "inf", "50%", ""],
    int: ["1,000", "-1", "2.5", "ten", ""],
    date: ["11/31/2026", "2026-11-31", "2972-01-06", "0226-01-06", "86400.0", "0", ""],
}


@pytest.mark.parametrize(
    ("command", "model", "name", "field"),
    [
        pytest.param(*case, id=f"{case[0]}-{case[2]}")
        for case in FIELDS
        if get_value_type(case[3]) in MISTYPED_VALUES
    ],
)
def test_mistyped_number_or_date_names_the_valid_range(command, model, name, field):
    expected = rf"{name}: .*\. Use {describe_valid_range(field)}"
    values = MISTYPED_VALUES[get_value_type(field)]
    for value in [*values, True]:
        with pytest.raises(MicroclustError, match=expected):
            model.validate_values(**{name: value})
    with pytest.raises(MicroclustError, match=expected):
        invoke_cli(command, "comments.csv", f"--{name.replace('_', '-')}={values[0]}")


def test_mistyped_choice_names_every_choice():
    choices = [case for case in FIELDS if get_origin(case[3].annotation) is Literal]
    assert choices
    for command, model, name, field in choices:
        with pytest.raises(MicroclustError) as error:
            model.validate_values(**{name: "wrods"})
        output = invoke_cli(command, "comments.csv", f"--{name}=wrods").stderr
        for choice in get_args(field.annotation):
            assert choice in str(error.value) and choice in output


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"threshold": 40}, "a number from 0.01 to 1"),
        ({"threshold": True}, "a number from 0.01 to 1"),
        ({"min_size": "1,000"}, "an integer of 1 or more"),
    ],
)
def test_python_api_names_the_valid_range(settings, expected):
    with pytest.raises(MicroclustError, match=expected):
        cluster(["a"], **settings)


# At the frozen time, neither zone has the date of UTC.
@pytest.mark.parametrize("timezone", ["Etc/GMT-14", "Etc/GMT+12"])
def test_latest_valid_day_is_today_in_the_site_time_zone(timezone, home, monkeypatch):
    now = datetime.fromisoformat("2026-03-01T11:00Z")

    class FrozenDatetime(datetime):
        @classmethod
        def now(cls, tz):
            return now.astimezone(tz)

    monkeypatch.setattr("microclust.settings.datetime", FrozenDatetime)
    home.mkdir()
    (home / "settings.toml").write_text(f"timezone = {timezone!r}")
    today = now.astimezone(ZoneInfo(timezone)).date()
    assert Settings.load_with_defaults(day=str(today)).day == today
    with pytest.raises(MicroclustError, match=f"today is {today}"):
        Settings.load_with_defaults(day=str(today + timedelta(days=1)))
