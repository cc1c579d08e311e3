from datetime import UTC, date, datetime

import polars as pl
import pytest

from microclust.readers.timestamps import parse_timestamps

EXPECTED_TIME = datetime(2026, 12, 3, 13, tzinfo=UTC)
FORMATTED_TIMES = [
    "2026-12-03 21:00:00",
    "2026-12-03T21:00:00.000",
    "2026-12-03T13:00:00Z",
    "2026-12-03 08:30:00-04:30",
    "2026-12-03T21:00:00+0800",
    "2026-12-03 13:00:00 UTC",
    "2026/12/3 21:00",
    "2026.12.03 21:00:00",
    "2026年12月3日 21:00",
    "2026年12月03日21时00分00秒",
    "2026年12月3日 星期四 下午9:00",
    "2026-12-3 21:00 来自北京",
    "Thu Dec 03 21:00:00 +0800 2026",
    "Thu, 03 Dec 2026 13:00:00 GMT",
    "Thu Dec 03 2026 21:00:00 GMT+0800 (中国标准时间)",
    "December 3, 2026 at 9:00\u202fPM",
    "03.12.2026 21:00",
    "20261203210000",
    "1796302800",
    "1796302800000.0",
    "1796302800000000000",
    "46359.875",
]
UNPARSABLE = [
    "22分钟前",
    "12-03",
    "26-12-03 21:00:00",
    "2026-02-30",
    "2026-12-03 25:00",
    "0",
    "inf",
]


def parse_times(values, zone="Asia/Shanghai", day=None):
    return parse_timestamps(pl.Series(values), zone, day).to_list()


@pytest.mark.parametrize("formatted_time", FORMATTED_TIMES)
def test_timestamp_format_is_parsed(formatted_time):
    assert parse_times([formatted_time]) == [EXPECTED_TIME]


@pytest.mark.parametrize("first", [0, 2, -4])
def test_formats_can_be_mixed_in_one_column(first):
    values = [FORMATTED_TIMES[first], *FORMATTED_TIMES, *UNPARSABLE, None]
    assert parse_times(values) == [EXPECTED_TIME] * (len(FORMATTED_TIMES) + 1) + [None] * (
        len(UNPARSABLE) + 1
    )


def test_typed_columns():
    for value in (1796302800, 1796302800000, datetime(2026, 12, 3, 21), EXPECTED_TIME):
        assert parse_times([value]) == [EXPECTED_TIME]
    assert parse_times([date(2026, 12, 3), date(9999, 12, 31)], "UTC") == [
        datetime(2026, 12, 3, tzinfo=UTC),
        None,
    ]


def test_zone_applies_only_to_times_without_an_offset():
    assert (
        parse_times(["2026-12-03 08:00", "1796302800"], "America/New_York") == [EXPECTED_TIME] * 2
    )


def test_day_and_month_are_never_guessed():
    assert parse_times(["03/12/2026 21:00"]) == [None]
    assert parse_times(["03/12/2026 21:00", "30/11/2026"])[0] == EXPECTED_TIME
    assert parse_times(["12/3/2026 9:00 PM", "11/30/2026"])[0] == EXPECTED_TIME


def test_unparsable_time_becomes_null_and_is_counted(read_dump):
    dump = read_dump("a.csv", "time,text\n昨天,a\n,b\n2026-12-03 21:00,c\n")
    assert dump.comments["posted_at"].to_list() == [None, None, EXPECTED_TIME]
    assert dump.bad_time_count == 1


@pytest.mark.parametrize("value", ["03/12/2026 21:00", "12/03/2026 21:00"])
def test_run_day_resolves_the_order_of_day_and_month(value):
    assert parse_times([value], day=date(2026, 12, 3)) == [EXPECTED_TIME]
    assert parse_times([value], day=date(2026, 7, 1)) == [None]
