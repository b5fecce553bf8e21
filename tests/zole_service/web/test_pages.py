import pytest

from tests.support.clients import refused


@pytest.mark.parametrize("path", ["/", "/replay", "/web/img/icon.svg"])
def test_pages_may_load_and_run_only_their_own_files(site, path):
    (policy,) = site.nobody.get(path).headers.get_list("Content-Security-Policy")
    sources = {source for rule in policy.split("; ") for source in rule.split()[1:]}
    assert policy.startswith("default-src 'none'")
    assert sources == {"'none'", "'self'", "'script'"}


def test_a_module_is_served_as_javascript_and_revalidated(site):
    module = site.nobody.get("/web/js/play.js")
    assert module.headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert module.headers["Cache-Control"] == "no-cache"
    known = {"If-None-Match": module.headers["ETag"]}
    assert site.nobody.request("GET", "/web/js/play.js", headers=known).status_code == 304


@pytest.mark.parametrize("name", ["js", "nothing.js", "..%2Fbootstrap.py", "js/%00.js"])
def test_nothing_else_is_served(site, name):
    refused(site.nobody.get(f"/web/{name}"), 404, "route_not_found")
