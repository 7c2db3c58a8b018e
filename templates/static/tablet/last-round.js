// Finished rounds: the last one's result, and a supervisor's correction of any.

import { correctRound } from "../adjustments/forms.js";
import { openDialog } from "../lib/dialog.js";
import { Field, html } from "../lib/dom.js";
import { signedMoney } from "../lib/money.js";

/** @import { Table } from "./table.js" */
/** @import { Drawn } from "./types.js" */

/** @param {{status: string, house_net: number, withdrawn: boolean}} round @param {Drawn} drawn */
export function resultOf(round, drawn) {
  if (round.status === "void") return round.withdrawn ? "Withdrawn" : "Void";
  return drawn.result?.(round) ?? `House ${signedMoney(round.house_net)}`;
}

/** What sets a finished round apart from ordinary play. @param {{mode: string, paper: boolean, corrected: boolean}} round */
export const marksOf = ({ mode, paper, corrected }) => [mode === "practice" && "practice", paper && "from paper", corrected && "corrected"].filter(Boolean).join(", ");

/** @param {Table} table */
export const askRoundToCorrect = (table) =>
  openDialog({
    title: "Correct a finished round",
    kind: "typing",
    confirm: "Open",
    body: () => html`<${Field} label="Round" name="round" type="number" min="1" required defaultValue=${table.view.last_round?.round} />`,
    submit: ({ round }) => correctRound(table.id, Number(round)),
  });

/** @param {Table} table @param {Drawn} drawn */
export async function showLastRound(table, drawn) {
  const last = table.view.last_round;
  /** @param {{seat: number, outcome: string, net: number}} result */
  const line = ({ seat, outcome, net }) => html`<tr>
    <th>Seat ${seat}</th>
    <td class="outcome">${last.withdrawn ? "withdrawn" : outcome}</td>
    <td class=${["number", net > 0 && "gain", net < 0 && "loss"]}>${(drawn.net ?? signedMoney)(net)}</td>
  </tr>`;
  const wanted = await openDialog({
    title: `Round ${last.round}${marksOf(last) && ` (${marksOf(last)})`}: ${resultOf(last, drawn)}`,
    cancel: "Close",
    confirm: "Correct this round",
    danger: true,
    submit: !last.withdrawn && table.offers("correct") && (() => true),
    body: () => html`<table><tbody>${last.seats.map(line)}</tbody></table>`,
  });
  if (wanted) await table.attempt(() => correctRound(table.id, last.round));
}
