// Adjustments in a few words.

import { money, signedMoney } from "../lib/money.js";

/** @import { Adjustment, Kind, Shown } from "./types.js" */

document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL("adjustments.css", import.meta.url) }));

/** @type {Record<Kind, string>} */
const TITLES = {
  correction: "Correction of round #",
  void: "Void of round #",
  paper_round: "Paper round",
  paper_day: "Rounds from a sheet",
  paper_totals: "Totals from paper",
  paper_withdrawal: "Withdrawal from paper",
  stack: "Stack correction",
  payout: "Payout in round #",
  set_aside: "Setting aside of round #",
};

/** @param {Shown} shown */
export function titleOf({ kind, round }) {
  if (kind === "paper_withdrawal" && round) return `Withdrawal of round ${round}`;
  return TITLES[kind].replace("#", String(round));
}

/** Play chips are not money. @param {{for_money: boolean}} about @param {number} amount */
export const amountOf = ({ for_money }, amount) => (for_money ? money(amount) : `${(amount / 100).toLocaleString("en-GB").replace("-", "−")} chips`);

/** @param {{for_money: boolean}} about @param {number} net */
export const netOf = (about, net) => (about.for_money ? signedMoney(net) : `${net > 0 ? "+" : ""}${amountOf(about, net)}`);

/** @param {Shown} shown @param {number} move */
export const moveOf = (shown, move) => `${move > 0 ? "Pay" : "Recover"} ${amountOf(shown, Math.abs(move))}`;

/** What an adjustment comes to. For a payout, that is what the felt will say to pay. @param {Shown} shown */
export function sumOf(shown) {
  if (shown.facts.at_stake === null) return "an unknown sum";
  /** @type {number[]} */
  const payouts = Object.values(shown.facts.to_pay ?? {});
  const toPay = payouts.reduce((total, amount) => total + amount, 0);
  return amountOf(shown, toPay || shown.sum);
}

/** Says where the person is who had this seat in the adjustment's round. @param {Adjustment} made @param {number} seat */
function placeOf({ left, stacks }, seat) {
  if (left.includes(seat)) return `for the player who left seat ${seat}`;
  return `at seat ${stacks[seat] ?? seat}`;
}

/** @param {Adjustment} open */
export function inShort(open) {
  if (open.status === "pending") return `${titleOf(open)}, ${sumOf(open)}, asked by ${open.by}.`;
  const moves = open.to_move.map(({ seat, move }) => `${moveOf(open, move)} ${placeOf(open, seat)}`);
  const doubts = open.in_doubt.map(({ seat, move }) => `${amountOf(open, Math.abs(move))} may already have moved at seat ${seat}`);
  return `Round ${open.round}: ${[...moves, ...doubts].join(", ")}.`;
}

/**
 * Names an entry from paper.
 * @param {"sheet" | "round" | "totals"} kind @param {number | null} first @param {number | null} rounds
 */
export function paperEntryName(kind, first, rounds) {
  if (first === null || rounds === null) return "Totals alone";
  const numbers = rounds === 1 ? `round ${first}` : `rounds ${first} to ${first + rounds - 1}`;
  return kind === "sheet" ? `Sheet, ${numbers}` : `Round ${first}`;
}
