// The dock in each phase: what to do now, and the buttons for it.

import { cardButton, SUITS } from "../lib/cards.js";
import { openDialog } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { dealingStep } from "../tablet/custody.js";
import { asked, showdownStep } from "./showdown.js";
import { MAIN, step } from "./step.js";
import { chips, counted, seatIn, seatsNamed } from "./words.js";

const PHASES = { waiting, misdeal, dealing, betting, drawing, openers, showdown: ending, paying: ending, held: () => step("") };

export const nextStep = (view, table) => PHASES[view.phase](view, table);

function dealButtons(view, table, label) {
  const strays = view.out_of_turn;
  const couldBeTheDeal = strays > 0 && strays <= view.seats.length * 5;
  return [couldBeTheDeal && table.button("take_cards", `Deal, with the ${counted(strays, "card")} already out`), table.button("deal", label, {}, MAIN)];
}

function leaves(view, table, { seat, stack, claim }) {
  const stays = table.button("mark_leaving", "Stays", { seat, leaving: false });
  const detail = claim ? "Leaving gives up the claim to the pot." : "Cash the seat out before the next deal.";
  return step(`Seat ${seat} is leaving`, detail, stays, table.button("leave", `Leave with ${chips(view, stack)}`, { seat }, MAIN));
}

function waiting(view, table) {
  const leaver = view.seats.find(({ leaving }) => leaving);
  if (leaver) return leaves(view, table, leaver);
  if (view.champion) return step(`Seat ${view.champion} wins the game`, "Every other player is out.", table.button("new_game", "New game", {}, MAIN));
  const ready = view.seats.filter(({ status }) => status === "ready").map(({ seat }) => seat);
  if (ready.length < 2) {
    return step("Waiting for players", view.pot ? "The pot is for those who were in the last hand." : "Tap a seat. A hand needs two players with chips.");
  }
  const { ante } = view.rules.limits;
  const title = view.reminders.some(({ code }) => code === "no_order") ? "Take a deck from the shuffler first" : ante ? `Antes of ${chips(view, ante)}` : "Ready to deal";
  return step(title, `The button is at seat ${view.button}. Dealing in ${seatsNamed(ready)}.`, dealButtons(view, table, "Deal"));
}

function misdeal(view, table) {
  return step("Misdeal", "Gather the cards and shuffle. The antes and the button stay.", dealButtons(view, table, "Deal again"));
}

function dealing(view, table) {
  return dealingStep(table, view.cards_due, "One at a time, from the button’s left.");
}

/** When time is up, every move is still on offer: the player may have acted before the dealer could tap. */
function turnStep(view, table, title, detail, ...actions) {
  const { seat, on_timeout } = view.turn;
  if (!view.clock?.expired) return step(`Seat ${seat}${title}`, detail, ...actions);
  const confirm = table.button("time_out", `Time: ${on_timeout}`, { seat }, { class: "danger" });
  return { tone: "warn", title: `Seat ${seat}: time is up`, detail: "Confirm it, or enter the move.", actions: [confirm, actions] };
}

function betting(view, table) {
  const { seat, call, to_match, raise_to } = view.turn;
  const { variant } = view.rules;
  const { stack } = seatIn(view, seat);
  const opens = variant === "jacks_or_better" && !view.opener && !view.after_draw;
  const fixed = raise_to && variant !== "club" && chips(view, raise_to[0]);
  const detail = opens ? "It takes jacks or better to open." : `${view.after_draw ? "After" : "Before"} the draw.${to_match ? ` The bet is ${chips(view, to_match)}.` : ""}`;
  return turnStep(
    view,
    table,
    call ? `: ${chips(view, call)} to call` : " to act",
    detail,
    table.button("fold", "Fold", { seat }, { class: "move" }),
    fixed && table.button("bet", `${opens ? "Open" : "Bet"} ${fixed}`, { seat }, { class: "move" }),
    fixed && table.button("raise", `Raise to ${fixed}`, { seat }, { class: "move" }),
    table.button("check", opens ? "Pass" : "Check", { seat }, MAIN),
    table.button("call", `${call === stack ? "All in for" : "Call"} ${chips(view, call)}`, { seat }, MAIN),
  );
}

async function drawToAnAce(table, fields) {
  const shown = table.view.seats.map(({ ace }) => ace);
  const ace = await openDialog({
    title: `Which ace does seat ${fields.seat} show?`,
    body: ({ close }) => el("div", { class: "aces" }, SUITS.map((suit) => cardButton(`A${suit}`, () => close(`A${suit}`), { disabled: shown.includes(`A${suit}`) }))),
  });
  if (ace) await table.send("draw", { ...fields, ace });
}

function drawing(view, table) {
  const { round, turn, cards_left } = view;
  const { missing } = seatIn(view, turn.seat);
  const choice = ({ cards, needs_ace }) => {
    const fields = { round, seat: turn.seat, cards };
    const label = [cards || "Pat", needs_ace && el("small", {}, "with an ace")];
    return table.button("draw", label, needs_ace ? () => drawToAnAce(table, fields) : fields, { class: "count", "data-cards": cards });
  };
  const detail = [
    missing > 0 ? `Tap the number thrown away, and deal ${missing} more.` : "How many cards?",
    turn.draws.at(-1).cards + missing > cards_left && `${counted(Math.max(cards_left, 0), "card")} left: after that, shuffle the earlier discards.`,
  ];
  return turnStep(view, table, " draws", detail.filter(Boolean).join(" "), turn.draws.map(choice));
}

function openers(view, table) {
  const declare = (seat) => table.button("declare_open", `Seat ${seat}`, { seat });
  return step("Does anyone declare the pot open?", "A player who passed cannot.", view.may_declare.map(declare), table.button("nobody_opens", "Nobody", {}, { class: "danger" }));
}

function ending(view, table) {
  if (!view.settled) return { ...showdownStep(view, table, asked(view)), asks: true };
  const winners = view.seats.filter(({ winner }) => winner);
  const finish = table.button("finish", "Finish hand", {}, MAIN);
  if (winners.length === 0) return step("The pot stays", "Give back any bets marked, and leave the rest in the middle.", finish);
  const [{ seat, hand }] = winners;
  const won = view.to_pay[seat];
  const title = winners.length > 1 ? `Pay ${seatsNamed(winners.map((each) => each.seat))}` : `Seat ${seat} wins${won ? ` ${chips(view, won)}` : ""}`;
  const sevens = view.pots.some(({ fate, returned }) => fate === "won" && returned.length > 0);
  const why = sevens ? "A seven was checked, so the later bets go back." : winners.length > 1 ? "" : hand ? `${hand}.` : "The hand is not shown.";
  return step(title, `${why} Finish when all is paid${hand ? " and the cards match the felt" : ""}.`, finish);
}
