from playwright.sync_api import expect

from tests.support.tablet import Tablet


def test_a_card_entered_twice_is_questioned_before_it_holds_the_table(open_page, make_venue):
    tablet = Tablet(open_page, make_venue().start(), "T2")
    tablet.send("wager", seat=3, ante=1000, first3=0)
    tablet.send("close_bets")
    tablet.send("decide", seat=3, decision="stand")
    tablet.send("reveal")
    tablet.send("show", seat="dealer", cards=["Kd", "9s", "4c", "2h"])
    tablet.says("Seat 3 Which three cards")
    tablet.tap("Enter the cards")
    tablet.pick("Kd Qs Qc")
    expect(tablet.dialog).to_contain_text("The dealer already has the king of diamonds")
    tablet.look("entered-twice")
    tablet.tap("Enter this one again")
    assert tablet.view()["hold"] is None
    tablet.pick("Kd Qs Qc")
    tablet.tap("It is here too: hold the table")
    assert tablet.view()["hold"]["code"] == "duplicate_card"
