// The form that corrects a finished hand: what each seat was due, and how much of any difference is written off.

import { openDialog, Problem } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { readAmount } from "../lib/money.js";
import { reasonField } from "../tablet/reason.js";

const typed = (amount) => (amount / 100).toFixed(2);

const amountIn = (text, seat) => readAmount(`Seat ${seat}`, text || "0");

export function correctHand(record, send) {
  const cell = (name, value, label) => el("td", {}, el("input", { name, value, size: 8, "aria-label": label }));
  const row = ({ seat, outcome, net, paid_net }) =>
    el(
      "tr",
      {},
      el("th", {}, `Seat ${seat}`),
      el("td", { class: "outcome" }, outcome),
      el("td", { class: "number" }, typed(paid_net)),
      cell(`net${seat}`, typed(net), `Seat ${seat}’s net due`),
      cell(`off${seat}`, "", `Written off at seat ${seat}`),
    );
  function submit(values) {
    const due = ({ seat }) => ({ seat, net: amountIn(values[`net${seat}`], seat), written_off: amountIn(values[`off${seat}`], seat) });
    const seats = record.seats.map(due).filter(({ net, written_off }, at) => net !== record.seats[at].net || written_off);
    if (seats.length === 0) throw new Problem("Change the net that a seat was due.");
    return send({ reason: values.reason, seats });
  }
  const headings = el("tr", {}, ["", "", "Net as paid", "Net due", "Write off"].map((text) => el("th", {}, text)));
  return openDialog({
    title: `Correct round ${record.round}`,
    kind: "typing",
    confirm: "Correct the round",
    submit,
    body: () => [
      el("table", {}, el("thead", {}, headings), el("tbody", {}, record.seats.map(row))),
      reasonField(),
      el("p", { class: "muted" }, "If chips move between stacks on the table, correct each stack too."),
    ],
  });
}
