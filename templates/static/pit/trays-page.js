// Every table's latest chip session.

import { get } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { dateTime } from "../lib/time.js";
import { badge, chipsUrl, fill, grid, modeBadge, plural } from "./parts.js";

function standing({ latest, drops_due }) {
  const state = !latest ? el("span", { class: "muted" }, "Not counted") : latest.closed_ms ? badge("", "Closed") : badge("good", "Open");
  return el("span", { class: "row" }, state, drops_due > 0 && badge("warn", `${plural(drops_due, "drop")} to count`), modeBadge(latest?.mode));
}

const total = (heading, kind) => [heading, ({ latest }) => latest && kind in latest.totals && money(latest.totals[kind], { exact: true }), "number"];

const columns = [
  ["Table", ({ table }) => el("a", { href: chipsUrl(table) }, el("b", {}, table))],
  ["Tray", standing],
  ["Opened", ({ latest }) => latest && dateTime(latest.opened_ms)],
  total("Opener", "opener"),
  total("Fills", "fill"),
  total("Credits", "credit"),
  total("Closer", "closer"),
  total("Drop", "drop"),
];

fill("trays", grid(columns, (await get("/api/pit/chips")).trays));
