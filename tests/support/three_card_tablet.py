"""Tables, deals and usual steps for the tests of Three Card Draw's tablet."""

WAGERS = {1: (1000, 500), 2: (2500, 0), 3: (1000, 100), 4: (5000, 1000), 5: (500, 0), 6: (2000, 500), 7: (10000, 0)}
# Seat 1 stands on a straight and seat 3 folds. Against a pair of nines, only the discards of seats 4 and 6 matter.
DEAL = "5h 6d 7c  2s 7d Jc  2d 4s 8h  Qs Jh 3d  3c 8s Kh  Ah Th 6c  2c 6s Td  9d 9s Kd 2h"
DRAWS = "4d Qc 5d 4h Qd"
# Seat 1 has a straight and seat 2 a queen high, against a king high.
SMALL_DEAL = "5h 6d 7c  Qs Jh 3d  Kd 9s 4c 2h"

SHOE_TABLES = [f"T{number}" for number in range(1, 20)]
SETTINGS = "venue: The Grand\ntables:\n" + "".join(
    f"  - {{id: {table}, game: three_card_draw, {more}}}\n"
    for table, more in {
        **{table: f"devices: [{{driver: beetek, port: {table}.shoe}}]" for table in SHOE_TABLES},
        "Plain": "count_stub_every: 0",
        "Paper": "count_stub_every: 0",
        "Camera": "cameras: [{view: overhead}]",
        "Salon-Prive-Number-12": "limits: {ante: [500, 50000], first3: [100, 10000]}, approve_payouts_above: 1000, "
        "devices: [{driver: beetek, port: salon.shoe}]",
    }.items()
)


def place(tablet, wagers):
    for seat, (ante, first3) in wagers.items():
        tablet.send("wager", seat=seat, ante=ante, first3=first3)


def deal_two_seats(tablet, cards=SMALL_DEAL):
    place(tablet, {1: (1000, 500), 2: (1000, 0)})
    tablet.pull(cards)


def reach_showdown(tablet):
    tablet.venue.play_round(tablet.table, finish=False)
    tablet.says("Take and pay")


def confirm(tablet, *places):
    for name in places:
        tablet.says(f"{name} Is this the hand on the felt?")
        tablet.tap(tablet.dock.locator(".offer"))
    tablet.says("Take and pay")


def from_menu(tablet, item):
    tablet.tap("More")
    tablet.tap(item, tablet.dialog)


def nets(record):
    return {seat["seat"]: seat["net"] for seat in record["seats"]}
