"""Parses timestamps in many formats to UTC. An unparsable value becomes null."""

from datetime import UTC, date, datetime, timedelta

import polars as pl

UTC_DATETIME = pl.Datetime("us", "UTC")
# Values outside this range are placeholders, such as 0 and 9999-12-31.
MIN_TIME, MAX_TIME = datetime(1971, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
EXCEL_DAYS_BEFORE_1970 = 25_569

# Polars parses these several times faster than it matches TIMESTAMP_PATTERN.
COMMON_FORMATS = (
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%S%.f",
    "%Y-%m-%dT%H:%M:%S%.f%#z",
    "%a %b %d %H:%M:%S %z %Y",
)
MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = f"({'|'.join(MONTH_NAMES)})[a-z]*"
YEAR_FIRST = r"^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)"
# Each rewrites one date format as year-month-day.
DATE_REWRITES = {
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ": "",
    rf"^{MONTH} (\d\d?) (\d\d:.*) (\d{{4}})$": "$4-$1-$2 $3",
    rf"^{MONTH}\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})": "$3-$1-$2",
    rf"^(\d\d?)[ -]{MONTH}[ ,-]+(\d{{4}})": "$3-$2-$1",
    r"^(\d\d?)\.(\d\d?)\.(\d{4})": "$3-$2-$1",
    r"^((?:19|20)\d\d)(\d\d)(\d\d)[t ]?(\d\d):?(\d\d):?(\d\d)": "$1-$2-$3 $4:$5:$6",
    r"^((?:19|20)\d\d)(\d\d)(\d\d)$": "$1-$2-$3",
}
YEAR_LAST = r"^(\d\d?)[/-](\d\d?)[/-](\d{4})"
TIMESTAMP_PATTERN = (
    r"^(?<year>\d{4}) ?[-/.年] ?(?<month>\d\d?) ?[-/.月] ?(?<day>\d\d?) ?[日号]?"
    r"(?:[t ,]*(?:at |(?:星期|周). ?)?(?<before>凌晨|早上|上午|中午|下午|晚上)? ?"
    r"(?<hour>\d\d?)[:：时点](?:(?<minute>\d\d?)分?)?(?:[:：]?(?<second>\d\d?(?:\.\d+)?)秒?)?"
    r" ?(?<after>[ap]m)? ?(?<utc>z|utc|gmt)? ?"
    r"(?:(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?)?)?"
    # Sites add where a comment came from, and JavaScript the name of the zone.
    r"(?: ?\(.*\)| ?(?:来自|发布于|ip属地).*)?$"
)


def parse_timestamps(values: pl.Series, zone: str, day: date | None = None) -> pl.Series:
    """`zone` applies to values without an offset. `day` disambiguates dates like 03/12/2026."""
    if values.dtype in (pl.Datetime, pl.Date):
        times = _convert_to_utc(values, zone)
    elif values.dtype.is_numeric():
        times = _parse_numbers(values.cast(pl.Float64), zone)
    else:
        times = _parse_strings(
            values.cast(pl.String).str.strip_chars().replace("", None), zone, day
        )
    return pl.select(pl.when(times.is_between(MIN_TIME, MAX_TIME)).then(times)).to_series()


def _convert_to_utc(times: pl.Series, zone: str) -> pl.Series:
    if getattr(times.dtype, "time_zone", None) is None:
        times = times.cast(pl.Datetime("us"))
        times = times.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
    return times.dt.convert_time_zone("UTC").cast(UTC_DATETIME)


def _parse_numbers(numbers: pl.Series, zone: str) -> pl.Series:
    """The magnitude gives the unit: Excel's days, or seconds to nanoseconds since 1970."""
    number = pl.lit(numbers)
    microseconds = pl.coalesce(
        pl.when(number.is_between(1e8 * scale, 5e9 * scale)).then(number * (1e6 / scale))
        for scale in (1, 1e3, 1e6, 1e9)
    )
    times = pl.select(microseconds.round().cast(pl.Int64).cast(UTC_DATETIME)).to_series()
    if times.null_count() == numbers.null_count():
        return times
    seconds = ((number - EXCEL_DAYS_BEFORE_1970) * 86_400).round()
    serial = pl.when(number.is_between(30_000, 80_000)).then(seconds * 1e6).cast(pl.Int64)
    # 20261203090000 and 20261203 are dates without their punctuation.
    digits = pl.when(number < 1e8).then(number * 1e6).otherwise(number).cast(pl.Int64, strict=False)
    compact = digits.cast(pl.String).str.to_datetime("%Y%m%d%H%M%S", time_unit="us", strict=False)
    local = pl.select(pl.coalesce(serial.cast(pl.Datetime("us")), compact)).to_series()
    return times.fill_null(_convert_to_utc(local, zone))


def _parse_strings(texts: pl.Series, zone: str, day: date | None) -> pl.Series:
    first = texts.drop_nulls().head(1)
    for time_format in COMMON_FORMATS:
        if first.str.to_datetime(time_format, strict=False).count():
            times = _convert_to_utc(
                texts.str.to_datetime(time_format, strict=False, cache=False), zone
            )
            break
    else:
        times = _parse_numbers(texts.cast(pl.Float64, strict=False), zone)
    unparsed_indices = (times.is_null() & texts.is_not_null()).arg_true()
    if len(unparsed_indices):
        unparsed = texts.gather(unparsed_indices)
        numbers = _parse_numbers(unparsed.cast(pl.Float64, strict=False), zone)
        times = times.scatter(
            unparsed_indices, numbers.fill_null(_parse_by_pattern(unparsed, zone, day))
        )
    return times


def _parse_by_pattern(texts: pl.Series, zone: str, day: date | None) -> pl.Series:
    texts = texts.str.to_lowercase().str.replace_all(r"\s\s+|[\s&&[^ ]]", " ")
    if not texts.str.contains(YEAR_FIRST).all():
        texts = _rewrite_year_first(texts, day)
    groups = texts.str.extract_groups(TIMESTAMP_PATTERN).struct.unnest()

    def get_number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64, strict=False).fill_null(0)

    period = pl.coalesce("before", "after")
    hour = (
        pl.when(
            period.is_in(["pm", "下午", "晚上"]) | ((period == "中午") & (get_number("hour") < 11))
        )
        .then(get_number("hour") % 12 + 12)
        .when(period.is_in(["am", "凌晨", "上午"]))
        .then(get_number("hour") % 12)
        .otherwise(get_number("hour"))
    )
    dates = pl.concat_str("year", "month", "day", separator="-").str.to_date(
        "%Y-%m-%d", strict=False
    )
    seconds = hour * 3600 + get_number("minute") * 60 + get_number("second")
    offset = get_number("hours") * 3600 + get_number("minutes") * 60
    seconds += pl.when(pl.col("sign") == "-").then(offset).otherwise(-offset)
    is_valid_time = (
        (get_number("hour") <= 24) & (get_number("minute") < 60) & (get_number("second") < 61)
    )
    since_midnight = pl.duration(microseconds=(seconds * 1e6).round().cast(pl.Int64))
    times, has_offset = groups.select(
        time=pl.when(is_valid_time).then(dates.cast(pl.Datetime("us")) + since_midnight),
        has_offset=pl.coalesce("utc", "sign").is_not_null(),
    )
    return _convert_to_utc(times, "UTC").zip_with(has_offset, _convert_to_utc(times, zone))


