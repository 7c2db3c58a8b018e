// One person's file, under all of their pseudonyms. It shows no card.

import { get } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { opensJournal } from "../lib/journal.js";
import { money, signedMoney } from "../lib/money.js";
import { clock, dateTime } from "../lib/time.js";
import { AlertCard } from "../pit/alert.js";
import { keepFresh } from "../pit/feed.js";
import { bandText, runningWin, verdict } from "../pit/luck.js";
import { badge, count, grid, isWatcher, modeBadge, plural, rounded, signed, stat } from "../pit/parts.js";
import { openCase } from "./case-form.js";
import { PLAYERS } from "./finder.js";
import { Identity } from "./identity.js";
import { ErasableNote } from "./note.js";
import { Action, CaseList, Panel, show, Whereabouts } from "./parts.js";
import { setWatch } from "./watch.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Figures, Group, Play, PlayerFile, Sitting, Watch } from "./types.js" */

const player = new URLSearchParams(location.search).get("player") ?? "";
const RELOAD_MS = 10_000;
const VISITS_CHARTED = 30;

/** @param {Figures} figures */
function timePlayed({ played_ms }) {
  const minutes = Math.round(played_ms / 60_000);
  return minutes < 60 ? `${minutes || "<1"} min` : `${count(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

/** @param {Figures} figures */
const averageWager = ({ wagered, house_hands }) => house_hands && Math.round(wagered / house_hands);

/** @param {Figures} figures */
const playedBest = ({ best, judged }) => (judged ? `${Math.floor((100 * best) / judged)}%` : "–");

/** @param {Record<string, string>} filters */
const roundsUrl = (filters) => `/audit?${new URLSearchParams({ player, ...filters })}`;

/** @param {number} win @param {Record<string, string | null>} filters */
const winOpening = (win, filters) => opensJournal({ player, total: "player_win", "as-exported": "yes", ...filters }, signed(win));

/** @param {{play: Play}} props */
function Totals({ play: { total, first_ms, mode } }) {
  const luck = { ...total, deviation: Math.sqrt(total.variance) };
  const hasOdds = !total.without_odds;
  const againstHouse = [
    stat("Average wager", money(averageWager(total)), "Placed before the deal"),
    stat("Player’s win", html`<strong>${winOpening(total.win, { mode, game: "house" })}</strong>`, hasOdds && verdict(luck)),
    hasOdds
      ? stat("Expected at best play", signedMoney(rounded(total.expected)), html`Luck explains <span class="nowrap">${bandText(luck)}</span>`)
      : stat("Expected at best play", "–", `The odds of ${plural(total.without_odds, "hand")} are not known`),
    stat("Played best", playedBest(total), `Of ${plural(total.judged, "hand")}. The rest gave up ${money(rounded(total.given_up))}`),
  ];
  return html`<div class="stats" id="totals">
    ${stat("Visits", count(total.visits), first_ms ? `Since ${dateTime(first_ms).split(",")[0]}` : "")}
    ${stat("Time played", timePlayed(total), plural(total.hands, "hand"))}
    ${total.house_hands > 0 && againstHouse}
    ${total.win_from_players !== 0 && stat("Win from other players", html`<strong>${winOpening(total.win_from_players, { mode, game: "players" })}</strong>`, "After the rake")}
  </div>`;
}

/** @param {{visits: Group[]}} props */
function WagerBars({ visits }) {
  const shown = visits.filter(averageWager).slice(-VISITS_CHARTED);
  const most = Math.max(...shown.map(averageWager));
  const bar = (/** @type {Group} */ visit) =>
    html`<i key=${visit.name} style=${{ height: `${(100 * averageWager(visit)) / most}%` }} title=${`${visit.name}: ${money(averageWager(visit))}`} />`;
  return html`<div class="bars" role="img" aria-label=${`The average wager at each of ${plural(shown.length, "visit")}, up to ${money(most)}`}>${shown.map(bar)}</div>
    <small class="row spread muted"><span>${shown[0].name}</span><span>Highest ${money(most)}</span><span>${shown.at(-1)?.name}</span></small>`;
}

/** @param {Figures} figures @param {Record<string, string | null> | null} filters */
const winOf = ({ win, win_from_players }, filters) => (filters ? winOpening(win + win_from_players, filters) : signed(win + win_from_players));

/**
 * @template {Figures} Row
 * @param {(row: Row) => Record<string, string | null> | null} filtersOf what a row's win opens in the journal, if anything
 * @returns {[string, (row: Row) => Children, string][]}
 */
const figureColumns = (filtersOf) => [
  ["Hands", ({ hands }) => count(hands), "number"],
  ["Avg wager", (figures) => figures.house_hands > 0 && money(averageWager(figures)), "number"],
  ["Win", (row) => winOf(row, filtersOf(row)), "number"],
  ["Expected", ({ house_hands, without_odds, expected }) => house_hands > 0 && (without_odds ? "–" : signedMoney(rounded(expected))), "number"],
  ["Played best", playedBest, "number"],
];

/** @param {{title: string, filter: string, groups: Group[], mode: string}} props */
function Groups({ title, filter, groups, mode }) {
  const link = (/** @type {Group} */ { name }) => (name ? html`<a href=${roundsUrl({ [filter]: name, mode })}>${name}</a>` : "Not named");
  const figures = figureColumns((/** @type {Group} */ { name }) => (name ? { [filter]: name, mode } : null));
  return html`<${Panel} title=${`By ${filter}`}>${grid([[title, link], ...figures], groups)}<//>`;
}

