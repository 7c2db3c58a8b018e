// The list of what was entered from paper at a table, from which each entry can be corrected or withdrawn.

import { get, tablePath } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { Field, html } from "../lib/dom.js";
import { signedMoney } from "../lib/money.js";
import { dateTime } from "../lib/time.js";
import { reasonField } from "../tablet/reason.js";
import { correctRound } from "./forms.js";
import { adjust, showWhatIsLeft } from "./open.js";
import { paperPath } from "./paper-fields.js";
import { enterTotals } from "./paper-totals.js";
import { paperEntryName } from "./words.js";

/** @import { Adjustment, PaperEntry } from "./types.js" */

/** @param {PaperEntry} each */
const nameOf = (each) => paperEntryName(each.kind, each.first_round, each.rounds);

/** @param {string} table @param {PaperEntry} each */
async function withdraw(table, each) {
  const isConfirmed = await adjust(table, {
    title: `Withdraw at ${table}: ${nameOf(each)}`,
    body: () => html`<p class="muted">For an entry that was wrong as a whole. Afterwards you can enter the right one.</p>
      ${reasonField(["Wrong table", "Wrong date", "Entered twice"])}`,
    fields: ({ reason }) => ({ type: "withdraw_paper", entry: each.entry, reason }),
  });
  if (isConfirmed) await showChipsToGoBack(table, each);
  return isConfirmed;
}

/**
 * Each round's chips are listed by themselves, and not under the withdrawal's own name.
 * @param {string} table @param {PaperEntry} each
 */
async function showChipsToGoBack(table, each) {
  /** @type {{adjustments: Adjustment[]}} */
  const { adjustments } = await get(tablePath(table));
  const part = adjustments.find(({ kind, round, facts }) => kind === "paper_withdrawal" && round && facts.entry === each.entry);
  if (part) await showWhatIsLeft(table, part.id);
}

/** @param {string} table @param {PaperEntry} each */
function correct(table, each) {
  const { first_round: first, rounds } = each;
  if (first === null || rounds === null) return enterTotals(table, each);
  if (rounds === 1) return correctRound(table, first);
  const last = first + rounds - 1;
  return openDialog({
    title: `Correct a round of this sheet`,
    kind: "typing",
    confirm: "Open",
    body: () => html`<${Field} label=${`Round, ${first} to ${last}`} name="round" type="number" min=${first} max=${last} required />`,
    submit: ({ round }) => correctRound(table, Number(round)),
  });
}

/** @param {{each: PaperEntry, choose: (action: typeof withdraw) => void}} props */
function EntryRow({ each, choose }) {
  const played = each.from_ms === each.to_ms ? dateTime(each.from_ms) : `${dateTime(each.from_ms)} to ${dateTime(each.to_ms)}`;
  const dealers = each.dealers.map((name) => name || "not known").join(", ");
  const counted = each.kind === "totals" && each.rounds ? ` in ${each.rounds} rounds` : "";
  return html`<li data-entry=${each.entry}>
    <div>
      <b>${nameOf(each)}</b>${each.mode !== "live" && ` (${each.mode})`}: house ${signedMoney(each.house_net)}${counted}
      <small>${played}. Dealer: ${dealers}.</small>
      <small>Entered by ${each.by} on ${dateTime(each.entered_ms)}: ${each.reason}</small>
    </div>
    ${each.withdrawn
      ? html`<span class="badge bad">Withdrawn</span>`
      : html`<button type="button" onClick=${() => choose(correct)}>Correct</button>
          <button type="button" onClick=${() => choose(withdraw)}>Withdraw</button>`}
  </li>`;
}

/** @param {string} table @param {PaperEntry[]} entries @returns {Promise<(() => Promise<unknown>) | null>} */
const chooseAction = (table, entries) =>
  openDialog({
    title: `Entered from paper at ${table}`,
    kind: "wide",
    cancel: "Close",
    body({ close }) {
      if (entries.length === 0) return html`<p class="muted">Nothing has been entered from paper at this table.</p>`;
      /** @param {PaperEntry} each */
      const row = (each) =>
        html`<${EntryRow} each=${each} choose=${(/** @type {typeof withdraw} */ action) => close(() => action(table, each))} />`;
      return html`<p class="muted">The latest is first. The win of a sheet or a round is as it was entered.</p>
        <ul class="paper-entries">${entries.map(row)}</ul>`;
    },
  });

/** Shows the list, and shows it afresh after each action, until it is closed. @param {string} table */
export async function showEntries(table) {
  for (;;) {
    const { entries } = await get(`${paperPath(table)}/entries`);
    const action = await chooseAction(table, entries);
    if (!action) return null;
    await action();
  }
}
