import { openDialog } from "../lib/dialog.js";
import { html } from "../lib/dom.js";

/**
 * Says what a command will do, and gives it if the dealer agrees.
 * @param {import("./table.js").Table} table @param {string} type @param {object} fields @param {string} label @param {string} effect
 */
export function sendConfirmed(table, type, fields, label, effect) {
  const { round } = table.view;
  const body = () => html`<p>${effect}</p>`;
  return openDialog({ title: `${label}?`, confirm: label, body, submit: (_, id) => table.submit(type, { id, round, ...fields }, label) });
}
