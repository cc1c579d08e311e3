"""Converts settings to Airflow Params, and a DAG run's Params back to settings."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from airflow.sdk import Context, Param
from airflow.sdk.types import DagRunProtocol
from pydantic.fields import FieldInfo

from microclust.errors import MicroclustError
from microclust.orchestration.events import get_triggering_run
from microclust.orchestration.variables import AirflowVariables
from microclust.settings import (
    BaseSettingsModel,
    DailyRunSettings,
    ReaderSettings,
    ScoringSettings,
    VocabularySettings,
    describe_valid_range,
)

FORM_SECTIONS: dict[str, type[BaseSettingsModel]] = {
    "Reading the dump": ReaderSettings,
    "Words": VocabularySettings,
    "Scoring": ScoringSettings,
}
"""The rarely changed settings, by the title of their collapsed section in the trigger form."""

SCHEDULED_RUN_TYPES = ("scheduled", "backfill")
"""The runs whose data interval comes from the timetable. Airflow infers any other's."""


def defaults_of[S: DailyRunSettings](model: type[S]) -> S:
    """Return the site's default settings. Safe to call during DAG parsing."""
    try:
        return model.load_with_defaults()
    except MicroclustError:
        # The DAG must still load, so that its first task fails and triggers an alert.
        return model()


def params_of(model: type[DailyRunSettings]) -> dict[str, Param]:
    """Return the `dump` Param, and a typed Param for each setting with the site's default."""
    params = {
        "dump": Param(
            None,
            type=["string", "null"],
            title="Dump",
            description=f"A file, directory or glob in {_describe_dump_directory()}. "
            "Default: the day's dump there.",
        )
    }
    defaults = defaults_of(model).model_dump(mode="json")
    schemas = model.model_json_schema()["properties"]
    schemas["day"]["description"] = (
        "Selects the dump and labels the run, whatever the logical date. Default: the day before "
        f"the logical date in {defaults['timezone']}, or yesterday if that is empty too."
    )
    for name in sorted(schemas, key=lambda name: (name != "day", _get_form_section(name) or "")):
        params[name] = _build_param(name, model.model_fields[name], schemas[name], defaults[name])
    return params


def resolve_run_settings[S: DailyRunSettings](
    model: type[S], context: Context, dag_settings: Mapping[str, Any]
) -> S:
    """Return the settings of a DAG run, with `day` set.

    In ascending precedence, they come from the site's defaults, `dag_settings`, the run's Params,
    and the day and reader settings of the nightly run that triggered it.
    """
    params = context["params"]
    overrides = {name: params[name] for name in model.model_fields if params.get(name) is not None}
    inherited_settings = get_triggering_run(context).get("settings", {})
    settings = model.load_with_defaults(**{**dag_settings, **overrides, **inherited_settings})
    day = settings.day or get_run_day(context["dag_run"], ZoneInfo(settings.timezone))
    return settings.model_copy(update={"day": day})


def get_run_day(dag_run: DagRunProtocol, timezone: ZoneInfo) -> date:
    """Return the first day of a scheduled run's data interval, or else the day before the run."""
    start, end = dag_run.data_interval_start, dag_run.data_interval_end
    if dag_run.run_type in SCHEDULED_RUN_TYPES and start and start != end:
        return start.astimezone(timezone).date()
    run_time = dag_run.logical_date or dag_run.run_after
    return run_time.astimezone(timezone).date() - timedelta(days=1)


def _describe_dump_directory() -> str:
    source = "the Variable microclust_dump_folder"
    try:
        return f"{AirflowVariables.load_values('dump_folder').dump_folder} ({source})"
    except MicroclustError:
        return f"the directory in {source}"


def _build_param(name: str, field: FieldInfo, schema: dict[str, Any], default: object) -> Param:
    if alternatives := schema.pop("anyOf", None):
        # Pydantic writes `X | None` as `anyOf`, but the form needs a list of types.
        schema |= alternatives[0] | {"type": [alternatives[0]["type"], "null"]}
    if valid_range := describe_valid_range(field):
        schema["description"] += f" Use {valid_range}."
        _use_text_input(schema, default)
    elif schema["type"] == "array":
        # The form requires a value for every Param that is not nullable.
        schema["type"] = ["array", "null"]
    schema |= {"title": name.replace("_", " ").capitalize(), "default": default}
    if section := _get_form_section(name):
        schema["section"] = section
    return Param(**schema)


def _use_text_input(schema: dict[str, Any], default: object) -> None:
    """Make the form send a number or date as it was typed, for the first task to validate.

    Its number input clamps 40 to `maximum` and drops the comma of 0,4. Its date input sends an
    impossible date as null.
    """
    schema.pop("format", None)
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    if "string" not in types:
        # With `examples`, the first of several types selects the input.
        schema |= {"type": ["string", *types], "examples": [] if default is None else [default]}


def _get_form_section(name: str) -> str | None:
    titles = (title for title, model in FORM_SECTIONS.items() if name in model.model_fields)
    return next(titles, None)
