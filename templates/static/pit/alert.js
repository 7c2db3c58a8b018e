// An alert with its repeats, and the form that acknowledges it.

import { ApiError, command, get, postOnce } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { clock, dateTime, duration } from "../lib/time.js";
import { badge, capital, chipsUrl, fill, isSupervisor, isWatcher, modeBadge, noteField, plural, refresher, roundUrl, tableUrl } from "./parts.js";
import { SEVERITY_TONES } from "./tile.js";

const WATCHABLE = ["worth_watching", "knows_draw_card", "knows_dealer_hand", "improbable_win"];
const RECHECK_MS = 10_000;
const TOP = 5;

function acknowledge(alert, done) {
  async function submit({ note }) {
    await postOnce("/api/pit/acknowledgements", { alert: alert.id, note });
    done();
  }
  const repeats = alert.count > 1 && el("p", { class: "muted" }, `This closes all ${alert.count} repeats. A later one opens it again.`);
  return openDialog({
    title: [alert.title, alert.table].filter(Boolean).join(" at "),
    confirm: "Acknowledge",
    body: () => [el("p", { class: ["notice", SEVERITY_TONES[alert.severity]] }, alert.message), repeats, noteField("Note", "What you found, and what you did")],
    submit,
  });
}

function watch({ table, seat, player }) {
  return openDialog({
    title: `Put seat ${seat} at ${table} on watch`,
    confirm: "Put on watch",
    body: () => el("p", {}, "The dealer will be asked for every discard at this seat, which shows far sooner whether its player sees a card."),
    submit: async () => {
      const { players } = await get(`/api/tables/${encodeURIComponent(table)}`);
      if (player && players[seat] !== player) throw new ApiError(409, "player_left", `${player} has left seat ${seat}.`);
      return command(table, { type: "watch_seat", seat });
    },
  });
}

const roundLink = (table, { round, round_over }) =>
  round && (round_over ? el("a", { href: roundUrl(table, round) }, `Round ${round}`) : el("span", {}, `Round ${round}, in play`));

function place(alert) {
  const { table, seat, player, kind } = alert;
  return [
    table && el("a", { href: tableUrl(table) }, table),
    roundLink(table, alert),
    kind === "tray_difference" && el("a", { href: chipsUrl(table) }, "Counts"),
    seat && el("span", {}, `Seat ${seat}`),
    player && el("span", {}, player),
  ];
}

export function alertCard(alert, now_ms, changed) {
  const { table, earlier } = alert;
  const repeat = (each) =>
    el("li", {}, el("p", { class: "where" }, el("span", {}, dateTime(each.time_ms)), roundLink(table, each)), each.message, " ", each.evidence);
  const unlisted = alert.count - 1 - earlier.length;
  return el(
    "article",
    { class: ["panel alert", SEVERITY_TONES[alert.severity]], "data-kind": alert.kind },
    el(
      "div",
      { class: "stack" },
      el("header", { class: "row" }, el("h2", {}, alert.title), badge(SEVERITY_TONES[alert.severity], capital(alert.severity)), alert.count > 1 && badge("", `${alert.count} times`), modeBadge(alert.mode)),
      el("p", { class: "where" }, place(alert), el("span", {}, `${dateTime(alert.time_ms)} (${duration(now_ms - alert.time_ms)} ago)`)),
      el("p", {}, alert.message),
      alert.evidence && el("p", { class: "evidence" }, alert.evidence),
      earlier.length > 0 && repeats(alert, earlier.map(repeat), unlisted > 0 && el("li", {}, `And ${unlisted} more since ${dateTime(alert.first_ms)}.`)),
    ),
    isWatcher &&
      el(
        "div",
        { class: "stack" },
        button("Acknowledge", () => acknowledge(alert, changed), { class: "primary" }),
        isSupervisor && alert.seat && WATCHABLE.includes(alert.kind) && button("Watch the seat", () => watch(alert)),
      ),
  );
}

const unfolded = new Set();

/** Which lists are open is kept here, since the queue's order can change under them. */
function repeats(alert, ...items) {
  const key = [alert.kind, alert.table, alert.first_ms].join();
  const onclick = () => unfolded.delete(key) || unfolded.add(key);
  return el("details", { open: unfolded.has(key) }, el("summary", { onclick }, plural(alert.count - 1, "earlier repeat")), el("ul", {}, items));
}

/** Evidence can become visible with time alone, so alerts are fetched every so often as well as on a change. */
export const alertsKey = (feed) => `${feed.latest.alerts.version} ${Math.floor(feed.latest.now_ms / RECHECK_MS)}`;

/** Gives the function that keeps the panel `top-alerts` up to date, for one table or for all. */
export function topAlerts(table = null) {
  const query = table ? `table=${encodeURIComponent(table)}` : "";
  const brief = (alert) =>
    el(
      "div",
      { class: ["need", SEVERITY_TONES[alert.severity]], "data-kind": alert.kind },
      el(
        "div",
        {},
        el("b", {}, alert.title, alert.count > 1 && ` ×${alert.count}`),
        el("small", {}, clock(alert.time_ms)),
        el("p", { class: "where" }, place(alert), alert.mode === "practice" && modeBadge(alert.mode)),
        el("p", { title: alert.message }, alert.message),
      ),
    );
  return refresher(async () => {
    const { alerts, open } = await get(`/api/alerts?limit=${TOP}&${query}`);
    const link = el("a", { href: table ? `/alerts?${query}` : "/alerts" }, open ? `${open} open` : "History");
    fill("top-alerts", el("header", { class: "panel-head" }, el("h2", {}, "Alerts"), link), alerts.map(brief), !open && el("p", { class: "calm" }, "No open alerts."));
  });
}
