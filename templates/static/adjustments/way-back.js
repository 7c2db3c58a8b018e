// The way back for a table that is out of service: try its round again, and failing that set the round aside.

import { ApiError, command, get, tablePath } from "../lib/api.js";
import { Field, html } from "../lib/dom.js";
import { readAmount } from "../lib/money.js";
import { reasonField } from "../tablet/reason.js";
import { adjust } from "./open.js";
import { amountOf } from "./words.js";

/** @import { Values } from "./types.js" */

/** @typedef {{booked: Record<string, number | undefined>, sure: boolean, seats: number, for_money: boolean}} Stacks */

/** @param {Stacks} stacks */
const seatsOf = (stacks) => Array.from({ length: stacks.seats }, (_, place) => place + 1);

/** @param {Stacks} stacks */
function stackFields(stacks) {
  /** @param {number} seat */
  function field(seat) {
    const booked = stacks.booked[seat];
    const hint = booked === undefined ? "Empty" : amountOf(stacks, booked);
    const required = booked !== undefined && !stacks.sure;
    return html`<${Field} label=${`Seat ${seat}`} name=${`stack${seat}`} inputmode="decimal" size="8" placeholder=${hint} required=${required} />`;
  }
  const ask = stacks.sure
    ? "These are the stacks from before the deal. Enter any that is different now, or 0 for a player who has left."
    : "Pitwatch cannot be sure of the stacks. Count each one and enter it, or 0 for a player who has left.";
  return [html`<p class="hint">${ask}</p>`, html`<div class="fields counted-stacks">${seatsOf(stacks).map(field)}</div>`];
}

/** @param {Stacks} stacks @param {Values} values */
function countedStacks(stacks, values) {
  return seatsOf(stacks).flatMap((seat) => {
    const typed = values[`stack${seat}`].trim();
    const stack = typed ? readAmount(`Seat ${seat}`, typed) : stacks.booked[seat];
    return stack === undefined ? [] : [{ seat, stack }];
  });
}

/** @param {string} table */
async function setRoundAside(table) {
  /** @type {{round: number, stacks_left: Stacks | null}} */
  const { round, stacks_left: stacks } = await get(tablePath(table));
  return adjust(table, {
    title: `Set round ${round} aside`,
    body: () => [
      html`<p class="notice warn">Pitwatch tried this round again, and still cannot work it out. Set it aside, and the table opens a fresh one.</p>`,
      stacks && stackFields(stacks),
      html`<div class="fields">${reasonField(["Settled from the felt", "Stakes handed back"])}</div>`,
    ],
    fields: (values) => ({ type: "set_round_aside", round, reason: values.reason, stacks: stacks && countedStacks(stacks, values) }),
  });
}

/** @param {string} table */
export async function bringBack(table) {
  try {
    await command(table, { type: "try_again" });
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "still_out_of_service")) throw error;
    await setRoundAside(table);
  }
}
