// The dealer's side of the felt: what is printed on the cloth, and then the dealer's own cards.

import { card } from "../lib/cards.js";
import { html } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { money } from "../lib/money.js";
import { Backs } from "./faces.js";
import { chosenWagers, openQuestion } from "./layout.js";

/** @import { HouseView } from "./types.js" */

/** @param {HouseView} view @param {Record<string, any>} limits */
const limitsOf = (view, limits) => chosenWagers(view).map(({ name, label }) => `${label} ${limits[name].map(money).join(" to ")}`);

/** @param {{view: HouseView}} props */
function Printed({ view }) {
  const { qualifies_with } = view.layout;
  const lines = [
    ...limitsOf(view, view.limits),
    qualifies_with && `Dealer qualifies with ${qualifies_with}`,
    view.cap && `A seat wins at most ${money(view.cap)}`,
  ];
  return html`<strong>${view.title}</strong>${lines.map((line) => line && html`<span>${line}</span>`)}
    ${view.next_limits && html`<span class="coming">From the next round: ${limitsOf(view, view.next_limits).join(", ")}</span>`}`;
}

/** @param {{view: HouseView, covered: boolean}} props */
export function DealerArea({ view, covered }) {
  if (view.phase === "betting" || view.seats.length === 0) return html`<div class="printed">${!covered && html`<${Printed} view=${view} />`}</div>`;
  const { cards, best, hand, camera, qualifies } = view.dealer;
  const counting = view.by_shoe && (!view.revealed || view.hold);
  return html`<div class=${["dealer", openQuestion(view)?.seat === "dealer" && "chosen"]}>
    ${cards
      ? html`<span class="cards">${cards.map((code) => card(code, best && !best.includes(code) ? "unplayed" : ""))}</span>`
      : html`<${Backs} view=${view} owner="The dealer" count=${view.layout.dealer_cards} />`}
    <p>
      <small>${counting ? "Cards read" : "Dealer"}</small>
      ${counting ? view.cards_read : qualifies === false ? html`<b class="unqualified">Does not qualify</b>` : hand}
      ${camera && icon("camera")}
    </p>
  </div>`;
}
