// A table's chip sessions: the counts, and each closed session against its rounds.

import { inShort } from "../adjustments/words.js";
import { get, tablePath } from "../lib/api.js";
import { button, el } from "../lib/dom.js";
import { opensJournal } from "../lib/journal.js";
import { money } from "../lib/money.js";
import { clock, dateTime } from "../lib/time.js";
import { chipsPath, differenceBadge, enterCount, KINDS } from "./count-form.js";
import { keepFresh } from "./feed.js";
import { badge, chipsUrl, fill, grid, isSupervisor, modeBadge, plural } from "./parts.js";

const { table } = document.getElementById("table").dataset;
const MOVEMENTS = ["fill", "credit", "paid_out", "taken_in"];
const SHOWN_SESSIONS = 6;

const exact = (amount) => money(amount, { exact: true });
let sessions = [];
let isLatest = true;
let open = [];

// What is still listed at the table, which a closer would leave out of this tray.
function cautions() {
  const listed = (status) => open.filter((each) => each.for_money && each.status === status).map(inShort).join(" ");
  return [
    listed("made") && `Chips are still to be moved. ${listed("made")} If they have moved, tick them off before this count: they count in the tray that is open when they are ticked off.`,
    listed("pending") && `This waits for approval, and counts nowhere yet. ${listed("pending")}`,
  ].filter(Boolean);
}

async function enter(kind, session, options) {
  const used = sessions.flatMap(({ counts }) => counts.filter((each) => each.kind !== "drop").flatMap(({ chips }) => chips.map(([value]) => value)));
  const closesTheTray = kind === "closer" && session.is_open;
  const isPast = session && !session.is_open && !session.closed_ms;
  const leavesThePage = kind === "drop" && sessions.findIndex(({ id }) => id === session.id) >= SHOWN_SESSIONS;
  const entered = await enterCount(table, { kind, session: session?.id }, { used, cautions: closesTheTray ? cautions() : [], isPast, ...options });
  if (entered && leavesThePage) location.assign(chipsUrl(table, session.id));
  else if (entered && !session && !isLatest) location.assign(chipsUrl(table));
  else refresh();
}

function standing({ is_open, closed_ms, provisional, difference, spans_lost_time }) {
  if (!closed_ms) return is_open ? badge("good", "Open") : badge("warn", "Closer to enter");
  if (difference && spans_lost_time) return badge("warn", "Records were lost");
  return provisional ? badge("warn", "Provisional until the drop") : differenceBadge(difference);
}

function notes({ written_off, shared_totals, spans_lost_time }) {
  return [
    spans_lost_time && "A restore lost part of this session, so a difference shows nothing against its dealers. Enter the lost counts from their slips, and the lost play under Paper.",
    written_off > 0 && `Of the mispays, ${exact(written_off)} that was overpaid is written off, at the house’s loss.`,
    written_off < 0 && `Of the mispays, ${exact(-written_off)} that was underpaid is written off, and stays with the house.`,
    shared_totals !== 0 && `Totals from paper with a win of ${exact(shared_totals)} run over this session and another, so they count in neither. Under Paper, correct them to one session, and enter the rest.`,
  ].map((note) => note && el("p", { class: "muted" }, note));
}

