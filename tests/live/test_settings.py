"""Which model is chosen, and from where."""

import os
import re
import string

import openai
import pytest

from labkit import LabError
from labkit.base import i18n, keys
from labkit.base.settings import NAMES, SERVERS, read_settings
from labkit.models.choose import choose_model
from labkit.programs import session
from labkit.schema.options import RequestOptions
from labkit.world.states import WorldStates

LINES = "# 내 설정\nLABKIT_MODEL=tiny-2\nOPENAI_BASE_URL={url}\nOPENAI_API_KEY={key}\n"
SAVED = {
    "clean": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "cp949": lambda text: text.encode("cp949"),
    "quotes and spaces": lambda text: re.sub(r"=(.*)", r' = "\1"  # mine', text).encode(),
    "curly quotes": lambda text: re.sub(r"=(.*)", r"=“\1”", text).encode(),
    "export": lambda text: re.sub(r"(?m)^(\w+)=(.*)", r"export \1='\2'", text).encode(),
    "$env:": lambda text: re.sub(r"(?m)^(\w+)=(.*)", r'$env:\1="\2"', text).encode(),
    "another program's lines": lambda text: f"this is not a setting\n{text}".rstrip().encode(),
}


@pytest.fixture
def lines(provider, monkeypatch):
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)
    return LINES.format(url=provider.url, key=provider.key)


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reaches_the_server(way, lines, folder, provider, go_live, ask):
    (folder / ".env").write_bytes(SAVED[way](lines))
    go_live()
    assert ask().choices[0].message.content == "Hello"
    assert provider.headers[0]["authorization"] == f"Bearer {provider.key}"
    assert (provider.bodies[0]["model"], provider.paths[0]) == ("tiny-2", "/v1/chat/completions")
    assert provider.key not in str(dict(os.environ))


def test_the_folder_above_is_read_past_a_virtual_environment(lines, folder):
    (folder / ".env").mkdir()
    (folder.parent / ".env.txt").write_text(lines + 'LABKIT_RECORD="takes\\new.jsonl"', encoding="utf-8")
    assert choose_model().name == "tiny-2"
    assert (folder.parent / "takes" / "new.jsonl").is_file()


def test_one_files_key_does_not_go_to_another_files_server(lines, folder, provider, go_live, ask):
    (folder.parent / ".env").write_text(lines, encoding="utf-8")
    (folder / ".env").write_text(f"LABKIT_MODEL=local\nOPENAI_BASE_URL={provider.url}", encoding="utf-8")
    go_live()
    ask()
    assert "authorization" not in provider.headers[0]


# What the environment has, what the file has, then the server and whose key it gets. "usual" is the default server.
PAIRS = [
    ("key", "", "usual", "environment"),
    ("", "key", "usual", "file"),
    ("key", "key", "usual", "environment"),
    ("key", "b", "b", None),
    ("key", "key b", "b", "file"),
    ("key", "usual", "usual", "environment"),
    ("a", "key", "a", None),
    ("a", "key b", "a", None),
    ("a", "key a", "a", "file"),
    ("a", "key A", "a", "file"),
    ("a", "key a-path", "a", None),
    ("a", "key a-port", "a", None),
    ("a", "key a-plain", "a", None),
    ("usual", "key", "usual", "file"),
    ("usual", "key b", "usual", None),
    ("key a", "", "a", "environment"),
    ("key a", "b", "a", "environment"),
    ("key a", "key b", "a", "environment"),
    ("", "key b", "b", "file"),
]


@pytest.mark.parametrize("key", SERVERS)
@pytest.mark.parametrize(("environment", "file", "server", "whose"), PAIRS)
def test_a_key_is_for_the_server_that_was_set_beside_it(
    key, environment, file, server, whose, folder, monkeypatch
):
    name, usual = SERVERS[key]
    urls = {"usual": usual, "a": "https://a.test/v1", "A": "https://A.test:443/v1/", "b": "https://b.test/v1"}
    urls |= {"a-path": "https://a.test/x/v1", "a-port": "https://a.test:1/v1", "a-plain": "http://a.test/v1"}

    def values(words, place):
        return [
            (key, f"the-key-in-the-{place}") if word == "key" else (name, urls[word])
            for word in words.split()
        ]

    for pair in values(environment, "environment"):
        monkeypatch.setenv(*pair)
    (folder / ".env").write_text("\n".join(map("=".join, values(file, "file"))), encoding="utf-8")
    settings = read_settings()
    assert (settings.server(key), settings.get(key)) == (urls[server], whose and f"the-key-in-the-{whose}")
    assert bool(settings.withheld(key)) == (whose is None)
    assert "key" not in file or keys.hide("the-key-in-the-file") == keys.HIDDEN


