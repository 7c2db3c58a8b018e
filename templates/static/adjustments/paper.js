// Play that was kept on paper during an outage: one round, a whole sheet, or totals alone.

import { upload } from "../lib/api.js";
import { choose, openDialog, Problem } from "../lib/dialog.js";
import { Field, html } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { fromVenueTime } from "../lib/time.js";
import { reasonField } from "../tablet/reason.js";
import { adjust } from "./open.js";
import { showEntries } from "./paper-entries.js";
import { Dealer, Moment, OUTAGES, paperPath } from "./paper-fields.js";
import { enterTotals } from "./paper-totals.js";
import { DEALERS, dealersCards, everySeat, handColumns, layoutAt, Sheet } from "./sheet.js";

/**
 * Where a table has had other games, the time comes first: it decides the wagers and the cards to ask for.
 * @param {string} table @returns {Promise<{layout: import("./types.js").Layout, at?: string} | null>}
 */
async function layoutOnPaper(table) {
  const layout = await layoutAt(table);
  if (!layout.had_other_games) return { layout };
  return openDialog({
    title: "Enter a paper round",
    confirm: "Next",
    body: () => html`<p class="muted">This table has had more than one game.</p><${Moment} label="Played at" name="at" />`,
    submit: async ({ at }) => ({ at, layout: await layoutAt(table, { at: fromVenueTime(at) }) }),
  });
}

/** @param {string} table */
export async function enterPaperRound(table) {
  const found = await layoutOnPaper(table);
  if (!found) return null;
  const { layout, at } = found;
  const sheet = new Sheet(everySeat(layout), handColumns(layout, money));
  const [[ante, label]] = layout.wagers;
  return adjust(table, {
    title: `Enter a paper round${at ? ` of ${layout.title}` : ""}`,
    kind: "sheet",
    body: ({ redraw }) => html`${sheet.table(redraw)}
      <div class="fields">${dealersCards(sheet, layout, null, redraw)}<${Moment} label="Played at" name="at" ...${at && { value: at, readOnly: true }} /><${Dealer} />${reasonField()}</div>`,
    fields(values) {
      const seats = sheet.written(values);
      const short = seats.find((hand) => !hand[ante] || !hand.decision);
      if (short || seats.length === 0) throw new Problem(short ? `Seat ${short.seat} needs its ${label} and its decision.` : "Fill in at least one seat.");
      const { reason, dealer } = values;
      return { type: "enter_paper_round", reason, dealer, played_at_ms: fromVenueTime(values.at), dealer_cards: sheet.picked(DEALERS), seats };
    },
  });
}

/** @param {string} table */
const importSheet = (table) =>
  adjust(table, {
    title: `Import a hand sheet at ${table}`,
    path: paperPath(table),
    body: () => html`<p class="muted">A row for each hand, under the form’s headings, with its time. The date and the dealer need be written only once, and times after midnight go to the next day. All of it is stored or none, and rounds that are on record already are left out.</p>
      <${Field} label="Hand sheet (CSV or XLSX)" name="sheet" type="file" required />
      <label class="field">Dates
        <select name="dates">
          <option value="">As the sheet shows</option><option value="day-first">Day first: 31/01/2026</option><option value="month-first">Month first: 01/31/2026</option>
        </select>
      </label>
      <label class="field">A sheet begun after midnight
        <select name="night_date">
          <option value="">Ask me, if it is in doubt</option><option value="evening">Has the evening’s date</option><option value="calendar">Has the new date</option>
        </select>
      </label>
      ${reasonField(OUTAGES)}`,
    async fields({ sheet, dates, night_date, reason }) {
      const read = await upload(`${paperPath(table)}/sheet?${new URLSearchParams({ dates, night_date })}`, "", sheet);
      return { type: "enter_paper_rounds", reason, ...read };
    },
  });

/** @param {string} table @param {boolean} banked */
export async function fromPaper(table, banked) {
  /** @type {{label: string, value: (table: string) => unknown}[]} */
  const hands = [
    { label: "One round", value: enterPaperRound },
    { label: "A hand sheet", value: importSheet },
  ];
  const always = [
    { label: "Totals alone", value: (/** @type {string} */ id) => enterTotals(id) },
    { label: "What was entered", value: showEntries },
    { label: "Print the form", value: () => location.assign(`/floor/${encodeURIComponent(table)}/paper`) },
  ];
  return (await choose(`Paper at ${table}`, banked ? [...hands, ...always] : always, "For play that went on during an outage."))?.(table);
}
