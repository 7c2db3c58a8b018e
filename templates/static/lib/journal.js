// Every total of money opens the Journal page, which shows the same sum and the transfers that make it up.

import { html } from "./dom.js";

/** @import { Children } from "./dom.js" */

/**
 * Makes a total a link. The filters have the names that docs/formats.md gives, and `today` stands for the gaming day.
 * @param {Record<string, string | number | null>} filters
 * @param {Children} total
 */
export function opensJournal(filters, total) {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value).map(([name, value]) => [name, String(value)]));
  return html`<a class="total" href=${`/audit/journal?${query}`} title="Show the transfers that make this up">${total}</a>`;
}

/**
 * Writes some of a table's rounds as the `rounds` filter takes them, like `T1:5-40,T1:42`.
 * @param {string} table
 * @param {number[]} numbers in rising order
 */
export function roundRuns(table, numbers) {
  const firsts = numbers.filter((number) => !numbers.includes(number - 1));
  const lasts = numbers.filter((number) => !numbers.includes(number + 1));
  return firsts.map((first, place) => (first === lasts[place] ? `${table}:${first}` : `${table}:${first}-${lasts[place]}`)).join(",");
}
