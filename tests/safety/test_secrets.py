"""Finding and masking secrets in a text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from secret_samples import ALPHABETS, HARMLESS, SECRETS, UNNAMED, armour, key, key_body, made

from sevenfold.model.errors import UsageError
from sevenfold.model.masking.known import KnownSecrets
from sevenfold.model.masking.secrets import MASK, find_secrets, masked, masked_parts, secrets_in
from sevenfold.model.masking.veil import Veil
from sevenfold.model.visible import excerpt, visible

KEY = key("gh", "p_", length=36)


@pytest.mark.parametrize(("note", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_a_secret_is_found_with_nothing_around_it(note, secret):
    text = f"# Notes\n\n{note.format(secret)}\n"
    assert secrets_in(text) == [secret]
    assert secrets_in(text.replace("\n", "\r\n")) == [secret.replace("\n", "\r\n")]
    hidden = masked(text)
    assert hidden.count("\n") == text.count("\n")
    assert masked(hidden) == hidden and not secrets_in(hidden)


@pytest.mark.parametrize(
    "note", HARMLESS + [note.format(secret) for note, secret in UNNAMED], ids=len
)
def test_what_has_neither_a_form_nor_a_name_is_not_flagged(note):
    assert secrets_in(note) == []


@pytest.mark.parametrize("letters", ALPHABETS.values(), ids=ALPHABETS)
def test_nearly_every_random_key_is_told_from_words(letters):
    keys = [made(32, letters) for _ in range(300)]
    assert sum(secrets_in(f"api_key: {each}") == [each] for each in keys) > 285


def test_a_form_gives_the_kind_and_a_long_value_is_covered_whole():
    long = made(3000)
    found = find_secrets(f"token: {KEY}\nİİ session_token={long}")
    assert [(f.kind, f.end - f.start) for f in found] == [("GitHub token", 40), ("token", 3000)]


@pytest.mark.parametrize(
    "unit", ["key=", "|-", "sk-", "eyJ", "://a:", "password for ", "|key|\n|-|\n", armour("")[:31]]
)
def test_repetition_does_not_stall_the_search(unit):
    assert secrets_in(unit * (150_000 // len(unit)) + f"\n\n({KEY})")[-1] == KEY


def test_a_line_of_a_private_key_is_masked_with_nothing_to_say_what_it_is():
    line = "M" + key_body()[1:64]
    assert [masked(sign + line) for sign in ("", "+", "-", " ")] == [
        sign + MASK for sign in ("", "+", "-", " ")
    ]


@pytest.mark.parametrize("length", range(6, 50, 4))
def test_an_excerpt_leaves_a_secret_out_wherever_it_is_cut_and_holds_no_mask(length):
    assert excerpt(f"Use {KEY} today.", length) in ("Use … today.", "Use ……", "Use … tod…")


def test_a_secret_split_over_spans_is_masked_once():
    parts = ["Use " + KEY[:9], KEY[9:15], KEY[15:] + " today."]
    assert masked_parts(parts) == [f"Use {MASK}", "", " today."]


def test_a_known_secret_is_recognised_in_part_but_words_and_chance_are_not():
    known, body = KnownSecrets(), "q7Zt" + made(30)
    known.learn(["sk-" + body, "482913", "swordfish"])
    assert list(known.spans(f"…{body[:12]}!")) == [(1, 13)]
    assert list(known.spans("PIN 482913")) == [(4, 10)]
    assert list(known.spans("swordfish, sk-learn and commit a482913f")) == []


_PIECES = [KEY, "⟦", "⟧", "⟦secret 1⟧", "\x1b", "\\x1b", "\r", "\n", "\u200d", "👩", " ", "a"]


@given(st.lists(st.sampled_from(_PIECES)).map("".join))
def test_a_veil_is_safe_to_draw_and_comes_off_exactly(text):
    veil = Veil()
    covered = veil.cover(text)
    assert veil.uncover(covered) == text
    assert "\x1b" not in covered and not secrets_in(covered)


@pytest.mark.parametrize("damaged", ["⟦secret 1", "secret 1⟧", "⟦secret 2⟧", "⟦secet 1⟧"])
def test_a_damaged_stand_in_is_never_saved(damaged):
    veil = Veil()
    assert veil.cover(KEY) == "⟦secret 1⟧"
    with pytest.raises(UsageError):
        veil.uncover(damaged)


def test_masking_comes_before_spelling():
    assert visible(f"\x1b{KEY}") == f"\\x1b{MASK}"
