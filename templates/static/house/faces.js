// Hands as they lie on the felt.

import { card, crosswise, UNKNOWN } from "../lib/cards.js";
import { html } from "../lib/dom.js";

/** @import { HouseView, Seat } from "./types.js" */

/**
 * Face-down cards appear as the shoe reads them. Where nothing reads them, all are taken to be there.
 * @param {{view: HouseView, owner: string, count: number}} props
 */
export function Backs({ view, owner, count }) {
  const dealt = view.by_shoe && !view.revealed ? view.positions.filter((name) => name.startsWith(`${owner},`)).length : count;
  return html`<span class="cards">${Array.from({ length: count }, (_, at) => (at < dealt ? card(null) : html`<span class="card slot" />`))}</span>`;
}

/** The first three in a row and the draw card crosswise. A hand that was typed in is its final three. @param {{seat: Seat}} props */
export function FaceUp({ seat: { cards, drawn, discard, final } }) {
  const dealt = cards ?? [null, null, null];
  const typed = final && !final.includes(UNKNOWN) && [...dealt, drawn].includes(UNKNOWN);
  const row = typed
    ? final.map((code) => card(code, code === drawn ? "drawn" : ""))
    : dealt.map((code) => card(code, code === discard ? "discard" : ""));
  const under = typed ? discard && crosswise(discard, "discard") : drawn && crosswise(drawn, "drawn");
  return html`<span class="hand"><span class="cards">${row}</span>${under}</span>`;
}
