// Cards as SVG. Suits are paths, so they look the same on a tablet that lacks the symbols or would make them emoji.

import { el, svg } from "./dom.js";

export const RANKS = [..."A23456789TJQK"];
export const SUITS = [..."shcd"];
export const UNKNOWN = "??";

const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const SUIT_NAMES = { s: "spades", h: "hearts", c: "clubs", d: "diamonds" };
const PIPS = {
  s: "M14 0C11 6 1 10 1 17a6.3 6.3 0 0 0 11.6 3.3C12.4 24 11 26.5 9 28h10c-2-1.5-3.4-4-3.6-7.7A6.3 6.3 0 0 0 27 17C27 10 17 6 14 0z",
  h: "M14 28C11 21 .5 16 .5 8.3a7 7 0 0 1 13.5-2.5 7 7 0 0 1 13.5 2.5C27.5 16 17 21 14 28z",
  c: "M14 0a6.4 6.4 0 0 0-4.3 11.2 6.4 6.4 0 1 0 3 8.2C12.6 23.5 11 26.5 9 28h10c-2-1.5-3.6-4.5-3.7-8.6a6.4 6.4 0 1 0 3-8.2A6.4 6.4 0 0 0 14 0z",
  d: "M14 0Q19 8 25.5 14 19 20 14 28 9 20 2.5 14 9 8 14 0z",
};

export const cardName = ([rank, suit]) => `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`;

const frame = (classes, label, ...marks) =>
  svg(
    "svg",
    { class: ["card", classes], viewBox: "0 0 50 70", role: "img", "aria-label": label },
    svg("rect", { class: "paper", x: 0.5, y: 0.5, width: 49, height: 69, rx: 5 }),
    marks,
  );

/** `card("As")` is face up, `card(null)` face down, and `card("??")` unobserved. `note`: drawn, discard or unplayed. */
export function card(code, note = "") {
  if (!code) {
    return frame(
      "back",
      "face-down card",
      svg("rect", { class: "panel", x: 3.5, y: 3.5, width: 43, height: 63, rx: 3 }),
      svg("path", { class: "pattern", d: "M7.5 7.5h35v55h-35zM25 16l13 19-13 19-13-19zM25 26l6 9-6 9-6-9z" }),
    );
  }
  if (code === UNKNOWN) return frame("blank", "unknown card", svg("text", { x: 25, y: 46 }, "?"));
  const [rank, suit] = code;
  return frame(
    ["hd".includes(suit) && "red", note],
    cardName(code) + (note && `, ${note}`),
    svg("text", { x: 24, y: 30 }, rank === "T" ? "10" : rank),
    svg("path", { class: "pip", d: PIPS[suit], transform: "translate(11 36)" }),
    note === "discard" && svg("line", { class: "struck", x1: "8%", y1: "92%", x2: "92%", y2: "8%" }),
  );
}

/** A card lying on its side, as a draw card does, with its face still upright. */
export function crosswise(code, note = "") {
  const upright = card(code, note);
  const [paper, rank, pip] = upright.children;
  upright.classList.add("crosswise");
  upright.setAttribute("viewBox", "0 0 70 50");
  paper.setAttribute("transform", "matrix(0 1 1 0 0 0)");
  rank.setAttribute("transform", pip ? "translate(-3 6)" : "translate(10 -10)");
  pip?.setAttribute("transform", "translate(39 12) scale(.92)");
  return upright;
}

export const cards = (codes) =>
  el(
    "span",
    { class: "cards" },
    codes.map((code) => card(code)),
  );

export const cardButton = (code, onclick, attributes) =>
  el("button", { type: "button", class: "card-button", "data-card": code, onclick, ...attributes }, card(code));
