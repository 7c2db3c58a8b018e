// The deck, in every game: holds, repairs, the stub and cards out of turn. Repairs name positions, never cards.

import { deviceName } from "../lib/devices.js";
import { choose, openDialog } from "../lib/dialog.js";
import { html } from "../lib/dom.js";
import { askCount } from "./amount.js";
import { sendConfirmed } from "./confirm.js";
import { MAIN } from "./table.js";

/** @import { Table } from "./table.js" */
/** @import { Item, Place, Step } from "./types.js" */

const STALLED_MS = 5000;
const WAITS = "The table is held until a supervisor comes.";
const REPAIRS = [
  { kind: "read_twice", label: "A card was read twice", ask: "Which reading is the repeat?", done: "struck out" },
  { kind: "missed", label: "A card was not counted", ask: "Which card did the shoe miss?", done: "added" },
  { kind: "burned", label: "A card was exposed, dropped or pulled by mistake", ask: "Which card is burned?", done: "burned" },
];
const PROBLEMS = [
  { value: "exposed_card", label: "A card was exposed" },
  { value: "misdeal", label: "A wrong hand, or a player has left" },
  { value: "foreign_card", label: "A card is not of this deck" },
  { value: "jam", label: "The shoe or shuffler jammed" },
];

/** @param {Place} place */
export const placeName = (place) => (place === "dealer" ? "Dealer" : `Seat ${place}`);

/** @param {string} title @param {Record<string, (() => unknown) | false>} ways by label @param {string | false} [detail] */
async function chooseWay(title, ways, detail) {
  const options = Object.entries(ways).flatMap(([label, value]) => (value ? [{ label, value }] : []));
  return (await choose(title, options, detail))?.();
}

/** @param {Table} table @param {string} type @param {string} field @param {string} title */
function sendCount(table, type, field, title, { round } = table.view) {
  return askCount({ title, submit: (/** @type {number} */ count, /** @type {string} */ id) => table.submit(type, { id, round, [field]: count }) });
}

/** @param {string} title @param {string[]} names @param {number | false} likeliest in gold @param {(position: number) => boolean} isOffered */
function choosePosition(title, names, likeliest, isOffered) {
  return openDialog({
    title,
    kind: "wide",
    body: ({ close }) => html`<div class="positions">
      ${names.map(
        (name, at) => html`<button type="button" class=${[at + 1 === likeliest && "primary"]} disabled=${!isOffered(at + 1)}
          onClick=${() => close(at + 1)}><b>${at + 1}</b><small>${name.replace("The dealer", "Dealer")}</small></button>`,
      )}
    </div>`,
  });
}

/** The likeliest is the reading that caused the hold, or else the latest. @param {Table} table @param {typeof REPAIRS[0]} repair */
function askPosition({ view }, { kind, ask }) {
  const names = kind === "missed" ? [...view.positions, "After the last"] : view.positions;
  const likeliest = view.hold?.position ?? (view.by_shoe && kind !== "missed" && names.length);
  return choosePosition(ask, names, likeliest, (position) => kind === "missed" || names[position - 1] !== "Burned");
}

/** Only the dealer knows whether the later cards moved up a place. @param {Table} table @param {number} burned */
async function askReplacement({ view: { positions, by_shoe } }, burned) {
  const title = `Which card takes the place of card ${burned}?`;
  const names = by_shoe ? positions : [...positions, "After the last"];
  const isOffered = (/** @type {number} */ position) => position > burned && names[position - 1] !== "Burned";
  const following = names.findIndex((_, at) => isOffered(at + 1)) + 1;
  const ways = {
    "The one after it: dealing went on in order": following > 0 && (() => following),
    "A later one: the others stayed where they were": following > 0 && (() => choosePosition(title, names, by_shoe && names.length, isOffered)),
    "None yet: I will deal it now": by_shoe && (() => "next"),
  };
  return (await chooseWay(title, ways)) ?? null;
}

/** @param {Table} table */
async function repairReading(table, { round, by_shoe, by_hand, positions } = table.view) {
  const then = "Every hand will be checked against the felt at the showdown.";
  const possible = REPAIRS.filter(({ kind }) => by_shoe || kind === "burned");
  const repair = await choose("What happened?", possible.map((value) => ({ value, label: value.label })), then);
  const position = repair && (by_hand ? undefined : await askPosition(table, repair));
  if (!repair || position === null) return;
  const laterCardsAreOut = repair.kind === "burned" && position && position < positions.length;
  const replaced_by = laterCardsAreOut ? await askReplacement(table, position) : undefined;
  if (replaced_by === null) return;
  const done = await table.send("repair", { round, kind: repair.kind, position, replaced_by }, repair.label);
  if (done) table.say(`${position ? `Card ${position}` : "The card"} is ${repair.done}. ${then}`);
}

/** @param {Table} table */
function goByHand(table, { hold } = table.view) {
  const effect = "This round’s readings are set aside. You enter every decision, and the cards at the showdown.";
  return sendConfirmed(table, hold ? "resume" : "go_by_hand", hold ? { by_hand: true } : {}, "Go by hand", effect);
}

/** @param {Table} table */
export async function reportProblem(table, { round } = table.view) {
  const problem = await choose("What is wrong?", PROBLEMS, WAITS);
  if (problem) await table.send("stop_play", { round, problem });
}

