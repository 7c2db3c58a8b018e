// The arc of seven seats as the dealer sees it, seat 1 on the left, and the dealer's own cards.

import { card, crosswise, UNKNOWN } from "../lib/cards.js";
import { button, el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { money } from "../lib/money.js";
import { chip } from "../tablet/amount.js";
import { focus, SEATS, seatIn } from "./focus.js";
import { line, payout } from "./payout.js";
import { changeDecision, DECISIONS } from "./supervising.js";

const DECIDED = { fold: "Folded", stand: "Stood", draw: "Drew" };
const RULED = { fold: "Ruled fold", dead: "Dead hand" };
const ASKING = { cards: "Cards?", drawn: "Draw card?", discard: "Discard?" };

export function seats(view, table, asked) {
  const betting = view.phase === "betting" || (view.phase === "held" && view.seats.length === 0);
  const draw = (number) => {
    const seat = seatIn(view, number);
    if (betting) return bettingSeat(view, table, number, seat);
    if (!seat) return place("div", number, { class: "vacant" }, head(number));
    return view.phase === "showdown" ? shownSeat(table, seat, asked) : decidingSeat(view, table, seat);
  };
  return el("div", { class: "arc" }, SEATS.map(draw));
}

const place = (tag, number, attributes, ...children) =>
  el(
    tag,
    { ...attributes, class: ["seat", attributes.class], "data-seat": number, style: { "--from-middle": number - 4 } },
    children,
  );

const head = (number, ...text) =>
  el(
    "span",
    { class: "seat-head" },
    el("b", { "aria-label": `Seat ${number}` }, number),
    el("span", { class: "clip" }, text),
  );

function choose(table, number) {
  focus.seat = number;
  table.redraw();
}

function bettingSeat(view, table, number, seat) {
  const last = view.seats.length === 0 && view.last_wagers.find((wager) => wager.seat === number);
  const wager = seat || last || {};
  const spot = (name, amount, empty) =>
    el("span", { class: "spot" }, el("span", { class: "ring" }, amount ? chip(amount) : empty), el("small", {}, name));
  return place(
    "button",
    number,
    {
      type: "button",
      class: [!seat && "open", last && "ghost", focus.seat === number && "chosen"],
      disabled: !table.may("wager"),
      onclick: () => choose(table, number),
    },
    head(number, view.players[number]),
    spot("First 3", wager.first3),
    spot("Ante", wager.ante, icon("plus")),
  );
}

/** Face-down cards appear as the shoe reads them. Where nothing reads them, all are taken to be there. */
function backs(view, name, count) {
  const dealt = view.positions.filter((position) => position.startsWith(`${name},`)).length;
  const reading = view.default_decision && !view.revealed;
  const back = (_, at) => (reading && at >= dealt ? el("span", { class: "card slot" }) : card(null));
  return el("span", { class: "cards" }, Array.from({ length: count }, back));
}

function decidingSeat(view, table, seat) {
  const stake = (name, amount) => line(name, amount ? money(amount) : "–");
  const option = ([decision, label]) =>
    button(
      label,
      () =>
        view.revealed
          ? changeDecision(table, seat.seat, decision)
          : table.send("decide", { seat: seat.seat, decision }),
      {
        "data-decision": decision,
        "aria-pressed": seat.decision === decision,
        class: !seat.decision && view.default_decision === decision && "assumed",
        disabled: Boolean(seat.ruling) || !table.offers(view.revealed ? "change_decision" : "decide"),
      },
    );
  return place(
    "div",
    seat.seat,
    { class: seat.decision === "fold" && "folded" },
    head(seat.seat, RULED[seat.ruling] ?? view.players[seat.seat]),
    seat.cards ? faceUp(seat) : backs(view, `Seat ${seat.seat}`, 3),
    el("span", { class: "stakes" }, stake("Ante", seat.ante), stake("First 3", seat.first3)),
    el("span", { class: "decisions" }, Object.entries(DECISIONS).map(option)),
  );
}

/** As on the felt: the first three in a row and the draw card crosswise. A hand that was typed in is its final three. */
function faceUp({ cards, drawn, discard, final }) {
  const typed = final && !final.includes(UNKNOWN) && [...cards, drawn].includes(UNKNOWN);
  const row = typed
    ? final.map((code) => card(code, code === drawn ? "drawn" : ""))
    : cards.map((code) => card(code, code === discard ? "discard" : ""));
  const under = typed ? discard && crosswise(discard, "discard") : drawn && crosswise(drawn, "drawn");
  return el("span", { class: "hand" }, el("span", { class: "cards" }, row), under);
}

function shownSeat(table, seat, asked) {
  const { seat: number, question, paid } = seat;
  const ask = () => {
    choose(table, number);
  };
  return place(
    "button",
    number,
    {
      type: "button",
      class: [seat.decision === "fold" && "folded", asked?.seat === number && "chosen", paid && "paid"],
      disabled: !question && !(seat.bets && table.may("mark_paid")),
      onclick: question ? ask : () => table.send("mark_paid", { seat: number, paid: !paid }),
    },
    head(
      number,
      paid ? [icon("check"), "Done"] : (RULED[seat.ruling] ?? DECIDED[seat.decision]),
      seat.camera && !paid && icon("camera"),
    ),
    seat.cards
      ? faceUp(seat)
      : el("span", { class: "hand" }, el("span", { class: "cards" }, card(null), card(null), card(null))),
    el("span", { class: "hand-name" }, seat.hand),
    seat.bets
      ? payout(seat)
      : el("span", { class: ["open-question", !question && "waits"] }, ASKING[question] ?? "Wait"),
  );
}

export function dealerArea(view, asked, showsLimits) {
  const { cards, best, hand, camera } = view.dealer;
  if (view.phase === "betting" || view.seats.length === 0) {
    const limit = (name, [least, most]) => el("span", {}, `${name} ${money(least)} to ${money(most)}`);
    return el(
      "div",
      { class: "printed" },
      showsLimits && [
        el("strong", {}, view.title),
        limit("Ante", view.limits.ante),
        limit("First 3 Bonus", view.limits.first3),
      ],
    );
  }
  const face = (code) => card(code, best && !best.includes(code) ? "unplayed" : "");
  const counting = view.default_decision && (!view.revealed || view.hold);
  return el(
    "div",
    { class: ["dealer", asked?.seat === "dealer" && "chosen"] },
    cards ? el("span", { class: "cards" }, cards.map(face)) : backs(view, "The dealer", 4),
    el(
      "p",
      {},
      el("small", {}, counting ? "Cards read" : "Dealer"),
      counting ? view.cards_read : hand,
      camera && icon("camera"),
    ),
  );
}
