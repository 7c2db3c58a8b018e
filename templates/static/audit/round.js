// Draws a finished round's cards, and steps through its events. Each step shows the round as it stood then: the cards
// named so far and the stakes down while it is in play, and afterwards the result as corrected by then.

import { card, UNKNOWN } from "../lib/cards.js";
import { render } from "../lib/dom.js";

/** @param {string} selector @param {ParentNode} [within] */
const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {HTMLElement} step */
const cardsOf = (step) => String(step.dataset.cards).split(" ");

const steps = all("#steps > li");
const last = steps.length - 1;
const namesCards = steps.some((step) => step.dataset.cards);
let at = last;

/** @param {HTMLElement} figure @param {string | null | undefined} code @param {string} [note] */
const draw = (figure, code, note = "") => render(all(".face", figure)[0], card(code, ["drawn", "discard"].includes(note) ? note : ""));

for (const figure of all(".hand figure")) {
  figure.firstElementChild?.replaceWith(Object.assign(document.createElement("span"), { className: "face" }));
  draw(figure, figure.dataset.card, figure.dataset.note);
}

/** @param {HTMLElement} step @param {Set<string>} named */
function showInPlay(step, named) {
  /** @type {Record<string, Record<string, string>> | null} */
  const seats = JSON.parse(step.dataset.seats ?? "null");
  document.querySelector("main")?.classList.toggle("playing", Boolean(seats));
  for (const row of all('#hands [data-version="0"] [data-place]')) {
    for (const cell of all("[data-then]", row)) cell.textContent = seats?.[String(row.dataset.place)]?.[String(cell.dataset.then)] ?? "";
    for (const figure of all("figure", row)) {
      const { card: code = UNKNOWN, note } = figure.dataset;
      const isToCome = Boolean(seats) && (!namesCards || !named.has(code));
      figure.classList.toggle("to-come", isToCome);
      figure.classList.toggle("now", Boolean(seats) && cardsOf(step).includes(code));
      draw(figure, isToCome ? null : code, seats ? "" : note);
    }
  }
}

/** @param {number} to */
function go(to) {
  at = Math.max(0, Math.min(last, to));
  const step = steps[at];
  for (const each of all("[data-version]:not(li)")) each.hidden = each.dataset.version !== step.dataset.version;
  showInPlay(step, new Set(steps.slice(0, at + 1).flatMap(cardsOf)));
  steps.forEach((each, place) => {
    each.classList.toggle("to-come", place > at);
    each.ariaCurrent = place === at ? "step" : null;
  });
  byId("then").textContent = step.dataset.then ?? "";
  byId("steps").scrollTop = step.offsetTop - byId("steps").clientHeight / 2;
}

// From the end, a step on starts again, so that one button is enough.
const on = () => go(at === last ? 0 : at + 1);
const back = () => go(at - 1);

byId("step-first").onclick = () => go(0);
byId("step-back").onclick = back;
byId("step-on").onclick = on;
byId("step-last").onclick = () => go(last);
steps.forEach((step, place) => (step.onclick = () => go(place)));
addEventListener("beforeprint", () => go(last));

document.addEventListener("keydown", (event) => {
  const move = { ArrowRight: on, ArrowLeft: back }[event.key];
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (move && !event.altKey && !event.metaKey && !isTyping) {
    event.preventDefault();
    move();
  }
});