/** @param {Table} table */
export async function reportMismatch(table, { round, seats } = table.view) {
  /** @type {Place[]} */
  const places = [...("dealer" in table.view ? /** @type {const} */ (["dealer"]) : []), ...seats.map(({ seat }) => seat)];
  const seat = await choose("Whose cards don’t match?", places.map((value) => ({ value, label: placeName(value) })), WAITS);
  if (seat) await table.send("cards_dont_match", { round, seat });
}

/** @param {Table} table */
const enterStub = (table) => sendCount(table, "count_stub", "cards", "How many cards are in the stub?");

/** @param {Table} table */
const countStub = (table) =>
  table.may("start_stub_count")
    ? chooseWay("Count the stub", { "Pull it through the shoe": () => table.send("start_stub_count"), "Enter the number": () => enterStub(table) })
    : enterStub(table);

/** @param {Table} table */
function settleStrays(table, { round, out_of_turn } = table.view) {
  const mayTake = table.may("take_cards");
  const ways = {
    "Take them into this round": mayTake && (() => table.send("take_cards", { round })),
    "Take only the last few": mayTake && (() => sendCount(table, "take_cards", "last", "How many of the last cards are on the felt?")),
    "Drop them: they are in no hand": () => table.send("drop_cards", { round }),
  };
  return chooseWay(`Cards pulled out of turn: ${out_of_turn}`, ways, !mayTake && "They can be taken into a new round once it is ready to deal.");
}

/** @param {Table} table @returns {Item[]} */
export const custodyItems = (table) => [
  { type: "repair", label: "Missed or extra card", run: () => repairReading(table) },
  { type: "go_by_hand", label: "Play this round by hand", run: () => goByHand(table) },
  { type: "stop_play", label: "Report a problem", run: () => reportProblem(table) },
  { type: "drop_cards", label: "Cards out of turn", run: () => settleStrays(table) },
  { type: "count_stub", label: "Count the stub", run: () => countStub(table) },
];

/** @param {Table} table */
const repairs = (table) => [
  table.button("repair", "Missed or extra card", () => repairReading(table)),
  !table.view.by_hand && table.button(table.view.hold ? "resume" : "go_by_hand", "Finish by hand", () => goByHand(table)),
];

/** The dock while the deck needs the dealer more than the game does. @param {Table} table @returns {Step | undefined} */
export function custodyStep(table, { hold, stub_read } = table.view) {
  if (hold) return { tone: "bad", title: hold.message, detail: hold.advice, actions: [repairs(table), table.button("resume", "Resume", {}, MAIN)] };
  if (stub_read === null) return;
  const actions = [
    table.button("cancel_stub_count", "Cancel"),
    table.button("count_stub", "Enter a number", () => enterStub(table)),
    stub_read > 0 && table.button("count_stub", "That is all", {}, MAIN),
  ];
  return { title: `Counting the stub: ${stub_read}`, detail: "Pull every card that is left through the shoe.", actions };
}

const deal = { reached: "", stalled: false, timer: 0 };

/** A deal that stops short looks like a slow one, so after a pause it asks. @param {Table} table @param {number} due @param {string} order @returns {Step} */
export function dealingStep(table, due, order, { round, cards_read } = table.view) {
  if (deal.reached !== `${round} ${cards_read} ${due}`) {
    clearTimeout(deal.timer);
    const stall = () => ((deal.stalled = true), table.redraw());
    Object.assign(deal, { reached: `${round} ${cards_read} ${due}`, stalled: false, timer: cards_read && setTimeout(stall, STALLED_MS) });
  }
  if (!deal.stalled) return { title: "Dealing", detail: `${cards_read} of ${due} cards. ${order}` };
  const detail = "Go on dealing. If every card is already on the felt, the shoe has missed one.";
  return { tone: "warn", title: `The shoe has counted ${cards_read} of ${due} cards`, detail, actions: repairs(table) };
}

/** @type {Record<string, ((table: Table) => unknown) | undefined>} */
const REMEDIES = { shoe_silent: goByHand, shoe_offline: goByHand, check_count: repairReading, out_of_turn: settleStrays, count_stub: countStub };

/** The most pressing reminder, which never blocks play. A tap leads to its remedy.
 * @param {Table} table @param {{code: string, message: string} | false} [gamesOwn] */
export function reminder(table, gamesOwn) {
  const { devices, reminders, hold, next_limits } = table.view;
  const offline = table.may("go_by_hand") && devices.find(({ kind, status }) => status !== "online" && !["shuffler", "camera"].includes(kind));
  const warning = devices.find(({ status, problem }) => status === "online" && problem);
  const first =
    (offline && { code: "shoe_offline", message: `The ${offline.kind} is offline. Check its cable, or go by hand.` }) ||
    (warning && { code: "warning", message: warning.problem.includes(warning.kind) ? warning.problem : `${deviceName(warning)}: ${warning.problem}` }) ||
    gamesOwn ||
    reminders.at(0) ||
    (next_limits && { code: "limits", message: "New limits start with the next round." });
  const remedy = first && !hold && table.may("call_supervisor") && !table.isAnothers && REMEDIES[first.code];
  return first && html`<button type="button" class="reminder" disabled=${!remedy} onClick=${() => remedy && remedy(table)}>${first.message}</button>`;
}
