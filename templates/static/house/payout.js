// What to do with a seat's chips, in the order that a dealer does it. Each action has its own word, shape and colour:
// TAKE points at the dealer, PAY points at the player, and PUSH is level.

import { html } from "../lib/dom.js";
import { money, signedMoney } from "../lib/money.js";

/** @import { Bet, HouseTable, Seat } from "./types.js" */

const MOST_LETTERS = 12;
const MOST_ROOMY_LINES = 5;

/** A long bonus is named after its bet, which is on the line above. @param {Bet} bet */
const labelOf = ({ bet, label }) => (bet === "returned" ? "Excess" : label.length > MOST_LETTERS && / bonus$/i.test(label) ? "Bonus" : label);

/** A label and an amount, in type that shrinks to fit the seat. @param {{label: string, amount: string, classes?: string}} props */
export const Line = ({ label, amount, classes }) =>
  html`<span class=${["line", classes]} style=${{ "--letters": Math.min(label.length, MOST_LETTERS) + amount.length }}>
    <span class="clip">${label}</span><b>${amount}</b>
  </span>`;

/** @param {{action: string, amount: number, waits: boolean}} props */
function Sign({ action, amount, waits }) {
  const word = waits ? "wait" : action;
  const text = word === "pay" || word === "take" ? money(amount) : "";
  return html`<strong class=${["sign", word]} style=${{ "--letters": word.length + text.length }}>${word.toUpperCase()} ${text}</strong>`;
}

/** @param {{table: HouseTable, seat: Seat}} props */
export function Payout({ table, seat: { seat, bets, withheld, net, paid, paid_net, owed } }) {
  if (table.wasPaid(seat)) {
    return html`<span class="payout"><span class="action">
      <${Sign} action="done" amount=${0} waits=${false} />
      <${Line} label="Net" amount=${signedMoney(net)} />
    </span></span>`;
  }
  /** A lost bet may be taken while a payout waits, but not while a void does. @param {string} action */
  const waits = (action) => !paid && (action === "take" ? table.voidWaits : table.payingWaits);
  // The pay changed after the seat was marked as paid, so only the difference moves.
  if (paid_net !== null && !paid) {
    const action = owed > 0 ? "pay" : "take";
    return html`<span class="payout"><span class="action">
      <${Sign} action=${action} amount=${Math.abs(owed)} waits=${waits(action)} />
      <${Line} label="Now due" amount=${signedMoney(net)} />
      <${Line} label="Marked" amount=${signedMoney(paid_net)} />
    </span></span>`;
  }
  const groups = ["take", "push", "pay"].flatMap((action) => {
    const own = (bets ?? []).filter((bet) => bet.action === action);
    const capped = (action === "pay" && withheld) || 0;
    if (own.length === 0) return [];
    return html`<span class="action">
      <${Sign} action=${action} amount=${own.reduce((sum, { amount }) => sum + amount, -capped)} waits=${waits(action)} />
      ${own.map((bet) => html`<${Line} label=${labelOf(bet)} amount=${money(bet.amount)} />`)}
      ${capped > 0 && html`<${Line} classes="capped" label="Over the cap" amount=${signedMoney(-capped)} />`}
    </span>`;
  });
  return html`<span class=${["payout", (bets ?? []).length > MOST_ROOMY_LINES && "dense"]}>
    ${groups}${groups.length > 1 && html`<span class="net"><${Line} label="Net" amount=${signedMoney(net)} /></span>`}
  </span>`;
}
