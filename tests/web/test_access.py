"""Who gets in, and what other sites and source text cannot do."""

import pytest

from nightwiki.config.parsing import parse_settings
from nightwiki.errors import UsageError
from nightwiki.memory.tokens import list_grants, revoke_token
from tests.rulings.kiln import RECORDS, id_of, state
from tests.scripted import page, record
from tests.web.visiting import night, token_for

PROXY = '[web]\nidentity_header = "X-Forwarded-Email"\nproxies = ["{}"]\nrulers = ["ada@example.com"]'
DISPUTED = (["900 or 950"], ["disputed"])


def test_any_other_address_needs_a_token(kiln, serve):
    client = serve(kiln, host="0.0.0.0")
    for path in ("/", "/index.md", "/facts/F1", "/search?q=kiln", "/knowledge/", "/memory", "/changes", "/nothing"):
        shown = client.open(path)
        assert (shown.status, shown.texts("h1"), "Kiln" in shown.response.text) == (401, ["Sign in"], False)
    door = client.open("/conflicts?kind=stale")
    for wrong in ("nwk_0", "", token_for(kiln, "Ada", agent="planner", may_share=True)):
        assert door.press("Sign in", token=wrong).status == 401
    inside = door.press("Sign in", token=token_for(kiln, "Ada", may_share=True))
    assert inside.texts(".conflict h2") == ["launch"]
    assert "HttpOnly" in inside.response.history[0].headers["set-cookie"]
    assert inside.press("Sign out").status == 401

    form = door.press("Sign in", token=token_for(kiln, "Bo", may_share=True)).follow("All 2")
    with kiln.ledger.write() as connection:
        revoke_token(connection, next(g.id for g in list_grants(connection) if g.identity.user == "Bo"))
    assert (form.press("This is right: 900").status, state(kiln, "heat")) == (401, DISPUTED)


def test_without_the_right_to_share_one_may_only_read(kiln, client):
    form = client.open("/conflicts").form("This is right: 900")
    client.headers["Authorization"] = f"Bearer {token_for(kiln, 'Bo')}"
    assert client.open("/conflicts").texts("main button") == []
    assert (client.submit(*form).status, state(kiln, "heat")) == (403, DISPUTED)


def test_a_proxys_header_counts_only_from_the_proxy(make_home, serve):
    client = serve(night(make_home(PROXY.format("127.0.0.0/8")), RECORDS))
    assert client.open("/").status == 401
    twice = [("X-Forwarded-Email", "ada@example.com"), ("X-Forwarded-Email", "bo@example.com")]
    assert client.open("/", headers=twice).status == 401
    assert "You are bo@example.com, and may read but not rule." in client.open("/", headers=twice[1:]).texts("footer")
    client.headers.update(twice[:1])
    assert "ada@example.com" in client.open("/").press("This is right: 900").follow("See F").text

    elsewhere = serve(make_home(PROXY.format("192.0.2.1")))
    assert elsewhere.open("/", headers=[twice[0], ("X-Forwarded-For", "192.0.2.1")]).status == 401


def test_loopback_behind_a_proxy_needs_sign_in(make_home, serve):
    assert serve(make_home()).open("/", headers={"X-Forwarded-For": "192.0.2.7"}).status == 401
    named = serve(make_home('[web]\nhosts = ["Wiki.example.com"]'))
    assert (named.open("/").status, named.open("/", headers={"Host": "wiki.example.com:443"}).status) == (401, 401)


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ('identity_header = "X-User"', "go together"),
        ('identity_header = "X-User"\nproxies = ["0.0.0.0/0"]', "every address"),
        ('hosts = ["https://wiki.example.com"]', "no scheme"),
    ],
)
def test_unsafe_settings_are_refused(table, fault):
    with pytest.raises(UsageError, match=fault):
        parse_settings(f"[web]\n{table}")


