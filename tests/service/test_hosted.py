"""The pages where the browser is on another machine. The requests are as jupyter-server-proxy passes them on."""

import re
from contextlib import closing

import httpx
import pytest

from labkit import Lab, service
from labkit.base import hosts
from labkit.service.page_links import PageLinks
from labkit.service.page_widgets import PageWidgets


@pytest.fixture
def on_hub(monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/kim%20a/")


@pytest.fixture
def link(shop, target, on_hub, monkeypatch):
    monkeypatch.setattr(hosts, "find_spec", lambda name: True)
    widget = PageLinks(target)
    widget.make.click()
    return re.findall('href="(.*?)"', widget.view.value)[1]


def through(shop, user, method, path, **headers):
    headers |= {"host": "hub.example", "x-forwarded-context": f"/user/{user}/proxy/{shop.port}"}
    return httpx.request(method, shop.url + path, headers=headers, trust_env=False)


def test_a_link_opens_the_pages_only_through_its_own_users_proxy(shop, link):
    base = f"/user/kim%20a/proxy/{shop.port}"
    assert link.startswith(f"{base}/admin?ticket=")
    assert through(shop, "lee", "GET", link.removeprefix(base)).status_code == 403
    assert through(shop, "kim%20a", "GET", "/admin").status_code == 401
    welcome = through(shop, "kim%20a", "GET", link.removeprefix(base))
    assert f"url={base}/admin" in welcome.text and f"Path={base}/;" in welcome.headers["set-cookie"]
    cookie = welcome.headers["set-cookie"].partition(";")[0]
    statuses = [
        through(shop, "kim%20a", "GET", "/api/actions", cookie=cookie, origin=origin).status_code
        for origin in ("https://hub.example", "http://hub.example", "https://other.example")
    ]
    assert statuses == [200, 200, 403]


def test_the_proxys_header_opens_nothing_where_no_link_was_made_for_it(shop):
    assert through(shop, "kim", "GET", "/health", authorization=f"Bearer {shop.token}").status_code == 403


def test_with_no_proxy_the_pages_are_widgets(shop, in_kit, on_hub, monkeypatch):
    monkeypatch.setattr(hosts, "find_spec", lambda name: None)
    lab = Lab("lab05")
    with lab.http, lab.llm, closing(lab._session.target):
        assert isinstance(service.pages(lab), PageWidgets)
