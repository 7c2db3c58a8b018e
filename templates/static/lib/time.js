// Times are shown and typed by the venue's clock, so that they match the CCTV clock. Its offsets from UTC come from the
// server, since a browser on a closed network may have zone rules that are years old.

import { Problem } from "./form.js";

/** @typedef {[from_ms: number, offset_ms: number, name: string]} Offset */

/** One moment at which the clock showed a time. `text` names it beyond doubt. @typedef {{at_ms: number, name: string, text: string}} Reading */

/** In order. The first also stands for all earlier times. @type {Offset[]} */
let offsets = JSON.parse(document.documentElement.dataset.offsets ?? "");

/** Takes the server's offsets anew, as after it has been started again. @param {Offset[]} latest */
export function setOffsets(latest) {
  offsets = latest;
}

// These are given times that have been moved by the offset already.
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", timeStyle: "medium" });
const SHORT_CLOCK = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", timeStyle: "short" });
const DAY = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", dateStyle: "medium" });

const WITH_OFFSET = /[+-]\d\d:\d\d$/;

/** @param {number} at_ms */
function offsetAt(at_ms) {
  let place = offsets.length - 1;
  while (place > 0 && offsets[place][0] > at_ms) place -= 1;
  const [, offset_ms, name] = offsets[place];
  return { offset_ms, name };
}

/** Gives the time at which a clock in UTC shows what the venue's showed at this one. @param {number} at_ms */
const shownAt = (at_ms) => at_ms + offsetAt(at_ms).offset_ms;

/** Gives the moments at which the clock showed a time, earliest first. @param {number} shown_ms */
function momentsShowing(shown_ms) {
  const guesses = new Set(offsets.map(([, offset_ms]) => shown_ms - offset_ms));
  return [...guesses].filter((at_ms) => shownAt(at_ms) === shown_ms).sort((one, other) => one - other);
}

/** Whether the clocks went back, and showed this time twice. @param {number} at_ms */
const isRepeated = (at_ms) => momentsShowing(shownAt(at_ms)).length > 1;

/** Gives 21:04:09, or in an hour that comes twice, 01:04:09 GMT. @param {number} at_ms */
export function clock(at_ms, { seconds = true } = {}) {
  const time = (seconds ? CLOCK : SHORT_CLOCK).format(shownAt(at_ms));
  return isRepeated(at_ms) ? `${time} ${offsetAt(at_ms).name}` : time;
}

/** Gives 3 Feb 2027, 21:04:09. @param {number} at_ms */
export const dateTime = (at_ms, { seconds = true } = {}) => `${DAY.format(shownAt(at_ms))}, ${clock(at_ms, { seconds })}`;

/** @type {[seconds: number, unit: string][]} */
const UNITS = [
  [86400, "d"],
  [3600, "h"],
  [60, "min"],
];

/** Gives 8 s, 12 min, 3 h or 2 d. @param {number} span_ms */
export function duration(span_ms) {
  const seconds = Math.max(0, Math.floor(span_ms / 1000));
  const [size, unit] = UNITS.find(([least]) => seconds >= least) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit}`;
}

/** Gives the value for a MomentField: 2027-02-03T21:04:09, with its offset in an hour that comes twice. @param {number} at_ms */
export function toVenueTime(at_ms) {
  const text = new Date(shownAt(at_ms)).toISOString().slice(0, 19);
  if (!isRepeated(at_ms)) return text;
  const { offset_ms } = offsetAt(at_ms);
  const hoursAndMinutes = new Date(Math.abs(offset_ms)).toISOString().slice(11, 16);
  return `${text}${offset_ms < 0 ? "-" : "+"}${hoursAndMinutes}`;
}

/** Gives a MomentField's value as the clock showed it. @param {string} text */
export const withoutOffset = (text) => text.replace(WITH_OFFSET, "");

/** Gives what a typed time may mean: nothing if the clocks skipped it, and two moments if they repeated it. @param {string} typed @returns {Reading[]} */
export function readingsOf(typed) {
  const moments = momentsShowing(Date.parse(`${typed}Z`));
  return moments.map((at_ms) => ({ at_ms, name: offsetAt(at_ms).name, text: toVenueTime(at_ms) }));
}

/** Reads a MomentField's value. Throws a Problem unless that names one moment. @param {string} text */
export function fromVenueTime(text) {
  if (WITH_OFFSET.test(text)) return Date.parse(text);
  if (Number.isNaN(Date.parse(`${text}Z`))) throw new Problem("Check the date and the time.");
  const readings = readingsOf(text);
  const time = text.slice(11, 16);
  if (readings.length === 0) throw new Problem(`The clocks went forward then, and skipped ${time}. Check the time.`);
  if (readings.length > 1) throw new Problem(`The clocks went back then, and showed ${time} twice. Choose which you mean.`);
  return readings[0].at_ms;
}
