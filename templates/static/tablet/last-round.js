// Finished rounds: the last one's result, and a supervisor's correction of any.

import { get, tablePath } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { el, field } from "../lib/dom.js";
import { signedMoney } from "../lib/money.js";

export const resultOf = (round, drawn) =>
  round.status === "void" ? "Void" : (drawn.result?.(round) ?? `House ${signedMoney(round.house_net)}`);

async function correctRound(table, drawn, round) {
  const finished = await get(`${tablePath(table.id)}/rounds/${round}`);
  const send = (fields) =>
    table.submit("correct", { round: undefined, target_round: round, ...fields }, `Correct round ${round}`);
  return drawn.correct(finished, send);
}

export const askRoundToCorrect = (table, drawn) =>
  openDialog({
    title: "Correct a finished round",
    kind: "typing",
    confirm: "Open",
    body: () =>
      field("Round", { name: "round", type: "number", min: 1, required: true, value: table.view.last_round?.round }),
    submit: ({ round }) => correctRound(table, drawn, Number(round)),
  });

export function showLastRound(table, drawn) {
  const last = table.view.last_round;
  const line = ({ seat, outcome, net }) =>
    el(
      "tr",
      {},
      el("th", {}, `Seat ${seat}`),
      el("td", { class: "outcome" }, outcome),
      el("td", { class: ["number", net > 0 && "gain", net < 0 && "loss"] }, (drawn.net ?? signedMoney)(net)),
    );
  return openDialog({
    title: `Round ${last.round}: ${resultOf(last, drawn)}`,
    cancel: "Close",
    confirm: "Correct this round",
    danger: true,
    submit: drawn.correct && table.offers("correct") && (() => correctRound(table, drawn, last.round)),
    body: () => el("table", {}, el("tbody", {}, last.seats.map(line))),
  });
}
