// A win against the range that luck explains: 95% of results at best play, by the normal approximation.

import { el, svg } from "../lib/dom.js";
import { money, signedMoney } from "../lib/money.js";
import { clock, dateTime } from "../lib/time.js";
import { plural, rounded } from "./parts.js";

const DEVIATIONS = 1.96;
const DAY_MS = 25 * 3_600_000;
const GAUGE_DEVIATIONS = 3.5;
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [900, 270, 66, 14, 10, 26];

export const NO_TAKINGS = { rounds: 0, hands: 0, staked: 0, win: 0, rake: 0, totals_alone: 0, expected: 0, deviation: 0 };

const bandOf = (expected, deviation) => [expected - DEVIATIONS * deviation, expected + DEVIATIONS * deviation];

export const bandText = ({ expected, deviation }) => bandOf(expected, deviation).map((edge) => signedMoney(rounded(edge))).join(" to ");

const distance = ({ win, totals_alone, expected, deviation }) => (deviation ? (win - totals_alone - expected) / deviation : 0);

export const besideTotals = ({ totals_alone }) => (totals_alone ? `, apart from ${signedMoney(totals_alone)} on paper` : "");

export function verdict(takings) {
  const far = distance(takings);
  return Math.abs(far) <= DEVIATIONS ? "Within the range of luck" : `${far > 0 ? "Above" : "Below"} the range of luck`;
}

/** Tables are independent, so their variances add. */
export function sumOf(all) {
  const sum = (key) => all.reduce((total, takings) => total + takings[key], 0);
  const sums = Object.fromEntries(Object.keys(NO_TAKINGS).map((key) => [key, sum(key)]));
  return { ...sums, deviation: Math.hypot(...all.map(({ deviation }) => deviation)) };
}

export function gauge(takings) {
  const far = distance(takings);
  const share = (deviations) => `${(50 + (50 * Math.max(-1, Math.min(1, deviations / GAUGE_DEVIATIONS)))).toFixed(1)}%`;
  const label = takings.deviation ? `${verdict(takings)}, ${bandText(takings)}` : "No rounds yet";
  const style = { "--at": share(far), "--edge": share(-DEVIATIONS) };
  const kind = ["gauge", !takings.deviation && "unused", Math.abs(far) > DEVIATIONS && "outside"];
  return el("span", { class: kind, role: "img", "aria-label": label, title: label, style });
}

function ticks(low, high) {
  const rough = Math.max(100, (high - low) / 5);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((times) => times * power >= rough) * power;
  const [first, last] = [Math.floor(low / step), Math.max(1, Math.ceil(high / step))];
  return Array.from({ length: last - first + 1 }, (_, place) => (first + place) * step);
}

/** `series` has a point for some of the rounds or hands: `[rounds, time_ms, win, expected, deviation]`. */
export function runningWin(series, hasOdds, whose = "house", step = "round") {
  const played = series.map(([rounds, at_ms, win, expected, deviation]) => ({ rounds, at_ms, win, expected, band: bandOf(expected, deviation) }));
  const points = [{ rounds: 0, win: 0, expected: 0, band: [0, 0] }, ...played];
  const amounts = points.flatMap(({ win, band }) => [win, ...band]);
  const levels = ticks(Math.min(...amounts), Math.max(...amounts));
  const last = points.at(-1);
  const x = (rounds) => LEFT + ((WIDTH - LEFT - RIGHT) * rounds) / last.rounds;
  const y = (amount) => TOP + ((HEIGHT - TOP - BOTTOM) * (levels.at(-1) - amount)) / (levels.at(-1) - levels[0]);
  const trace = (amountOf, along = points) => along.map((point) => `${x(point.rounds).toFixed(1)},${y(amountOf(point)).toFixed(1)}`).join(" ");
  const level = (amount) => [
    svg("line", { class: amount ? "level" : "zero", x1: LEFT, x2: WIDTH - RIGHT, y1: y(amount), y2: y(amount) }),
    svg("text", { x: LEFT - 8, y: y(amount) + 4, "text-anchor": "end" }, money(amount)),
  ];
  const timed = new Set([1, 2, 3, 4, 5, 6].map((sixth) => played[Math.ceil((played.length * sixth) / 6) - 1]));
  const isOneDay = last.at_ms - played[0].at_ms <= DAY_MS;
  const time = (point) =>
    svg("text", { x: x(point.rounds), y: HEIGHT - 6, "text-anchor": point === last ? "end" : "middle" }, isOneDay ? clock(point.at_ms).slice(0, 5) : dateTime(point.at_ms).split(",")[0]);
  const label = `The ${whose}’s running win: ${signedMoney(last.win)} after ${plural(last.rounds, step)}`;
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    hasOdds && svg("polygon", { class: "band", points: `${trace(({ band }) => band[1])} ${trace(({ band }) => band[0], [...points].reverse())}` }),
    levels.map(level),
    [...timed].map(time),
    hasOdds && svg("polyline", { class: "expected", points: trace(({ expected }) => expected) }),
    svg("polyline", { class: "win", points: trace(({ win }) => win) }),
    svg("circle", { cx: x(last.rounds), cy: y(last.win), r: 4 }),
  );
}
