// The dock in each phase: what to do now, and the buttons for it. The view's `next` says which is the main one.

import { money } from "../lib/money.js";
import { dealingStep } from "../tablet/custody.js";
import { newPlayer } from "../tablet/menu.js";
import { MAIN } from "../tablet/table.js";
import { chosenSeat, decisionNamed, openQuestion, seatIn } from "./layout.js";
import { questionStep } from "./questions.js";

/** @import { Step } from "../tablet/types.js" */
/** @import { HouseTable, HouseView } from "./types.js" */

const LIST = new Intl.ListFormat("en-GB");

/** @param {number} count */
const seatCount = (count) => `${count} seat${count === 1 ? "" : "s"}`;

/** @param {HouseTable} table @returns {Step} */
export function nextStep(table) {
  const { view } = table;
  const asked = openQuestion(view);
  if (asked) return questionStep(table, asked);
  if (view.phase === "betting") return betting(table);
  if (view.phase === "dealing") return dealingStep(table, view.deal_size, "The dealer’s come last.");
  if (!view.revealed) return deciding(table);
  const detail = "Finish when the cards match the felt and all is paid. A tap on a seat ticks it off.";
  return { title: "Take and pay", detail, actions: table.button("finish", "Finish round", {}, MAIN) };
}

/** @param {HouseTable} table @returns {Step} */
function betting(table) {
  const { view } = table;
  const seat = chosenSeat(view);
  const main = [
    view.next === "repeat_wagers" && table.button("repeat_wagers", "Same wagers", {}, MAIN),
    view.next === "close_bets" && table.button("close_bets", "Close bets", {}, view.by_shoe ? {} : MAIN),
  ];
  const then = view.by_shoe ? "The first card closes the bets." : "Close the bets, then deal.";
  const down = view.seats.length > 0 && `${seatCount(view.seats.length)}, ${money(view.staked)} down. ${then}`;
  if (seat) {
    const clear = seatIn(view, seat) && table.button("wager", "Clear seat", { seat, ante: 0 });
    return { title: `Seat ${seat}`, detail: down || "Tap a chip for the Ante.", actions: [table.button("new_player", "New player", () => newPlayer(table, Number(seat))), clear, main] };
  }
  if (down) return { title: view.by_shoe ? "Deal when ready" : "Wagers are down", detail: down, actions: main };
  const detail = view.next ? "Repeat the last round’s wagers, or tap a seat." : "Tap a seat to enter its wager.";
  return { title: "Place your bets", detail, actions: main };
}

/** @param {HouseTable} table @returns {Step} */
function deciding(table) {
  const { view } = table;
  const actions = table.button("reveal", "Reveal", {}, MAIN);
  const usual = decisionNamed(view, view.default_decision);
  if (!usual) {
    const waiting = view.seats.filter(({ decision }) => !decision).length;
    if (waiting) return { title: "Enter every decision", detail: `${seatCount(waiting)} to go.`, actions };
    return { title: "Turn the cards over", detail: "Decisions lock at the reveal.", actions };
  }
  const others = view.layout.decisions.filter((decision) => decision !== usual).map(({ label }) => label);
  const draws = view.layout.decisions.some(({ swap }) => swap);
  const then = draws ? "Deal the draw cards in seat order, then reveal." : "Then reveal.";
  const title = view.seats.some(({ seen_decision }) => seen_decision) ? "Check the decisions that the camera sees" : `Mark each ${LIST.format(others)}`;
  return { title, detail: `A seat that is not marked counts as ${usual.label}. ${then}`, actions };
}

/**
 * The demo's shoe is pulled by a button. A real dealer is not shown the count of draw cards, which would invite a
 * wrong repair.
 * @param {HouseView} view
 */
export function pullLabel(view) {
  if (view.phase === "dealing" || view.next === "close_bets") return "Deal the cards";
  const owed = view.seats.filter(({ decision }) => decisionNamed(view, decision ?? view.default_decision)?.swap).length;
  const dealt = view.positions.filter((name) => name.startsWith("Draw card")).length;
  const drawing = view.phase === "deciding" || view.hold?.code === "draw_count";
  return view.by_shoe && drawing && dealt < owed && "Deal the draw cards";
}
