// Putting a person on the watchlist, or a seat that names nobody, and ending that.

import { postOnce } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { html } from "../lib/dom.js";
import { NoteField } from "./parts.js";

const WATCHLIST = "/api/pit/watchlist";

/** @param {{player?: string | null, table?: string | null, seat?: number | null}} who @param {boolean} watched */
export function setWatch({ player, table, seat }, watched) {
  const whom = player || `seat ${seat} at ${table}`;
  const follows = player ? "It follows them to any seat or table, and raises an alert when they sit down." : "The seat names nobody, so the watch stays with it until someone is named there.";
  const starting = html`<p>The dealer is asked for every discard, which shows far sooner whether a player sees a card. ${follows}</p>
    ${player && html`<${NoteField} label="Why" required=${false} most=${500} autofocus />`}`;
  return openDialog({
    title: watched ? `Put ${whom} on watch` : `Take ${whom} off watch`,
    confirm: watched ? "Put on watch" : "End the watch",
    body: () => (watched ? starting : html`<p>${player ? "No alert will be raised when they next sit down." : "Discards will be asked as at any other seat."}</p>`),
    submit: ({ note }, id) => (player ? postOnce(WATCHLIST, { id, player, watched, reason: note }) : postOnce(`${WATCHLIST}/${encodeURIComponent(String(table))}`, { id, seat, watched })),
  });
}
