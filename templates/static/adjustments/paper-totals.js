// The form for totals from paper, with no hands: new ones, or a correction of some that were entered.

import { Field, html } from "../lib/dom.js";
import { readAmount } from "../lib/money.js";
import { fromVenueTime, toVenueTime } from "../lib/time.js";
import { reasonField } from "../tablet/reason.js";
import { adjust } from "./open.js";
import { Dealer, Moment, OUTAGES } from "./paper-fields.js";

/** @import { PaperEntry } from "./types.js" */

/**
 * A time that was not changed keeps its exact value, which the form would cut to the second.
 * @param {string} typed @param {number} [old_ms]
 */
function timeOf(typed, old_ms) {
  const typed_ms = fromVenueTime(typed);
  const isUnchanged = old_ms !== undefined && typed_ms === fromVenueTime(toVenueTime(old_ms));
  return isUnchanged ? old_ms : typed_ms;
}

/** @param {string} table @param {PaperEntry} [old] the totals to correct */
export const enterTotals = (table, old) =>
  adjust(table, {
    title: `${old ? "Correct totals" : "Totals"} from paper at ${table}`,
    body: () => html`<p class="muted">For a time when no hands were written down, within one tray session and one gaming day.</p>
      <div class="fields even">
        <${Moment} label="From" name="from" value=${old && toVenueTime(old.from_ms)} />
        <${Moment} label="To" name="to" value=${old && toVenueTime(old.to_ms)} />
      </div>
      <div class="fields even">
        <${Field} label="House’s win or rake (− for a loss)" name="win" size="9" required defaultValue=${old && (old.house_net / 100).toFixed(2)} />
        <${Field} label="Rounds, if known" name="rounds" type="number" min="1" max="100000" defaultValue=${old?.rounds} />
        <${Dealer} defaultValue=${old?.dealers[0]} />
      </div>
      ${reasonField(old ? ["Mistyped", "Misread"] : OUTAGES)}`,
    fields: ({ from, to, win, rounds, dealer, reason }) => ({
      type: "enter_paper_totals",
      replaces: old?.entry,
      from_ms: timeOf(from, old?.from_ms),
      to_ms: timeOf(to, old?.to_ms),
      house_net: readAmount("The house’s win", win),
      rounds: rounds ? Number(rounds) : undefined,
      dealer,
      reason,
    }),
  });
