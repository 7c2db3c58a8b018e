// Everything that is not the next step: the game's rarer commands, then the deck's, then the table's own.

import { voidRound } from "../adjustments/forms.js";
import { enterPaperRound } from "../adjustments/paper.js";
import { choose, openDialog } from "../lib/dialog.js";
import { html } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { sendConfirmed } from "./confirm.js";
import { custodyItems } from "./custody.js";
import { askRoundToCorrect } from "./last-round.js";

/** @import { Table } from "./table.js" */
/** @import { Drawn, Item } from "./types.js" */

const STATUSES = { open: "Open", idle: "Idle", practice: "Practice", closed: "Closed" };
const WAY_OUT = document.documentElement.dataset.role === "dealer" ? ["/tables", "Other tables"] : ["/floor", "Back to the floor"];

/** @param {Table} table @param {Drawn} drawn */
async function setStatus(table, { closing }) {
  const others = Object.entries(STATUSES).flatMap(([value, label]) => (value === table.view.status ? [] : [{ value, label }]));
  const status = await choose("Table status", others, `It is ${table.view.status} now.`);
  if (status === "closed" && closing) await sendConfirmed(table, "set_status", { status }, "Close the table", closing);
  else if (status) await table.send("set_status", { status }, `Set the table to ${status}`);
}

/** @param {Table} table @param {number} seat */
export async function newPlayer(table, seat) {
  if (await table.send("new_player", { seat })) table.say(`Seat ${seat} has a new player${seat in table.view.dealt_to ? ", from the next round" : ""}.`);
}

/** @param {Table} table */
async function askNewPlayer(table) {
  const seat = await choose("Where has a new player sat down?", table.view.seats.map(({ seat }) => ({ label: `Seat ${seat}`, value: seat })));
  if (seat) await newPlayer(table, seat);
}

/** @param {Table} table @param {Drawn} drawn */
export function openMenu(table, drawn) {
  const { seats } = table.view;
  /** @type {(Item | false | undefined)[]} */
  const all = [
    ...custodyItems(table),
    ...drawn.more,
    seats.length > 0 && { type: "new_player", label: "New player", run: () => askNewPlayer(table) },
    { type: "void", label: "Void the round", run: () => table.attempt(() => voidRound(table.id)) },
    { type: "correct", label: "Correct a finished round", run: () => askRoundToCorrect(table) },
    { type: "enter_paper_round", label: "Enter a paper round", run: () => table.attempt(() => enterPaperRound(table.id)) },
    { type: "set_status", label: "Table status", run: () => setStatus(table, drawn) },
  ];
  const items = all.flatMap((item) => (item && table.offers(item.type) ? [item] : []));

  return openDialog({
    title: `Table ${table.id}`,
    cancel: "Close",
    kind: "menu",
    body({ close }) {
      const [mine, supervised] = [true, false].map((may) =>
        items
          .filter(({ type }) => table.may(type) === may)
          .map(({ label, run }) => html`<button type="button" onClick=${() => (close(null), run())}>${!may && icon("shield")}${label}</button>`),
      );
      return html`<div class="choices">${mine}<a class="button" href=${WAY_OUT[0]}>${WAY_OUT[1]}</a></div>
        ${supervised.length > 0 && html`<p class="muted">With a supervisor</p><div class="choices">${supervised}</div>`}`;
    },
  });
}
