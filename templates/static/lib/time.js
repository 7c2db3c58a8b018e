// Times are shown in the venue's zone, whatever the browser's, so that they match the CCTV clock.

const timeZone = document.documentElement.dataset.timezone;
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "medium" });
const DAY = new Intl.DateTimeFormat("en-GB", { timeZone, dateStyle: "medium" });

/** 21:04:09 */
export const clock = (at_ms) => CLOCK.format(at_ms);

/** 3 Feb 2027, 21:04:09 */
export const dateTime = (at_ms) => `${DAY.format(at_ms)}, ${clock(at_ms)}`;

/** 8 s, 12 min, 3 h or 2 d. */
export function duration(span_ms) {
  const seconds = Math.max(0, Math.floor(span_ms / 1000));
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([least]) => seconds >= least) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit}`;
}
