// Marking the first seat's betting spots, and copying them round the table.

import { html, useState } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { Choice, Saving, without } from "./steps.js";
import { Viewfinder, cutOut, distance, onPicture, placed, tallness } from "./viewfinder.js";

/** @import { Step } from "./steps.js" */
/** @import { Circle, Drag, Point } from "./viewfinder.js" */

const SMALLEST_RADIUS = 0.006;

/**
 * The circles moved, turned and stretched so that the first lies at `start` and the last at `end`.
 * @param {Circle[]} circles @param {Point} start @param {Point} end @returns {Circle[]}
 */
function copied(circles, start, end) {
  /** @type {(from: number[], to: number[]) => Point} */
  const arrow = ([x, y], [toX, toY]) => [toX - x, (toY - y) * tallness()];
  const [[a, b], [c, d]] = [arrow(circles[0], circles[circles.length - 1]), arrow(start, end)];
  const length = a * a + b * b;
  const [cos, sin] = length && distance(start, end) > circles[0][2] ? [(a * c + b * d) / length, (a * d - b * c) / length] : [1, 0];
  return circles.map((circle) => {
    const [x, y] = arrow(circles[0], circle);
    return [onPicture(start[0] + x * cos - y * sin), onPicture(start[1] + (x * sin + y * cos) / tallness()), circle[2]];
  });
}

/** @param {(number | null)[] | undefined} chips */
const inWords = (chips) => (chips ? chips.map((value) => (value ? money(value) : "chip")).join(" ") || "empty" : "unclear");

/** @param {Step} step */
export function Spots(step) {
  const { spots } = step.layout;
  const [first, ...others] = step.seats;
  const models = step.labels.map(([name]) => `${first}.${name}`);
  /** @type {(task: string, marked: Record<string, Circle>) => boolean} */
  const isDone = (task, marked) => Object.keys(marked).some((name) => name === task || name[0] === task);
  /** A task is one of the first seat's spots, or another seat. @param {Record<string, Circle>} marked */
  const nextTask = (marked) => [...models, ...others].find((task) => !isDone(task, marked));
  const [task, choose] = useState(nextTask(spots) ?? models[0]);

  /** @type {(at: Point, to: Point) => Record<string, Circle>} */
  function drawn(at, to) {
    if (models.includes(task)) return distance(at, to) > SMALLEST_RADIUS ? { [task]: [...at, +distance(at, to).toFixed(4)] } : {};
    const names = models.filter((name) => spots[name]);
    const circles = names.length ? copied(names.map((name) => spots[name]), at, to) : [];
    return Object.fromEntries(circles.map((circle, index) => [task + names[index].slice(1), circle]));
  }

  /** @type {(at: Point, target: HTMLElement) => Drag} */
  function onPress(at, { dataset: { spot } }) {
    /** @param {Record<string, Circle>} more */
    const mark = (more) => step.mark({ spots: { ...spots, ...more } });
    if (spot) {
      const [x, y, radius] = spots[spot];
      return { move: (to) => mark({ [spot]: [onPicture(x + to[0] - at[0]), onPicture(y + to[1] - at[1]), radius] }) };
    }
    return {
      move: (to) => mark(drawn(at, to)),
      end(to) {
        mark(drawn(at, to));
        choose(nextTask({ ...spots, ...drawn(at, to) }) ?? task);
      },
    };
  }

  /** @param {string} name */
  const isChosen = (name) => name === task || name[0] === task;
  /** @param {[string, Circle]} marked */
  function ring([name, circle]) {
    const isRead = step.sight.spots && `${circle}` === `${step.saved.spots[name]}`;
    return html`<span key=${name} class=${["spot", isChosen(name) && "chosen"]} data-spot=${name} style=${placed(circle)}>
      ${isRead && html`<small>${inWords(step.sight.spots?.[name])}</small>`}
    </span>`;
  }
  /** @type {(each: string, label: string) => unknown} */
  const choice = (each, label) =>
    html`<${Choice} label=${label} note=${isDone(each, spots) ? "marked" : "not marked"} chosen=${each === task} choose=${() => choose(each)} />`;
  const withPictures = () => Object.fromEntries(Object.entries(spots).map(([name, circle]) => [name, { circle, empty: cutOut(circle) }]));
  const marked = step.labels.filter(([name]) => spots[`${first}.${name}`]).map(([, label]) => label);
  return html`<${Viewfinder} onPress=${onPress} marks=${Object.entries(spots).map(ring)}>
    <section class="panel stack">
      <h2>Mark seat ${first}’s spots</h2>
      <p class="muted">Drag from a spot’s middle to just beyond its edge. Drag a circle to move it.</p>
      <div class="places">${step.labels.map(([, label], index) => choice(models[index], label))}</div>
      <h2>Copy them to the others</h2>
      <p class="muted">At each seat, drag from the middle of ${marked[0] ?? "its first spot"} to the middle of ${marked.at(-1) ?? "its last"}.</p>
      <div class="places seats">${others.map((seat) => choice(seat, `Seat ${seat}`))}</div>
      <p class="muted">Clear the spots before you save: the camera remembers them empty. Then lay chips on them to try it.</p>
      <${Saving} part="spots" step=${step} save=${() => step.save({ spots }, { spots: withPictures() })}>
        <button type="button" disabled=${!isDone(task, spots)} onClick=${() => step.mark({ spots: without(spots, isChosen) })}>Clear</button>
      <//>
    </section>
  <//>`;
}
