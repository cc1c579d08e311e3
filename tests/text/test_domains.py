import polars as pl

from microclust.text.contacts import extract_contacts
from microclust.text.contacts.domains import get_registered_domain

EXPECTED_DOMAINS = {
    "a.b.example.com": "example.com",
    "shop.example.com.cn": "example.com.cn",
    "a.pills.github.io": "pills.github.io",
    "a.pills.invalid": "pills.invalid",
    # The wildcard rules *.np and *.ck, and the exception rule !www.ck
    "m.casino88.com.np": "casino88.com.np",
    "a.shop.org.ck": "shop.org.ck",
    "a.www.ck": "www.ck",
    # The Punycode form of the suffix 公司.cn
    "a.shop.xn--55qx5d.cn": "shop.xn--55qx5d.cn",
    # Suffixes that the list lacks
    "a.pills.eu.pn": "pills.eu.pn",
    "a.pills.blogspot.com.br": "pills.blogspot.com.br",
    # Hosts with no registrable domain
    "com.cn": "com.cn",
    "localhost": "localhost",
    "192.0.2.7": "192.0.2.7",
    "": "",
    None: None,
}


def test_registered_domain_follows_the_public_suffix_list():
    hosts = pl.Series(list(EXPECTED_DOMAINS) * 2)
    domains = pl.select(get_registered_domain(pl.lit(hosts))).to_series()
    assert list(zip(hosts, domains, strict=True)) == list(EXPECTED_DOMAINS.items()) * 2


def test_domains_under_a_wildcard_suffix_are_different_contacts():
    contacts = extract_contacts(pl.Series(["http://casino88.com.np", "http://news.com.np"]))
    assert contacts["value"].to_list() == ["casino88.com.np", "news.com.np"]
