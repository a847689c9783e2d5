"""Crawling over TLS, with a certificate authority made for the test."""

import ssl
from types import SimpleNamespace

import certifi
import pytest
import trustme
from websites import gene_site, website

from ricekg import RicekgError, Workspace


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """As on Windows, the system has no file of authorities. certifi's holds this one."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: SimpleNamespace(cafile=None))
    monkeypatch.setattr(certifi, "where", lambda: str(tmp_path / "ca.pem"))
    return authority


def site_with(certificate):
    certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    return website(gene_site(2), context)


def test_a_site_is_crawled_where_the_system_has_no_trust_store(authority, tmp_path):
    with site_with(authority.issue_cert("127.0.0.1")) as site:
        assert Workspace(tmp_path / "ws").crawl_genes(site.url, 0)["fetched"].item() == 2


@pytest.mark.parametrize("fault", ["authority", "host"])
def test_a_wrong_certificate_is_refused(authority, tmp_path, fault):
    certificate = (
        authority.issue_cert("other.test") if fault == "host" else trustme.CA().issue_cert("127.0.0.1")
    )
    with site_with(certificate) as site, pytest.raises(RicekgError, match="crawl stopped") as refusal:
        Workspace(tmp_path / "ws").crawl_genes(site.url, 0)
    assert not site.log and "verif" in str(refusal.value).lower()
