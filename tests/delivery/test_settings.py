import pytest

from microclust.delivery.settings import DestinationSettings, parse_destinations
from microclust.errors import MicroclustError
from tests.servers import REPO
from tests.support.delivery_builders import read_included_document


def test_included_documents_can_be_concatenated():
    programs = ["wordpress", "waline", "artalk"]
    destinations = parse_destinations("".join(map(read_included_document, programs)))
    assert list(destinations.settings) == programs


def test_guide_documents_every_setting():
    guide = (REPO / "docs/guides/enforcing.md").read_text()
    assert [name for name in DestinationSettings.model_fields if f"`{name}`" not in guide] == []


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ('{"site": {}}', "Invalid TOML"),
        ('connection = "db"', "must follow a table header"),
        ('["a|b"]\nconnection = "db"', "must be 1 to 64 letters"),
    ],
)
def test_invalid_document_is_rejected_with_its_cause(document, message):
    with pytest.raises(MicroclustError, match=message):
        parse_destinations(document)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "[site] has no connection"),
        ('connection = "db"\ndelete = "x"', "[site] Give the statements"),
        ('connection = "db"\ndryrun = true', "Did you mean 'dry_run'"),
        ('connection = "db"\nmax_delete_fraction = 10', "less than or equal to 1"),
    ],
)
def test_invalid_setting_rejects_only_its_destination(table, message):
    settings, errors = parse_destinations(f'[site]\n{table}\n[app]\nconnection = "hook"')
    assert list(settings) == ["app"]
    assert message in errors["site"]
