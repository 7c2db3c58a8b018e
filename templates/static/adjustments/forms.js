// The forms that correct a round or a stack, void the round in play, and approve a payout. Every screen uses these.

import { get, tablePath } from "../lib/api.js";
import { Problem } from "../lib/dialog.js";
import { Field, html, useState } from "../lib/dom.js";
import { readAmount } from "../lib/money.js";
import { reasonField } from "../tablet/reason.js";
import { adjust, moneyAt, showWhatIsLeft } from "./open.js";
import { DEALERS, dealersCards, everySeat, handColumns, layoutAt, Sheet } from "./sheet.js";
import { previewAndConfirm } from "./signing.js";
import { amountOf, netOf } from "./words.js";

/** @import { Column } from "./sheet.js" */
/** @import { Fields } from "./types.js" */

/** @param {(seat: Fields) => string} paid @returns {Column[]} */
const accountColumns = (paid) => [
  { name: "paid", label: "Net as paid", signed: true, was: paid },
  { name: "written_off", label: "Write off" },
];

/** @param {string} table @param {number} round */
export async function correctRound(table, round) {
  const [record, layout] = await Promise.all([get(`${tablePath(table)}/rounds/${round}`), layoutAt(table, { round })]);
  const chips = { for_money: record.cash ?? true };
  const isVoid = record.status === "void";
  /** @type {Column} */
  const cardsShown = { name: "cards", label: "Cards shown", count: layout.cards, was: (seat) => seat.shown };
  /** @type {Column} */
  const netDue = { name: "net", label: "Net due", signed: true, was: (seat) => netOf(chips, seat.net) };
  const betweenPlayers = isVoid ? [netDue] : [cardsShown, netDue];
  const columns = [
    ...(layout.banked ? handColumns(layout, (amount) => amountOf(chips, amount)) : betweenPlayers),
    ...accountColumns((seat) => netOf(chips, moneyAt(record, seat.seat).paid)),
  ];
  const sheet = new Sheet(layout.banked ? everySeat(layout) : record.seats.map((/** @type {Fields} */ each) => each.seat), columns, record.seats);
  const whatToGive = isVoid ? "The hand was void, so its cards decide nothing." : "Give the true cards, or else the nets.";
  const hint = layout.banked ? `An ${layout.wagers[0][1]} of 0 takes a seat out.` : whatToGive;

  return adjust(table, {
    title: `Correct round ${round}`,
    kind: "sheet",
    body({ redraw }) {
      const [voided, setVoided] = useState(false);
      return html`<p class="hint">Change only what is wrong. ${hint}</p>
        ${sheet.table(redraw)}
        <div class="fields">
          ${dealersCards(sheet, layout, record.dealer_cards, redraw)}
          ${record.rules.rake && !isVoid && html`<${Field} label="Rake" name="rake" inputmode="decimal" size="6" placeholder=${amountOf(chips, record.house_net)} />`}
          ${reasonField()}
          ${layout.banked && !isVoid && html`<button type="button" aria-pressed=${voided} onClick=${() => setVoided(!voided)}>Void the round</button>`}
          ${voided && html`<input type="hidden" name="void" value="yes" />`}
        </div>`;
    },
    fields(values) {
      const [seats, dealer_cards] = [sheet.written(values), sheet.picked(DEALERS)];
      if (seats.length === 0 && !dealer_cards && !values.void) throw new Problem("Nothing is changed yet.");
      const rake = values.rake?.trim() ? readAmount("Rake", values.rake) : undefined;
      return { type: "correct", target_round: round, reason: values.reason, seats, dealer_cards, rake, void: values.void && true };
    },
  });
}

/** @param {string} table */
export async function voidRound(table) {
  const view = await get(tablePath(table));
  /** @type {Fields[]} */
  const seats = view.revealed ? view.seats : [];
  const chips = { for_money: true };
  const columns = accountColumns(({ paid_net }) => (paid_net === null ? "Not paid" : netOf(chips, paid_net)));
  const sheet = new Sheet(seats.map(({ seat }) => seat), columns, seats);
  return adjust(table, {
    title: `Void round ${view.round}`,
    kind: seats.length > 0 ? "sheet narrower" : "typing",
    body: ({ redraw }) => [
      seats.length > 0
        ? [html`<p class="hint">If a seat was paid or taken but not ticked off, enter the player’s net, such as +60 or −25.</p>`, sheet.table(redraw)]
        : html`<p class="muted">Stakes go back, also to players who have seen a bad hand. A repair is usually fairer.</p>`,
      html`<div class="fields">${reasonField(["Misdeal", "Exposed card", "Faulty deck"])}</div>`,
    ],
    fields: (values) => ({ type: "void", round: view.round, reason: values.reason, seats: sheet.written(values) }),
  });
}

/** @param {string} table @param {number} round @param {number} seat */
export const correctStack = (table, round, seat) =>
  adjust(table, {
    title: `Correct seat ${seat}’s stack`,
    body: () => [html`<${Field} label="The stack, as counted" name="stack" inputmode="decimal" required autofocus />`, reasonField(["Chips counted", "Buy-in mistyped"])],
    fields: ({ stack, reason }) => ({ type: "set_stack", round, seat, stack: readAmount("The stack", stack), reason }),
  });

/** If it then waits for a second signature, that is shown next. @param {string} table @param {number} round */
export async function approvePayout(table, round) {
  const id = await previewAndConfirm(table, { type: "approve_payout", round });
  if (id) await showWhatIsLeft(table, id);
}
