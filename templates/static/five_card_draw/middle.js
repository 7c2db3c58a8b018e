// The middle of the table: the pots and who gets them, the quick amounts for a bet, and the dealer's tools.

import { readerIsOffline } from "../lib/devices.js";
import { button, el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { askAmount } from "../tablet/amount.js";
import { clockButton } from "./clock.js";
import { countStub, goByHand, shoeTrouble } from "./slips.js";
import { chips, potName, seatIn, seatsNamed, stakes, variantName } from "./words.js";

export const middle = (view, table) =>
  el(
    "div",
    { class: "middle" },
    el("div", { class: "centre" }, view.settled ? awards(view) : pots(view), quickAmounts(view, table)),
    el("div", { class: "tools" }, undo(view, table), reminder(view, table) || printed(view), clockButton(view, table) ?? mismatch(view, table)),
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

function undo(view, table) {
  async function run() {
    await table.send("undo", {}, `Undo: ${view.last_step}`);
  }
  const label = [icon("undo"), el("span", { class: "lines" }, "Undo", el("small", { class: "clip" }, view.last_step))];
  return table.button("undo", label, run, { class: "undo" }) ?? el("span");
}

const mismatch = (view, table) =>
  view.phase === "showdown" && view.has_readings && table.button("cards_dont_match", "Cards don’t match");

/** The most pressing reminder, which never blocks play. A tap leads to its remedy. */
function reminder(view, table) {
  const offline = table.may("go_by_hand") && readerIsOffline(view);
  const surplus = view.cards_due !== null && view.phase === "betting" ? view.cards_read - view.cards_due : 0;
  const [text, remedy] =
    (offline && ["The shoe is offline. Check its cable, or go by hand.", goByHand]) ||
    (surplus !== 0 && table.offers("go_by_hand") && [`The shoe has read ${view.cards_read} cards of ${view.cards_due}.`, shoeTrouble]) ||
    (view.count_stub && table.may("count_stub") && ["Count the stub", countStub]) ||
    [];
  return text && button(text, () => remedy(table), { class: "reminder" });
}