def _rewrite_year_first(texts: pl.Series, day: date | None) -> pl.Series:
    for pattern, replacement in DATE_REWRITES.items():
        texts = texts.str.replace(pattern, replacement)
    numbered = {f"-{name}-": f"-{number}-" for number, name in enumerate(MONTH_NAMES, 1)}
    texts = texts.str.replace_many(numbered)
    left, right, _ = texts.str.extract_groups(YEAR_LAST).struct.unnest().cast(pl.Int8, strict=False)
    day_first, month_first = (texts.str.replace(YEAR_LAST, to) for to in ("$3-$2-$1", "$3-$1-$2"))
    # The order must follow from a number above 12, or else from the run's day.
    is_day_first, is_month_first = (left > 12).any(), (right > 12).any()
    if day and not (is_day_first or is_month_first):
        is_day_first, is_month_first = (
            _has_date_near(dates.filter(left != right), day) for dates in (day_first, month_first)
        )
    if is_day_first != is_month_first:
        return day_first if is_day_first else month_first
    return day_first.zip_with((left == right).fill_null(False), texts)


def _has_date_near(texts: pl.Series, day: date) -> bool:
    dates = texts.str.extract(r"^\d+-\d+-\d+", 0).str.to_date("%Y-%m-%d", strict=False)
    return dates.is_between(day - timedelta(days=1), day + timedelta(days=1)).any()
