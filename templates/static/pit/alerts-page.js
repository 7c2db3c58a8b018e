// The alert queue, and every alert that has been acknowledged.

import { Action } from "../desk/parts.js";
import { get } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { guardArea } from "../lib/guard.js";
import { AlertCard, alertsKey } from "./alert.js";
import { Feed } from "./feed.js";
import { count, fill, refresher } from "./parts.js";

/** @import { Alert } from "../desk/types.js" */

const [PAGE, MOST] = [50, 1000];
const { table, before } = Object.fromEntries(new URLSearchParams(location.search));
let limit = PAGE;

/** @param {Record<string, unknown>} fields */
const query = (fields) => new URLSearchParams(Object.entries({ table, ...fields }).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));

function showMore() {
  limit = Math.min(MOST, 2 * limit);
  refresh();
}

/** @param {string} id @param {Alert[]} alerts @param {unknown} last */
function list(id, alerts, last) {
  const key = (/** @type {Alert} */ { answer, kind, table, player, seat, mode, id }) => answer?.id ?? (table ? [kind, table, player ?? seat, mode].join() : id);
  const now_ms = id === "alerts" ? feed.now_ms : undefined;
  fill(id, alerts.map((alert) => html`<${AlertCard} key=${key(alert)} alert=${alert} now_ms=${now_ms} changed=${() => refresh()} />`), last);
  guardArea(/** @type {Element} */ (document.getElementById(id)), alerts.map(key).join());
}

const refresh = refresher(async () => {
  const [{ alerts, open }, { acknowledgements, older }] = await Promise.all([get(`/api/alerts?${query({ limit })}`), get(`/api/pit/acknowledgements?${query({ before })}`)]);
  fill("count", html`${count(open)} open${table && html` at ${table} · <a href="/alerts">All tables</a>`}. Each stays until it is acknowledged.`);
  const more = alerts.length < Math.min(open, MOST) && html`<${Action} label="Show more" run=${showMore} />`;
  list("alerts", alerts, open ? more : html`<div class="panel empty">No open alerts.</div>`);
  list("acknowledged", acknowledgements, older ? html`<a class="button" href=${`?${query({ before: older })}`}>Older</a>` : !acknowledgements.length && html`<p class="calm">None.</p>`);
});

const feed = new Feed(() => refresh(alertsKey(feed)), []);