function sums(session) {
  const total = (kind) => session.totals[kind] ?? 0;
  const figure = (amount, filters) => (amount === null ? "Not counted" : opensJournal({ session: session.id, ...filters }, exact(amount)));
  const line = (label, amount, filters, kind) => el("tr", { class: kind }, el("td", {}, label), el("td", { class: "number" }, figure(amount, filters)));
  const ifAny = (label, amount, filters) => amount !== 0 && line(label, amount, filters);
  const ofCounts = (kind) => ({ kind, total: "counted_win" });
  const { provisional, last_round, first_round } = session;
  // A paper round may be numbered in one session and count in another.
  const inOrder = session.rounds > 0 && !session.paper_rounds && session.rounds === last_round - first_round + 1;
  const span = !inOrder ? "" : session.rounds > 1 ? ` (${first_round} to ${last_round})` : ` (round ${first_round})`;
  const counted = [
    line("Closer", total("closer"), ofCounts("closer")),
    line("Credits", total("credit"), ofCounts("credit")),
    line("Drop", provisional ? null : total("drop"), ofCounts("drop")),
    line("Opener", -total("opener"), ofCounts("opener")),
    line("Fills", -total("fill"), ofCounts("fill")),
    line(provisional ? "Counted win, without the drop" : "Counted win", session.counted_win, { total: "counted_win" }, "sum"),
  ];
  const recorded = [
    line(`Due from ${plural(session.rounds, "round")}${span}${session.paper_rounds ? `, ${session.paper_rounds} from paper` : ""}`, session.rounds_win - session.paper_totals, { play: "rounds", total: "house_win" }),
    ifAny("Totals from paper, with no hands", session.paper_totals, { play: "totals", total: "house_win" }),
    ifAny("Mispays on record", session.mispaid, { kind: "due,paid,mispaid", total: "mispaid" }),
    ifAny("Recovered, less repaid", session.made_good, { kind: "made_good", total: "recorded_win" }),
    ifAny("Taken in, less paid out", total("taken_in") - total("paid_out"), { kind: "taken_in,paid_out", total: "recorded_win" }),
    line("Recorded win", session.recorded_win, { total: "recorded_win" }, "sum"),
    !provisional && line("Difference", session.difference, { total: "difference" }, ["sum", session.difference ? "loss" : "gain"]),
  ];
  return el("div", {}, el("table", { class: "sums" }, el("tbody", {}, counted, recorded)), notes(session));
}

function counts(session) {
  const columns = [
    ["Time", ({ time_ms, entered_ms }) => [el("span", { title: dateTime(time_ms) }, clock(time_ms)), entered_ms && el("small", { class: "typed" }, `Entered ${dateTime(entered_ms)}`)]],
    ["Count", (each) => [el("b", {}, KINDS[each.kind][0]), each.slip && `, slip ${each.slip}`, each.replaces && ", corrected", each.reason && el("small", { class: "typed" }, each.reason)]],
    ["Chips", ({ chips }) => chips.map(([value, number]) => `${number}\u00a0×\u00a0${money(value)}`).join(", ") || "None"],
    ["Entered, confirmed", (each) => `${each.by}, ${each.confirmed_by}`],
    ["Amount", ({ amount }) => exact(amount), "number"],
    ["", (each) => isSupervisor && each.standing && button("Correct", () => enter(each.kind, session, { replaced: each }), { class: "small" }), "number"],
  ];
  return el("div", { class: "scroll" }, grid(columns, session.counts, (each) => ({ class: !each.standing && "replaced" })));
}

function actions(session) {
  const late = Boolean(session.closed_ms);
  const offer = (kind, attributes) => button(KINDS[kind][0], () => enter(kind, session), attributes);
  if (!late) return [MOVEMENTS.map((kind) => offer(kind)), offer("closer", { class: "primary" })];
  const slip = (kind) => button(`Late ${KINDS[kind][0].toLowerCase()}`, () => enter(kind, session, { late }));
  return [MOVEMENTS.map(slip), session.provisional && offer("drop", { class: "primary" })];
}

const panel = (session) =>
  el(
    "section",
    { class: "panel session" },
    el(
      "header",
      { class: "panel-head" },
      el("span", { class: "row" }, el("h2", {}, dateTime(session.opened_ms), session.closed_ms && ` to ${dateTime(session.closed_ms)}`), standing(session), modeBadge(session.mode)),
      isSupervisor && el("span", { class: "row" }, actions(session)),
    ),
    el("div", { class: session.closed_ms && "reckoning" }, counts(session), session.closed_ms && sums(session)),
  );

const refresh = keepFresh(async () => {
  const [page, view] = await Promise.all([get(chipsPath(table) + location.search), get(tablePath(table))]);
  [sessions, isLatest, open] = [page.sessions, page.is_latest, view.adjustments];
  const mayOpen = isLatest && !sessions[0]?.is_open;
  const missed = sessions.length > 0 && button("Missed session", () => enter("opener", undefined, { isPast: true }));
  const link = (label, session) => el("a", { class: "button", href: chipsUrl(table, session) }, label);
  document.getElementById("adding-up")?.remove();
  fill("open", isSupervisor && [missed, mayOpen && button("Opener", () => enter("opener"), { class: "primary" })]);
  fill(
    "sessions",
    !isLatest && el("p", { class: "row no-print" }, link("Latest sessions")),
    sessions.length ? sessions.map(panel) : el("div", { class: "panel empty" }, "No chips have been counted here. Counting is optional, and starts with an opener."),
    page.earlier && el("p", { class: "row no-print" }, link("Earlier sessions", page.earlier)),
  );
});
