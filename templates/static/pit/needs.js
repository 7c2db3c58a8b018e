// What waits for a supervisor at a table, and the buttons that deal with it.

import { approvePayout } from "../adjustments/forms.js";
import { showOpen } from "../adjustments/open.js";
import { couldBeMe } from "../adjustments/signing.js";
import { bringBack } from "../adjustments/way-back.js";
import { amountOf, inShort } from "../adjustments/words.js";
import { command } from "../lib/api.js";
import { deviceName } from "../lib/devices.js";
import { button, el } from "../lib/dom.js";
import { duration } from "../lib/time.js";
import { attempt, isSupervisor, me } from "./parts.js";

const payouts = (tile) => Object.entries(tile.approval).map(([seat, toPay]) => (toPay > 0 ? `Pay ${amountOf(tile, toPay)} to seat ${seat}.` : `A ruling at seat ${seat}.`)).join(" ");

const approve = ({ table, round }) => attempt(`The payout at ${table}`, () => approvePayout(table, round));

/** A payout that has one of its two signatures is listed with the pending adjustments instead. */
function payoutApproval(tile) {
  const isSigned = tile.adjustments.some(({ kind, status, round }) => kind === "payout" && status === "pending" && round === tile.round);
  if (isSigned || Object.keys(tile.approval).length === 0) return false;
  const isBarred = couldBeMe(tile.not_by);
  const why = tile.not_by.includes(me) ? "You took part" : "Your login is not confirmed";
  const text = isBarred ? `${why}, so another supervisor must approve. ${payouts(tile)}` : payouts(tile);
  return { tone: "warn", label: "Approval", text, since_ms: tile.since_ms.approval, action: () => button(isBarred ? "Ask another" : "Approve", () => approve(tile)) };
}

/** One need for all that is pending at a table, and one for all its chips to move. */
function adjustments(tile, status, label) {
  const open = tile.adjustments.filter((each) => each.status === status);
  const action = () => button("Open", () => attempt(tile.table, () => showOpen(tile.table)));
  return open.length > 0 && { tone: "warn", label, text: open.map(inShort).join(" "), since_ms: open[0].time_ms, action };
}

const answer = ({ table }) => attempt(`The call at ${table}`, () => command(table, { type: "answer_call" }));

/** While a setting aside waits for its second signature, that is listed instead. */
function wayBack(tile) {
  const isAsked = tile.adjustments.some(({ kind, status }) => kind === "set_aside" && status === "pending");
  if (!tile.out_of_service || tile.settings_at_fault || isAsked) return undefined;
  return () => button("Try again", () => attempt(tile.table, () => bringBack(tile.table)));
}

const faultLabel = (tile) => (tile.settings_at_fault ? "Closed for its settings" : tile.out_of_service ? "Out of service" : "Not recording");

export const offline = (tile) => (tile.status === "closed" ? [] : tile.devices.filter(({ status }) => status !== "online"));

/** Gravest first. Each is `{rank, tone, label, text, since_ms, action}`. */
export function needsOf(tile) {
  const toTablet = () => el("a", { class: "button", href: `/tables/${encodeURIComponent(tile.table)}` }, "Resolve");
  const { fault, hold, call, since_ms } = tile;
  const [device] = offline(tile);
  const ailing = tile.devices.find(({ status, problem }) => status === "online" && problem);
  return [
    fault && { tone: "bad", label: faultLabel(tile), text: fault, since_ms: since_ms.fault, action: wayBack(tile) },
    hold && { tone: "bad", label: "Held", text: hold, since_ms: since_ms.hold, action: toTablet },
    tile.stacks_in_doubt && { tone: "warn", label: "Stacks to check", text: "Records were lost. Nobody can cash out until the stacks are checked.", since_ms: null, action: toTablet },
    call && { tone: "warn", label: "Calling", text: `${call.by} is calling.`, since_ms: call.at_ms, action: () => button("Answer", () => answer(tile)) },
    payoutApproval(tile),
    adjustments(tile, "pending", "Second signature"),
    adjustments(tile, "made", "Chips to move"),
    device && { tone: "warn", label: "Offline", text: device.problem || `The ${deviceName(device).toLowerCase()} is offline.`, since_ms: null },
    ailing && { tone: "warn", label: deviceName(ailing), text: ailing.problem, since_ms: null },
  ]
    .map((need, rank) => need && { rank, tile, ...need })
    .filter(Boolean);
}

export const needRow = ({ tone, label, text, since_ms, action }, now_ms, where) =>
  el(
    "div",
    { class: ["need", tone] },
    el("div", {}, el("b", {}, where, label), el("small", {}, since_ms && duration(now_ms - since_ms)), el("p", { title: text }, text)),
    isSupervisor && action?.(),
  );
