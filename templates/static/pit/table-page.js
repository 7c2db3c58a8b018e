// One table in the pit: its day, its seats, its recent rounds and the supervisor's actions. It shows no card.

import { seatPlayer } from "../desk/finder.js";
import { setWatch } from "../desk/watch.js";
import { get } from "../lib/api.js";
import { button, el } from "../lib/dom.js";
import { opensJournal, roundRuns } from "../lib/journal.js";
import { money, signedMoney } from "../lib/money.js";
import { clock, dateTime, duration } from "../lib/time.js";
import { alertsKey, topAlerts } from "./alert.js";
import { Feed } from "./feed.js";
import { bandText, besideTotals, runningWin, verdict } from "./luck.js";
import { needRow, needsOf } from "./needs.js";
import { badge, capital, count, facts, fill, grid, isSupervisor, isWatcher, modeBadge, playerUrl, plural, refresher, rounded, roundUrl, signed, stat } from "./parts.js";
import { tableActions } from "./table-actions.js";
import { dealerText, devices, felt, limitText, stateOf, takingsOf } from "./tile.js";

const RECHECK_MS = 15_000;
const MARKS = { win: "W", lose: "L", push: "P", fold: "F", void: "V" };
const FLAGS = { corrected: "warn", disputed: "warn", held: "info", paper: "info" };

const { table } = document.getElementById("table").dataset;
let view = null;
let history = null;

const amount = (round, value, show = signed) => (round.for_money ? show(value, { exact: true }) : `${count(value / 100)} chips`);

function totals(tile) {
  const today = takingsOf(tile);
  const named = (label) => (tile.mode === "live" ? capital(label) : `${capital(tile.mode)} ${label}`);
  const opens = (filters, total) => el("strong", {}, opensJournal({ today: 1, table, mode: tile.mode, ...filters }, total));
  if (!feed.latest.day.added_up) return stat("Today", "…", "Adding up the day’s rounds");
  return [
    stat(named("rounds today"), count(today.rounds), plural(today.hands, "hand")),
    stat("Pace", tile.pace ? count(tile.pace) : "–", "rounds an hour"),
    tile.for_money && stat(named("wagers"), opens({ total: "staked" }, money(today.staked)), "Every bet placed"),
    tile.for_money && !tile.banked && stat(named("rake"), opens({ game: "players", total: "house_win" }, money(today.rake)), "The players play each other"),
    tile.banked && stat(named("win"), opens({ game: "house", total: "house_win" }, signed(today.win)), today.deviation > 0 && verdict(today)),
    tile.banked && !tile.has_odds && stat("Expected at best play", "–", "This game’s odds are not known"),
    tile.has_odds && stat("Expected at best play", signedMoney(rounded(today.expected)), today.deviation > 0 && `Luck explains ${bandText(today)}${besideTotals(today)}`),
  ];
}

function chart(tile) {
  const key = (kind, text) => el("span", { class: ["key", kind] }, text);
  const keys = tile.has_odds && el("span", { class: "row muted" }, key("win", "House win"), key("expected", "Expected"), key("band", "Range of luck, about 95%"));
  const drawn = tile.for_money && history.running_win.at(-1)?.[0] > 0;
  const none = !tile.for_money ? "This table plays for play chips." : feed.latest.day.added_up ? "No round has finished today." : "Adding up…";
  return [
    el("header", { class: "panel-head" }, el("h2", {}, tile.banked ? "Running win today" : "Rake today"), keys),
    drawn ? runningWin(history.running_win, tile.has_odds) : el("p", { class: "empty" }, none),
  ];
}

/** A seat's hands, oldest first. Its sum is for the table's present mode and, if one is named, for the player there now. */
function seatRow(tile, seat) {
  const player = view.players[seat] ?? "";
  const hands = history.rounds
    .filter((round) => round.mode === tile.mode && round.for_money === tile.for_money && !round.withdrawn)
    .map((round) => ({ round, hand: round.seats.find((each) => each.seat === seat), own: !player || round.players[seat] === player }))
    .reverse();
  const own = hands.filter((each) => each.hand && each.own);
  const numbers = own.map(({ round }) => round.round);
  return { seat, player, hands, numbers, net: own.reduce((sum, { hand }) => sum + hand.net, 0), watched: tile.watched.includes(seat) };
}

function seatNet(tile, { seat, numbers, net }) {
  const filters = { table, rounds: roundRuns(table, numbers), seat, mode: tile.mode, total: "player_win" };
  return tile.for_money ? opensJournal(filters, amount(tile, net)) : amount(tile, net);
}

function mark({ round, hand, own }) {
  if (!hand) return el("span", {});
  const title = `Round ${round.round}: ${hand.outcome}, ${amount(round, hand.net, signedMoney)}${own ? "" : ", another player"}`;
  const kind = [hand.net > 0 ? "up" : hand.net < 0 && hand.outcome !== "fold" && "down", !own && "other"];
  return el("a", { class: kind, href: roundUrl(table, round.round), title, "aria-label": title, tabindex: -1 }, MARKS[hand.outcome] ?? hand.outcome[0].toUpperCase());
}

