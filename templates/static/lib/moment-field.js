// A field for a date and time by the venue's clock. If the clocks showed that time twice, it asks which is meant.

import { html, useState } from "./dom.js";
import { readingsOf, withoutOffset } from "./time.js";

/**
 * The form's value of this `name` is for `fromVenueTime`. `value` is the first one, from `toVenueTime` or another such field.
 * @param {{label: string, name: string, value?: string, required?: boolean, readOnly?: boolean}} props
 */
export function MomentField({ label, name, value = "", required, readOnly }) {
  const [moment, setMoment] = useState(value);
  const typed = withoutOffset(moment);
  const readings = readingsOf(typed);
  const chosen = readings.find(({ text }) => text === moment);

  /** @param {Event & {currentTarget: HTMLInputElement | HTMLSelectElement}} event */
  const take = (event) => setMoment(event.currentTarget.value);

  const which = html`<label class="field moment">The clocks showed that time twice
    <select required disabled=${readOnly} value=${chosen?.text ?? ""} onChange=${take}>
      <option value="" disabled>Choose which</option>
      ${readings.map((reading, place) => html`<option value=${reading.text}>${place ? "After" : "Before"} they went back (${reading.name})</option>`)}
    </select>
  </label>`;

  return html`<label class="field moment">${label}
      <input type="datetime-local" step="1" required=${required} readOnly=${readOnly} defaultValue=${withoutOffset(value)} onInput=${take} />
    </label>
    ${readings.length > 1 && which}
    <input type="hidden" name=${name} value=${moment} />`;
}
