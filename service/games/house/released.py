"""The definition that a stored round means by having none. It is part of the stored format, and never changes.

Rounds keep their game's definition, but the first stored format had one house game and left it out. Tables still leave
it out while their file says exactly this. If the file is edited, later rounds keep the new one and earlier ones stand.
"""

from service.games.house.definition import definition_from

_FIRST3 = {"pair": 1, "flush": 3, "straight": 6, "three_of_a_kind": 30, "straight_flush": 60, "mini_royal": 100}
_BONUS = {"straight": 1, "three_of_a_kind": 5, "straight_flush": 10, "mini_royal": 20}

IMPLIED = definition_from(
    {
        "name": "three_card_draw",
        "title": "Three Card Draw Poker",
        "dealer": {"cards": 4},
        "wagers": {
            "ante": {"placed": "required", "pays": 1},
            "play": {"title": "In To Win/Draw", "placed": "by_decision", "pays": 1},
            "first3": {
                "title": "First 3 Bonus",
                "label": "First 3",
                "placed": "optional",
                "judged_on": "first_three",
                "paytable": _FIRST3,
            },
        },
        "bonuses": {"bonus": {"title": "In To Win/Draw bonus", "on": "play", "paytable": _BONUS}},
        "decisions": {"stand": {"bet": 1}, "draw": {"bet": 1, "swap": True}},
    }
)
