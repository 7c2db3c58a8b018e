// The card picker: the whole deck at once, so that a card takes one tap.

import { card, cardButton, RANKS, SUITS, UNKNOWN } from "../lib/cards.js";
import { openDialog } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

/**
 * Gives `count` cards in the order tapped, as soon as the last is, or null. Cards in `taken` cannot be tapped.
 * If it is `clearable`, a button gives no cards at all.
 */
export function pickCards({ title, count, detail, taken = [], clearable = false }) {
  const picked = [];
  function body({ close, redraw }) {
    const pick = (code) => () => (picked.push(code) === count ? close(picked) : redraw());
    const takeBack = () => {
      picked.pop();
      redraw();
    };
    const choice = (code) => cardButton(code, pick(code), { disabled: picked.includes(code) || taken.includes(code) });
    return [
      el(
        "div",
        { class: "picked" },
        el(
          "span",
          { class: "cards" },
          Array.from({ length: count }, (_, at) => card(picked[at] ?? UNKNOWN)),
        ),
        el("p", { class: "muted" }, detail),
        clearable && button("Clear", () => close([])),
        button([icon("erase"), "Take back"], takeBack, { disabled: picked.length === 0 }),
      ),
      el(
        "div",
        { class: "deck" },
        SUITS.map((suit) => RANKS.map((rank) => choice(rank + suit))),
      ),
    ];
  }
  return openDialog({ title, body, kind: "picker" });
}
