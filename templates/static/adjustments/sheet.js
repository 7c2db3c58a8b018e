// Hands as a supervisor writes them down, a row for each seat. It only gathers what is written: the service says
// whether that is enough. What is on record shows in grey, and only what is changed is sent.

import { get } from "../lib/api.js";
import { cards, UNKNOWN } from "../lib/cards.js";
import { html } from "../lib/dom.js";
import { readAmount } from "../lib/money.js";
import { pickCards } from "../tablet/picker.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Fields, Layout, Values } from "./types.js" */
/**
 * A column takes `count` cards, one of `choices`, or else an amount, which may be `signed`. `was` gives what is on record for a seat.
 * @typedef {{name: string, label: string, count?: number, choices?: [string, string][], signed?: boolean, was?: (seat: Fields) => any}} Column
 */

/** @param {string} table @param {{round?: number, at?: number}} when @returns {Promise<Layout>} */
export const layoutAt = (table, { round, at } = {}) =>
  get(`/api/pit/tables/${encodeURIComponent(table)}/layout${round ? `?round=${round}` : at ? `?at=${at}` : ""}`);

/** The columns of a hand against the house. @param {Layout} layout @param {(amount: number) => string} amount @returns {Column[]} */
export function handColumns({ wagers, decisions, swaps, cards: count }, amount) {
  /** @type {Column[]} */
  const drawing = [
    { name: "cards", label: "First three", count },
    { name: "discard", label: "Discard", count: 1 },
    { name: "drawn", label: "Drawn", count: 1 },
    { name: "final", label: "Final three", count },
  ];
  return [
    ...wagers.map(([name, label]) => ({ name, label, was: (/** @type {Fields} */ seat) => amount(seat[name]) })),
    { name: "decision", label: "Decision", choices: decisions },
    ...(swaps.length > 0 ? drawing : [{ name: "cards", label: "Cards", count }]),
  ];
}

export class Sheet {
  /** @type {Map<string, string[]>} */
  #picked = new Map();

  /** @param {number[]} seats @param {Column[]} columns @param {Fields[]} onRecord */
  constructor(seats, columns, onRecord = []) {
    this.seats = seats;
    this.columns = columns;
    this.onRecord = onRecord;
  }

  /** @param {string} title @param {number} count @param {string | string[] | null | undefined} was @param {() => void} redraw */
  cardsButton(title, count, was, redraw) {
    const picked = this.#picked.get(title);
    const shown = picked ?? [was ?? []].flat();
    const pick = async () => {
      const now = await pickCards({ title, count, detail: "", clearable: Boolean(picked) });
      if (now?.length) this.#picked.set(title, now);
      else if (now) this.#picked.delete(title);
      redraw();
    };
    return html`<button type="button" class=${["written", picked && "changed"]} aria-label=${title} onClick=${pick}>
      ${shown.some((code) => code !== UNKNOWN) ? cards(shown) : "+"}
    </button>`;
  }

  /** @param {string} title */
  picked = (title) => this.#picked.get(title);

  /** @param {number} seat @param {Column} column @param {() => void} redraw */
  #cell(seat, { name, label, count, choices, signed, was }, redraw) {
    const old = this.onRecord.find((each) => each.seat === seat);
    const [title, value] = [`Seat ${seat}: ${label}`, old && (was ? was(old) : old[name])];
    if (count) return this.cardsButton(title, count, value, redraw);
    if (!choices) return html`<input name=${title} aria-label=${title} inputmode=${signed ? "text" : "decimal"} placeholder=${value ?? ""} />`;
    return html`<select name=${title} aria-label=${title}>
      <option value="">${choices.find(([each]) => each === value)?.[1]}</option>
      ${choices.map(([each, text]) => each !== value && html`<option value=${each}>${text}</option>`)}
    </select>`;
  }

  /** @param {() => void} redraw @returns {Children} */
  table = (redraw) => html`<table class="hand-sheet">
    <thead><tr><th>Seat</th>${this.columns.map(({ label }) => html`<th>${label}</th>`)}</tr></thead>
    <tbody>
      ${this.seats.map((seat) => html`<tr key=${seat}><th>${seat}</th>${this.columns.map((column) => html`<td>${this.#cell(seat, column, redraw)}</td>`)}</tr>`)}
    </tbody>
  </table>`;

  /** The seats at which something was written. @param {Values} values @returns {Fields[]} */
  written = (values) =>
    this.seats.flatMap((seat) => {
      const given = this.columns.flatMap(/** @returns {[string, unknown][]} */ ({ name, label, count, choices }) => {
        const title = `Seat ${seat}: ${label}`;
        const [picked, text] = [this.#picked.get(title), values[title]?.trim()];
        if (picked) return [[name, count === 1 ? picked[0] : picked]];
        return text ? [[name, choices ? text : readAmount(title, text)]] : [];
      });
      return given.length > 0 ? [{ seat, ...Object.fromEntries(given) }] : [];
    });
}

/** @param {Layout} layout */
export const everySeat = ({ seats }) => Array.from({ length: seats }, (_, place) => place + 1);

export const DEALERS = "Dealer’s cards";

/** @param {Sheet} sheet @param {Layout} layout @param {string[] | null} was @param {() => void} redraw */
export const dealersCards = (sheet, { dealer_cards }, was, redraw) =>
  dealer_cards > 0 && html`<div class="field">${DEALERS}${sheet.cardsButton(DEALERS, dealer_cards, was, redraw)}</div>`;
