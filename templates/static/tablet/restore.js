// After a restore: the questions that a supervisor answers before the tablet offers any chips that may have moved.

import { correctStack } from "../adjustments/forms.js";
import { showWhatIsLeft } from "../adjustments/open.js";
import { previewAndConfirm } from "../adjustments/signing.js";
import { amountOf } from "../adjustments/words.js";
import { choose, openDialog, Problem } from "../lib/dialog.js";
import { html } from "../lib/dom.js";
import { MAIN } from "./table.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Table } from "./table.js" */
/** @import { Restored, Step, View } from "./types.js" */
/** @typedef {Omit<View, "seats"> & {rules: {cash?: boolean}, seats: {seat: number, stack: number}[]}} StacksView */

const LIST = new Intl.ListFormat("en-GB");

/** @param {Table} table @param {number} amount */
const chips = (table, amount) => amountOf({ for_money: /** @type {StacksView} */ (/** @type {unknown} */ (table.view)).rules.cash !== false }, amount);

/** @param {number} seat @param {Children} label */
const seatBox = (seat, label) => html`<label class="seat-tick"><input type="checkbox" name="seat${seat}" />${label}</label>`;

/** @param {Record<string, string>} typed */
const tickedSeats = (typed) => Object.keys(typed).filter((name) => typed[name] && name.startsWith("seat")).map((name) => Number(name.slice("seat".length)));

/** @param {Table} table */
function askWhichSeats(table, { round, seats } = table.view) {
  /** @param {Record<string, string>} typed @param {string} id */
  function submit(typed, id) {
    const paid = tickedSeats(typed);
    if (paid.length === 0) throw new Problem("Tick at least one seat.");
    return table.submit("check_round", { id, round, answer: "paid", seats: paid }, "These seats were already paid.");
  }
  const body = () => html`<div class="seat-ticks">${seats.map(({ seat }) => seatBox(seat, `Seat ${seat}`))}</div>`;
  return openDialog({ title: "Which seats were already paid or taken?", confirm: "Confirm", body, submit });
}

/** @param {Table} table @param {number} round */
async function voidLostRound(table, round) {
  const id = await previewAndConfirm(table.id, { type: "void_lost_round", round });
  if (id) await showWhatIsLeft(table.id, id);
}

/** @param {Table} table @param {Restored} restored */
async function answerPaid(table, { result_known }, { round } = table.view) {
  const ways = [
    { value: "paid", label: "Yes: we will enter them, and move no chips" },
    { value: "lost", label: "No: close the round without a result" },
  ];
  const answer = result_known ? "paid" : await choose("Can the felt or CCTV give the rest of this round?", ways, "Its result is not on record.");
  if (answer === "lost") await table.attempt(() => voidLostRound(table, round));
  else if (answer) await table.send("check_round", { round, answer }, `Round ${round} was already paid.`);
}

/** @param {Table} table @param {Restored} restored @returns {Step} */
function roundQuestion(table, restored, { round, seats, hold } = table.view) {
  const paysSeatBySeat = seats.length > 1 && "dealer" in table.view;
  const actions = [
    paysSeatBySeat && table.button("check_round", "Some seats", () => table.attempt(() => askWhichSeats(table)), { key: "some" }),
    table.button("check_round", "Already paid", () => answerPaid(table, restored), { key: "paid" }),
    table.button("check_round", "Not paid yet", { round, answer: "not_paid" }, { key: "not" }),
  ];
  return { tone: "bad", title: hold?.message, detail: hold?.advice, actions };
}

/** @param {Table} table @param {Restored} restored */
function stacksAsLastRecorded(table, { last_stacks, cashed_out }) {
  const seated = table.view.seats.map(({ seat }) => String(seat));
  const gone = Object.entries(cashed_out).map(([seat, amount]) => `Seat ${seat} was already cashed out, with ${chips(table, amount)}.`);
  const stacks = Object.entries(last_stacks ?? {}).map(([seat, amount]) =>
    seated.includes(seat) && !(seat in cashed_out) ? `Seat ${seat} has ${chips(table, amount)}.` : `A new player had ${chips(table, amount)} at seat ${seat}. Seat them again.`,
  );
  return [...gone, ...stacks].map((line) => html`<p>${line}</p>`);
}

/** @param {Table} table @param {() => void} redraw */
function stacksToCount(table, redraw) {
  const { round, seats } = /** @type {StacksView} */ (/** @type {unknown} */ (table.view));
  const correct = (/** @type {number} */ seat) => () => table.attempt(() => correctStack(table.id, round, seat)).then(redraw);
  return html`<p class="muted">Count each stack, and correct any that differs. For a player who has gone, give what they left with.</p>
    ${seats.map(
      ({ seat, stack }) => html`<div class="stack-count" key=${seat} data-stack=${seat}>
        <b>Seat ${seat}: ${chips(table, stack)}</b>
        <button type="button" onClick=${correct(seat)}>Correct</button>
        ${seatBox(seat, "Already cashed out")}
      </div>`,
    )}`;
}

/** @param {Table} table @param {Restored} restored */
function checkStacks(table, restored, { round } = table.view) {
  return openDialog({
    title: restored.last_stacks ? "The stacks as last recorded" : "Check the stacks",
    kind: "wide",
    confirm: restored.last_stacks ? "Use these" : "The stacks are right",
    body: ({ redraw }) => (restored.last_stacks ? stacksAsLastRecorded(table, restored) : stacksToCount(table, redraw)),
    submit: (typed, id) => table.submit("check_stacks", { id, round, cashed_out: tickedSeats(typed) }, "The stacks have been checked."),
  });
}

/** @param {Table} table @param {Restored} restored */
const stacksButton = (table, restored, props = {}) => table.button("check_stacks", "Check the stacks", () => table.attempt(() => checkStacks(table, restored)), props);

/** The dock while the table can do nothing until a supervisor answers. @param {Table} table @returns {Step | undefined} */
export function restoreQuestion(table, { restored } = table.view) {
  const isAnswered = table.view.adjustments.some(({ facts, round }) => facts.already_paid && round === table.view.round);
  if (isAnswered) return; // the dock says that its void waits
  if (restored?.round) return roundQuestion(table, restored);
  if (!restored?.last_stacks) return;
  return { tone: "bad", title: "Records were lost, and these stacks are out of date", detail: "Move no chips. A supervisor puts them right.", actions: stacksButton(table, restored, MAIN) };
}

/** Adds to a step what a restore has left to remember. @param {Table} table @param {Step} step @returns {Step} */
export function afterRestore(table, step, { restored, hold, seats, phase } = table.view) {
  if (!restored || hold) return step;
  const warning = (/** @type {string} */ text) => html`<b class="waits">${text}</b>`;
  const paid = restored.paid_seats;
  if (paid.length >= seats.length && paid.length > 0) {
    const title = table.offers("finish") ? "Finish the round" : step.title;
    return { ...step, title, detail: warning("This round was already paid. Enter what happened, and move no chips.") };
  }
  if (paid.length > 0) return { ...step, detail: warning(`Already paid: seat${paid.length > 1 ? "s" : ""} ${LIST.format(paid.map(String))}. Move no chips there.`) };
  if (phase !== "waiting") return step;
  return { ...step, detail: warning("Records were lost. Nobody cashes out until the stacks are checked."), actions: [stacksButton(table, restored), step.actions] };
}
