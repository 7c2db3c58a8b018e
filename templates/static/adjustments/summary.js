// What an adjustment changes. Whoever confirms it and whoever approves it see the same.

import { card } from "../lib/cards.js";
import { html } from "../lib/dom.js";
import { dateTime } from "../lib/time.js";
import { amountOf, moveOf, netOf, paperEntryName } from "./words.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Hand, SeatChange, Shown } from "./types.js" */

/** @type {Record<string, string>} */
const NOTES = { discard: "discard", drawn: "drawn", "not played": "unplayed" };

/** @param {{shown: Shown, hand?: Hand}} props */
function HandCell({ shown, hand }) {
  if (!hand) return html`<td class="muted">Not in the round</td>`;
  const wagers = hand.wagers.map(([label, amount]) => `${label} ${amountOf(shown, amount)}`).join(", ");
  return html`<td><div class="written-hand">
    <span class="cards">${hand.cards.map(([code, note]) => card(code, NOTES[note]))}</span>
    <span>${hand.net !== null && html`<b>${netOf(shown, hand.net)}</b>`} ${hand.text.split("; ").slice(-2).join("; ")}<small>${wagers}</small></span>
  </div></td>`;
}

/** @param {{shown: Shown, change?: SeatChange}} props */
function MoveCell({ shown, change }) {
  const { move = 0, written_off = 0 } = change ?? {};
  return html`<td class="number">
    ${move ? html`<b class=${["move", move > 0 ? "pay" : "recover"]}>${moveOf(shown, move)}</b>` : change && !written_off && "Nothing to move"}
    ${written_off > 0 && html`<small>Write off ${amountOf(shown, written_off)}</small>`}
  </td>`;
}

/** @param {Shown} shown @param {Hand["place"]} place */
const placeCell = ({ players }, place) =>
  html`<th>${place === "dealer" ? "Dealer" : `Seat ${place}`}<small class="clip">${players[place]}</small></th>`;

/** @param {string[]} headings @param {Children[]} rows */
const table = (headings, rows, kind = "") =>
  rows.length > 0 && html`<table class=${["changes", kind]}><thead><tr><td />${headings.map((text) => html`<th>${text}</th>`)}</tr></thead><tbody>${rows}</tbody></table>`;

/** @param {Shown} shown @param {string[]} headings @param {(change: SeatChange) => Children} cells */
const bySeat = (shown, headings, cells) => table(headings, shown.seats.map((each) => html`<tr>${placeCell(shown, each.seat)}${cells(each)}</tr>`));

/** @param {([string, Children] | false)[]} pairs */
const facts = (pairs) => html`<dl class="signed-facts">${pairs.map((pair) => pair && html`<div><dt>${pair[0]}</dt><dd>${pair[1]}</dd></div>`)}</dl>`;

/** @param {Hand} [hand] */
const inAnyOrder = (hand) => JSON.stringify(hand && { ...hand, cards: hand.cards.map(String).sort() });

/** @param {Shown} shown */
function correction(shown) {
  const [was, now] = shown.facts.house;
  const places = new Set([...shown.before, ...shown.after].map(({ place }) => place));
  const rows = [...places].flatMap((place) => {
    const [before, after] = [shown.before, shown.after].map((hands) => hands.find((hand) => hand.place === place));
    const change = shown.seats.find(({ seat }) => seat === place);
    if (!change && inAnyOrder(before) === inAnyOrder(after)) return [];
    return html`<tr>
      ${placeCell(shown, place)}<${HandCell} shown=${shown} hand=${before} /><${HandCell} shown=${shown} hand=${after} />
      <${MoveCell} shown=${shown} change=${change} />
    </tr>`;
  });
  /** @type {{seat: number, move: number}[]} */
  const replaces = shown.facts.replaces;
  /** @param {string | undefined} player */
  const whose = (player) => player || "nobody named";
  const movedHands = Object.entries(shown.facts.players_were ?? {});
  return [
    movedHands.map(([seat, player]) => html`<p class="typed">Seat ${seat}’s hand moves from <b>${whose(player)}</b> to <b>${whose(shown.players[seat])}</b>.</p>`),
    table(["Was", "Now", "Chips"], rows, "corrected"),
    was !== now && html`<p>${shown.facts.banked ? "The house’s win" : "The rake"} goes from ${netOf(shown, was)} to ${netOf(shown, now)}.</p>`,
    replaces.map(({ seat, move }) => html`<p>This takes the place of “${moveOf(shown, move)}” at seat ${seat}, which was never ticked off.</p>`),
  ];
}

