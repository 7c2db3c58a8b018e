// The floor: totals, a tile for each table, and what waits for a supervisor.

import { get, post } from "../lib/api.js";
import { button, el, render } from "../lib/dom.js";
import { guardArea } from "../lib/guard.js";
import { opensJournal } from "../lib/journal.js";
import { money, signedMoney } from "../lib/money.js";
import { dateTime } from "../lib/time.js";
import { alertsKey, topAlerts } from "./alert.js";
import { copyBadge } from "./copy.js";
import { Feed } from "./feed.js";
import { bandText, besideTotals, gauge, sumOf } from "./luck.js";
import { needRow, needsOf } from "./needs.js";
import { attempt, capital, count, fill, plural, rounded, signed, stat, tableUrl } from "./parts.js";
import { compactTile, fullTile, showsAge } from "./tile.js";

const MOST_FULL_TILES = 12;
const MOST_WAITING = 8;
const FILTERS = {
  All: () => true,
  "In play": (tile) => tile.in_play,
  "Needs you": (tile) => needsOf(tile).length > 0,
  Alerts: (tile) => tile.alerts,
};

const chosen = { filter: "All", size: localStorage.getItem("tile-size") };
const find = document.getElementById("find");

function choose(what, value) {
  chosen[what] = value;
  if (what === "size") localStorage.setItem("tile-size", value);
  draw();
}

/** A row for each kind of money that is on the floor. They are never added together. */
function totals(tiles) {
  const { removed } = feed.latest.day;
  const takings = [...tiles.map((tile) => tile.takings), ...Object.values(removed)];
  const row = (mode) => {
    const own = tiles.filter((tile) => tile.mode === mode);
    const today = sumOf(takings.map((each) => each[mode]).filter(Boolean));
    if (!own.length && !today.rounds && !today.win && !today.rake) return null;
    const figure = (shown) => (feed.latest.day.added_up ? shown : "…");
    const named = (label) => (mode === "live" ? capital(label) : `${capital(mode)} ${label}`);
    const opens = (filters, total) => opensJournal({ today: 1, mode, ...filters }, total);
    const rake = ["Rake ", opens({ game: "players", total: "house_win" }, money(today.rake)), ", apart from the win"];
    const seats = own.reduce((total, tile) => total + tile.seats.length, 0);
    if (mode === "practice" && tiles.length > own.length) {
      const text = `Practice, counted apart: ${plural(own.length, "table")} now, and ${plural(today.rounds, "round")} today.`;
      return el("p", { class: "muted aside-note" }, text);
    }
    return el(
      "div",
      { class: "stats", "data-mode": mode },
      stat(named("tables in play"), `${own.filter((tile) => tile.in_play).length} of ${own.length}`, `${plural(seats, "seat")} taken`),
      stat(named("rounds"), figure(count(today.rounds)), figure(plural(today.hands, "hand"))),
      stat(named("wagers"), figure(el("strong", {}, opens({ total: "staked" }, money(today.staked)))), today.rake > 0 ? rake : "Every bet placed"),
      stat(named("win"), figure(el("strong", {}, opens({ game: "house", total: "house_win" }, signed(today.win)))), figure(`Expected ${signedMoney(rounded(today.expected))} at best play${besideTotals(today)}`)),
      stat("Range of luck", el("div", { class: "gauge-box" }, gauge(today)), today.deviation > 0 && bandText(today)),
    );
  };
  const gone = Object.keys(removed).join(", ");
  const note = gone && el("p", { class: "muted aside-note" }, `Today’s totals include ${gone}, no longer on the floor.`);
  return [...["live", "simulated", "practice"].map(row), note];
}

function waiting(tiles) {
  const needs = tiles.flatMap(needsOf).sort((one, other) => one.rank - other.rank || one.since_ms - other.since_ms);
  const row = (need) => needRow(need, feed.now_ms, [el("a", { href: tableUrl(need.tile.table) }, need.tile.table), " · "]);
  const more = needs.length > MOST_WAITING && button(`Show all ${needs.length} on the floor`, () => choose("filter", "Needs you"), { class: "quiet" });
  const calm = !needs.length && el("p", { class: "calm" }, feed.stale ? "Not known." : "No calls, holds or approvals.");
  document.title = `${needs.length ? `(${needs.length}) ` : ""}Floor · Pitwatch`;
  return [el("header", { class: "panel-head" }, el("h2", {}, "Needs you")), needs.slice(0, MOST_WAITING).map(row), more, calm];
}

const drawnFrom = new WeakMap();

/** Each tile has a slot, redrawn only when what it shows has changed: most of a large floor is still in any one second. */
function drawTiles(tiles, size) {
  const slots = document.getElementById("tiles");
  slots.className = `tiles ${size.toLowerCase()}`;
  while (slots.children.length > tiles.length) slots.lastChild.remove();
  tiles.forEach((tile, place) => {
    const slot = slots.children[place] ?? slots.appendChild(document.createElement("div"));
    const ageing = size === "Full" || showsAge(tile, feed);
    const from = [tile, size, feed.latest.day.added_up, ageing && feed.now_ms];
    if (drawnFrom.get(slot)?.every((was, at) => was === from[at])) return;
    drawnFrom.set(slot, from);
    render(slot, (size === "Full" ? fullTile : compactTile)(tile, feed));
  });
}

function draw() {
  if (!feed.latest) return;
  const tiles = [...feed.tiles.values()];
  const words = find.value.trim().toLowerCase();
  const shown = tiles.filter(FILTERS[chosen.filter]).filter((tile) => `${tile.table} ${tile.on_duty}`.toLowerCase().includes(words));
  const size = chosen.size ?? (shown.length > MOST_FULL_TILES ? "Compact" : "Full");
  const option = (what, value, now, ...more) => button([value, more], () => choose(what, value), { "aria-pressed": value === now });
  const none = tiles.length ? "No table matches." : "No table is set up. Add one under tables in the configuration file.";
  fill("day", `Gaming day since ${dateTime(feed.latest.day.starts_ms, { seconds: false })}`);
  fill("copy", copyBadge(feed.stale ? null : feed.latest.copy));
  fill("totals", totals(tiles));
  fill("filters", Object.entries(FILTERS).map(([name, test]) => option("filter", name, chosen.filter, el("small", {}, tiles.filter(test).length))));
  fill("sizes", ["Full", "Compact"].map((name) => option("size", name, size)));
  fill("no-tiles", !shown.length && el("p", { class: "empty" }, none));
  drawTiles(shown, size);
  fill("waiting", waiting(tiles));
  guardArea(document.getElementById("waiting"), tiles.flatMap(needsOf).map((need) => need.tile.table + need.label).join());
  refreshAlerts(alertsKey(feed));
}

function showCheatSwitch({ cheat, cheat_table, cheat_seat }) {
  const onchange = ({ target }) => attempt("Seat a cheat", async () => showCheatSwitch(await post("/api/demo/cheat", { seated: target.checked })));
  const note = cheat ? `Seat ${cheat_seat} at ${cheat_table} sees the draw card. Watch the alerts.` : "See how long they last.";
  fill("demo", el("label", { class: "switch" }, el("small", {}, note), el("input", { type: "checkbox", role: "switch", checked: cheat, onchange }), "Seat a cheat"));
}

const refreshAlerts = topAlerts();
const feed = new Feed(draw);
find.oninput = draw;
if ("demo" in document.getElementById("floor").dataset) showCheatSwitch(await get("/api/demo"));
