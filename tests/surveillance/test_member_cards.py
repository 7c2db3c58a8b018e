"""Two cards are never taken for one person, and one card is found however it is read."""

import hmac
import sqlite3
from contextlib import closing

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from service.ledger.personal import PersonalFile, personal_path
from service.surveillance.card_reading import read_card, split_name

PLAYERS = "/api/pit/players"
ANNA, BORIS = ";0417=000123456?", ";0417=000987654?"
BANK_STYLE = "%B601234567890^DUPONT/EMILE^2512?;601234567890=2512?"


def enrol(pit, player, **fields):
    return pit.post(f"{PLAYERS}/identity", player=player, **fields)


def search(pit, text):
    """Gives the sure match, and those to ask about."""
    found = pit.request("POST", f"{PLAYERS}/search", json={"text": text}).json
    assert [each["player"] for each in found["players"]] == ([found["exact"]] if found["exact"] else [])
    return found["exact"], sorted(each["player"] for each in found["similar"])


def store_as_earlier_releases_did(pit, player, number):
    PersonalFile(pit.config.database).set_name(player, "Somebody")
    with closing(sqlite3.connect(personal_path(pit.config.database))) as file, file:
        (key,) = file.execute("SELECT key FROM secret").fetchone()
        digest = hmac.new(key, f"card {number}".encode(), "sha256").hexdigest()
        file.execute("INSERT INTO cards VALUES (?, ?, ?)", [digest, player, number[-3:]])


@pytest.mark.parametrize(
    ("card", "scanned"),
    [
        (BANK_STYLE, ";601234567890=2512?"),
        (BANK_STYLE, "%B601234567890^DUPONT/EMILE^2512?"),
        (BANK_STYLE, "B601234567890^DUPONT/EMILE^2512"),
        (BANK_STYLE, f"{BANK_STYLE}+0123456789=00?"),
        (BANK_STYLE, "6012-3456 7890\r"),
        (BANK_STYLE, "5B-à&é\"'(-è_çà6DUPONT!E?ILE6é(&é§m-à&é\"'(-è_çà=é(&é§"),  # French
        (ANNA, "0417=000123456"),
        (ANNA, "0417 000123456"),
        (ANNA, f"%E?{ANNA}+E?"),
        (ANNA, f"%CASINO ROYALE?\r\n{ANNA};99?"),
        (ANNA, f"{ANNA}7"),  # a check character
        (ANNA, ANNA * 2),
        (ANNA, "ö0417´000123456_"),  # German  # noqa: RUF001
        (ANNA, "ñ0417¡000123456_"),  # Spanish
        (ANNA, "ж0417=000123456,"),  # Russian
        (ANNA, "mà'&è=ààà&é\"'(-§"),  # French
        (ANNA, "mà'&è-ààà&é\"'(§+"),  # Belgian
        ("12345678", ";12345678?"),
        ("12345678", "&é\"'(-è_"),  # French
        ("ab-1234", "AB1234"),
    ],
)
def test_a_card_is_the_same_however_it_is_read(card, scanned):
    assert read_card(card).is_same_as(read_card(scanned))


FORMS = [
    ";{site}={member}?",
    ";{member}={site}?",
    "{site}={member}",
    "%B{site}^{member}?",
    "%{member}?;{site}?",
    "%CASINO {site}?;{site}={site}?+{member}?",
    "ö{site}´{member}_",  # noqa: RUF001
    "[{site}|{member}]",
]
digits = st.text("0123456789", min_size=4, max_size=14)


@given(st.sampled_from(FORMS), digits, st.lists(digits, min_size=2, max_size=2, unique=True))
def test_cards_that_differ_in_any_field_are_two_cards(form, site, members):
    one, other = (read_card(form.format(site=site, member=member)) for member in members)
    assert not one.is_same_as(other)


def test_digits_that_a_french_keyboard_types_as_punctuation_still_tell_cards_apart():
    assert not read_card("éçàè&'").is_same_as(read_card("éçàè(-"))


