// The middle of the table: the pots and who gets them, the quick amounts for a bet, and the dealer's tools.

import { button, el } from "../lib/dom.js";
import { askAmount } from "../tablet/amount.js";
import { reminder, reportMismatch } from "../tablet/custody.js";
import { undoButton } from "../tablet/undo.js";
import { clockButton } from "./clock.js";
import { chips, potName, seatIn, seatsNamed, stakes, variantName } from "./words.js";

export const middle = (view, table) =>
  el(
    "div",
    { class: "middle" },
    el("div", { class: "centre" }, view.settled ? awards(view) : pots(view), quickAmounts(view, table), view.hold && view.by_shoe && el("h3", {}, `Cards read: ${view.cards_read}`)),
    el("div", { class: "tools" }, undoButton(table, view.undo) ?? el("span"), reminder(table, miscount(view)) || printed(view), clockButton(view, table) ?? mismatch(view, table)),
  );

const printed = (view) => el("p", { class: "printed" }, el("strong", {}, variantName(view)), stakes(view).join(" · "));

function pots(view) {
  if (!view.pot) return null;
  const side = ({ amount, seats }, at, all) => el("li", {}, `${at ? `Side ${at}` : "Main"} `, el("b", {}, chips(view, amount)), el("small", {}, seatsNamed(seats)));
  return el(
    "div",
    { class: "pot" },
    el("p", {}, el("small", {}, view.phase === "waiting" ? "Carried over" : "Pot"), el("output", {}, chips(view, view.pot))),
    view.pots.length > 1 && el("ul", {}, view.pots.map(side)),
  );
}

function awards(view) {
  const share = (verb) => ({ seat, amount }) => el("span", {}, `${verb} ${seat} `, el("b", {}, chips(view, amount)));
  const row = ({ amount, fate, won, returned, rake }, at, all) =>
    el(
      "tr",
      {},
      el("th", {}, `${potName(at, all)} `, el("b", {}, chips(view, amount))),
      el(
        "td",
        {},
        rake > 0 && el("span", { class: "muted" }, "Rake ", el("b", {}, chips(view, rake))),
        returned.map(share("Back to seat")),
        won.map(share("Seat")),
        fate === "carried" && "Stays for the next hand",
      ),
    );
  return view.pot > 0 && el("table", { class: "awards" }, el("tbody", {}, view.pots.map(row)));
}

/** The least, the usual shares of the pot, and everything. */
function usualAmounts({ turn, pot, rules }) {
  const [least, most] = turn.raise_to;
  const ofPot = (share) => turn.to_match + Math.round(((pot + turn.call) * share) / rules.smallest_chip) * rules.smallest_chip;
  const offers = [["Least", least], ["½ pot", ofPot(1 / 2)], ["Pot", ofPot(1)], ["Double", (turn.to_match || least) * 2]];
  const distinct = offers.filter(([, to], at) => to >= least && to < most && offers.findIndex(([, other]) => other === to) === at);
  return distinct.sort(([, a], [, b]) => a - b);
}

function quickAmounts(view, table) {
  const type = ["bet", "raise"].find(table.may);
  if (!type || view.rules.variant !== "club") return null;
  const { round, turn } = view;
  const [{ seat }, [least, most]] = [turn, turn.raise_to];
  const verb = type === "bet" ? "Bet" : "Raise to";
  const label = (name, to) => [el("b", {}, chips(view, to)), el("small", {}, name)];
  const other = () =>
    askAmount({
      title: `Seat ${seat}: ${verb.toLowerCase()}`,
      detail: `From ${chips(view, least)} to ${chips(view, most)}.`,
      submit: (to) => table.submit(type, { round, seat, to }),
    });
  const { stack, bet } = seatIn(view, seat);
  return el(
    "div",
    { class: "amounts" },
    el("h3", {}, verb),
    usualAmounts(view).map(([name, to]) => table.button(type, label(name, to), { seat, to }, { "data-to": to })),
    least < most && button("Other", other, { id: "other-amount" }),
    table.button("all_in", label("All in", stack + bet), { seat }),
  );
}

const mismatch = (view, table) =>
  view.phase === "showdown" && !view.by_hand && table.button("cards_dont_match", "Cards don’t match", () => reportMismatch(table));

/** While the players bet, the shoe's count should be the hand's. */
function miscount({ phase, cards_due, cards_read }) {
  const differs = phase === "betting" && cards_due !== null && cards_read !== cards_due;
  return differs && { code: "check_count", message: `The shoe has read ${cards_read} cards of ${cards_due}.` };
}
