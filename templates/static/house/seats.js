// The arc of seven seats as the dealer sees it, seat 1 on the left.

import { html } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { money } from "../lib/money.js";
import { chip } from "../tablet/amount.js";
import { Backs, FaceUp } from "./faces.js";
import { chooseSeat, chosenSeat, decisionNamed, openQuestion, SEATS, seatIn, stakeOf } from "./layout.js";
import { Line, Payout } from "./payout.js";
import { changeDecision } from "./supervising.js";

/** @import { Children, Props } from "../lib/dom.js" */
/** @import { Decision, HouseTable, HouseView, Seat } from "./types.js" */

const RULED = { fold: "Ruled fold", dead: "Dead hand" };
/** @type {Record<string, string>} */
const CHECKS = { chips_without_wager: "not entered", wager_without_chips: "no chips", chip_above_wager: "chip too high" };
const ASKING = { cards: "Cards?", drawn: "Draw card?", discard: "Discard?" };

/** @param {{table: HouseTable}} props */
export function Seats({ table }) {
  const { view } = table;
  const betting = view.phase === "betting" || (view.phase === "held" && view.seats.length === 0);
  const { wagers, decisions } = view.layout;
  /** @param {number} number */
  function draw(number) {
    const seat = seatIn(view, number);
    if (betting) return html`<${BettingSeat} key=${number} table=${table} number=${number} />`;
    if (!seat) return html`<${Place} key=${number} number=${number} classes="vacant"><${Checks} view=${view} seat=${number} /><//>`;
    return html`<${view.phase === "showdown" ? ShownSeat : DecidingSeat} key=${number} table=${table} seat=${seat} />`;
  }
  const kinds = [decisions.some(({ swap }) => swap) && "draws", wagers.length > 2 && "many-wagers", decisions.length > 3 && "many-decisions"];
  return html`<div class=${["arc", kinds]}>${SEATS.map(draw)}</div>`;
}

/** It is a button if it has `onClick`. @param {{number: number, classes: unknown, caption?: Children} & Props} props */
const Place = ({ number, classes, caption, children, ...props }) =>
  html`<${props.onClick ? "button" : "div"} class=${["seat", classes]} data-seat=${number} style=${{ "--from-middle": number - 4 }} ...${props}>
    <span class="seat-head"><b aria-label="Seat ${number}">${number}</b><span class="clip">${caption}</span></span>
    ${children}
  <//>`;

/** @param {{table: HouseTable, number: number}} props */
function BettingSeat({ table, number }) {
  const { view } = table;
  const seat = seatIn(view, number);
  const last = view.seats.length === 0 ? view.last_wagers.find((wager) => wager.seat === number) : undefined;
  const spots = view.layout.wagers.toReversed().map(({ name, label }) => {
    const amount = stakeOf(seat ?? last, name);
    return html`<span class="spot"><span class="ring">${amount ? chip(amount) : name === "ante" && icon("plus")}</span><small class="clip">${label}</small></span>`;
  });
  return html`<${Place} number=${number} classes=${[!seat && "open", last && "ghost", chosenSeat(view) === number && "chosen"]}
    caption=${view.players[number]} disabled=${!table.may("wager")} onClick=${() => chooseSeat(table, number)}>
    <span class="spots">${spots}</span>
  <//>`;
}

/** Where the camera disagrees with the wagers entered. @param {{view: HouseView, seat: number}} props */
function Checks({ view, seat }) {
  const label = Object.fromEntries(view.layout.wagers.map(({ name, label }) => [name, label]));
  const own = view.wager_checks.filter((check) => check.seat === seat);
  return own.length > 0 && html`<span class="wager-check">${own.map(({ wager, code }) => html`<span>${label[wager]}: ${CHECKS[code]}</span>`)}</span>`;
}

/** @param {{table: HouseTable, seat: Seat, decision: Decision}} props */
function DecisionButton({ table, seat, decision: { name, label, needs } }) {
  const { revealed, default_decision } = table.view;
  const decide = () => (revealed ? changeDecision(table, seat.seat, name) : table.send("decide", { seat: seat.seat, decision: name }));
  return html`<button type="button" data-decision=${name} aria-pressed=${seat.decision === name} aria-description=${needs && `Needs ${needs}`}
    data-seen=${seat.seen_decision === name || undefined} class=${[!seat.decision && default_decision === name && "assumed"]} style=${{ "--letters": label.length }}
    disabled=${Boolean(seat.ruling) || !table.offers(revealed ? "change_decision" : "decide")} onClick=${decide}>${label}${seat.seen_decision === name && icon("camera")}</button>`;
}

/** @param {{table: HouseTable, seat: Seat}} props */
function DecidingSeat({ table, seat }) {
  const { view } = table;
  const stakes = view.layout.wagers.map(({ name, label }) => html`<${Line} label=${label} amount=${stakeOf(seat, name) ? money(stakeOf(seat, name)) : "–"} />`);
  return html`<${Place} number=${seat.seat} classes=${seat.decision === "fold" && "folded"} caption=${seat.ruling ? RULED[seat.ruling] : (view.dealt_to[seat.seat] ?? view.players[seat.seat])}>
    ${seat.cards ? html`<${FaceUp} seat=${seat} />` : html`<${Backs} view=${view} owner="Seat ${seat.seat}" count=${3} />`}
    <${Checks} view=${view} seat=${seat.seat} />
    <span class="stakes">${stakes}</span>
    <span class="decisions">${view.layout.decisions.map((decision) => html`<${DecisionButton} table=${table} seat=${seat} decision=${decision} />`)}</span>
  <//>`;
}

/** @param {{table: HouseTable, seat: Seat}} props */
function ShownSeat({ table, seat }) {
  const { view } = table;
  const { seat: number, question, paid, ruling } = seat;
  const cut = seat.standing && html`<b class="cut">Only ${decisionNamed(view, seat.standing)?.label}</b>`;
  const did = ruling ? RULED[ruling] : cut || decisionNamed(view, seat.decision)?.label;
  const onClick = () => (question ? chooseSeat(table, number) : table.send("mark_paid", { seat: number, paid: !paid }));
  return html`<${Place} number=${number} classes=${[seat.decision === "fold" && "folded", openQuestion(view)?.seat === number && "chosen", paid && "paid"]}
    caption=${paid ? [icon("check"), "Done"] : [did, seat.camera && icon("camera")]}
    disabled=${!question && !(seat.bets && table.may("mark_paid"))} onClick=${onClick}>
    <${FaceUp} seat=${seat} />
    <span class="hand-name">${seat.hand}</span>
    ${seat.bets ? html`<${Payout} table=${table} seat=${seat} />` : html`<span class=${["open-question", !question && "waits"]}>${question ? ASKING[question] : "Wait"}</span>`}
  <//>`;
}
