// A note that somebody typed on a dispute, an acknowledgement, a handover or a watch, and the button that erases it.

import { postOnce } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { html } from "../lib/dom.js";
import { dateTime } from "../lib/time.js";
import { isSupervisor, isWatcher, me } from "../pit/parts.js";
import { Action } from "./parts.js";

/** @import { Note } from "./types.js" */

/** @param {Note} note */
const erase = ({ id: item, text }) =>
  openDialog({
    title: "Erase the note",
    confirm: "Erase for good",
    danger: true,
    body: () => html`<p class="notice typed">${text}</p><p>It cannot be brought back. The record will show who erased it, and when.</p>`,
    submit: (_, id) => postOnce("/api/pit/notes/erasures", { id, item }),
  });

/** Surveillance may erase any note, and a supervisor their own. @param {{note: Note, changed?: () => void}} props */
export function EraseButton({ note, changed }) {
  const mayErase = isSupervisor ? note.author === me : isWatcher;
  if (!changed || !mayErase || note.state !== "kept") return null;
  async function run() {
    if (await erase(note)) changed?.();
  }
  return html`<${Action} label="Erase" kind="small no-print" run=${run} />`;
}

/** It has its button if it is given `changed`. @param {{note: Note, changed?: () => void}} props */
export function ErasableNote({ note, changed }) {
  if (note.erased_ms) return html`<span class="muted" title=${dateTime(note.erased_ms)}>${note.text}</span>`;
  return html`<span class=${note.state === "missing" ? "muted" : "typed"}>${note.text}</span> <${EraseButton} note=${note} changed=${changed} />`;
}
