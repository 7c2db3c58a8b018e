// A supervisor's actions on the round in play. Each takes a reason, and then the supervisor's own credentials.

import { openDialog, Problem } from "../lib/dialog.js";
import { button, el, field } from "../lib/dom.js";
import { money, readAmount } from "../lib/money.js";
import { reasonField, sendWithReason } from "../tablet/reason.js";
import { SEATS, seatIn } from "./focus.js";
import { enterPaperRound } from "./paper.js";

export const DECISIONS = { fold: "Fold", stand: "Stand", draw: "Draw" };

/**
 * A form with rows of choices, `{name: [label, [[value, text]...]]}`, of which each must be made. `effect` words the
 * command for the supervisor, whose dialog covers the form.
 */
function supervise(table, type, { title, rows, effect, chosen = {}, more, usual, fields = () => ({}) }) {
  const { round } = table.view;
  function body({ redraw }) {
    const option =
      (name) =>
      ([value, text]) =>
        button(
          text,
          () => {
            chosen[name] = value;
            redraw();
          },
          { "aria-pressed": chosen[name] === value },
        );
    const row = ([name, [label, options]]) =>
      el(
        "div",
        { class: "field", role: "group", "aria-label": label },
        label,
        el("div", { class: "segments" }, options.map(option(name))),
      );
    return [Object.entries(rows).map(row), more?.(chosen), reasonField(usual)];
  }
  function submit(values) {
    const missing = Object.keys(rows).find((name) => chosen[name] === undefined);
    if (missing) throw new Problem(`Choose under “${rows[missing][0]}”.`);
    const given = { round, ...chosen, ...fields(values), reason: values.reason };
    return table.submit(type, given, `${title}: seat ${chosen.seat} ${effect(given)}`);
  }
  return openDialog({ title, kind: "typing", body, submit });
}

const seatRow = (numbers) => ["Seat", numbers.map((number) => [number, number])];
const playing = (table) => seatRow(table.view.seats.map(({ seat }) => seat));

export const changeDecision = (table, seat, decision) =>
  supervise(table, "change_decision", {
    title: "Change a decision",
    rows: { seat: playing(table), decision: ["Decision", Object.entries(DECISIONS)] },
    chosen: { seat, decision },
    effect: (given) => `${given.decision}s`,
    usual: ["Tapped the wrong seat", "Decision not marked"],
  });

const ruleHand = (table) =>
  supervise(table, "rule_hand", {
    title: "Rule on a hand",
    rows: {
      seat: playing(table),
      ruling: [
        "Ruling",
        [
          ["fold", "Fold: stakes lost"],
          ["dead", "Dead: stakes returned"],
        ],
      ],
      drew: [
        "Draw card",
        [
          [false, "It took none"],
          [true, "It took one"],
        ],
      ],
    },
    effect: ({ ruling }) => (ruling === "fold" ? "is folded, and loses its stakes" : "is dead, and gets its stakes back"),
    usual: ["Player left", "Wrong number of cards"],
  });

function changeWager(table) {
  const amount = (label, name, now) =>
    field(`${label}, now ${money(now ?? 0)}`, { name, inputmode: "decimal", required: true });
  function more({ seat }) {
    const { ante, first3 } = seatIn(table.view, seat) ?? {};
    return el("div", { class: "fields even" }, amount("Ante", "ante", ante), amount("First 3", "first3", first3));
  }
  return supervise(table, "change_wager", {
    title: "Change a wager",
    rows: { seat: seatRow(SEATS) },
    more,
    fields: ({ ante, first3 }) => ({ ante: readAmount("Ante", ante), first3: readAmount("First 3", first3) }),
    effect: ({ ante, first3 }) =>
      ante ? `has an Ante of ${money(ante)}, and ${first3 ? `a First 3 of ${money(first3)}` : "no First 3"}` : "has no wager",
    usual: ["Wager not entered", "Wrong amount entered"],
  });
}

const voidRound = (table) =>
  sendWithReason(
    table,
    "void",
    {},
    {
      title: `Void round ${table.view.round}`,
      detail: "Every stake is returned, and the next round opens.",
      usual: ["Misdeal", "Exposed card", "Faulty deck"],
      danger: true,
    },
  );

export const supervisorItems = (view, table) => [
  { type: "change_wager", label: "Change a wager", run: () => changeWager(table) },
  { type: "change_decision", label: "Change a decision", run: () => changeDecision(table) },
  { type: "rule_hand", label: "Rule on a hand", run: () => ruleHand(table) },
  { type: "void", label: "Void the round", run: () => voidRound(table) },
  {
    type: "enter_paper_round",
    label: "Enter a paper round",
    run: () => enterPaperRound((fields) => table.submit("enter_paper_round", fields, "Enter a paper round")),
  },
];