def test_a_foreign_host_gets_nothing_not_even_mcp(home, serve):
    client, call = serve(home), {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    headers = {"Authorization": f"Bearer {token_for(home, 'Ada')}", "Accept": "application/json, text/event-stream"}
    assert client.post("/mcp", json=call, headers=headers).json()["result"]["tools"]
    assert client.post("/mcp", json=call).status_code == 401
    for host in ("other.example", "127.0.0.1.other.example", "localhost:80@other.example"):
        assert client.get("/", headers={"Host": host}).status_code == 400
        assert client.post("/mcp", json=call, headers=headers | {"Host": host}).status_code == 400
    assert [client.get("/", headers={"Host": host}).status_code for host in ("localhost:1", "[::1]:1")] == [200, 200]


def test_a_form_from_another_site_changes_nothing(kiln, client):
    path, fields = client.open("/conflicts").form("This is right: 900")
    foreign = [{"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}]
    assert {client.submit(path, fields, headers=headers).status for headers in foreign} == {403}
    assert {client.submit(path, fields | {"csrf": secret}).status for secret in ("", "0" * 32, "é")} == {403}
    assert client.submit(path, fields | {"words": "a" * 300_000}).status == 413
    assert client.open(path, params=fields).status == 200
    assert state(kiln, "heat") == DISPUTED
    for away in ("//other.example", "https://other.example", "/\\other.example", "/\t/other.example"):
        answer = client.post(path, data=fields | {"next": away, "side": "9"}, follow_redirects=False)
        assert answer.headers["location"].startswith("/?ruled=")


def test_only_the_wikis_own_markdown_is_served(kiln, client):
    for path in ("outside.md", "wiki/.hidden.md", "wiki/.git/inner.md", "wiki/plain.txt", "wiki/policies/tone.md"):
        (kiln.path / path).parent.mkdir(exist_ok=True)
        (kiln.path / path).write_text("---\nname: x\n---\nMarker")
    (kiln.wiki / "link.md").symlink_to(kiln.path / "outside.md")
    (kiln.wiki / "up").symlink_to(kiln.path)
    assert client.open("/index.md").follow("policies/").follow("tone.md").texts("article p") == ["Marker"]
    assert not {"link.md", "up/", ".git/", ".hidden.md"} & set(client.open("/index.md").texts("article a"))
    paths = ["%2e%2e/outside.md", "..%2foutside.md", ".hidden.md", ".git/inner.md", ".git/", "plain.txt", "link.md"]
    paths += ["up/outside.md", "up/", f"%2f{kiln.path}/outside.md", "%00.md", f"{'a' * 300}.md", "static/%2e%2e/app.py"]
    assert {path: client.open(f"/{path}").status for path in paths} == dict.fromkeys(paths, 404)


def test_source_text_and_peoples_notes_stay_text(home, serve):
    markup = '<script>x</script><img src="https://pixel.example/a"> ![b](https://pixel.example/b) [c](javascript:x)'
    records = [
        record("m1", f"{markup}\nKiln / glaze is <b>blue", author="<i>Ada", url="javascript:x", container="<u>#kiln"),
        page("spec", f"Kiln / glaze is {markup}\n\n[d](https://lure.example)", 1, title="<h1>Spec"),
    ]
    client = serve(night(home, records))
    (home.wiki / "own.md").write_text(f"{markup} [e](data:text/html,x) [[javascript:x|f]]\n\n| a |\n|:-:|\n| b |\n")
    paths = ["/", "/conflicts.md", f"/facts/{id_of(home, 'glaze')}", "/changes", "/search?q=glaze", "/own.md"]
    for shown in map(client.open, [*paths, "/notes/projects/kiln.md", "/record?key=notion||spec"]):
        assert "<script>x</script>" in shown.text, shown.response.url
        assert shown.soup.select("script, main img, main i, main u, [style], [href*=lure]") == []
        assert all(link["href"].startswith(("/", "#", "https://", "..", "kn")) for link in shown.soup.select("a"))
        assert shown.response.headers["content-security-policy"].startswith("default-src 'none'; style-src 'self'; ")
