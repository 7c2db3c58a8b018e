// The ways out of a slip or a fault that concerns the whole hand. They name positions, never cards.

import { choose, openDialog } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { askCount } from "../tablet/amount.js";
import { sendWithReason } from "../tablet/reason.js";

const pickAndRun = async (title, options, detail) => (await choose(title, options.filter(Boolean), detail))?.();

function confirmThenSend(table, type, fields, title, text) {
  const { round } = table.view;
  return openDialog({ title: `${title}?`, confirm: title, body: () => el("p", {}, text), submit: () => table.submit(type, { round, ...fields }, title) });
}

export function goByHand(table) {
  const [type, fields] = table.view.hold ? ["resume", { by_hand: true }] : ["go_by_hand", {}];
  return confirmThenSend(table, type, fields, "Go by hand", "This hand’s readings are set aside. You enter every hand that is shown.");
}

export function markCard(table) {
  const { round, has_readings } = table.view;
  const mark = (type, what) => async () => {
    const send = (position) => table.submit(type, { round, position }, what);
    const latest = () => table.attempt(() => send());
    const earlier = () => askCount({ title: "Which card, counting from the first dealt?", submit: send });
    await (has_readings ? pickAndRun(what, [{ label: "The latest card", value: latest }, { label: "An earlier card", value: earlier }]) : latest());
  };
  const option = (type, label) => table.offers(type) && { label, value: mark(type, label) };
  const options = [option("burn", "A card was exposed, dropped or pulled by mistake"), option("strike", "A card was read twice")];
  return pickAndRun("What happened?", options, "At the showdown you will enter all five cards of each hand.");
}

export const shoeTrouble = (table) =>
  pickAndRun(
    "The shoe’s count is not the hand’s",
    [{ label: "Mark a card", value: () => markCard(table) }, { label: "Go by hand", value: () => goByHand(table) }],
    "If a card is still owed, deal it. If a draw was entered wrongly, undo it.",
  );

export function countStub(table) {
  const { round, cards_out_of_turn: read } = table.view;
  const byNumber = () => askCount({ title: "How many cards are in the stub?", submit: (cards) => table.submit("count_stub", { round, cards }) });
  if (!read) return byNumber();
  return pickAndRun("Count the stub", [
    { label: `The ${read} just pulled through the shoe`, value: () => table.send("count_stub", { round }) },
    { label: "Enter the number", value: byNumber },
  ]);
}

export function slipItems(view, table) {
  const item = (type, label, run) => ({ type, label, run: () => run(type, label) });
  const confirmed = (text) => (type, label) => confirmThenSend(table, type, {}, label, text);
  return [
    item("misdeal", "Misdeal", confirmed("The cards are dealt again, and the antes stay.")),
    item("burn", "Mark a card", () => markCard(table)),
    item("go_by_hand", "Play this hand without the shoe", () => goByHand(table)),
    item("count_stub", "Count the stub", () => countStub(table)),
    item("cards_dont_match", "Hold the table", confirmed("For cards that do not match the felt. Play waits for a supervisor.")),
    item("new_game", "Start a new game", confirmed("Every seat goes back to the starting stack.")),
    item("void", "Void the hand", (type, title) => sendWithReason(table, type, {}, { title, detail: "Every stake of this hand goes back.", usual: ["Faulty deck", "Cards exposed"], danger: true })),
  ];
}
