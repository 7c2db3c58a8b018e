// Draws a finished round's cards, and steps through its events: a card shows once an event has named it.

import { card, UNKNOWN } from "../lib/cards.js";
import { render } from "../lib/dom.js";

const list = document.querySelector("#steps");
const steps = [...list.children];
const figures = [...document.querySelectorAll("#hands figure")];
const button = (name) => document.querySelector(`#step-${name}`);
const cardsOf = (step) => step.dataset.cards.split(" ");
const last = steps.length - 1;
let at = last;

for (const figure of figures) {
  const { card: code, note } = figure.dataset;
  const face = document.createElement("div");
  render(face, card(code, ["drawn", "discard"].includes(note) ? note : ""));
  figure.firstElementChild.replaceWith(face.firstChild);
}

function go(to) {
  at = Math.max(0, Math.min(last, to));
  const known = new Set(steps.slice(0, at + 1).flatMap(cardsOf));
  const named = steps.some((step) => step.dataset.cards);
  const playing = !steps[at].dataset.then.startsWith("Over");
  for (const figure of figures) {
    const code = figure.dataset.card;
    figure.classList.toggle("to-come", playing && named && code !== UNKNOWN && !known.has(code));
    figure.classList.toggle("now", playing && cardsOf(steps[at]).includes(code));
  }
  document.querySelector("#hands").classList.toggle("playing", playing);
  steps.forEach((step, place) => {
    step.classList.toggle("to-come", place > at);
    step.ariaCurrent = place === at ? "step" : null;
  });
  document.querySelector("#then").textContent = steps[at].dataset.then;
  list.scrollTop = steps[at].offsetTop - list.clientHeight / 2;
}

// From the end, a step on starts again, so that one button is enough.
const on = () => go(at === last ? 0 : at + 1);
const back = () => go(at - 1);

button("first").onclick = () => go(0);
button("back").onclick = back;
button("on").onclick = on;
button("last").onclick = () => go(last);
steps.forEach((step, place) => (step.onclick = () => go(place)));

document.addEventListener("keydown", (event) => {
  const move = { ArrowRight: on, ArrowLeft: back }[event.key];
  if (move && !event.altKey && !event.metaKey && !event.target.closest("input, textarea, select, dialog")) {
    event.preventDefault();
    move();
  }
});
