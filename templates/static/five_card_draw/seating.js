// What can be done at one seat: between hands its chips and its player, and during a hand its irregularities.

import { correctStack } from "../adjustments/forms.js";
import { choose } from "../lib/dialog.js";
import { icon } from "../lib/icons.js";
import { askAmount } from "../tablet/amount.js";
import { sendWithReason } from "../tablet/reason.js";
import { sendConfirmed } from "../tablet/confirm.js";
import { enterCards } from "./showdown.js";
import { chips, counted } from "./words.js";

export function sitDown(table, seat) {
  const { view } = table;
  if (!view.rules.cash) return table.send("sit_down", { seat });
  const [least, most] = view.rules.limits.buy_in.map((amount) => chips(view, amount));
  const submit = (amount, id) => table.submit("sit_down", { id, round: view.round, seat, amount });
  return askAmount({ title: `Seat ${seat} buys in`, detail: `From ${least} to ${most}.`, submit });
}

async function shortHand(table, fields) {
  const holds = await choose(`How many cards has seat ${fields.seat}?`, [4, 3, 2, 1].map((value) => ({ value, label: counted(value, "card") })));
  if (holds) await table.send("short_hand", { ...fields, holds });
}

export async function seatMenu(table, { seat, stack, status, hand, drew, claim, leaving }) {
  const { view } = table;
  const fields = { round: view.round, seat };
  const live = status === "in" || status === "all_in";
  const topUp = () => askAmount({ title: `Seat ${seat} tops up by`, submit: (amount, id) => table.submit("top_up", { id, ...fields, amount }) });
  const foul = () => sendWithReason(table, "foul", fields, { title: `Foul seat ${seat}’s hand`, detail: "It cannot win, and its bets stay in the pot.", usual: ["Too many cards", "Too few cards"], danger: true });
  const givingUp = (type, label) => (claim ? () => sendConfirmed(table, type, fields, label, `Seat ${seat} gives up its claim to the pot of ${chips(view, view.pot)}.`) : null);
  const items = [
    ["top_up", "Top up", topUp],
    status === "sitting_out" ? ["sit_in", "Deal back in"] : ["sit_out", "Sit out", givingUp("sit_out", "Sit out")],
    status === "ready" && view.button !== seat && ["move_button", "Move the button here"],
    ["leave", `Leave with ${chips(view, stack)}`, givingUp("leave", "Leave")],
    (leaving || view.phase !== "waiting") && ["mark_leaving", leaving ? "Is staying after all" : "Is leaving after this hand", () => table.send("mark_leaving", { ...fields, leaving: !leaving })],
    ["set_stack", "Correct the stack", () => correctStack(table.id, view.round, seat)],
    live && hand && ["show", "Change the cards", () => enterCards(table, seat)],
    live && ["fold", view.turn?.seat === seat ? "Fold" : "Fold out of turn", () => table.send("fold", { ...fields, out_of_turn: true })],
    live && drew === null && ["short_hand", "Has fewer than five cards", () => shortHand(table, fields)],
    view.opener === seat && ["false_openers", "Has false openers", () => table.send("false_openers", { round: view.round })],
    live && ["foul", "Fouled hand", foul],
  ].filter((item) => item && table.offers(item[0]));
  const options = items.map(([type, label, run]) => ({ label: [!table.may(type) && icon("shield"), label], value: run ?? (() => table.send(type, fields, label)) }));
  if (options.length > 0) await (await choose(`Seat ${seat}`, options, view.dealt_to[seat] ?? view.players[seat]))?.();
}
