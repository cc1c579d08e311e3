import pytest

from microclust.redaction import redact_url, redact_urls


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("sftp://me@example.com:SECRET@host/a", "sftp://me@example.com:***@host/a"),
        ("ftp://me:SECRET@SECRET/SECRET SECRET#SECRET@host/a", "ftp://me:***@host/a"),
        ("ftp://me:SECRET?SECRET=SECRET@host/a", "ftp://me:***"),
        ("ftp://host/a?password=SECRET", "ftp://host/a?***"),
        ("https://SECRET@host/a.csv", "https://***@host/a.csv"),
        ("https://me:SECRET/SECRET@host/a.csv", "https://me:***@host/a.csv"),
        ("https://host/a.csv?X-Amz-Credential=SECRET&auth=SECRET", "https://host/a.csv?***"),
        ("HTTPS://host:8443/a.csv?SECRET", "HTTPS://host:8443/a.csv?***"),
        ("https://me:SECRET@host/a?for=me@example.com&code=SECRET", "https://***"),
        ("zip://*::https://me:SECRET@host/a.zip?s=SECRET", "zip://*::https://***@host/a.zip?***"),
    ],
)
def test_password_and_query_string_are_masked(url, expected):
    assert redact_url(url) == expected


@pytest.mark.parametrize(
    "url",
    [
        "/dumps/a?b=c@d.csv",
        "s3://bucket/day=1/part-?.csv",
        "sftp://me@host:2222/dumps/a@b.csv",
        "http://[::1]:8080/a@b.csv",
        "zip://*::/dumps/a@b.zip",
        "connection://site_db",
    ],
)
def test_url_without_credentials_is_unchanged(url):
    assert redact_url(url) == url


def test_each_url_in_a_message_is_masked():
    message = "403, url='https://host/a?sig={0}', after ftp://me:{0}@host/b."
    assert redact_urls(message.format("SECRET")) == message.format("***").replace("sig=", "")
