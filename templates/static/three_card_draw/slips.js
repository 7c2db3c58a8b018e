// The ways out of a slip or a fault. Before the reveal they name positions, never cards.

import { readerIsOffline } from "../lib/devices.js";
import { choose, openDialog } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { askCount } from "../tablet/amount.js";
import { changeAnswer, chooseHand } from "./questions.js";

const REPAIRS = {
  read_twice: ["A card was read twice", "Which reading is the repeat?"],
  missed: ["A card was not counted", "Which card did the shoe miss?"],
  burned: ["A card was exposed, dropped or pulled by mistake", "Which card is burned?"],
};
const PROBLEMS = {
  exposed_card: "A card was exposed",
  misdeal: "A wrong hand, or a player has left",
  foreign_card: "A card is not of this deck",
  jam: "The shoe or shuffler jammed",
};

/** As `table.send`, for the round that is on the screen now, however long a dialog then stays open. */
function sender(table) {
  const { round } = table.view;
  return (type, fields, label) => table.send(type, { round, ...fields }, label);
}

function askPosition(view, kind) {
  const names = kind === "missed" ? [...view.positions, "After the last"] : view.positions;
  const latest = view.default_decision && names.length;
  const body = ({ close }) =>
    el(
      "div",
      { class: "positions" },
      names.map((name, at) =>
        button([el("b", {}, at + 1), el("small", {}, name.replace("The dealer", "Dealer"))], () => close(at + 1), {
          class: at + 1 === latest && "primary",
          disabled: name === "Burned" && kind !== "missed",
        }),
      ),
    );
  return openDialog({ title: REPAIRS[kind][1], kind: "wide", body });
}

export async function repairReading(table) {
  const send = sender(table);
  const kinds = table.view.default_decision ? Object.keys(REPAIRS) : ["burned"];
  const options = kinds.map((value) => ({ value, label: REPAIRS[value][0] }));
  const kind = await choose(
    "What happened?",
    options,
    "Every hand will then be checked against the felt at the showdown.",
  );
  if (!kind) return;
  const position = table.view.by_hand ? undefined : await askPosition(table.view, kind);
  if (position !== null) await send("repair", { kind, position }, REPAIRS[kind][0]);
}

export function goByHand(table) {
  const { round, hold } = table.view;
  const [type, fields] = hold ? ["resume", { by_hand: true }] : ["go_by_hand", {}];
  return openDialog({
    title: "Finish this round by hand?",
    confirm: "Go by hand",
    body: () =>
      el("p", {}, "This round’s readings are set aside. You enter every decision, and the cards at the showdown."),
    submit: () => table.submit(type, { round, ...fields }, "Finish the round by hand"),
  });
}

async function reportProblem(table) {
  const send = sender(table);
  const options = Object.entries(PROBLEMS).map(([value, label]) => ({ value, label }));
  const problem = await choose("What is wrong?", options, "The table is held until a supervisor comes.");
  if (problem) await send("stop_play", { problem });
}

async function reportMismatch(table) {
  const send = sender(table);
  const seat = await chooseHand(
    table.view,
    "Whose cards don’t match?",
    "The table is held until a supervisor comes.",
    () => true,
  );
  if (seat) await send("cards_dont_match", { seat });
}

export function askStubCount(table) {
  const { round } = table.view;
  return askCount({
    title: "How many cards are in the stub?",
    submit: (cards) => table.submit("count_stub", { round, cards }),
  });
}

async function countStub(table) {
  if (!table.may("start_stub_count")) return askStubCount(table);
  const run = await choose("Count the stub", [
    { label: "Pull it through the shoe", value: () => table.send("start_stub_count") },
    { label: "Enter the number", value: () => askStubCount(table) },
  ]);
  return run?.();
}

async function strayCards(table) {
  const { round, out_of_turn: count } = table.view;
  const send = sender(table);
  const some = () =>
    askCount({
      title: "How many of the last cards are on the felt?",
      submit: (last) => table.submit("take_cards", { round, last }),
    });
  const taking = [
    { label: "Take them into this round", value: () => send("take_cards") },
    { label: "Take only the last few", value: some },
  ];
  const options = [
    ...(table.may("take_cards") ? taking : []),
    { label: "Drop them: they are in no hand", value: () => send("drop_cards") },
  ];
  const detail = !table.may("take_cards") && "They can be taken into a new round once its wagers are down.";
  return (await choose(`Cards pulled out of turn: ${count}`, options, detail))?.();
}

export const slipItems = (view, table) => [
  view.seats.length > 0 && {
    type: "repeat_wagers",
    label: "Same wagers at the other seats",
    run: () => table.send("repeat_wagers"),
  },
  { type: "repair", label: "Missed or extra card", run: () => repairReading(table) },
  { type: "go_by_hand", label: "Play this round by hand", run: () => goByHand(table) },
  { type: "stop_play", label: "Report a problem", run: () => reportProblem(table) },
  { type: "drop_cards", label: "Cards out of turn", run: () => strayCards(table) },
  { type: "count_stub", label: "Count the stub", run: () => countStub(table) },
];

const REMEDIES = { shoe_silent: goByHand, shoe_offline: goByHand, out_of_turn: strayCards, count_stub: countStub };

/** The most pressing reminder, which never blocks play. A tap leads to its remedy. */
export function reminders(view, table) {
  const offline =
    view.default_decision &&
    !view.revealed &&
    !view.hold &&
    readerIsOffline(view);
  const [first] = [
    offline && { code: "shoe_offline", message: "The shoe is offline. Check its cable, or go by hand." },
    ...view.reminders,
  ].filter(Boolean);
  const remedy = !view.hold && view.allowed.length > 0 && REMEDIES[first?.code];
  return el(
    "div",
    { class: "reminders" },
    first && button(first.message, () => remedy(table), { class: "reminder", disabled: !remedy }),
  );
}

export function tools(view, table) {
  return el(
    "div",
    { class: "tools" },
    table.button("undo", [icon("undo"), "Undo"], {}, { title: view.undo }),
    !view.revealed && table.button("stop_play", "Report a problem", () => reportProblem(table)),
    table.button("show", "Change cards", () => changeAnswer(table)),
    table.button("cards_dont_match", "Cards don’t match", () => reportMismatch(table)),
  );
}
