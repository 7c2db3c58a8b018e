// A table's chip sessions: the counts, and each closed session against its rounds.

import { inShort } from "../adjustments/words.js";
import { get, tablePath } from "../lib/api.js";
import { button, el } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { clock, dateTime } from "../lib/time.js";
import { chipsPath, differenceBadge, enterCount, KINDS } from "./count-form.js";
import { keepFresh } from "./feed.js";
import { badge, fill, grid, isSupervisor, modeBadge, plural } from "./parts.js";

const { table } = document.getElementById("table").dataset;
const MOVEMENTS = ["fill", "credit", "paid_out", "taken_in"];

const exact = (amount) => money(amount, { exact: true });
let sessions = [];
let open = [];

async function enter(kind, session, options) {
  const used = sessions.flatMap(({ counts }) => counts.filter((each) => each.kind !== "drop").flatMap(({ chips }) => chips.map(([value]) => value)));
  const caution = kind === "closer" && open.length > 0 && `Deal with this first, or the tray will not agree. ${open.map(inShort).join(" ")}`;
  await enterCount(table, { kind, session: session?.id }, { used, caution, ...options });
  refresh();
}

function standing({ closed_ms, provisional, difference }) {
  if (!closed_ms) return badge("good", "Open");
  return provisional ? badge("warn", "Provisional until the drop") : differenceBadge(difference);
}

function sums(session) {
  const total = (kind) => session.totals[kind] ?? 0;
  const line = (label, amount, kind) => el("tr", { class: kind }, el("td", {}, label), el("td", { class: "number" }, amount === null ? "Not counted" : exact(amount)));
  const ifAny = (label, amount) => amount !== 0 && line(label, amount);
  const { provisional, last_round, first_round } = session;
  // A paper round may be numbered in one session and count in another.
  const inOrder = session.rounds > 0 && session.rounds === last_round - first_round + 1;
  const span = !inOrder ? "" : session.rounds > 1 ? ` (${first_round} to ${last_round})` : ` (round ${first_round})`;
  const counted = [
    line("Closer", total("closer")),
    line("Credits", total("credit")),
    line("Drop", provisional ? null : total("drop")),
    line("Opener", -total("opener")),
    line("Fills", -total("fill")),
    line(provisional ? "Counted win, without the drop" : "Counted win", session.counted_win, "sum"),
  ];
  const recorded = [
    line(`Due from ${plural(session.rounds, "round")}${span}`, session.rounds_win - session.paper_totals),
    ifAny("Totals from paper, with no hands", session.paper_totals),
    ifAny("Mispays on record", session.mispaid),
    ifAny("Recovered, less repaid", session.made_good),
    ifAny("Taken in, less paid out", total("taken_in") - total("paid_out")),
    line("Recorded win", session.recorded_win, "sum"),
    !provisional && line("Difference", session.difference, ["sum", session.difference ? "loss" : "gain"]),
  ];
  const writtenOff = session.written_off > 0 && el("p", { class: "muted" }, `Of the mispays, ${exact(session.written_off)} was written off.`);
  return el("div", {}, el("table", { class: "sums" }, el("tbody", {}, counted, recorded)), writtenOff);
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
  const slip = (kind) => button(`Late ${kind}`, () => enter(kind, session, { late }));
  return [slip("fill"), slip("credit"), session.provisional && offer("drop", { class: "primary" })];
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
  [{ sessions }, { adjustments: open }] = await Promise.all([get(chipsPath(table)), get(tablePath(table))]);
  const isOpen = sessions.length > 0 && !sessions[0].closed_ms;
  document.getElementById("adding-up")?.remove();
  fill("open", isSupervisor && !isOpen && button("Opener", () => enter("opener"), { class: "primary" }));
  fill("sessions", sessions.length ? sessions.map(panel) : el("div", { class: "panel empty" }, "No chips have been counted here. Counting is optional, and starts with an opener."));
});
