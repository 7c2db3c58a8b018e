// A round as a supervisor writes it down, a row for each seat. The correction form and the paper form share it, on the
// tablet and on the pit's pages. It only gathers what is written: the service says whether that is enough.

import { cards, UNKNOWN } from "../lib/cards.js";
import { button, el } from "../lib/dom.js";
import { readAmount } from "../lib/money.js";
import { pickCards } from "../tablet/picker.js";
import { SEATS } from "../house/layout.js";

document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL("sheet.css", import.meta.url) }));

const CARD_COLUMNS = {
  cards: ["First three", 3],
  discard: ["Discard", 1],
  drawn: ["Drawn", 1],
  final: ["Final three", 3],
};
const WAGER_COLUMNS = { ante: "Ante", first3: "First 3" };
const DECISIONS = ["fold", "stand", "draw"];

export class Sheet {
  #picked = new Map();

  /** `record` is the round as it stands, if any. `columns` are further amounts, `{name: label}`. */
  constructor(record = { seats: [] }, columns = {}) {
    Object.assign(this, { record, columns });
  }

  #cardsButton(key, title, count, recorded, redraw) {
    const picked = this.#picked.get(key);
    const shown = picked ?? [recorded ?? []].flat();
    const pick = async () => {
      const now = await pickCards({ title, count, clearable: Boolean(picked) });
      if (now?.length) this.#picked.set(key, now);
      else if (now) this.#picked.delete(key);
      redraw();
    };
    const label = shown.some((code) => code !== UNKNOWN) ? cards(shown) : "+";
    return button(label, pick, { class: ["written", picked && "changed"], "aria-label": title });
  }

  dealerButton(redraw) {
    const pick = this.#cardsButton("dealer", "Dealer’s cards", 4, this.record.dealer_cards, redraw);
    return el("div", { class: "field" }, "Dealer’s cards", pick);
  }

  /** What is on record shows as grey text, which typing replaces. */
  #row(seat, placeholders, redraw) {
    const old = this.record.seats.find((hand) => hand.seat === seat) ?? {};
    const named = (name, label) => ({ name: `${name} ${seat}`, "aria-label": `Seat ${seat}: ${label}` });
    const amount = ([name, label]) =>
      el("input", { ...named(name, label), inputmode: "decimal", placeholder: placeholders(old)[name] });
    const option = (decision) => el("option", { value: decision, selected: decision === old.decision }, decision);
    const cells = [
      ...Object.entries(WAGER_COLUMNS).map(amount),
      el("select", named("decision", "Decision"), !old.decision && el("option", { value: "" }), DECISIONS.map(option)),
      ...Object.entries(CARD_COLUMNS).map(([name, [label, count]]) =>
        this.#cardsButton(`${name} ${seat}`, `Seat ${seat}: ${label}`, count, old[name], redraw),
      ),
      ...Object.entries(this.columns).map(amount),
    ];
    return el(
      "tr",
      {},
      el("th", {}, seat),
      cells.map((cell) => el("td", {}, cell)),
    );
  }

  table(redraw, placeholders = () => ({})) {
    const labels = [
      "Seat",
      ...Object.values(WAGER_COLUMNS),
      "Decision",
      ...Object.values(CARD_COLUMNS).map(([label]) => label),
      ...Object.values(this.columns),
    ];
    return el(
      "table",
      { class: "hand-sheet" },
      el(
        "thead",
        {},
        el(
          "tr",
          {},
          labels.map((label) => el("th", {}, label)),
        ),
      ),
      el(
        "tbody",
        {},
        SEATS.map((seat) => this.#row(seat, placeholders, redraw)),
      ),
    );
  }

  #hand(seat, values) {
    const hand = {};
    for (const [name, label] of Object.entries({ ...WAGER_COLUMNS, ...this.columns })) {
      const text = values[`${name} ${seat}`].trim();
      if (text) hand[name] = readAmount(`Seat ${seat}: ${label}`, text);
    }
    const decision = values[`decision ${seat}`];
    if (decision && decision !== this.record.seats.find((old) => old.seat === seat)?.decision) hand.decision = decision;
    for (const [name, [, count]] of Object.entries(CARD_COLUMNS)) {
      const picked = this.#picked.get(`${name} ${seat}`);
      if (picked) hand[name] = count === 1 ? picked[0] : picked;
    }
    return Object.keys(hand).length > 0 ? [{ seat, ...hand }] : [];
  }

  /** A command's fields: only what was written. */
  fields = (values) => ({
    reason: values.reason,
    dealer_cards: this.#picked.get("dealer"),
    seats: SEATS.flatMap((seat) => this.#hand(seat, values)),
  });
}
