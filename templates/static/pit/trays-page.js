// Every table's latest chip session.

import { get } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { opensJournal } from "../lib/journal.js";
import { money } from "../lib/money.js";
import { dateTime } from "../lib/time.js";
import { differenceBadge } from "./count-form.js";
import { keepFresh } from "./feed.js";
import { badge, chipsUrl, fill, grid, modeBadge, plural } from "./parts.js";

function standing({ latest, closers_due, drops_due }) {
  const state = !latest ? el("span", { class: "muted" }, "Not counted") : latest.closed_ms ? badge("", "Closed") : badge("good", "Open");
  return el("span", { class: "row" }, state, closers_due > 0 && badge("warn", `${plural(closers_due, "closer")} to enter`), drops_due > 0 && badge("warn", `${plural(drops_due, "drop")} to count`), modeBadge(latest?.mode));
}

function lastResult({ settled, latest, adding_up }) {
  if (!settled) return adding_up && el("span", { class: "muted" }, "Adding up…");
  return el("span", { class: "row" }, settled.difference && settled.spans_lost_time ? badge("warn", "Records were lost") : differenceBadge(settled.difference), settled.id !== latest.id && el("small", { class: "muted" }, `closed ${dateTime(settled.closed_ms)}`));
}

const total = (heading, kind) => [heading, ({ latest }) => latest && kind in latest.totals && opensJournal({ session: latest.id, kind }, money(latest.totals[kind], { exact: true })), "number"];

const columns = [
  ["Table", ({ table }) => el("a", { href: chipsUrl(table) }, el("b", {}, table))],
  ["Tray", standing],
  ["Last result", lastResult],
  ["Opened", ({ latest }) => latest && dateTime(latest.opened_ms)],
  total("Opener", "opener"),
  total("Fills", "fill"),
  total("Credits", "credit"),
  total("Closer", "closer"),
  total("Drop", "drop"),
];

keepFresh(async () => fill("trays", grid(columns, (await get("/api/pit/chips")).trays)));
