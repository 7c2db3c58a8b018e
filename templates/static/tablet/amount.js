// Amounts: chips for the usual ones, and a pad for any other.

import { openDialog, Problem } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { money, parseMoney } from "../lib/money.js";

// The least amount of each colour, as most casinos have them.
const COLOURS = [
  [100000, "orange"],
  [50000, "purple"],
  [10000, "black"],
  [2500, "green"],
  [1000, "blue"],
  [500, "red"],
];

const FITS_A_CHIP = 6;

/** A chip that shows its amount, or a plaque where that is too long. With `onclick` it is a button. */
export function chip(amount, attributes = {}) {
  const text = amount >= 100000 && amount % 100000 === 0 ? `${money(amount / 1000)}k` : money(amount);
  const [, colour] = COLOURS.find(([least]) => amount >= least) ?? [0, "white"];
  const looks = {
    class: ["chip", colour, text.length > FITS_A_CHIP && "plaque"],
    style: { "--letters": text.length },
    ...attributes,
  };
  return attributes.onclick ? el("button", { type: "button", ...looks }, text) : el("span", looks, text);
}

/** A pad whose text `read` turns into a number, or into null where the last key must be ignored. */
function askNumber(read, { title, detail, submit = (number) => number }) {
  let text = "";
  function body({ redraw }) {
    const key = (label, typed, attributes) => {
      const type = () => {
        if (typed === "" || read(typed) !== null) text = typed;
        redraw();
      };
      return button(label, type, attributes);
    };
    return [
      detail && el("p", { class: "muted" }, detail),
      el(
        "div",
        { class: "amount-pad" },
        el("output", {}, text || "0"),
        [..."123456789"].map((digit) => key(digit, text + digit)),
        key(".", `${text || 0}.`, { disabled: read("0.") === null }),
        key("0", `${text}0`),
        key(icon("erase"), text.slice(0, -1), { "aria-label": "Erase" }),
      ),
    ];
  }
  function entered(_, id) {
    if (!text) throw new Problem("Tap in a number.");
    return submit(read(text), id);
  }
  return openDialog({ title, body, submit: entered, confirm: "Set", kind: "narrow" });
}

/** Takes {title, detail, submit}, and gives minor units or null. With `submit(amount, id)` it stays open on a refusal. */
export const askAmount = (options) => askNumber(parseMoney, options);

/** As askAmount, for a whole number. */
export const askCount = (options) => askNumber((text) => (/^\d{1,3}$/.test(text) ? Number(text) : null), options);
