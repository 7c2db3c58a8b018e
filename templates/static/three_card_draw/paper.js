// The form for a round that was played on paper during an outage.

import { openDialog, Problem } from "../lib/dialog.js";
import { el, field } from "../lib/dom.js";
import { fromVenueTime, toVenueTime } from "../lib/time.js";
import { reasonField } from "../tablet/reason.js";
import { Sheet } from "./sheet.js";

/** Calls `send(fields)` with the fields of `enter_paper_round` until it succeeds. Gives null if it is cancelled. */
export function enterPaperRound(send) {
  const sheet = new Sheet();
  // To the second, since the time decides which chip session the round counts in.
  const playedAt = { name: "played_at", type: "datetime-local", step: 1, required: true, value: toVenueTime(Date.now()) };

  function submit(values) {
    const fields = sheet.fields(values);
    if (fields.seats.length === 0) throw new Problem("Fill in at least one seat.");
    const short = fields.seats.find((hand) => !hand.ante || !hand.decision);
    if (short) throw new Problem(`Seat ${short.seat} needs its Ante and its decision.`);
    return send({ ...fields, played_at_ms: fromVenueTime(values.played_at) });
  }

  return openDialog({
    title: "Enter a paper round",
    kind: "sheet",
    confirm: "Enter the round",
    submit,
    body: ({ redraw }) => [
      sheet.table(redraw),
      el("div", { class: "fields" }, sheet.dealerButton(redraw), field("Played at", playedAt), reasonField()),
    ],
  });
}
