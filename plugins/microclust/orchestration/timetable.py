"""A cron timetable that leaves no day out."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction
from airflow.timetables.interval import CronDataIntervalTimetable
from airflow.utils.types import DagRunType
from pendulum import UTC, DateTime


class DailyIntervalTimetable(CronDataIntervalTimetable):
    """Splits a cron interval of several days into one run per day, all due when it ends.

    With `0 2 * * 1-5`, Monday at 02:00 starts the runs of Friday, Saturday and Sunday.
    """

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        earliest = restriction.earliest
        if not restriction.catchup:
            earliest = self._skip_to_latest(earliest)
        if last_automated_data_interval:
            after_last_start = last_automated_data_interval.start.add(seconds=1)
            earliest = max(earliest or after_last_start, after_last_start)
        if earliest is None:
            return None
        interval, run_after = next(
            (interval, run_after)
            for interval, run_after in self._iter_intervals(self._align_to_prev(earliest))
            if interval.start >= earliest
        )
        if restriction.latest and interval.start > restriction.latest:
            return None
        return DagRunInfo(run_after=run_after, data_interval=interval)

    def generate_run_id(
        self,
        *,
        run_type: DagRunType,
        run_after: DateTime,
        data_interval: DataInterval | None,
        **extra: Any,
    ) -> str:
        """Name a scheduled run by the end of its interval, since several can share `run_after`."""
        if data_interval and run_type in (DagRunType.SCHEDULED, DagRunType.BACKFILL_JOB):
            run_after = data_interval.end
        return super().generate_run_id(
            run_type=run_type, run_after=run_after, data_interval=data_interval, **extra
        )

    def _iter_intervals(self, tick: DateTime) -> Iterator[tuple[DataInterval, DateTime]]:
        """Yield each interval from the cron tick `tick` on, with the tick at which it is due."""
        while True:
            next_tick = self._get_next(tick)
            start, end = (time.in_timezone(self._timezone) for time in (tick, next_tick))
            day_count = end.toordinal() - start.toordinal()
            splits = (start.add(days=index).in_timezone(UTC) for index in range(1, day_count))
            for bounds in pairwise([tick, *splits, next_tick]):
                yield DataInterval(*bounds), next_tick
            tick = next_tick