/** @param {Shown} shown */
function voided(shown) {
  if (shown.facts.already_paid) return html`<p>This round was already paid, and nobody knows its result. It counts for nothing, and no chips move. The next round opens.</p>`;
  /** @type {[number, number][]} */
  const returned = shown.facts.returned;
  const each = returned.map(([seat, amount]) => `${amountOf(shown, amount)} to seat ${seat}`).join(", ");
  return [
    bySeat(shown, ["Net as paid", "Chips"], (change) => html`<td class="number">${netOf(shown, change.was)}</td><${MoveCell} shown=${shown} change=${change} />`),
    html`<p>${shown.seats.length > 0 ? "Every other stake" : "No seat has been paid. Every stake"} goes back${each && `: ${each}`}. The next round opens.</p>`,
  ];
}

/** One that an earlier release left pending has none. @param {Shown} shown @returns {[string, Children] | false} */
const gamingDay = ({ facts: { gaming_day } }) => Boolean(gaming_day) && ["Gaming day", gaming_day];

/** @param {Shown} shown */
const paperRound = (shown) => [
  facts([
    ["Played", dateTime(shown.facts.from_ms)],
    gamingDay(shown),
    ["Dealer", shown.dealer || "Not known"],
    ["House", netOf(shown, shown.facts.house_net)],
  ]),
  html`<table class="changes in-columns"><tbody>
    ${shown.after.map((hand) => html`<tr>${placeCell(shown, hand.place)}<${HandCell} shown=${shown} hand=${hand} /></tr>`)}
  </tbody></table>`,
  html`<p class="muted">This was paid at the time. No chips move now.</p>`,
];

/** @param {Shown} shown @returns {[string, Children][]} */
const period = ({ facts: { from_ms, to_ms } }) => [["From", dateTime(from_ms)], ["To", dateTime(to_ms)]];

/** @param {Shown} shown */
function paperDay(shown) {
  const { rounds, hands, on_record, staked, house_net, dealers, largest, mispays, left_out, days = [] } = shown.facts;
  /** @param {{day: string, from_ms: number, to_ms: number, rounds: number}} played */
  const dayRow = (played) => html`<tr>
    <td><b>${played.day}</b><small>${dateTime(played.from_ms)} to ${dateTime(played.to_ms)}</small></td>
    <td class="number">${played.rounds.toLocaleString("en-GB")}</td>
  </tr>`;
  /** @param {[number, number, number]} found */
  const row = ([net, at_ms, seat]) => html`<tr><td class="when">${dateTime(at_ms)}<small>Seat ${seat}</small></td><td class="number">${netOf(shown, net)}</td></tr>`;
  return [
    facts([
      ...period(shown),
      ["New rounds", `${rounds.toLocaleString("en-GB")}, with ${hands.toLocaleString("en-GB")} hands`],
      on_record > 0 && ["On record already, and left out", on_record],
      left_out.length > 0 && ["Also left out", left_out.join(", ")],
      ["Wagers", amountOf(shown, staked)],
      ["House", netOf(shown, house_net)],
      ["Rounds by dealer", Object.entries(dealers).map(([name, count]) => `${name || "not known"} (${count})`).join(", ")],
    ]),
    table(["Rounds in each gaming day"], days.map(dayRow)),
    table(["Paid more than was due, or less. It is written off"], mispays.map(row)),
    table(["Largest wins"], largest.map(row)),
  ];
}

/** @param {Shown} shown */
function paperTotals(shown) {
  const { from_ms, to_ms, rounds, house_net, was, before = {} } = shown.facts;
  /**
   * A value, under which stands what it was if that differs.
   * @param {any} now @param {any} old @param {(value: any) => string} inWords
   */
  function changing(now, old, inWords) {
    const hasChanged = old !== undefined && old !== now;
    return [inWords(now), hasChanged && html`<small>was ${inWords(old)}</small>`];
  }
  /** @param {string | number | null} value */
  const ifKnown = (value) => String(value || "Not known");
  return [
    facts([
      ["From", changing(from_ms, before.from_ms, dateTime)],
      ["To", changing(to_ms, before.to_ms, dateTime)],
      gamingDay(shown),
      ["Dealer", changing(shown.dealer, before.dealer, ifKnown)],
      ["Rounds", changing(rounds, before.rounds, ifKnown)],
      ["House", changing(house_net, was ?? undefined, (net) => netOf(shown, net))],
    ]),
    html`<p class="muted">It is marked as totals alone. It counts in the win and against the tray, and in no statistics of hands.</p>`,
  ];
}

