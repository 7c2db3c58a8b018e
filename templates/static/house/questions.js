// The showdown's questions, and changing an answer or a camera's reading. Choices are cards, never payouts.

import { card, cardButton, cardName, cards, UNKNOWN } from "../lib/cards.js";
import { choose, openDialog } from "../lib/dialog.js";
import { html } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { placeName } from "../tablet/custody.js";
import { pickCards } from "../tablet/picker.js";
import { decisionNamed, hands } from "./layout.js";

/** @import { Place, Step } from "../tablet/types.js" */
/** @import { Hand, HouseTable, HouseView } from "./types.js" */

/** @param {string} label @param {() => unknown} onClick */
const button = (label, onClick, main = false) => html`<button type="button" class=${[main && "primary"]} onClick=${onClick}>${label}</button>`;

/**
 * A card entered twice holds the table and alerts the pit, and is far more often a slip of the finger than a bad deck.
 * @param {HouseView} view @param {Place} seat @param {string[]} picked
 */
async function confirmRepeat(view, seat, picked) {
  for (const other of hands(view).filter((hand) => hand.seat !== seat && hand.question !== "cards")) {
    const code = picked.find((one) => [other.cards, other.final, other.drawn].flat().includes(one));
    if (!code) continue;
    return choose(
      `${other.seat === "dealer" ? "The dealer" : placeName(other.seat)} already has the ${cardName(code)}`,
      [
        { label: "Enter this one again", value: "again" },
        { label: "It is here too: hold the table", value: "yes" },
      ],
      "Look at the felt. If the other hand is the wrong one, cancel and tap Change cards.",
    );
  }
  return "yes";
}

/** Each way to answer for a hand. They name the round that was on the screen, since a picker may stay open. @param {HouseTable} table @param {Hand} hand */
function answers(table, { seat, final }) {
  const { round, layout } = table.view;
  /** @param {string[]} shown @param {string} [drawn] */
  const show = (shown, drawn) => table.send("show", { round, seat, cards: shown, drawn });
  /** @param {string} code */
  const discard = (code) => table.send("discard", { round, seat, card: code });
  /** @param {string} what @param {number} count @param {(picked: string[]) => unknown} give */
  async function pick(what, count, give) {
    const picked = await pickCards({ title: `${placeName(seat)}: ${what}`, count, detail: count > 1 && "In any order." });
    const meant = picked && (await confirmRepeat(table.view, seat, picked));
    if (meant === "again") await pick(what, count, give);
    else if (meant) await give(picked);
  }
  return {
    show,
    discard,
    drawn: (/** @type {string} */ code) => show(final ?? [], code),
    pickHand: () => pick("the cards face up", seat === "dealer" ? layout.dealer_cards : 3, show),
    pickDiscard: () => pick("the discard", 1, ([code]) => discard(code)),
  };
}

/** @param {Hand} hand @param {ReturnType<typeof answers>} answer @returns {Step} */
function askHand({ confirm, drawn, camera, prompt, cards: dealt }, answer) {
  if (!confirm?.length) {
    const title = prompt ?? `Which ${dealt?.length === 4 ? "four" : "three"} cards are face up?`;
    return { title, detail: "One tap for each card.", actions: button("Enter the cards", answer.pickHand, true) };
  }
  const offers = confirm.map(
    (shown) => html`<button key=${shown.join()} type="button" class="offer" data-cards=${shown.join(" ")} onClick=${() => answer.show(shown)}>
      <span class="cards">${shown.filter((code) => code !== drawn).map((code) => card(code))}${drawn && shown.includes(drawn) && card(drawn, "drawn")}</span>
      ${confirm.length === 1 && [icon("check"), "Yes"]}
    </button>`,
  );
  const fromCamera = confirm.some((shown) => shown.length === camera?.length && shown.every((code) => camera.includes(code)));
  return {
    title: confirm.length > 1 ? "Which hand?" : "Is this the hand on the felt?",
    detail: fromCamera ? "The camera read it. Check every card." : "Check every card against the felt.",
    actions: [button("Other cards", answer.pickHand), offers],
  };
}

/** @param {Hand} hand @param {ReturnType<typeof answers>} answer @returns {Step} */
function askCard({ question, prompt, choices, any_card }, answer) {
  const offers = (choices ?? []).map((code) => cardButton(code, () => answer[question === "drawn" ? "drawn" : "discard"](code)));
  const other = button(offers.length > 0 ? "Another card" : "Enter the card", answer.pickDiscard, offers.length === 0);
  return { title: prompt, detail: "Look at the felt, then tap the card.", actions: [any_card && other, offers] };
}

/** @param {HouseTable} table @param {Hand} hand @returns {Step} */
export function questionStep(table, hand) {
  const { title, detail, actions } = (hand.question === "cards" ? askHand : askCard)(hand, answers(table, hand));
  return { asks: true, title: html`<b class="place">${placeName(hand.seat)}</b> ${title}`, detail, actions: table.may("show") && actions };
}

/** Overrules the camera, or puts right a slip of the finger. The service records either. @param {HouseTable} table */
export async function changeAnswer(table) {
  const options = hands(table.view).flatMap(({ seat, cards: shown }) => (shown ? [{ label: placeName(seat), value: seat }] : []));
  const seat = await choose("Whose cards are to be changed?", options, "The change is recorded.");
  const hand = hands(table.view).find((one) => one.seat === seat);
  if (!hand?.cards) return;
  const answer = answers(table, hand);
  if (!decisionNamed(table.view, hand.decision)?.swap) return answer.pickHand();

  const unread = [...hand.cards, hand.drawn].includes(UNKNOWN) || table.view.by_hand;
  const [dealt, final] = [hand.cards, hand.final ?? []].map((codes) => codes.filter((code) => code !== UNKNOWN));
  const give = await openDialog({
    title: placeName(hand.seat),
    body({ close }) {
      /** @param {string} label @param {string[]} codes @param {(code: string) => unknown} send @param {import("../lib/dom.js").Children} [more] */
      const row = (label, codes, send, more) =>
        html`<div class="answer-row" role="group" aria-label=${label}>
          <span>${label}</span>${codes.map((code) => cardButton(code, () => close(() => send(code))))}${more}
        </div>`;
      return [
        hand.camera && html`<p class="answer-row"><span>The camera read</span>${cards(hand.camera)}</p>`,
        row("The discard was", dealt, answer.discard, unread && button("Another card", () => close(answer.pickDiscard))),
        unread && final.length === 3 && row("The draw card is", final, answer.drawn),
        button("Enter the three cards that are face up", () => close(answer.pickHand)),
      ];
    },
  });
  return give?.();
}