/** @param {{play: Play}} props */
function Sittings({ play: { sittings, total, mode } }) {
  /** @type {[string, (sitting: Sitting) => Children, string?][]} */
  const columns = [
    ["When", ({ started_ms, ended_ms }) => `${dateTime(started_ms, { seconds: false })} to ${clock(ended_ms, { seconds: false })}`, "nowrap"],
    ["Table", ({ table, seats, game }) => html`<span title=${game}>${table}, seat ${seats.join(", ")}</span>`, "nowrap"],
    ["Rounds", ({ table, day, first_round, last_round }) => html`<a href=${roundsUrl({ table, from: day, to: day, mode: String(mode) })}>${first_round} to ${last_round}</a>`, "nowrap"],
    ["Time", timePlayed, "number"],
    ...figureColumns((/** @type {Sitting} */ { table, day }) => ({ table, from: day, to: day, mode })),
  ];
  const more = total.sittings > sittings.length && html`<small class="muted">The latest ${sittings.length} of ${count(total.sittings)}</small>`;
  return html`<${Panel} title="Visits, by table" id="sittings" actions=${more}>${grid(columns, sittings)}<//>`;
}

/** @param {{play: Play}} props */
function Played({ play }) {
  const hasOdds = !play.total.without_odds;
  const keys = Object.entries({ win: "Player’s win", expected: "Expected", band: "Range of luck, about 95%" });
  const key = html`<span class="row muted">${keys.map(([kind, text]) => html`<span class=${["key", kind]}>${text}</span>`)}</span>`;
  return html`${play.running_win.length > 0 && html`<${Panel} title="Running win" actions=${hasOdds && key}>${runningWin(play.running_win, hasOdds, "player", "hand")}<//>`}
    <${Sittings} play=${play} />
    <${Groups} title="Table" filter="table" groups=${play.tables} mode=${play.mode} />
    <${Groups} title="Dealer" filter="dealer" groups=${play.dealers} mode=${play.mode} />`;
}

/** @param {Watch} watch */
const reasonFor = ({ erasable }) => erasable && html`<${ErasableNote} note=${erasable} changed=${refresh} />`;

/** @param {{watches: Watch[]}} props */
const EarlierWatches = ({ watches }) =>
  html`<${Panel} title="Earlier watches" id="earlier-watches">
    ${watches.map((watch) => html`<div class="entry" key=${watch.erasable?.id}><small>${watch.by}, ${dateTime(watch.time_ms)}</small><p>${reasonFor(watch)}</p></div>`)}
  <//>`;

/** @param {{file: PlayerFile}} props */
function Page({ file }) {
  const { name, watch, earlier_watches, play, alerts, cases } = file;
  const actions = html`<${Action} label=${watch ? "End the watch" : "Watch"} run=${() => setWatch({ player }, !watch).then(refresh)} />
    <${Action} label="Open a case" run=${() => openCase({ players: [player] })} />`;
  return html`<div class="page-head">
      <h1 class="typed">${name || player}</h1>
      ${name && html`<p>${player}</p>`}
      <span class="row" id="badges">${watch && badge("warn", "On watch")}<${Whereabouts} known=${file} />${modeBadge(play.mode)}</span>
      <div class="actions no-print">${isWatcher && actions}${play.mode && html`<a class="button" href=${roundsUrl({ mode: play.mode })}>Rounds</a>`}</div>
    </div>
    ${watch && html`<p class="notice warn">Put on watch by ${watch.by}, ${dateTime(watch.time_ms)}. ${reasonFor(watch)}</p>`}
    ${play.held_back && html`<p class="notice info">The latest rounds are left out until the delay on unturned cards has passed.</p>`}
    ${play.mode && html`<${Totals} play=${play} />`}
    <div class="floor wide-aside">
      <div class="stack">
        ${play.mode ? html`<${Played} play=${play} />` : html`<div class="panel empty">No finished hand is on record for ${player}.</div>`}
        <${Panel} title="Cases" id="cases"><${CaseList} cases=${cases} /><//>
      </div>
      <aside class="stack">
        <${Identity} file=${file} changed=${refresh} />
        ${earlier_watches.length > 0 && html`<${EarlierWatches} watches=${earlier_watches} />`}
        ${play.visits.filter(averageWager).length > 1 && html`<${Panel} title="Average wager, by visit"><${WagerBars} visits=${play.visits} /><//>`}
        <div class="stack" id="alerts">
          ${alerts.map((alert) => html`<${AlertCard} key=${alert.id} alert=${alert} changed=${refresh} />`)}
          ${!alerts.length && html`<${Panel} title="Alerts"><p class="calm">None.</p><//>`}
        </div>
      </aside>
    </div>`;
}

const refresh = keepFresh(async () => show(player, html`<${Page} file=${await get(`${PLAYERS}?${new URLSearchParams({ player })}`)} />`), RELOAD_MS);
