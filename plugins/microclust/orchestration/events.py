"""The asset that other DAGs can schedule on, and its events."""

from typing import Any

from airflow.sdk import Asset, AssetAlias, Context

from microclust.settings import DailyRunSettings

CLUSTERS = Asset("microclust_clusters")
"""Receives an event when a DAG loads its day's current run, and when a stored run is published."""

PUBLISHED_ALIAS = AssetAlias("microclust_published")
"""An asset outlet always emits an event. An alias outlet lets a trial run emit none."""


def emit_asset_event(context: Context, run_id: int, dump: str, settings: DailyRunSettings) -> None:
    extra = build_event_extra(run_id, dump, settings)
    context["outlet_events"][PUBLISHED_ALIAS].add(CLUSTERS, extra=extra)


def build_event_extra(run_id: int, dump: str, settings: DailyRunSettings) -> dict[str, Any]:
    daily_settings = settings.extract_group(DailyRunSettings)
    return {
        "day": str(settings.get_day()),
        "run_id": run_id,
        "dump": dump,
        "settings": daily_settings.model_dump(mode="json", exclude_defaults=True),
    }


def get_triggering_run(context: Context) -> dict[str, Any]:
    """Return the `extra` of the latest event that triggered this DAG run, or an empty dict."""
    events = context["triggering_asset_events"].get(CLUSTERS)
    return dict(max(events, key=lambda event: event.timestamp).extra) if events else {}
