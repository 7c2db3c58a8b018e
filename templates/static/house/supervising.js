// A supervisor's actions on the round in play. Each takes a reason, and then the supervisor's own credentials.

import { openDialog, Problem } from "../lib/dialog.js";
import { Field, html } from "../lib/dom.js";
import { money, readAmount } from "../lib/money.js";
import { reasonField } from "../tablet/reason.js";
import { chosenWagers, decisionNamed, SEATS, seatIn, stakeOf } from "./layout.js";

/** @import { Children, Props } from "../lib/dom.js" */
/** @import { HouseTable } from "./types.js" */
/** @typedef {{name: string, label: string, options: [value: unknown, text: Children][]}} Row */

/**
 * A form with rows of choices, of which each must be made. `effect` words the command for the supervisor, whose
 * dialog covers the form.
 * @param {HouseTable} table @param {string} type
 * @param {{title: string, rows: Row[], usual: string[], effect: (given: Props) => string, chosen?: Props,
 *   more?: (chosen: Props) => Children, fields?: (typed: Record<string, string>) => Props}} form
 */
function supervise(table, type, { title, rows, usual, effect, chosen = {}, more, fields }) {
  const { round } = table.view;
  return openDialog({
    title,
    kind: "typing",
    body: ({ redraw }) => [
      rows.map(
        ({ name, label, options }) => html`<div class="field" role="group" aria-label=${label}>
          ${label}
          <div class="segments">
            ${options.map(([value, text]) => html`<button type="button" aria-pressed=${chosen[name] === value} onClick=${() => ((chosen[name] = value), redraw())}>${text}</button>`)}
          </div>
        </div>`,
      ),
      more?.(chosen),
      reasonField(usual),
    ],
    submit(typed, id) {
      const missing = rows.find(({ name }) => chosen[name] === undefined);
      if (missing) throw new Problem(`Choose under “${missing.label}”.`);
      const given = { id, round, ...chosen, ...fields?.(typed), reason: typed.reason };
      return table.submit(type, given, `${title}: seat ${chosen.seat} ${effect(given)}`);
    },
  });
}

/** @param {number[]} numbers @returns {Row} */
const seatRow = (numbers) => ({ name: "seat", label: "Seat", options: numbers.map((number) => [number, number]) });

/** @param {HouseTable} table */
const playing = (table) => seatRow(table.view.seats.map(({ seat }) => seat));

/** @param {HouseTable} table @param {number} [seat] @param {string} [decision] */
export const changeDecision = (table, seat, decision) =>
  supervise(table, "change_decision", {
    title: "Change a decision",
    rows: [playing(table), { name: "decision", label: "Decision", options: table.view.layout.decisions.map(({ name, label }) => [name, label]) }],
    chosen: { seat, decision },
    effect: (given) => `becomes ${decisionNamed(table.view, given.decision)?.label}`,
    usual: ["Tapped the wrong seat", "Decision not marked"],
  });

/** @param {HouseTable} table */
function ruleHand(table) {
  /** @type {Row[]} */
  const [ruling, drew] = [
    { name: "ruling", label: "Ruling", options: [["fold", "Fold: stakes lost"], ["dead", "Dead: stakes returned"]] },
    { name: "drew", label: "Draw card", options: [[false, "It took none"], [true, "It took one"]] },
  ];
  return supervise(table, "rule_hand", {
    title: "Rule on a hand",
    rows: [playing(table), ruling, ...(table.view.layout.decisions.some(({ swap }) => swap) ? [drew] : [])],
    effect: (given) => (given.ruling === "fold" ? "is folded, and loses its stakes" : "is dead, and gets its stakes back"),
    usual: ["Player left", "Wrong number of cards"],
  });
}

/** @param {HouseTable} table */
function changeWager(table) {
  const wagers = chosenWagers(table.view);
  return supervise(table, "change_wager", {
    title: "Change a wager",
    rows: [seatRow(SEATS)],
    more: ({ seat }) => html`<div class="fields even">
      ${wagers.map(({ name, label }) => html`<${Field} label="${label}, now ${money(stakeOf(seatIn(table.view, seat), name))}" name="wager ${name}" inputmode="decimal" required />`)}
    </div>`,
    fields: (typed) => Object.fromEntries(wagers.map(({ name, label }) => [name, readAmount(label, typed[`wager ${name}`])])),
    effect: (given) => `has ${given.ante ? wagers.map(({ name, label }) => (given[name] ? `${label} ${money(given[name])}` : `no ${label}`)).join(", ") : "no wager"}`,
    usual: ["Wager not entered", "Wrong amount entered"],
  });
}

/** @param {HouseTable} table @returns {import("../tablet/types.js").Item[]} */
export const supervisorItems = (table) => [
  { type: "change_wager", label: "Change a wager", run: () => changeWager(table) },
  { type: "change_decision", label: "Change a decision", run: () => changeDecision(table) },
  { type: "rule_hand", label: "Rule on a hand", run: () => ruleHand(table) },
];
