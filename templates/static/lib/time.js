// Times are shown in the venue's zone, whatever the browser's, so that they match the CCTV clock.

const timeZone = document.documentElement.dataset.timezone;
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "medium" });
const DAY = new Intl.DateTimeFormat("en-GB", { timeZone, dateStyle: "medium" });
const SORTABLE = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });

/** 21:04:09 */
export const clock = (at_ms) => CLOCK.format(at_ms);

/** 3 Feb 2027, 21:04:09 */
export const dateTime = (at_ms) => `${DAY.format(at_ms)}, ${clock(at_ms)}`;

/** 8 s, 12 min, 3 h or 2 d. */
export function duration(span_ms) {
  const seconds = Math.max(0, Math.floor(span_ms / 1000));
  const [size, unit] = [
    [86400, "d"],
    [3600, "h"],
    [60, "min"],
  ].find(([least]) => seconds >= least) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit}`;
}

/** The value of a datetime-local input, in the venue's zone. */
export const toVenueTime = (at_ms) => SORTABLE.format(at_ms).replace(" ", "T");

export function fromVenueTime(text) {
  const asUtc = (value) => Date.parse(`${value}Z`);
  const nearer = (guess_ms) => guess_ms + asUtc(text) - asUtc(toVenueTime(guess_ms));
  // Twice, since the first guess may lie across a change of the clocks.
  return nearer(nearer(asUtc(text)));
}