function seats(tile) {
  const rows = Array.from({ length: tile.places }, (_, place) => seatRow(tile, place + 1));
  const change = ({ seat, player }) => button(player ? "✎" : "Add", () => seatPlayer(view, seat), { class: "small quiet muted", "aria-label": `Player at seat ${seat}` });
  const name = (row) => el("span", { class: "player" }, row.player && el("a", { class: "clip", href: playerUrl(row.player), title: row.player }, row.player), isSupervisor ? change(row) : !row.player && "–");
  const watch = ({ seat, player, watched }) =>
    isWatcher ? button(watched ? "On watch" : "Watch", () => setWatch({ table, seat, player }, !watched), { class: "small", "aria-pressed": watched }) : watched && badge("warn", "On watch");
  const columns = [
    ["Seat", ({ seat }) => el("b", {}, seat)],
    ["Player", name],
    ["Recent hands, oldest first", ({ hands }) => el("div", { class: "marks" }, hands.map(mark)), "wide"],
    ["Hands", ({ numbers }) => numbers.length, "number"],
    ["Player’s net", (row) => row.numbers.length > 0 && seatNet(tile, row), "number"],
    ["", watch, "number"],
  ];
  return [el("h2", {}, "Seats"), grid(columns, rows, ({ seat }) => ({ "data-seat": seat }))];
}

function rounds(tile) {
  const flags = (round) => [round.status === "void" && badge("bad", round.withdrawn ? "Withdrawn" : "Void"), Object.entries(FLAGS).map(([flag, tone]) => round[flag] && badge(tone, capital(flag))), round.mode !== tile.mode && badge("info", capital(round.mode))];
  const time = (at_ms) => (at_ms < feed.latest.day.starts_ms ? dateTime(at_ms) : clock(at_ms));
  const opens = (round, total, shown) => (round.for_money ? opensJournal({ table, round: round.round, total }, shown) : shown);
  const columns = [
    ["Round", ({ round }) => el("a", { href: roundUrl(table, round) }, `Round ${round}`)],
    ["Began", (round) => (round.paper ? "–" : time(round.started_ms))],
    ["Ended", (round) => time(round.played_ms)],
    ["Dealer", (round) => round.dealer],
    ["", (round) => el("span", { class: "row" }, flags(round))],
    ["Seats", (round) => round.seats.length, "number"],
    ["Wagers", (round) => opens(round, "staked", amount(round, round.staked, money)), "number"],
    ["House", (round) => opens(round, "house_win", amount(round, round.house_net)), "number"],
  ];
  return history.rounds.length ? grid(columns, history.rounds) : el("p", { class: "empty" }, "No round has finished here yet.");
}

function comingLimit(tile, name) {
  const coming = tile.next_limits && limitText(tile, tile.next_limits[name]);
  return coming && coming !== limitText(tile, tile.limits[name]) && [" ", badge("info", `${coming} from the next round`)];
}

function now(tile) {
  return [
    el("h2", {}, `Round ${count(tile.round)}`),
    felt(tile),
    facts([
      ["Dealer", dealerText(tile)],
      ...Object.entries(tile.limits ?? {}).map(([name, limit]) => [tile.wagers[name], [limitText(tile, limit), comingLimit(tile, name)]]),
      ["Devices", el("span", { class: "row" }, devices(tile))],
      ["Last event", `${duration(feed.now_ms - tile.changed_ms)} ago`],
    ]),
    isSupervisor && !tile.out_of_service && tableActions(tile, view.allowed),
  ];
}

function draw() {
  const tile = feed.tiles.get(table);
  if (!tile || !view) return;
  fill("badges", badge(...stateOf(tile)), modeBadge(tile.mode));
  fill("waiting", needsOf(tile).map((need) => needRow(need, feed.now_ms)));
  fill("totals", totals(tile));
  fill("now", now(tile));
  refreshAlerts(alertsKey(feed));
  refreshHistory(JSON.stringify([tile.round, tile.mode, tile.takings, Math.floor(feed.latest.now_ms / RECHECK_MS)]));
  if (!history) return;
  fill("chart", chart(tile));
  fill("seats", seats(tile));
  fill("rounds", rounds(tile));
}

const refreshAlerts = topAlerts(table);
const refreshHistory = refresher(async () => {
  history = await get(`/api/pit/tables/${encodeURIComponent(table)}`);
  draw();
});
const feed = new Feed(draw, [table], () => feed.socket.emit("watch", { table }));
feed.socket.on("table", (latest) => (view = latest));

document.getElementById("go-to-round").onsubmit = (event) => {
  event.preventDefault();
  location.assign(roundUrl(table, event.target.elements.round.valueAsNumber));
};
