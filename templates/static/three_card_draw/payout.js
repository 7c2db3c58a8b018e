// What to do with a seat's chips, in the order that a dealer does it. Each action has its own word, shape and colour:
// TAKE points at the dealer, PAY points at the player, and PUSH is level.

import { el } from "../lib/dom.js";
import { money, signedMoney } from "../lib/money.js";

const ACTIONS = ["take", "push", "pay"];

/** A label and an amount, in type that shrinks to fit the seat. */
export const line = (label, amount) =>
  el(
    "span",
    { class: "line", style: { "--letters": label.length + amount.length } },
    el("span", {}, label),
    el("b", {}, amount),
  );

function sign(action, amount) {
  const text = action === "push" ? "" : money(amount);
  return el(
    "strong",
    { class: ["sign", action], style: { "--letters": action.length + text.length } },
    action.toUpperCase(),
    " ",
    text,
  );
}

function group(action, bets) {
  const total = bets.reduce((sum, { amount }) => sum + amount, 0);
  const betLine = ({ bet, label, amount }) => line(bet === "bonus" ? "Bonus" : label, money(amount));
  return el("span", { class: "action" }, sign(action, total), bets.map(betLine));
}

export function payout({ bets, net, paid, paid_net, owed }) {
  // The pay changed after the seat was marked as paid, so only the difference moves.
  if (paid_net !== null && !paid) {
    const difference = sign(owed > 0 ? "pay" : "take", Math.abs(owed));
    return el(
      "span",
      { class: "payout" },
      el(
        "span",
        { class: "action" },
        difference,
        line("Now due", signedMoney(net)),
        line("Marked", signedMoney(paid_net)),
      ),
    );
  }
  const groups = ACTIONS.map((action) => [action, bets.filter((bet) => bet.action === action)]).filter(
    ([, some]) => some.length > 0,
  );
  return el(
    "span",
    { class: "payout" },
    groups.map(([action, some]) => group(action, some)),
    groups.length > 1 && el("span", { class: "net" }, line("Net", signedMoney(net))),
  );
}
