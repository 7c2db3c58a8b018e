// The alert queue, and the latest acknowledgements.

import { get } from "../lib/api.js";
import { button, el } from "../lib/dom.js";
import { dateTime } from "../lib/time.js";
import { alertCard, alertsKey } from "./alert.js";
import { Feed } from "./feed.js";
import { count, fill, refresher, roundUrl } from "./parts.js";

const [PAGE, MOST] = [50, 1000];
const table = new URLSearchParams(location.search).get("table");
let limit = PAGE;

function acknowledgement(entry) {
  const heading = [entry.title, entry.table].filter(Boolean).join(" at ");
  return el(
    "div",
    { class: "entry" },
    el("b", {}, entry.round ? el("a", { href: roundUrl(entry.table, entry.round) }, heading) : heading, entry.count > 1 && ` ×${entry.count}`),
    el("p", { class: "muted" }, entry.message),
    el("p", { class: "typed" }, entry.answer.note),
    el("small", {}, `${entry.answer.by}, ${dateTime(entry.answer.time_ms)}`),
  );
}

function showMore() {
  limit = Math.min(MOST, 2 * limit);
  refresh();
}

const refresh = refresher(async () => {
  const query = new URLSearchParams({ limit, ...(table && { table }) });
  const [{ alerts, open }, { acknowledgements }] = await Promise.all([get(`/api/alerts?${query}`), get(`/api/pit/acknowledgements?${query}`)]);
  fill("count", `${count(open)} open`, table && [` at ${table} · `, el("a", { href: "/alerts" }, "All tables")], ". Each stays until a supervisor acknowledges it.");
  fill(
    "alerts",
    alerts.map((alert) => alertCard(alert, feed.now_ms, () => refresh())),
    !open && el("div", { class: "panel empty" }, "No open alerts."),
    alerts.length < Math.min(open, MOST) && button("Show more", showMore),
  );
  const listed = acknowledgements.map(acknowledgement);
  fill("acknowledged", el("h2", {}, "Lately acknowledged"), listed.length ? listed : el("p", { class: "calm" }, "None."));
});

const feed = new Feed(() => refresh(alertsKey(feed)), []);
