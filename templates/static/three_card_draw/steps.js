// The dock in each phase: what to do now, and the buttons for it. The view's `next` says which is the main one.

import { money } from "../lib/money.js";
import { focus, seatIn } from "./focus.js";
import { questionStep } from "./questions.js";
import { askStubCount, goByHand, repairReading } from "./slips.js";

const MAIN = { class: "primary" };
const step = (title, detail, ...actions) => ({ prompt: { title, detail }, actions });
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function nextStep(view, table, asked) {
  if (view.hold) return held(view, table);
  if (view.stub_read !== null) return countingStub(view, table);
  if (asked) return questionStep(view, table, asked);
  return { betting, dealing, deciding, showdown }[view.phase](view, table);
}

function betting(view, table) {
  const { seat } = focus;
  const shoe = view.default_decision;
  const main = {
    repeat_wagers: () => table.button("repeat_wagers", "Same wagers", {}, MAIN),
    close_bets: () => table.button("close_bets", "Close bets", {}, shoe ? {} : MAIN),
  }[view.next]?.();
  const pull = view.next === "close_bets" && "Deal the cards";
  const staked = `${counted(view.seats.length, "seat")}, ${money(view.staked)} down.`;
  const then = shoe ? "The first card closes the bets." : "Close the bets, then deal.";
  if (seat) {
    const clear = seatIn(view, seat) && table.button("wager", "Clear seat", { seat, ante: 0, first3: 0 });
    const newPlayer = table.button("new_player", "New player", { seat });
    return {
      ...step(
        `Seat ${seat}`,
        view.seats.length > 0 ? `${staked} ${then}` : "Tap a chip for the Ante.",
        newPlayer,
        clear,
        main,
      ),
      pull,
    };
  }
  if (view.seats.length > 0)
    return { ...step(shoe ? "Deal when ready" : "Wagers are down", `${staked} ${then}`, main), pull };
  return step(
    "Place your bets",
    main ? "Repeat the last round’s wagers, or tap a seat." : "Tap a seat to enter its wager.",
    main,
  );
}

const dealing = (view) => ({
  ...step("Dealing", `${view.cards_read} of ${view.deal_size} cards. The dealer’s four come last.`),
  pull: "Deal the cards",
});

/** The demo's shoe is pulled by a button. A real dealer is not shown this count, which would invite a wrong repair. */
function demoPull(view) {
  const owed = view.seats.filter(({ decision }) => (decision ?? view.default_decision) === "draw").length;
  const dealt = view.positions.filter((name) => name.startsWith("Draw card")).length;
  return view.default_decision && !view.revealed && dealt < owed && "Deal the draw cards";
}

function deciding(view, table) {
  const reveal = table.button("reveal", "Reveal", {}, MAIN);
  if (!view.default_decision) {
    const waiting = view.seats.filter(({ decision }) => !decision).length;
    return step(
      waiting ? "Enter every decision" : "Turn the cards over",
      waiting ? `${counted(waiting, "seat")} to go.` : "Decisions lock at the reveal.",
      reveal,
    );
  }
  return {
    ...step("Mark folds and stands", "Unmarked seats draw. Deal the draw cards in seat order, then reveal.", reveal),
    pull: demoPull(view),
  };
}

const showdown = (view, table) =>
  step(
    "Take and pay",
    "Finish when the cards match the felt and all is paid. A tap on a seat ticks it off.",
    table.button("finish", "Finish round", {}, MAIN),
  );

const countingStub = (view, table) =>
  step(
    `Counting the stub: ${view.stub_read}`,
    "Pull every card that is left through the shoe.",
    table.button("count_stub", "Enter a number", () => askStubCount(table)),
    view.stub_read > 0 && table.button("count_stub", "That is all", {}, MAIN),
  );

const held = (view, table) => ({
  ...step(
    view.hold.message,
    view.hold.advice,
    table.button("repair", "Missed or extra card", () => repairReading(table)),
    !view.by_hand && table.button("resume", "Finish by hand", () => goByHand(table)),
    table.button("resume", "Resume", {}, MAIN),
  ),
  pull: view.hold.code === "draw_count" && demoPull(view),
});
