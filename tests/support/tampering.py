"""Ways of forging a history, and the event that `verify` must name for each."""

import re

from msgspec.structs import replace

from tests.support.evidence import rechained


def find(entries, kind, number=2):
    return next(at for at, entry in enumerate(entries) if (entry.type, entry.round) == (kind, number))


def edited(entries, at, old, new):
    assert old in entries[at].data_json
    return [*entries[:at], replace(entries[at], data_json=entries[at].data_json.replace(old, new)), *entries[at + 1 :]]


def first_bad_event(result):
    assert result.exit_code == 1, result.output
    assert not re.search(r"\b[2-9TJQKA][cdhs]\b|[0-9a-f]{64}", result.output)
    return int(re.search(r"Event (\d+)", result.stdout)[1])


def change_the_dealer(entries, number):
    at = find(entries, "round_finished", number)
    return rechained([*entries[:at], replace(entries[at], actor="bob"), *entries[at + 1 :]])


# Each gives the changed entries, and the id that must be named.
def change_a_card(entries):
    at = find(entries, "card_read")
    return edited(entries, at, "5h", "5c"), entries[at].id


def change_who(entries):
    at = find(entries, "round_finished")
    return [*entries[:at], replace(entries[at], actor="bob"), *entries[at + 1 :]], entries[at].id


def drop(entries):
    at = find(entries, "card_read")
    return entries[:at] + entries[at + 1 :], entries[at + 1].id


def swap(entries):
    at = find(entries, "card_read")
    one, other = entries[at : at + 2]
    swapped = [replace(other, id=one.id, seq=one.seq), replace(one, id=other.id, seq=other.seq)]
    return entries[:at] + swapped + entries[at + 2 :], one.id


def alter_a_payout(entries):
    at = find(entries, "round_closed")
    return rechained(edited(entries, at, '"net":6000', '"net":600')), entries[at].id


def alter_a_wager(entries):
    forged = edited(entries, find(entries, "wager_set"), "1000", "2000")
    return rechained(forged), entries[find(entries, "round_closed")].id


def alter_a_correction(entries):
    at = find(entries, "round_corrected", 1)
    return rechained(edited(entries, at, '"repaid":1000', '"repaid":9000')), entries[at].id


def alter_what_was_carried(entries):
    at = find(entries, "round_opened")
    return rechained(edited(entries, at, "[1,1000,500]", "[1,5000,500]")), entries[at].id


def drop_a_round(entries):
    return rechained([entry for entry in entries if entry.round != 2]), entries[find(entries, "round_opened")].id


def drop_a_result(entries):
    at = find(entries, "round_closed")
    return rechained(entries[:at] + entries[at + 1 :]), entries[at].id


def invent_an_event(entries):
    at = find(entries, "card_read")
    return rechained([*entries[:at], replace(entries[at], type="jackpot"), *entries[at:]]), entries[at].id


TAMPERS = [change_a_card, change_who, drop, swap, alter_a_payout, alter_a_wager, alter_a_correction]
TAMPERS += [alter_what_was_carried, drop_a_round, drop_a_result, invent_an_event]
