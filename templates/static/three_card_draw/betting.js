// Wagers: a tap on a seat, and a tap on a chip. Each chip is sent at once, so there is nothing to confirm.

import { button, el } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { askAmount, chip } from "../tablet/amount.js";
import { seatIn } from "./focus.js";

const USUAL = [1, 2, 5, 10, 15, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 5000, 10000, 25000, 50000].map(
  (major) => major * 100,
);
const CHIPS = 8;

const usualAmounts = ([least, most]) => [
  ...new Set([least, ...USUAL.filter((amount) => amount > least && amount < most), most]),
];

export function chipTray(view, table, seat) {
  const { ante = 0, first3 = 0 } = seatIn(view, seat) ?? {};
  const wager = { round: view.round, seat, ante, first3 };

  function row(bet, name, amounts, disabled) {
    const [least, most] = view.limits[bet];
    const set = (amount) => () => amount === wager[bet] || table.send("wager", { ...wager, [bet]: amount });
    const looks = (amount) => ({ "aria-pressed": amount === wager[bet], disabled });
    const option = (amount) =>
      amount
        ? chip(amount, { onclick: set(amount), ...looks(amount) })
        : button("None", set(0), { class: "no-chip", ...looks(0) });
    const other = () =>
      askAmount({
        title: `Seat ${seat}: ${name}`,
        detail: `${money(least)} to ${money(most)}`,
        submit: (amount) => table.submit("wager", { ...wager, [bet]: amount }),
      });
    return el(
      "div",
      { class: "chips", role: "group", "aria-label": name },
      el("span", {}, name),
      [...new Set(amounts)].slice(0, CHIPS).map(option),
      button("Other", other, { class: "other", disabled }),
    );
  }

  return el(
    "section",
    { class: "tray", "aria-label": `Seat ${seat}’s wagers` },
    row("first3", "First 3", [0, ...usualAmounts(view.limits.first3)], !ante),
    row("ante", "Ante", usualAmounts(view.limits.ante), false),
  );
}
