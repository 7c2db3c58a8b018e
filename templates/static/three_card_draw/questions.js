// The showdown's questions, and changing an answer or a camera's reading. Choices are cards, never payouts.

import { card, cardButton, cardName, cards, UNKNOWN } from "../lib/cards.js";
import { choose, openDialog } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { pickCards } from "../tablet/picker.js";
import { hands, placeName } from "./focus.js";

const same = (one, other) => one.length === other?.length && one.every((code) => other.includes(code));

/** A card entered twice holds the table and alerts the pit, and is far more often a slip of the finger than a bad deck. */
function confirmRepeat(view, seat, picked) {
  const holds = (code) => (other) =>
    other.seat !== seat && other.question !== "cards" && [other.cards, other.final, other.drawn].flat().includes(code);
  const code = picked.find((one) => hands(view).some(holds(one)));
  if (!code) return "yes";
  const owner = hands(view).find(holds(code)).seat;
  return choose(
    `${owner === "dealer" ? "The dealer" : placeName(owner)} already has the ${cardName(code)}`,
    [
      { label: "Enter this one again", value: "again" },
      { label: "It is here too: hold the table", value: "yes" },
    ],
    "Look at the felt. If the other hand is the wrong one, cancel and tap Change cards.",
  );
}

/** Each way to answer for a hand. They name the round that was on the screen, since a picker may stay open. */
function answers(table, hand) {
  const { seat } = hand;
  const { round } = table.view;
  const show = (shown, drawn) => table.send("show", { round, seat, cards: shown, drawn });
  const discard = (code) => table.send("discard", { round, seat, card: code });
  async function pick(what, count, give) {
    const picked = await pickCards({
      title: `${placeName(seat)}: ${what}`,
      count,
      detail: count > 1 && "In any order.",
    });
    const meant = picked && (await confirmRepeat(table.view, seat, picked));
    if (meant === "again") await pick(what, count, give);
    else if (meant) await give(picked);
  }
  return {
    show,
    discard,
    drawn: (code) => show(hand.final, code),
    pickHand: () => pick("the cards face up", seat === "dealer" ? 4 : 3, show),
    pickDiscard: () => pick("the discard", 1, ([code]) => discard(code)),
  };
}

function cardsQuestion(hand, answer) {
  const offers = hand.confirm ?? [];
  function offer(shown) {
    const kept = shown.filter((code) => code !== hand.drawn).map((code) => card(code));
    const faces = el("span", { class: "cards" }, kept, shown.includes(hand.drawn) && card(hand.drawn, "drawn"));
    const label = [faces, offers.length === 1 && [icon("check"), "Yes"]];
    return button(label, () => answer.show(shown), { class: "offer", "data-cards": shown.join(" ") });
  }
  if (offers.length === 0) {
    const title = hand.prompt ?? "Which four cards are face up?";
    return [title, "One tap for each card.", button("Enter the cards", answer.pickHand, { class: "primary" })];
  }
  const fromCamera = offers.some((shown) => same(shown, hand.camera));
  return [
    offers.length > 1 ? "Which hand?" : "Is this the hand on the felt?",
    fromCamera ? "The camera read it. Check every card." : "Check every card against the felt.",
    button("Other cards", answer.pickHand),
    offers.map(offer),
  ];
}

function cardQuestion(hand, answer) {
  const choices = hand.choices.map((code) => cardButton(code, () => answer[hand.question](code)));
  const other =
    choices.length > 0
      ? button("Another card", answer.pickDiscard)
      : button("Enter the card", answer.pickDiscard, { class: "primary" });
  return [hand.prompt, "Look at the felt, then tap the card.", hand.any_card && other, choices];
}

export function questionStep(view, table, hand) {
  const [title, detail, ...actions] = (hand.question === "cards" ? cardsQuestion : cardQuestion)(
    hand,
    answers(table, hand),
  );
  return {
    prompt: { title: [el("b", { class: "place" }, placeName(hand.seat)), " ", title], detail },
    actions: table.may("show") && actions,
  };
}

export function chooseHand(view, title, detail, offered = (hand) => hand.cards) {
  const options = hands(view)
    .filter(offered)
    .map(({ seat }) => ({ label: placeName(seat), value: seat }));
  return choose(title, options, detail);
}

/** Overrules the camera, or puts right a slip of the finger. The service records either. */
export async function changeAnswer(table) {
  const seat = await chooseHand(table.view, "Whose cards are to be changed?", "The change is recorded.");
  const hand = hands(table.view).find((one) => one.seat === seat);
  if (!hand?.cards) return;
  const answer = answers(table, hand);
  if (hand.decision !== "draw") return answer.pickHand();

  function body({ close }) {
    const row = (label, codes, give, ...more) =>
      el(
        "div",
        { class: "answer-row", role: "group", "aria-label": label },
        el("span", {}, label),
        codes.map((code) => cardButton(code, () => close(() => give(code)))),
        more,
      );
    const known = (codes) => (codes ?? []).filter((code) => code !== UNKNOWN);
    const unread = [...hand.cards, hand.drawn].includes(UNKNOWN) || table.view.by_hand;
    return [
      hand.camera && el("p", { class: "answer-row" }, el("span", {}, "The camera read"), cards(hand.camera)),
      row(
        "The discard was",
        known(hand.cards),
        answer.discard,
        unread && button("Another card", () => close(answer.pickDiscard)),
      ),
      unread && known(hand.final).length === 3 && row("The draw card is", hand.final, answer.drawn),
      button("Enter the three cards that are face up", () => close(answer.pickHand)),
    ];
  }
  const give = await openDialog({ title: placeName(seat), body });
  return give?.();
}