@given(st.text("%;+?=^ B019E&_ö§m", max_size=400))
@example("%+?" * 130 + "no track")
def test_any_text_is_read_or_left_alone(text):
    card = read_card(text)
    assert card is None or card.is_same_as(read_card(f"{text}\r"))
    name, cards = split_name(text)
    assert name == text.strip() or cards


def test_cards_with_one_site_code_are_two_people(pit):
    assert enrol(pit, "anna", card=ANNA) is None
    assert search(pit, BORIS) == (None, [])
    assert enrol(pit, "boris", card=BORIS) is None
    assert [search(pit, text) for text in (ANNA, BORIS, "0417000987654")] == [("anna", []), *[("boris", [])] * 2]
    assert [search(pit, text) for text in ("0417", "123456")] == [(None, ["anna", "boris"]), (None, ["anna"])]
    assert enrol(pit, "boris", card=f"%E?{ANNA}") == "card_taken"
    assert enrol(pit, "boris", card="%E?;E?") == "bad_input"


def test_a_card_stored_by_its_first_field_is_found_where_that_is_safe_and_otherwise_asked_about(pit):
    store_as_earlier_releases_did(pit, "anna", "0417")
    store_as_earlier_releases_did(pit, "emile", "601234567890")
    assert search(pit, "6012 3456 7890") == ("emile", [])
    assert [search(pit, card) for card in (ANNA, BORIS)] == [(None, ["anna"])] * 2

    assert enrol(pit, "boris", card=BORIS) is None
    assert search(pit, "0417") == (None, ["anna", "boris"])
    assert enrol(pit, "anna", card=ANNA) is None
    cards = (ANNA, BORIS, ";0417=000555555?")
    assert [search(pit, card) for card in cards] == [("anna", []), ("boris", []), (None, [])]


def test_a_bank_style_card_whose_number_was_typed_is_found_by_a_swipe(pit):
    assert enrol(pit, "emile", card="6012 3456 7890") is None
    assert search(pit, BANK_STYLE) == ("emile", [])


def test_a_long_site_code_is_not_taken_for_the_number_of_a_bank_style_card(pit):
    emile, frida = ";601234567890=2512?", ";601234567890=2607?"
    store_as_earlier_releases_did(pit, "emile", "601234567890")
    assert [search(pit, card) for card in (emile, frida)] == [(None, ["emile"])] * 2

    assert [enrol(pit, "frida", card=frida), enrol(pit, "emile", card=emile)] == [None, None]
    assert [search(pit, card) for card in (emile, frida)] == [("emile", []), ("frida", [])]
    assert search(pit, "%B601234567890^X^2801?") == (None, ["emile", "frida"])


@pytest.mark.parametrize(
    ("typed", "name", "cards"),
    [
        (ANNA, "", [ANNA]),
        (f"Anna Roth{ANNA}", "Anna Roth", [ANNA]),
        (f"{BANK_STYLE}Émile", "Émile", [BANK_STYLE]),
        ("Emmamà'&è=ààà&é\"'(-§", "Emma", ["mà'&è=ààà&é\"'(-§"]),
        ("Anna Roth 6012 3456 7890", "Anna Roth 6012 3456 7890", []),
        ("6012 3456 7890", "", ["6012 3456 7890"]),
        ("AB-4711", "", ["AB-4711"]),
        ("Joe Kay 12/03/1964", "Joe Kay 12/03/1964", []),
        ("Joe Kay 2019=VIP", "Joe Kay 2019=VIP", []),
        ("Jean-Émile d'Arc, 3rd?", "Jean-Émile d'Arc, 3rd?", []),
        ("Анжела, Жуж,", "Анжела, Жуж,", []),
    ],
)
def test_a_card_is_told_from_a_name(typed, name, cards):
    assert split_name(typed) == (name, cards)


