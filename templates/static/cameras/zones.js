// Marking where each hand lies at the showdown, and checking it with a spread deck.

import { RANKS, SUITS, card } from "../lib/cards.js";
import { html, useState } from "../lib/dom.js";
import { Choice, Saving, without } from "./steps.js";
import { Viewfinder, placed } from "./viewfinder.js";

/** @import { Step } from "./steps.js" */
/** @import { Drag, Point } from "./viewfinder.js" */

const SMALLEST_SIDE = 0.02;

/** @param {string} place */
const nameOf = (place) => (place === "dealer" ? "Dealer" : `Seat ${place}`);

/** @param {{hands: Record<string, string[]>}} props */
function Deck({ hands }) {
  const read = new Set(Object.values(hands).flat());
  const codes = SUITS.flatMap((suit) => RANKS.map((rank) => rank + suit));
  return html`<section class="panel stack" id="deck">
    <h2>Spread a deck</h2>
    <p class="muted">Lay all 52 cards face up across the zones, with their corners showing.</p>
    <p><b>${read.size} of 52 cards read</b>${hands.none && `, ${hands.none.length} outside the saved zones`}</p>
    <div class="deck">${codes.map((code) => html`<span class=${[!read.has(code) && "unread"]}>${card(code)}</span>`)}</div>
  </section>`;
}

/** @param {Step} step */
export function Zones(step) {
  const { zones } = step.layout;
  const hands = step.sight.hands ?? {};
  const places = [...step.seats, "dealer"];
  const [chosen, choose] = useState(places.find((place) => !zones[place]) ?? places[0]);

  /** @type {(at: Point, target: HTMLElement) => Drag} */
  function onPress([x, y], { dataset: { corner } }) {
    /** @param {Point[]} outline */
    const draw = (outline) => step.mark({ zones: { ...zones, [chosen]: outline } });
    /** @param {Point} to */
    const isBox = ([toX, toY]) => Math.min(Math.abs(toX - x), Math.abs(toY - y)) > SMALLEST_SIDE;
    if (corner) return { move: (to) => draw(zones[chosen].map((each, index) => (index === +corner ? to : each))) };
    return {
      move: (to) => isBox(to) && draw([[x, y], [to[0], y], to, [x, to[1]]]),
      end: (to) => isBox(to) && !zones[chosen] && choose(places.find((place) => place !== chosen && !zones[place]) ?? chosen),
    };
  }

  const marked = Object.entries(zones);
  const marks = html`<svg viewBox="0 0 1 1" preserveAspectRatio="none">
      ${marked.map(([place, corners]) => html`<polygon class=${[place === chosen && "chosen"]} points=${corners.join(" ")} />`)}
    </svg>
    ${marked.map(([place, corners]) => html`<span class="zone-name" style=${placed(corners[0])}>${nameOf(place)}</span>`)}
    ${zones[chosen]?.map((corner, index) => html`<span class="corner" data-corner=${index} style=${placed(corner)}></span>`)}`;
  /** @param {string} place */
  const note = (place) => (zones[place] ? `${hands[place]?.length ?? 0} read` : "not marked");
  const clear = () => step.mark({ zones: without(zones, (place) => place === chosen) });
  return html`<${Viewfinder} onPress=${onPress} marks=${marks}>
    <section class="panel stack">
      <h2>Mark the zones</h2>
      <p class="muted">Choose a place, then drag a box round its cards. Drag a corner to fit it. Leave a gap between zones.</p>
      <div id="places" class="places">
        ${places.map((place) => html`<${Choice} label=${nameOf(place)} note=${note(place)} chosen=${place === chosen} choose=${() => choose(place)} />`)}
      </div>
      <${Saving} part="zones" step=${step} save=${() => step.save({ zones })}>
        <button type="button" disabled=${!zones[chosen]} onClick=${clear}>Clear ${nameOf(chosen).toLowerCase()}</button>
      <//>
    </section>
    <${Deck} hands=${hands} />
  <//>`;
}
