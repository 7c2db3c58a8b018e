// Cards as SVG. Suits are paths, so they look the same on a tablet that lacks the symbols or would make them emoji.

import { html } from "./dom.js";

/** @import { Children, Props } from "./dom.js" */

export const RANKS = [..."A23456789TJQK"];
export const SUITS = [..."shcd"];
export const UNKNOWN = "??";

/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
/** @type {Record<string, string>} */
const SUIT_NAMES = { s: "spades", h: "hearts", c: "clubs", d: "diamonds" };
/** @type {Record<string, string>} */
const PIPS = {
  s: "M14 0C11 6 1 10 1 17a6.3 6.3 0 0 0 11.6 3.3C12.4 24 11 26.5 9 28h10c-2-1.5-3.4-4-3.6-7.7A6.3 6.3 0 0 0 27 17C27 10 17 6 14 0z",
  h: "M14 28C11 21 .5 16 .5 8.3a7 7 0 0 1 13.5-2.5 7 7 0 0 1 13.5 2.5C27.5 16 17 21 14 28z",
  c: "M14 0a6.4 6.4 0 0 0-4.3 11.2 6.4 6.4 0 1 0 3 8.2C12.6 23.5 11 26.5 9 28h10c-2-1.5-3.6-4.5-3.7-8.6a6.4 6.4 0 1 0 3-8.2A6.4 6.4 0 0 0 14 0z",
  d: "M14 0Q19 8 25.5 14 19 20 14 28 9 20 2.5 14 9 8 14 0z",
};

/** @param {string} code */
export const cardName = ([rank, suit]) => `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`;

/** @param {{classes: unknown, label: string, lying?: boolean, children: Children}} props */
function Paper({ classes, label, lying, children }) {
  const [width, height] = lying ? [70, 50] : [50, 70];
  return html`<svg class=${["card", classes, lying && "crosswise"]} viewBox="0 0 ${width} ${height}" role="img" aria-label=${label}>
    <rect class="paper" x="0.5" y="0.5" width=${width - 1} height=${height - 1} rx="5" />${children}
  </svg>`;
}

/**
 * `card("As")` is face up, `card(null)` face down, and `card("??")` unobserved. `note`: drawn, discard or unplayed.
 * A card that is `lying` is on its side, as a draw card is, with its face still upright.
 * @param {string | null | undefined} code
 */
export function card(code, note = "", lying = false) {
  if (!code) {
    return html`<${Paper} classes="back" label="face-down card">
      <rect class="panel" x="3.5" y="3.5" width="43" height="63" rx="3" />
      <path class="pattern" d="M7.5 7.5h35v55h-35zM25 16l13 19-13 19-13-19zM25 26l6 9-6 9-6-9z" />
    <//>`;
  }
  if (code === UNKNOWN) {
    return html`<${Paper} classes="blank" label="unknown card" lying=${lying}><text x=${lying ? 35 : 25} y=${lying ? 36 : 46}>?</text><//>`;
  }
  const [rank, suit] = code;
  return html`<${Paper} classes=${["hd".includes(suit) && "red", note]} label=${cardName(code) + (note && `, ${note}`)} lying=${lying}>
    <text x=${lying ? 21 : 24} y=${lying ? 36 : 30}>${rank === "T" ? "10" : rank}</text>
    <path class="pip" d=${PIPS[suit]} transform=${lying ? "translate(39 12) scale(.92)" : "translate(11 36)"} />
    ${note === "discard" && html`<line class="struck" x1="8%" y1="92%" x2="92%" y2="8%" />`}
  <//>`;
}

/** @param {string} code */
export const crosswise = (code, note = "") => card(code, note, true);

/** @param {(string | null)[]} codes */
export const cards = (codes) => html`<span class="cards">${codes.map((code) => card(code))}</span>`;

/** @param {string} code @param {() => unknown} onClick @param {Props} [props] */
export const cardButton = (code, onClick, props) =>
  html`<button type="button" class="card-button" data-card=${code} onClick=${onClick} ...${props}>${card(code)}</button>`;
