// An alert with its repeats, its evidence and what has been done about it.

import { LateWagers } from "../cameras/late-wagers.js";
import { openCase } from "../desk/case-form.js";
import { ErasableNote } from "../desk/note.js";
import { Action, caseUrl, NoteField, PlayerLink } from "../desk/parts.js";
import { setWatch } from "../desk/watch.js";
import { get, postOnce } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { html } from "../lib/dom.js";
import { clock, dateTime, duration } from "../lib/time.js";
import { badge, capital, chipsUrl, fill, isWatcher, modeBadge, plural, refresher, roundUrl, SEVERITY_TONES, tableUrl } from "./parts.js";

/** @import { Alert, Repeat } from "../desk/types.js" */

const RECHECK_MS = 10_000;
const TOP = 5;

/** @param {Alert} alert */
const acknowledge = ({ id: alert, title, table, severity, message, count }) =>
  openDialog({
    title: [title, table].filter(Boolean).join(" at "),
    confirm: "Acknowledge",
    body: () => html`<p class=${["notice", SEVERITY_TONES[severity]]}>${message}</p>
      ${count > 1 && html`<p class="muted">This closes all ${count} repeats. A later one opens it again.</p>`}
      <${NoteField} label="Note" most=${500} placeholder="What you found, and what you did" autofocus />`,
    submit: ({ note }, id) => postOnce("/api/pit/acknowledgements", { id, alert, note }),
  });

/** @param {string | null} table @param {Repeat} repeat */
const roundLink = (table, { round, round_over }) =>
  round && (round_over ? html`<a href=${roundUrl(table, round)}>Round ${round}</a>` : html`<span>Round ${round}, in play</span>`);

/** @param {{alert: Alert}} props */
function Place({ alert }) {
  const { table, seat, player, kind } = alert;
  return html`${table && html`<a href=${tableUrl(table)}>${table}</a>`}${roundLink(table, alert)}
    ${kind === "tray_difference" && html`<a href=${chipsUrl(table, alert.session ?? 0)}>Counts</a>`}
    ${seat && html`<span>Seat ${seat}</span>`}${player && html`<${PlayerLink} player=${player} />`}`;
}

/** @param {{alert: Alert}} props */
function Repeats({ alert: { table, earlier, count } }) {
  const unlisted = count - 1 - earlier.length;
  return html`<details>
    <summary>${plural(count - 1, "earlier repeat")}</summary>
    <ul>
      ${earlier.map((each) => html`<li key=${each.id}><p class="where"><span>${dateTime(each.time_ms)}</span>${roundLink(table, each)}</p>${each.message} ${each.evidence}</li>`)}
      ${unlisted > 0 && html`<li>And ${unlisted} more, each on its round’s page.</li>`}
    </ul>
  </details>`;
}

/** @param {{alert: Alert, changed: () => void}} props */
function Actions({ alert, changed }) {
  const { player, seat, evidence, answer, watched } = alert;
  const mayWatch = !watched && (player || (seat && evidence && !answer));
  return html`<div class="stack alert-actions no-print">
    ${!answer && html`<${Action} label="Acknowledge" kind="primary" run=${() => acknowledge(alert).then(changed)} />`}
    ${mayWatch && html`<${Action} label=${player ? "Watch the player" : "Watch the seat"} run=${() => setWatch(alert, true).then(changed)} />`}
    ${!alert.case && html`<${Action} label="Open a case" run=${() => openCase({ alerts: [alert.id] })} />`}
  </div>`;
}

/** It has buttons if it is given `changed`, and only Erase with `erased`. @param {{alert: Alert, now_ms?: number, changed?: () => void, erased?: () => void}} props */
export function AlertCard({ alert, now_ms, changed, erased = changed }) {
  const { title, severity, count, time_ms, evidence, answer } = alert;
  const tone = answer ? "" : SEVERITY_TONES[severity];
  return html`<article class=${["panel alert", tone]} data-kind=${alert.kind}>
    <div class="stack">
      <header class="row">
        <h2>${title}</h2>
        ${!answer && badge(tone, capital(severity))}${count > 1 && badge("", `${count} times`)}${modeBadge(alert.mode)}
        ${alert.watched && badge("warn", "On watch")}${alert.case && html`<a class="badge info" href=${caseUrl(alert.case)}>Case ${alert.case}</a>`}
      </header>
      <p class="where"><${Place} alert=${alert} /><span>${dateTime(time_ms)}${now_ms && ` (${duration(now_ms - time_ms)} ago)`}</span></p>
      <p>${alert.message}</p>
      ${evidence && html`<p class="evidence">${evidence}</p>`}
      ${alert.kind === "late_wager" && html`<${LateWagers} table=${alert.table} round=${alert.round} seat=${alert.seat} version=${Math.floor((now_ms ?? 0) / RECHECK_MS)} />`}
      ${count > 1 && html`<${Repeats} alert=${alert} />`}
      ${answer && html`<p class="answer"><${ErasableNote} note=${answer.erasable} changed=${erased} /><small>Acknowledged by ${answer.by}, ${dateTime(answer.time_ms)}</small></p>`}
    </div>
    ${isWatcher && changed && html`<${Actions} alert=${alert} changed=${changed} />`}
  </article>`;
}

/** Evidence can become visible with time alone, so alerts are fetched every so often as well as on a change. @param {any} feed */
export const alertsKey = (feed) => `${feed.latest.alerts.version} ${Math.floor(feed.latest.now_ms / RECHECK_MS)}`;

/** @param {Alert} alert */
const brief = (alert) =>
  html`<div key=${alert.id} class=${["need", SEVERITY_TONES[alert.severity]]} data-kind=${alert.kind}><div>
    <b>${alert.title}${alert.count > 1 && ` ×${alert.count}`}</b><small>${clock(alert.time_ms)}</small>
    <p class="where"><${Place} alert=${alert} />${alert.mode === "practice" && modeBadge(alert.mode)}</p>
    <p title=${alert.message}>${alert.message}</p>
  </div></div>`;

/** Gives the function that keeps the panel `top-alerts` up to date, for one table or for all. @param {string} [table] */
export function topAlerts(table) {
  const query = table ? `table=${encodeURIComponent(table)}` : "";
  return refresher(async () => {
    const { alerts, open } = await get(`/api/alerts?limit=${TOP}&${query}`);
    const link = html`<a href=${table ? `/alerts?${query}` : "/alerts"}>${open ? `${open} open` : "History"}</a>`;
    fill("top-alerts", html`<header class="panel-head"><h2>Alerts</h2>${link}</header>${alerts.map(brief)}${!open && html`<p class="calm">No open alerts.</p>`}`);
  });
}
