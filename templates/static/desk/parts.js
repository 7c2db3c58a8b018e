// Small pieces that the desk's pages share.

import { html, render } from "../lib/dom.js";
import { dateTime } from "../lib/time.js";
import { badge, grid, playerUrl, tableUrl } from "../pit/parts.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Brief, Known } from "./types.js" */

/** @param {number} number */
export const caseUrl = (number) => `/cases/${number}`;

/** @param {string} title @param {Children} page */
export function show(title, page) {
  document.title = `${title} · Pitwatch`;
  render(/** @type {Element} */ (document.getElementById("page")), page);
}

/** @param {{title: Children, actions?: Children, children?: Children, id?: string}} props */
export const Panel = ({ title, actions, children, id }) =>
  html`<section class="panel scroll" id=${id}>
    <header class="panel-head"><h2>${title}</h2>${actions}</header>
    ${children}
  </section>`;

/** @param {{label: Children, run: () => unknown, kind?: string}} props */
export const Action = ({ label, run, kind }) => html`<button type="button" class=${kind} onClick=${() => run()}>${label}</button>`;

/** @param {{label: string, required?: boolean, most?: number, placeholder?: string, autofocus?: boolean}} props */
export const NoteField = ({ label, required = true, most = 5000, ...rest }) =>
  html`<label class="field">${label}<textarea name="note" rows="3" required=${required} maxlength=${most} ...${rest} /></label>`;

/** @param {{player: string}} props */
export const PlayerLink = ({ player }) => html`<a href=${playerUrl(player)}>${player}</a>`;

/** @param {{known: Known}} props */
export const Whereabouts = ({ known }) => known.seats.map(({ table, seat }) => html`<a class="badge good" href=${tableUrl(table)}>Now at ${table}, seat ${seat}</a>`);

/** @param {Brief} brief */
export const statusBadge = ({ outcome_text }) => (outcome_text ? badge("", `Closed: ${outcome_text.toLowerCase()}`) : badge("warn", "Open"));

/** @type {[string, (brief: Brief) => Children, string?][]} */
const CASE_COLUMNS = [
  ["Case", ({ number, title, summary }) => html`<a href=${caseUrl(number)}><b>${number}: ${title}</b></a><small class="summary">${summary}</small>`],
  ["Players", ({ players }) => html`<span class="row">${players.map((player) => html`<${PlayerLink} player=${player} />`)}</span>`],
  ["Owner", ({ owner }) => owner],
  ["Opened", ({ opened_ms }) => dateTime(opened_ms), "nowrap"],
  ["Status", statusBadge],
];

/** @param {{cases: Brief[]}} props */
export const CaseList = ({ cases }) => (cases.length ? grid(CASE_COLUMNS, cases) : html`<p class="calm">None.</p>`);
