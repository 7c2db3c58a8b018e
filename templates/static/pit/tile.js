// One table on the floor page, as a full card or a compact one.

import { deviceName } from "../lib/devices.js";
import { el, svg } from "../lib/dom.js";
import { money, signedMoney } from "../lib/money.js";
import { duration } from "../lib/time.js";
import { besideTotals, gauge, NO_TAKINGS } from "./luck.js";
import { needsOf, offline } from "./needs.js";
import { badge, capital, count, modeBadge, plural, rounded, SEVERITY_TONES, signed, tableUrl } from "./parts.js";

const QUIET_AFTER_MS = 3 * 60_000;

export const takingsOf = (tile) => tile.takings[tile.mode] ?? NO_TAKINGS;

const chips = (tile, amount) => (tile.for_money ? money(amount) : count(amount / 100));
export const limitText = (tile, limit) => [limit].flat().map((amount) => chips(tile, amount)).join("–");

export const dealerText = ({ on_duty, dealer_left, status }) => on_duty || (dealer_left ? "No dealer logged in" : status === "closed" ? "No dealer" : "No dealer yet");

/** The one word for a table, and its tone. */
export function stateOf(tile) {
  const [need] = needsOf(tile);
  if (need) return [need.tone, need.label];
  if (!tile.in_play && ["closed", "idle"].includes(tile.status)) return ["", capital(tile.status)];
  return [tile.in_play ? "good" : "", capital(tile.phase)];
}

/** The seats as the dealer sees them, with what is staked now. */
export function felt(tile) {
  const seat = (_, place) => {
    const angle = Math.PI * (1 - (place + 0.5) / tile.places);
    const [x, y] = [70 + 55 * Math.cos(angle), 68 - 55 * Math.sin(angle)].map((at) => at.toFixed(1));
    const kind = ["seat", tile.seats.includes(place + 1) && "taken", tile.watched.includes(place + 1) && "watched"];
    return svg("g", { class: kind, transform: `translate(${x} ${y})` }, svg("circle", { r: 8 }), svg("text", { y: 3.4 }, place + 1));
  };
  const staked = chips(tile, tile.staked);
  return svg(
    "svg",
    { class: "felt", viewBox: "0 0 140 74", role: "img", "aria-label": `${tile.seats.length} of ${tile.places} seats in play, ${staked} staked` },
    svg("path", { d: "M2 68a68 68 0 0 1 136 0v1a4 4 0 0 1-4 4H6a4 4 0 0 1-4-4z", transform: "translate(0 1)" }),
    Array.from({ length: tile.places }, seat),
    svg("text", { class: "staked", x: 70, y: 54 }, staked),
    svg("text", { class: "caption", x: 70, y: 66 }, tile.for_money ? "on the felt" : "play chips"),
  );
}

/** A compact tile gives its age only when that is a worry. */
export const showsAge = (tile, feed) => feed.stale || (tile.in_play && feed.now_ms - tile.changed_ms > QUIET_AFTER_MS);

function age(tile, feed) {
  if (feed.stale) return el("span", { class: "age stale-note" }, `Stale ${duration(feed.silence_ms)}`);
  const span_ms = feed.now_ms - tile.changed_ms;
  const quiet = showsAge(tile, feed);
  return el("span", { class: ["age", quiet && "quiet"], title: "Since the table’s last event" }, quiet && "Quiet ", duration(span_ms), !quiet && " ago");
}

export function devices(tile) {
  const one = ({ driver, kind, status, problem }) =>
    el("span", { class: ["pulse", status !== "online" ? "bad" : problem ? "warn" : "good"], title: problem || driver }, deviceName({ kind }), status !== "online" && " offline");
  return tile.devices.length ? tile.devices.map(one) : el("span", {}, "No device");
}

function result(tile, { latest }) {
  const takings = takingsOf(tile);
  if (!latest.day.added_up) return { label: "Today", figure: el("strong", { class: "muted" }, "…"), note: "Adding up" };
  if (!tile.for_money) return { label: "Rounds today", figure: el("strong", {}, count(takings.rounds)), note: "Play chips" };
  if (!tile.banked) return { label: "Rake today", figure: el("strong", {}, money(takings.rake)), note: plural(takings.rounds, "round") };
  if (!tile.has_odds) return { label: "Win today", figure: signed(takings.win, {}, "strong"), note: "Expected win not known" };
  return { label: "Win today", figure: signed(takings.win, {}, "strong"), note: `Expected ${signedMoney(rounded(takings.expected))}${besideTotals(takings)}`, gauge: gauge(takings) };
}

const alertsBadge = ({ alerts }, text) => alerts && badge(`${SEVERITY_TONES[alerts.severity]} alerted`, text(alerts), { title: alerts.title });

function frame(tile, feed, ...children) {
  const [need] = needsOf(tile);
  const kind = ["tile", need?.tone, feed.stale && "stale", tile.status === "closed" && !need && "shut"];
  return el("a", { class: kind, href: tableUrl(tile.table), "data-table": tile.table }, children);
}

export function fullTile(tile, feed) {
  const { label, figure, note, gauge: bar } = result(tile, feed);
  const limits = Object.entries(tile.limits ?? {}).slice(0, 2).map(([name, limit]) => `${tile.wagers[name]} ${limitText(tile, limit)}`);
  const line = (left, right) => el("p", { class: "line" }, el("span", { class: "clip" }, left), right);
  return frame(
    tile,
    feed,
    el("header", {}, el("h2", { class: "clip" }, tile.table), modeBadge(tile.mode), alertsBadge(tile, ({ open }) => plural(open, "alert")), badge(...stateOf(tile))),
    line(el("b", {}, dealerText(tile)), el("span", {}, `Round ${count(tile.round)}`, tile.pace && ` · ${count(tile.pace)}/h`)),
    el("div", { class: "play" }, felt(tile), el("div", { class: "result" }, el("small", {}, label), figure, bar, el("small", {}, note))),
    line(tile.title, tile.for_money && el("span", {}, `${money(takingsOf(tile).staked)} wagered`)),
    line(limits.join(" · "), tile.next_limits && badge("info", "New limits next")),
    el("footer", {}, devices(tile), age(tile, feed)),
  );
}

/** There is room for one word, so the gravest thing is said. */
function compactState(tile, feed) {
  const [tone, state] = stateOf(tile);
  const needed = ["warn", "bad"].includes(tone);
  if (feed.stale || (!needed && showsAge(tile, feed))) return age(tile, feed);
  return el("span", { class: ["state", tone] }, !needed && tile.mode === "practice" ? modeBadge(tile.mode) : state);
}

export function compactTile(tile, feed) {
  const { figure, gauge: bar } = result(tile, feed);
  const dot = (_, place) => el("i", { class: [tile.seats.includes(place + 1) && "taken", tile.watched.includes(place + 1) && "watched"] });
  const node = frame(
    tile,
    feed,
    el("header", {}, el("h2", { class: "clip" }, tile.table), alertsBadge(tile, ({ open }) => open), compactState(tile, feed)),
    el("p", { class: "line" }, el("span", { class: "dots" }, Array.from({ length: tile.places }, dot)), figure),
    bar || el("span", { class: "gauge none" }),
  );
  const about = [tile.on_duty, tile.title, `Round ${tile.round}`, tile.pace && `${tile.pace} an hour`, offline(tile)[0]?.problem];
  node.title = about.filter(Boolean).join(" · ");
  return node;
}
