import pytest

from zole_service.problems import StartupError

APP = "https://play.example"
ALLOWED = "Access-Control-Allow-Origin"


def listed(response, header):
    return {name.strip().lower() for name in response.headers[header].split(",")}


def test_a_preflight_allows_every_header_that_a_client_sends(start_site):
    sent = "authorization,content-type,idempotency-key,last-event-id,if-none-match"
    asked = {"Access-Control-Request-Method": "PATCH", "Access-Control-Request-Headers": sent}
    site = start_site(cors_origins=f"capacitor://localhost, {APP.upper()}:443/")
    response = site.http.options("/v1/players/me", headers={"Origin": APP} | asked)
    assert (response.status_code, response.headers[ALLOWED]) == (200, APP)
    assert listed(response, "Access-Control-Allow-Headers") == set(sent.split(","))
    assert "patch" in listed(response, "Access-Control-Allow-Methods")
    assert "Access-Control-Allow-Credentials" not in response.headers


def test_answers_errors_and_streams_can_all_be_read_by_the_origin(start_site):
    site = start_site(cors_origins=APP, rate_limits=True, requests_per_minute=4)
    anna = site.player()
    table = anna.create()
    anna.delete(f"/v1/tables/{table}/seats/me")  # It closes, so its stream ends.
    for path, status in (
        (f"/v1/tables/{table}/stream", 200),
        ("/v1/players/me", 401),
        ("/v1/tables/none", 404),
        ("/v1/keys", 429),
        ("/v1/nothing/here", 404),
    ):
        response = site.http.get(path, headers={"Origin": APP})
        assert (response.status_code, response.headers[ALLOWED]) == (status, APP)
        exposed = listed(response, "Access-Control-Expose-Headers")
        assert exposed >= {"etag", "retry-after", "location", "x-request-id"}
        assert "origin" in listed(response, "Vary")
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Referrer-Policy"] == "no-referrer"
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


def test_no_other_origin_is_allowed_however_like_it_looks(start_site):
    site = start_site(cors_origins=f"{APP},http://[::1]:3000")
    for origin in (f"{APP}.test", "https://playxexample", "http://play.example", "null"):
        assert ALLOWED not in site.http.get("/v1/keys", headers={"Origin": origin}).headers
    assert ALLOWED in site.http.get("/v1/keys", headers={"Origin": "http://[::1]:3000"}).headers


def test_no_origin_is_allowed_by_default_and_any_with_a_star(site, start_site):
    assert ALLOWED not in site.http.get("/v1/keys", headers={"Origin": APP}).headers
    anyone = start_site(cors_origins="*").http.get("/v1/keys", headers={"Origin": APP})
    assert anyone.headers[ALLOWED] == "*"


@pytest.mark.parametrize("origin", ["play.example", f"{APP}/app", "https://*.example"])
def test_what_is_not_an_origin_stops_the_start(start_site, origin):
    with pytest.raises(StartupError, match="is not an origin"):
        start_site(cors_origins=origin)


def test_a_browser_can_read_that_its_headers_were_too_large(start_site):
    headers = {"Origin": APP, "Cookie": "x" * 9000}
    response = start_site(cors_origins=APP).http.get("/v1/keys", headers=headers)
    assert (response.json()["code"], response.headers[ALLOWED]) == ("headers_too_large", APP)
