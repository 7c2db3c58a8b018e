// Amounts: chips for the usual ones, and a pad for any other.

import { openDialog, Problem } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { money, parseMoney } from "../lib/money.js";

// The least amount of each colour, as most casinos have them.
const COLOURS = [[100000, "orange"], [50000, "purple"], [10000, "black"], [2500, "green"], [1000, "blue"], [500, "red"]];

/** A chip that shows its amount. With `onclick` it is a button. */
export function chip(amount, attributes = {}) {
  const text = money(amount);
  const [, colour] = COLOURS.find(([least]) => amount >= least) ?? [0, "white"];
  const looks = { class: ["chip", colour], style: { "--letters": text.length }, ...attributes };
  return attributes.onclick ? el("button", { type: "button", ...looks }, text) : el("span", looks, text);
}

/** Gives an amount in minor units, or null. With `submit(amount)` the pad stays open to show a refusal. */
export function askAmount({ title, detail, submit = (amount) => amount }) {
  let text = "";
  function body({ redraw }) {
    const key = (label, next, attributes) =>
      button(label, () => {
        const typed = next();
        if (typed === "" || parseMoney(typed) !== null) text = typed;
        redraw();
      }, attributes);
    return [
      detail && el("p", { class: "muted" }, detail),
      el(
        "div",
        { class: "amount-pad" },
        el("output", {}, text || "0"),
        [..."123456789"].map((digit) => key(digit, () => text + digit)),
        key(".", () => `${text || 0}.`),
        key("0", () => `${text}0`),
        key(icon("erase"), () => text.slice(0, -1), { "aria-label": "Erase" }),
      ),
    ];
  }
  function entered() {
    if (!text) throw new Problem("Tap in an amount.");
    return submit(parseMoney(text));
  }
  return openDialog({ title, body, submit: entered, confirm: "Set", kind: "narrow" });
}
