// Enrolling the house's chips: one picture of each kind, cut from the camera's own.

import { Problem, openDialog } from "../lib/dialog.js";
import { Field, html, useState } from "../lib/dom.js";
import { money, readAmount } from "../lib/money.js";
import { Viewfinder, cutOut, distance, placed } from "./viewfinder.js";

/** @import { Chip, Step } from "./steps.js" */
/** @import { Circle, Drag, Point } from "./viewfinder.js" */

const SMALLEST_RADIUS = 0.004;
const MARGIN = 1.4; // the worker finds the rim itself, so the drag need not be exact

/** @param {{chip: {picture: string}}} props */
function Portrait({ chip }) {
  /** @param {HTMLCanvasElement | null} canvas */
  function draw(canvas) {
    const jpeg = new Blob([Uint8Array.from(atob(chip.picture), (byte) => byte.charCodeAt(0))]);
    if (canvas) createImageBitmap(jpeg).then((bitmap) => canvas.getContext("2d")?.drawImage(bitmap, 0, 0, 96, 96));
  }
  return html`<canvas class="portrait" width="96" height="96" ref=${draw}></canvas>`;
}

/** @param {Step} step */
export function Chips({ saved: { chips }, sight, save }) {
  const [circle, setCircle] = useState(/** @type {Circle | null} */ (null));

  /** @param {Circle} round */
  async function enrol([x, y, radius]) {
    const chip = { picture: cutOut([x, y, MARGIN * radius]), width: 2 * MARGIN * radius };
    await openDialog({
      title: "Enrol this chip",
      confirm: "Enrol",
      body: () => html`<${Portrait} chip=${chip} /><${Field} label="Value" name="value" inputmode="decimal" required autofocus />`,
      submit(values) {
        const value = readAmount("Value", values.value);
        if (value <= 0) throw new Problem("Value: a chip is worth more than nothing.");
        return save({ chips: [...chips, { ...chip, value }].sort((one, other) => one.value - other.value) });
      },
    });
  }

  /** @param {Chip} chip */
  const remove = (chip) =>
    openDialog({
      title: `Remove the ${money(chip.value)} chip`,
      confirm: "Remove",
      danger: true,
      body: () => html`<p>The camera will no longer know what this chip is worth.</p>`,
      submit: () => save({ chips: chips.filter((each) => each !== chip) }),
    });

  /** @type {(centre: Point) => Drag} */
  const onPress = (centre) => ({
    move: (to) => setCircle([...centre, distance(centre, to)]),
    async end(to) {
      if (distance(centre, to) > SMALLEST_RADIUS) await enrol([...centre, distance(centre, to)]);
      setCircle(null);
    },
  });

  /** @param {Chip} chip */
  const row = (chip) => html`<li key=${chip.picture}>
    <${Portrait} chip=${chip} />
    <span><b>${money(chip.value)}</b>${sight.unusable?.includes(chip.value) && html`<small class="problem">No whole chip shows. Enrol it again.</small>`}</span>
    <button type="button" onClick=${() => remove(chip)}>Remove</button>
  </li>`;
  return html`<${Viewfinder} onPress=${onPress} marks=${circle && html`<span class="spot chosen" style=${placed(circle)}></span>`}>
    <section class="panel stack">
      <h2>Enrol the chips</h2>
      <p class="muted">Lay one chip of each kind on bare cloth, apart. Drag from a chip’s middle to its rim, and give its value.</p>
      ${chips.length ? html`<ul class="enrolled">${chips.map(row)}</ul>` : html`<p class="empty">No chips yet.</p>`}
    </section>
  <//>`;
}
