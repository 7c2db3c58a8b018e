// The six seats as the dealer sees them, seat 1 on the left. Each has its stack, its cards and what lies in front of it.

import { card, UNKNOWN } from "../lib/cards.js";
import { el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { seatMenu, sitDown } from "./seating.js";
import { asked, entered, pick } from "./showdown.js";
import { chips, HAND, returnedTo, seatIn, SEATS } from "./words.js";

const STATUSES = {
  all_in: "All in",
  folded: "Folded",
  mucked: "Mucked",
  fouled: "Fouled hand",
  false_openers: "False openers",
  sitting_out: "Sitting out",
  waiting: "Waits for the next pot",
  no_chips: "No chips",
};
const ACTIONS = { check: "Checked", call: "Called", bet: "Bet", raise: "Raised" };
const holdsCards = ({ status }) => status === "in" || status === "all_in";

export const seats = (view, table) => SEATS.map((number) => (seatIn(view, number) ? taken : vacant)(view, table, number));

const place = (number, attributes, ...children) =>
  el("button", { type: "button", "data-seat": number, "aria-label": `Seat ${number}`, ...attributes }, children);

const numeral = (number) => el("b", { class: "numeral" }, number);

function vacant(view, table, number) {
  const open = table.may("sit_down");
  const gone = view.phase === "waiting" && view.rules.cash && view.cashed_out.find(({ seat }) => seat === number);
  return place(
    number,
    { class: "seat vacant", disabled: !open, onclick: () => sitDown(table, number) },
    el("span", { class: "seat-head" }, numeral(number)),
    open && el("span", { class: "invitation" }, icon("plus"), view.rules.cash ? "Buy in" : "Sit down"),
    gone && el("span", { class: "caption left-with clip" }, `Left with ${chips(view, gone.amount)}`),
  );
}

function taken(view, table, number) {
  const seat = seatIn(view, number);
  const acting = (view.turn ?? asked(view))?.seat === number || view.champion === number;
  const onclick = () => (seat.question && !acting ? pick(table, number) : seatMenu(table, seat));
  return place(
    number,
    { class: ["seat", acting && "acting", seat.winner && "winner", !holdsCards(seat) && seat.status !== "ready" && !seat.collects && "out"], onclick },
    el(
      "span",
      { class: "seat-head" },
      numeral(number),
      el("strong", { class: "chips-left" }, chips(view, seat.stack)),
      view.opener === number && el("small", {}, "Opener"),
      view.button === number && el("b", { class: "button-mark", title: "The button" }, "D"),
    ),
    el("span", { class: "cards" }, hand(view, seat)),
    el("span", { class: "caption clip" }, caption(view, seat)),
    (table.payingWaits || table.wasPaid(number)) && seat.collects > 0 ? el("span", { class: "in-front" }, el("strong", { class: "sign wait" }, table.wasPaid(number) ? "DONE" : "WAIT")) : inFront(view, seat),
  );
}

function hand(view, seat) {
  const faces = entered(seat) ?? seat.cards;
  const five = (draw) => Array.from({ length: HAND }, (_, at) => draw(at));
  if (faces) return five((at) => card(faces[at] ?? UNKNOWN));
  const slot = () => el("span", { class: "card slot" });
  if (!holdsCards(seat) || view.phase === "misdeal") return five(slot);
  const held = view.phase === "dealing" ? dealtSoFar(view, seat) : HAND - seat.missing;
  return five((at) => (at < held ? card(at === 0 ? seat.ace : null) : slot()));
}

function dealtSoFar(view, seat) {
  const fromButton = ({ seat: number }) => (number - view.button + SEATS.length - 1) % SEATS.length;
  const players = view.seats.filter(holdsCards);
  const before = players.filter((other) => fromButton(other) < fromButton(seat)).length;
  const burned = view.cards_due - players.length * HAND;
  return Math.ceil((view.cards_read - burned - before) / players.length);
}

function caption(view, seat) {
  if (seat.hand) return seat.status === "false_openers" ? STATUSES.false_openers : el("b", {}, seat.hand);
  const drew = holdsCards(seat) && seat.drew !== null && (seat.drew ? `Drew ${seat.drew}` : "Stood pat");
  const did = STATUSES[seat.status] ?? (view.phase === "betting" && ACTIONS[seat.last_action]);
  return [drew, seat.missing > 0 && `${seat.missing} short`, did, seat.leaving && "Leaving"].filter(Boolean).join(" · ") || (view.dealt_to[seat.seat] ?? view.players[seat.seat]);
}

/** The one thing to know about the chips at this seat. */
function inFront(view, { seat, bet, collects, winner, handed_back, took_pot }) {
  const returned = collects > 0 ? returnedTo(view, seat) : 0;
  const won = view.to_pay[seat];
  const sign = (kind, word, amount) => el("strong", { class: ["sign", kind] }, word, amount > 0 && ` ${chips(view, amount)}`);
  return el(
    "span",
    { class: "in-front" },
    bet > 0 && el("strong", { class: "bet" }, chips(view, bet)),
    winner && sign("wins", won > 0 ? "PAY" : "WINS", won),
    took_pot > 0 && sign("wins", "POT", took_pot),
    handed_back + returned > 0 && sign("back", "RETURN", handed_back + returned),
  );
}
