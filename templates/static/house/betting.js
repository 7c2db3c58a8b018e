// Wagers: a tap on a seat, and a tap on a chip. Each chip is sent at once, so there is nothing to confirm.

import { html, useState } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { askAmount, chip } from "../tablet/amount.js";
import { chosenWagers, seatIn, stakeOf } from "./layout.js";

/** @import { HouseTable, HouseView, Wager } from "./types.js" */

const USUAL = [1, 2, 5, 10, 15, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 5000, 10000, 25000, 50000].map((major) => major * 100);
const CHIPS = 8;
const MOST_ROWS = 2;

/** @param {{table: HouseTable, seat: number, wager: Wager}} props */
function ChipRow({ table, seat, wager: { name, label, placed } }) {
  const { round, limits } = table.view;
  const [least, most] = limits[name];
  const down = seatIn(table.view, seat);
  const disabled = !down && name !== "ante";
  const usual = new Set([...(placed === "optional" ? [0] : []), least, ...USUAL.filter((amount) => amount > least && amount < most), most]);

  /** The seat's other wagers stay. One that is required starts at its least. @param {number} amount */
  const fields = (amount) => (/** @type {HouseView} */ view) => {
    const stakes = chosenWagers(view).map((other) => {
      const start = other.placed === "required" ? limits[other.name][0] : 0;
      return [other.name, stakeOf(seatIn(view, seat), other.name) || start];
    });
    return { round, seat, ...Object.fromEntries(stakes), [name]: amount };
  };

  /** @param {number} amount */
  function option(amount) {
    const pressed = amount === stakeOf(down, name);
    const props = { "aria-pressed": pressed, disabled, onclick: () => pressed || table.send("wager", fields(amount)) };
    return amount ? chip(amount, props) : html`<button type="button" class="no-chip" ...${props}>None</button>`;
  }

  const other = () =>
    askAmount({
      title: `Seat ${seat}: ${label}`,
      detail: `${money(least)} to ${money(most)}`,
      submit: (/** @type {number} */ amount) => table.submit("wager", fields(amount)),
    });
  return html`<div class="chips" role="group" aria-label=${label}>
    <span>${label}</span>
    ${[...usual].slice(0, CHIPS).map(option)}
    <button type="button" class="other" disabled=${disabled} onClick=${other}>Other</button>
  </div>`;
}

/** Each wager has a row, or, where so many rows would cover the seats, a tab. @param {{table: HouseTable, seat: number}} props */
export function ChipTray({ table, seat }) {
  const wagers = chosenWagers(table.view);
  const [open, setOpen] = useState("ante");
  const tabbed = wagers.length > MOST_ROWS;
  return html`<section class="tray" aria-label="Seat ${seat}’s wagers">
    ${tabbed &&
    html`<div class="segments">
      ${wagers.map(({ name, label }) => html`<button type="button" aria-pressed=${name === open} onClick=${() => setOpen(name)}>${label}</button>`)}
    </div>`}
    ${wagers.toReversed().map((wager) => (!tabbed || wager.name === open) && html`<${ChipRow} key=${wager.name} table=${table} seat=${seat} wager=${wager} />`)}
  </section>`;
}
