// The camera page. The camera may look only while this page keeps asking.

import { ApiError, post } from "../lib/api.js";
import { html, render, useEffect, useState } from "../lib/dom.js";
import { Problem } from "../lib/form.js";
import { Chips } from "./chips.js";
import { Spots } from "./spots.js";
import { showPicture } from "./viewfinder.js";
import { Zones } from "./zones.js";

/** @import { Layout, Sight, Step } from "./steps.js" */

const LOOK_EVERY_MS = 1000;
const WAITING = "Waiting for the picture…";

const root = /** @type {HTMLElement} */ (document.getElementById("camera"));
/** @type {Layout & {table: string, seats: number, labels: [string, string][]}} */
const given = JSON.parse(root.dataset.given ?? "");
const path = `/api/pit/cameras/${encodeURIComponent(given.table)}`;
const seats = Array.from({ length: given.seats }, (_, index) => `${index + 1}`);
const STEPS = given.labels.length ? { Cards: Zones, Chips, Spots } : { Cards: Zones };

/** @param {(sight: Sight) => void} show */
async function keepLooking(show) {
  try {
    /** @type {Sight} */
    const sight = await post(`${path}/look`);
    if (sight.picture) await showPicture(sight.picture);
    show({ ...sight, problem: sight.problem || (sight.picture ? "" : WAITING) });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    show({ problem: error.message });
  } finally {
    setTimeout(keepLooking, LOOK_EVERY_MS, show);
  }
}

function Page() {
  const [[shown, Shown], show] = useState(Object.entries(STEPS)[0]);
  const [layout, setLayout] = useState(/** @type {Layout} */ (given));
  const [saved, setSaved] = useState(layout);
  const [sight, setSight] = useState(/** @type {Sight} */ ({ problem: WAITING }));
  useEffect(() => void keepLooking(setSight), []);

  /** @type {Step["save"]} */
  async function save(marked, sent = marked) {
    if (marked.spots && sight.problem) throw new Problem(`The spots are saved with their picture, and there is none. ${sight.problem}`);
    await post(`${path}/${Object.keys(marked)[0]}`, sent);
    setSaved((before) => ({ ...before, ...marked }));
  }
  /** @type {Step["mark"]} */
  const mark = (marked) => setLayout((before) => ({ ...before, ...marked }));
  const tabs = Object.entries(STEPS).map(
    (each, index) => html`<button type="button" aria-pressed=${each[0] === shown} onClick=${() => show(each)}>${index + 1}. ${each[0]}</button>`,
  );
  return html`<div id="notice" aria-live="polite">${sight.problem && html`<p class="notice warn">${sight.problem}</p>`}</div>
    ${tabs.length > 1 && html`<div class="row steps">${tabs}</div>`}
    <${Shown} ...${{ seats, labels: given.labels, layout, saved, sight, mark, save }} />`;
}

render(root, html`<${Page} />`);
