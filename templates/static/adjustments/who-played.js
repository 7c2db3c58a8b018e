// The form that gives a finished round's hand to the person who really played it.

import { chosenPlayer, Finder } from "../desk/finder.js";
import { get, tablePath } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { reasonField } from "../tablet/reason.js";
import { adjust } from "./open.js";

const NOBODY = "nobody";

/** @param {string} text what has been typed in the search box */
const nobodyOption = (text) => !text && html`<label><input type="radio" name="choice" value=${NOBODY} />Somebody who is not known</label>`;

/** @param {string} table @param {number} round */
export async function correctPlayer(table, round) {
  /** @type {{seats: {seat: number}[], players: Record<number, string>}} */
  const { seats, players } = await get(`${tablePath(table)}/rounds/${round}`);
  return adjust(table, {
    title: `Who played in round ${round}?`,
    kind: "",
    body: () => html`<label class="field">The hand at
        <select name="seat">${seats.map(({ seat }) => html`<option value=${seat}>Seat ${seat}: ${players[seat] ?? "nobody named"}</option>`)}</select>
      </label>
      <${Finder} otherwise=${nobodyOption} />
      ${reasonField(["The seat had changed hands", "Named at the wrong seat"])}`,
    async fields(values) {
      const player = values.choice === NOBODY ? "" : await chosenPlayer(values);
      return { type: "correct", target_round: round, reason: values.reason, players: { [values.seat]: player } };
    },
  });
}