def test_a_personal_key_does_not_reach_the_files_server_and_a_refusal_says_why(
    lines, folder, provider, go_live, ask
):
    (folder / ".env").write_text(f"LABKIT_MODEL=local\nOPENAI_BASE_URL={provider.url}", encoding="utf-8")
    go_live(OPENAI_API_KEY=provider.key)
    ask()
    assert "authorization" not in provider.headers[0]
    provider.refuse(401, "No")
    with pytest.raises(openai.AuthenticationError, match="was not sent") as raised:
        ask()
    assert str(folder / ".env") in raised.value.body["message"]


def test_an_argument_beats_the_environment_which_beats_the_file(lines, folder, monkeypatch):
    (folder / ".env").write_text(lines, encoding="utf-8")
    monkeypatch.setenv("LABKIT_MODEL", "tiny-3")
    assert [choose_model(name).name for name in (None, "tiny-4", "practice")] == [
        "tiny-3",
        "tiny-4",
        "practice",
    ]


def test_practice_works_whatever_the_file_says(folder, monkeypatch):
    (folder / ".env").write_text('LABKIT_REPLAY="unclosed', encoding="utf-8")
    monkeypatch.setenv("LABKIT_MODEL", "practice")
    assert choose_model().stand_in


def test_a_key_alone_chooses_nothing(provider, monkeypatch):
    monkeypatch.delenv("LABKIT_MODEL")
    assert choose_model().stand_in


def test_stock_nbgrader_runs_offline(provider, monkeypatch, new_session):
    assert session.start(WorldStates(), choose_model).model == "tiny-1"
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    exchange = session.start(WorldStates(), choose_model).target.send(
        "it-agent", {"question": "VPN", "user": "a"}, RequestOptions()
    )
    assert (exchange.status, exchange.stand_in, provider.bodies) == (200, True, [])


@pytest.mark.parametrize("lang", i18n.LANGS)
@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("OPENAI_BASE_URL=\nOPENAI_API_KEY=", "OPENAI_API_KEY="),
        ("OPENAI_API_KEY={key} (mine)", "OPENAI_API_KEY"),
        ('\nOPENAI_API_KEY="{key}', "6"),
        ("OPENAI_API_KEY: {key}", "5"),
        ("LABKIT_MODEL={key}", "OPENAI_API_KEY"),
        ("LABKIT_MODLE=x", "LABKIT_MODEL"),
        ("OPENAI_BASE_URL={key}", "OPENAI_BASE_URL"),
        ("LABKIT_TIMEOUT=600", "LABKIT_TIMEOUT"),
        ("LABKIT_PROCESS_CALLS=many", "LABKIT_PROCESS_CALLS"),
        ("LABKIT_REQUEST_TOKENS=nan", "LABKIT_REQUEST_TOKENS"),
        ("LABKIT_RECORD=a\nLABKIT_REPLAY=b", "--replay"),
        ("LABKIT_MODEL=\nLABKIT_RECORD=a", "LABKIT_MODEL"),
    ],
)
def test_a_bad_setting_is_named_and_no_key_is_quoted(line, named, lang, lines, folder, provider):
    (folder / ".env").write_text(lines + line.format(key=provider.key), encoding="utf-8")
    with i18n.language(lang), pytest.raises(LabError) as raised:
        choose_model()
    text = str(raised.value).replace(str(folder), "")
    assert named in text
    assert provider.key[8:16] not in text
    assert text.isascii() == (lang == "en")


def test_both_editions_of_a_message_take_the_same_values():
    for name, texts in i18n.KIT.catalogue("live").items():
        en, ko = (
            {part[1] for part in string.Formatter().parse(texts[lang])} - {None} for lang in ("en", "ko")
        )
        assert en == ko, name