/** @param {Shown} shown */
function paperWithdrawal(shown) {
  const { of, entered_ms, entered_by, from_ms, rounds, first_round, house_net, to_move, struck_off } = shown.facts;
  /** @param {[number, number, number]} chips */
  function row([round, seat, move]) {
    return html`<tr><th>Round ${round}<small>Seat ${seat}</small></th><td class="number">${moveOf(shown, move)}</td></tr>`;
  }
  /** @type {[string, Children][]} */
  const played = of === "round" ? [["Played", dateTime(from_ms)]] : period(shown);
  const afterwards = to_move.length > 0 ? "No other chips move." : "No chips move.";
  return [
    facts([
      ["Withdrawn", paperEntryName(of, first_round, rounds)],
      ["Entered", `${dateTime(entered_ms)}, by ${entered_by}`],
      ...played,
      ["House, on record", netOf(shown, -house_net)],
      ["House, afterwards", netOf(shown, 0)],
    ]),
    table(["Chips that were ticked off for a correction, and go back"], to_move.map(row)),
    table(["Chips that were still to move, and are struck off"], struck_off.map(row)),
    html`<p class="muted">${afterwards} The entry stays on record as withdrawn, and counts nowhere.</p>`,
  ];
}

/** @param {Shown} shown */
function stack(shown) {
  /** @param {SeatChange} change */
  const cells = ({ was, now }) => [amountOf(shown, was), amountOf(shown, now), netOf(shown, now - was)].map((text) => html`<td class="number">${text}</td>`);
  /** @type {{round: number, seat: number, move: number} | undefined} */
  const again = shown.facts.listed_again;
  return [
    bySeat(shown, ["On record", again ? "After the undo" : "As counted", "Difference"], cells) || html`<p>The stack is already that.</p>`,
    again && html`<p>“${moveOf(shown, again.move)}” for seat ${again.seat} of round ${again.round} is listed again.</p>`,
  ];
}

/** @param {Shown} shown */
function payout(shown) {
  /** @param {SeatChange} change */
  function cell({ seat, was, now }) {
    const gain = now - was;
    const toPay = shown.facts.to_pay?.[seat] ?? gain; // one that has waited since before an upgrade has only its net
    if (toPay > 0) {
      return html`<td class="number"><b class="move pay">${amountOf(shown, toPay)}</b>${toPay !== now && html`<small>The player’s net is ${netOf(shown, now)}</small>`}</td>`;
    }
    if (gain > 0) return html`<td class="number">Nothing more: its net is ${netOf(shown, now)}</td>`;
    return html`<td class="number">${gain === 0 ? "Nothing, and its stakes go back" : `Nothing: it loses ${amountOf(shown, -gain)}`}</td>`;
  }
  /** @type {string[] | undefined} */
  const ruledBy = shown.facts.ruled_by;
  return [
    ruledBy && html`<p class="notice warn">This result rests on the word of ${ruledBy.join(" and ")}, and is more than one supervisor may move in a day.</p>`,
    bySeat(shown, ["To pay"], cell),
    html`<p class="muted">Check the cards on the felt first.</p>`,
  ];
}

/** @param {Shown} shown */
function setAside(shown) {
  const atStake = shown.facts.at_stake;
  const hasStacks = shown.seats.length > 0;
  return [
    html`<p>What was played in this round counts nowhere, and stays on record. The table opens the round afresh, with its dealer, its players, its tray and its chips to move.</p>`,
    facts([["At stake", atStake === null ? "Not known" : amountOf(shown, atStake)]]),
    hasStacks ? stack(shown) : html`<p class="muted">If the round was settled from the felt, enter it afterwards under Paper.</p>`,
  ];
}

/** @type {Record<Shown["kind"], (shown: Shown) => Children>} */
const BY_KIND = {
  correction,
  void: voided,
  paper_round: paperRound,
  paper_day: paperDay,
  paper_totals: paperTotals,
  paper_withdrawal: paperWithdrawal,
  stack,
  payout,
  set_aside: setAside,
};

/** @param {{shown: Shown}} props */
export const Summary = ({ shown }) => html`
  ${shown.mode !== "live" && html`<p class="notice info">This is ${shown.mode} play.</p>`}
  ${BY_KIND[shown.kind](shown)}
  ${shown.reason && html`<p class="why"><span class="muted">Reason:</span> ${shown.reason}</p>`}`;
