import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightwiki.masking import holds_secret, mask_secrets

# Fake tokens are assembled from pieces, so that no scanner takes this file for a leak.
BODY = "aB3dE6gH9j" * 4
DASHES = "-" * 5
KEY_START = f"{DASHES}BEGIN RSA PRIVATE KEY{DASHES}"
TOKENS = [
    *(
        "".join(prefix.split()) + BODY
        for prefix in [
            "xo xb-12345-",
            "xa pp-1-",
            "gh p_",
            "gh s_",
            "github _pat_",
            "gl pat-",
            "nt n_",
            "secret _",
            "ATA TT3",
            "AI za",
            "ya 29.",
            "GOC SPX-",
            "fig d_",
            "sk _live_",
            "wh sec_",
            "s k-",
            "s k-proj-",
            "s k-ant-api03-",
            "np m_",
            "py pi-Ag",
            "h f_",
        ]
    ),
    "AK" + "IA" + "Q7" * 8,
    ".".join(["ey" + "J" + BODY, "ey" + "J" + BODY, BODY]),
    "https://hooks." + "slack.com/services/T0000001/B0000001/" + BODY,
    f"{KEY_START}\nProc-Type: 4,ENCRYPTED\n{BODY}\nab==\n{DASHES}END RSA PRIVATE KEY{DASHES}",
    f"{KEY_START}\n{BODY}\n{BODY}",
]
LABELLED = [
    ("postgres://app:{}@db.example/app", "p@ss"),
    ("https://{}@git.example/repo", BODY),
    ("https://files.example/a.png?X-Amz-Signature={}&size=2", BODY),
    ("<https://meet.example/j/1?pwd={}|join>", BODY),
    ("[file](https://files.example/a?x=1&access_token={})", BODY),
    ("curl -H 'Authorization: Bearer {}' localhost", BODY),
    ("Authorization: Basic {}", "dXNlcjpwYXNzd29yZA=="),
    ("password: {}, then log in", "hunter2"),
    ("**Password:** {} works", "Tr0ub4dor&3"),
    ('{{"client_secret": "{}"}}', BODY),
    ("export AWS_SECRET_ACCESS_KEY={}", BODY),
    ("API key: {}.", BODY),
    ("Meeting passcode: {} today", "482913"),
    ("PIN: {}", "123 456 789#"),
]
LIKELY = [
    ("password: {}\nuser: ana", "swordfish"),
    ("password = '{}'", "correct horse battery"),
    ("run it with api_key={} set", "x"),
    ("the wifi password is {}.", "hunter2"),
]
PROSE = [
    "password: must be 12 characters",
    "Password: 12-character minimum",
    "password: required",
    "the password is base64 encoded",
    "We use a token bucket. Token: expires after 3600 seconds",
    "max_tokens=4096",
    "Bearer authentication is the default",
    "password: ${DB_PASSWORD} and api_key=<your key>",
    "fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "id 550e8400-e29b-41d4-a716-446655440000",
    "see task-admin-console-needs-a-new-login-page and disk-9fceb02d0ae598e95dc970b74767f19372d61af8",
    "https://example.com:8080/@ana?key=INV-88 or git@example.com:a/b",
    "The secret: ship small changes",
]


@pytest.mark.parametrize("token", TOKENS, ids=range(len(TOKENS)))
def test_tokens_are_masked_whole(token):
    assert holds_secret(f"use {token} for now")
    assert mask_secrets(f"use {token} for now") == "use [secret] for now"


@pytest.mark.parametrize(("template", "secret"), LABELLED + LIKELY)
def test_the_label_stays_and_the_secret_goes(template, secret):
    assert mask_secrets(template.format(secret)) == template.format("[secret]")
    assert holds_secret(template.format(secret)) == ((template, secret) in LABELLED)


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_left_alone(text):
    assert mask_secrets(text) == text
    assert not holds_secret(text)


PIECES = st.sampled_from(
    [*TOKENS, *PROSE, *(template.format(secret) for template, secret in LABELLED + LIKELY)]
    + ["password", "token", "api key", "Bearer", "passcode", "://", "?sig=", "abc", "123", "[secret]", BODY] * 4
    + list(" \n\u00a0:=@\"'*.&") * 6
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(PIECES, max_size=10).map("".join), st.integers(0, 120), st.integers(0, 120))
def test_masked_text_stays_clean_however_it_is_quoted(text, start, length):
    masked = mask_secrets(text)
    assert mask_secrets(masked) == masked
    for quoted in (masked, masked[start : start + length]):
        assert not holds_secret(quoted)
        assert not holds_secret(" ".join(quoted.split()))
        assert not holds_secret(re.sub(r"([\[\]*_`#])", r"\\\1", quoted))