def test_a_card_given_as_a_name_is_kept_as_a_card(pit):
    assert enrol(pit, "anna", name="Anna Roth") is None
    assert [enrol(pit, "anna", name=ANNA), enrol(pit, "boris", name=f"Boris{BORIS}")] == [None, None]
    assert [enrol(pit, "carl", name=name) for name in ("Carl 4711", "Carl 07700 900123")] == ["bad_input"] * 2
    assert [pit.get(f"{PLAYERS}?player={player}")["name"] for player in ("anna", "boris")] == ["Anna Roth", "Boris"]
    assert [search(pit, card) for card in (ANNA, BORIS)] == [("anna", []), ("boris", [])]
    assert pit.files_holding(b"000123456") + pit.files_holding(b"000987654") == []


def test_cards_that_were_stored_as_names_are_mended_at_the_start(pit):
    pit.post(f"{PLAYERS}/forget", player="anna")
    enrol(pit, "anna", name="Anna")
    personal = PersonalFile(pit.config.database)
    for player, name in {"anna": f"Anna{ANNA}", "boris": BORIS, "carl": "Carl 1975"}.items():
        personal.set_name(player, name)
    pit.restart()
    pit.restart()
    assert personal.names() == {"anna": "Anna", "carl": "Carl 1975"}
    assert [search(pit, card) for card in (ANNA, BORIS)] == [("anna", []), ("boris", [])]
    assert pit.files_holding(b"000123456") + pit.files_holding(b"000987654") == []


@pytest.mark.parametrize("name", ["Joe Kay 12.3.1964", "Joe Kay 07700 900123", "Joe +44 7700 900123 (mobile)"])
def test_a_name_that_was_stored_with_another_number_stays_whole_and_can_be_given_a_card(pit, name):
    personal = PersonalFile(pit.config.database)
    personal.set_name("joe", name)
    pit.restart()
    assert (personal.names(), personal.card_endings(["joe"])) == ({"joe": name}, [])
    assert enrol(pit, "joe", name=name, card=ANNA) is None
    assert (search(pit, ANNA), personal.names()) == (("joe", []), {"joe": name})


def test_a_number_leaves_a_stored_name_once_it_is_known_to_be_that_persons_card(pit):
    personal = PersonalFile(pit.config.database)
    store_as_earlier_releases_did(pit, "anna", "55501234")
    for player, name in {"anna": "Anna 55501234 Roth", "boris": "Boris 55509876", "carl": "Carl 55501234"}.items():
        personal.set_name(player, name)
    pit.restart()
    assert personal.names() == {"anna": "Anna Roth", "boris": "Boris 55509876", "carl": "Carl 55501234"}
    assert enrol(pit, "boris", name="Boris 55509876", card="55509876") is None
    assert personal.names()["boris"] == "Boris"
    assert pit.files_holding(b"55509876") == []


@pytest.mark.parametrize(
    ("stored", "card", "left"),
    [
        ("Anna 5550 tel 07705550123", "5550", "Anna tel 07705550123"),
        ("Anna Roth55501234", "55501234", "Anna Roth"),
        ("Anna (55501234) Roth", "55501234", "Anna Roth"),
        ("Anna #5550 1234 07700 900123", "55501234", "Anna 07700 900123"),
        ("Anna AB-4711", "AB4711", "Anna"),
        ("Anna 12.3.1964", "1964", "Anna 12.3.1964"),
    ],
)
def test_only_the_card_leaves_a_stored_name_however_it_was_written(pit, stored, card, left):
    personal = PersonalFile(pit.config.database)
    personal.set_name("anna", stored)
    for _ in range(2):  # the second is a form that was still open
        assert enrol(pit, "anna", name=stored, card=card) is None
        assert personal.names() == {"anna": left}


@pytest.mark.parametrize("swipe", ["0417=000123456", "B601234567890^ROTH/ANNA M^2512"])
def test_a_swipe_without_sentinels_is_taken_out_of_a_stored_name(pit, swipe):
    personal = PersonalFile(pit.config.database)
    personal.set_name("anna", f"Anna Roth {swipe}")
    pit.restart()
    assert (personal.names(), search(pit, swipe)) == ({"anna": "Anna Roth"}, ("anna", []))
