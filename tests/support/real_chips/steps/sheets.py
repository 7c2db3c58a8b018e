"""Typing rounds from paper into a hand sheet, and having the service read it."""

import csv
import io


def read_sheet(casino, rounds, *, with_paid_net=False, with_seconds=True):
    """Gives the fields of `enter_paper_rounds`, as the service reads them from a sheet of these rounds."""
    rows = []
    times = _times(casino, rounds, "%H:%M:%S" if with_seconds else "%H:%M")
    for number, (written, when) in enumerate(zip(rounds, times, strict=True), 1):
        rows += [{"round": number} | when | row for row in _rows(written, with_paid_net)]
    sheet = io.StringIO()
    writer = csv.DictWriter(sheet, list({heading: None for row in rows for heading in row}))
    writer.writeheader()
    writer.writerows(rows)
    casino.story.append(sheet.getvalue())

    path = f"/api/pit/tables/{casino.house.id}/paper/sheet?night_date=calendar"
    read = casino.pit.request("POST", path, headers={"X-File-Name": "outage.csv"}, data=sheet.getvalue()).json
    assert "error" not in read, read
    return read | {"reason": "Outage"}


def _times(casino, rounds, time_format):
    """Gives each round's cells for its time. As on the printed form, one date stands for all, even past midnight."""
    moments = [casino.clock.local(written.fields["played_at_ms"]) for written in rounds]
    if any(casino.clock.shows_twice(written.fields["played_at_ms"]) for written in rounds):
        return [{"time": moment.isoformat()} for moment in moments]
    if moments[0].date() != moments[-1].date():
        casino.note("a sheet passes midnight")
    return [{"date": moments[0].date(), "time": moment.strftime(time_format)} for moment in moments]


def _rows(written, with_paid_net):
    for hand in written.fields["seats"]:
        seat = hand["seat"]
        yield hand | {
            "ante": hand["ante"] / 100,
            "cards": " ".join(hand["cards"]),
            "dealer_cards": " ".join(written.fields["dealer_cards"]),
            "net": written.nets[seat] / 100,
            "paid_net": written.played.hands[seat].paid / 100 if with_paid_net else "",
        }
