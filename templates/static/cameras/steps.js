// What the steps of the camera page share.

import { html } from "../lib/dom.js";
import { Form } from "../lib/form.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Circle, Point } from "./viewfinder.js" */

/** @typedef {{value: number, picture: string, width: number}} Chip */
/** @typedef {{zones: Record<string, Point[]>, spots: Record<string, Circle>, chips: Chip[]}} Layout */
/**
 * @typedef {object} Sight What the camera last saw. A spot that it cannot make out is missing.
 * @property {string} problem
 * @property {string | null} [picture]
 * @property {Record<string, string[]> | null} [hands]
 * @property {Record<string, (number | null)[]> | null} [spots]
 * @property {number[] | null} [unusable]
 */
/**
 * @typedef {object} Step
 * @property {string[]} seats
 * @property {[string, string][]} labels each spot's name and label
 * @property {Layout} layout as marked so far
 * @property {Layout} saved
 * @property {Sight} sight
 * @property {(marked: Partial<Layout>) => void} mark
 * @property {(marked: Partial<Layout>, sent?: object) => Promise<void>} save
 */

/** @param {{label: string, note: Children, chosen: boolean, choose: () => void}} props */
export const Choice = ({ label, note, chosen, choose }) =>
  html`<button type="button" aria-pressed=${chosen} onClick=${choose}>${label}<span class="muted">${note}</span></button>`;

/** @param {{part: keyof Layout, step: Step, save: () => Promise<void>, children: Children}} props */
export function Saving({ part, step, save, children }) {
  const changed = JSON.stringify(step.layout[part]) !== JSON.stringify(step.saved[part]);
  const buttons = html`${children}${!changed && html`<button type="button" disabled>Saved</button>`}`;
  return html`<${Form} submit=${changed && save} confirm=${`Save ${part}`} buttons=${buttons} />`;
}

/** @type {<T>(marked: Record<string, T>, isGone: (name: string) => boolean) => Record<string, T>} */
export const without = (marked, isGone) => Object.fromEntries(Object.entries(marked).filter(([name]) => !isGone(name)));
