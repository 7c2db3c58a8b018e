// The showdown, one seat at a time: its hand is turned up or mucked, and the dealer enters the cards that are not known.
// Where a reader will check them, the dealer confirms first, as a slip of the finger would hold the table.

import { button } from "../lib/dom.js";
import { pickCards } from "../tablet/picker.js";
import { MAIN, step } from "./step.js";
import { HAND, seatIn, SEATS } from "./words.js";

const local = { showdown: null, seat: null, typed: {} };

/** The seat that the dealer is being asked about: the one tapped, or else the first from the button's left. */
export function asked(view) {
  const showdown = view.phase === "showdown" && view.round;
  if (showdown !== local.showdown) Object.assign(local, { showdown, seat: null, typed: {} });
  const clockwise = SEATS.map((step) => ((view.button + step - 1) % SEATS.length) + 1);
  return [local.seat, ...clockwise].map((number) => seatIn(view, number)).find((seat) => seat?.question);
}

/** Five cards that wait for the dealer's word: just typed, or seen by the camera. */
export const entered = (seat) => (seat.question === "cards" ? (local.typed[seat.seat] ?? seat.seen) : null);

export function pick(table, seat) {
  local.seat = seat;
  table.redraw();
}

async function confirm(table, fields) {
  await table.send("show", fields);
  delete local.typed[fields.seat];
  table.redraw();
}

/** `known` are the cards that need no entering. */
export async function enterCards(table, seat, known = []) {
  const { round, seats, by_hand } = table.view;
  const others = seats.filter((other) => other.seat !== seat && other.hand).flatMap((other) => other.cards);
  const rest = seatIn(table.view, seat).ace ? "Enter the cards beside the ace." : "Enter the cards that the player kept.";
  const detail = known.length > 0 ? rest : "Enter the five cards, in any order.";
  const picked = await pickCards({ title: `Seat ${seat}’s hand`, count: HAND - known.length, detail, taken: [...known, ...others] });
  if (!picked) return;
  const cards = [...picked, ...known];
  if (by_hand || seatIn(table.view, seat).hand) return confirm(table, { round, seat, cards });
  local.typed[seat] = cards;
  pick(table, seat);
}

async function turnUp(table, number) {
  if (table.view.can_turn_up && !(await table.send("show", { seat: number }))) return;
  const seat = seatIn(table.view, number);
  if (seat?.question === "cards") await enterCards(table, number, seat.cards ?? [seat.ace].filter(Boolean));
}

export function showdownStep(view, table, asking) {
  const { seat, question, cards: known } = asking;
  if (question === "openers") {
    return step(
      `Seat ${seat}: show openers`,
      "This hand may have been made in the draw. Ask to see the jacks or better that it opened with.",
      table.button("false_openers", "False openers", {}, { class: "danger" }),
      table.button("show_openers", "Openers shown", {}, MAIN),
    );
  }
  if (!table.may("show")) return step(`Seat ${seat}: show or muck`, "");
  const cards = entered(asking);
  const muck = !known && !local.typed[seat] && table.button("muck", "Muck", { seat });
  if (cards) {
    const change = button("Change", () => enterCards(table, seat));
    return step(`Seat ${seat}: are these the cards?`, "Check all five against the felt.", muck, change, table.button("show", "They match", () => confirm(table, { seat, cards }), MAIN));
  }
  if (known) return step(`Seat ${seat}: enter the cards`, "The hand is face up.", table.button("show", "Enter cards", () => enterCards(table, seat, known), MAIN));
  return step(`Seat ${seat}: show or muck`, "Tap another seat to take it first.", muck, table.button("show", "Show", () => turnUp(table, seat), MAIN));
}
