// The forms that open a case, change its details and close it.

import { get, postOnce } from "../lib/api.js";
import { openDialog, Problem } from "../lib/dialog.js";
import { Field, html, useState } from "../lib/dom.js";
import { readAmount } from "../lib/money.js";
import { attempt, me } from "../pit/parts.js";
import { chosenPlayer, Finder } from "./finder.js";
import { Action, caseUrl, NoteField } from "./parts.js";

/** @import { Case, CaseForm, Details } from "./types.js" */

export const CASES = "/api/pit/cases";
const KINDS = { alert: "An alert", dispute: "A dispute", other: "Something else" };
const MOST_ROUNDS = 200;

/** T2 14-20, T3 5 @param {Details["rounds"]} rounds */
function roundsText(rounds) {
  /** @type {[string, number, number][]} */
  const runs = [];
  for (const [table, number] of rounds) {
    const last = runs.at(-1);
    if (last?.[0] === table && last[2] === number - 1) last[2] = number;
    else runs.push([table, number, number]);
  }
  return runs.map(([table, first, last]) => `${table} ${first}${last > first ? `-${last}` : ""}`).join(", ");
}

/** A run with no table is of the one before it. @param {string} text */
function readRounds(text) {
  /** @type {Details["rounds"]} */
  const rounds = [];
  for (const run of text.split(/[,;]/).filter((each) => each.trim())) {
    const [, table = rounds.at(-1)?.[0], from, to = from] = /^(?:(\S+)\s+)??(\d{1,9})(?:\s*(?:-|–|to)\s*(\d{1,9}))?$/.exec(run.trim()) ?? [];
    const [first, last] = [Number(from), Number(to)];
    if (!table || !(first > 0 && first <= last)) throw new Problem(`Rounds: write “${run.trim()}” like T2 14, or T2 14-20.`);
    if (rounds.length + last - first >= MOST_ROUNDS) throw new Problem(`A case holds ${MOST_ROUNDS} rounds at most.`);
    for (let number = first; number <= last; number++) rounds.push([table, number]);
  }
  return rounds;
}

/** @param {{label: string, name: string, options: Record<string, string>, chosen?: string}} props */
const Select = ({ label, name, options, chosen }) =>
  html`<label class="field">${label}<select name=${name} required>
    ${Object.entries(options).map(([value, text]) => html`<option value=${value} defaultSelected=${value === chosen}>${text}</option>`)}
  </select></label>`;

/** @param {string[]} names */
const asOptions = (names) => Object.fromEntries(names.map((name) => [name, name]));

/** A list of names in a form, sent as JSON. @param {{label: string, name: string, first: string[], ask: () => Promise<string | null>}} props */
function Names({ label, name, first, ask }) {
  const [names, setNames] = useState(first);
  async function add() {
    const more = await ask();
    if (more) setNames([...new Set([...names, more])]);
  }
  return html`<div class="field">${label}<div class="row">
    <input type="hidden" name=${name} value=${JSON.stringify(names)} />
    ${names.map((each) => html`<button type="button" class="small" aria-label=${`Remove ${each}`} onClick=${() => setNames(names.filter((other) => other !== each))}>${each} ✕</button>`)}
    <button type="button" class="small quiet" aria-label=${`Add to ${label.toLowerCase()}`} onClick=${add}>Add…</button>
  </div></div>`;
}

const askPlayer = () => openDialog({ title: "Add a player", confirm: "Add", body: () => html`<${Finder} />`, submit: chosenPlayer });

/** @param {string[]} staff */
const askStaff = (staff) =>
  openDialog({
    title: "Add a member of staff",
    confirm: "Add",
    body: () => html`<${Select} label="Login" name="login" options=${asOptions(staff)} /><p class="muted">The case is kept from them for good, even if you take the name off again. If they may have seen it already, open a new case instead: they would notice this one vanish.</p>`,
    submit: ({ login }) => login,
  });

/** @param {{details: Details, form: CaseForm}} props */
const DetailFields = ({ details: { kind, owner, rounds, seat, amount, players, staff }, form }) =>
  html`<div class="fields even">
      <${Select} label="About" name="kind" options=${KINDS} chosen=${kind} />
      <${Select} label="Owner" name="owner" options=${asOptions([owner, ...form.owners].filter(Boolean))} chosen=${owner || me} />
    </div>
    <${Field} label="Rounds" name="rounds" defaultValue=${roundsText(rounds)} placeholder="T2 14-20, T3 5" />
    <div class="fields even">
      <${Field} label="Seat" name="seat" type="number" min="1" max="99" defaultValue=${seat ?? ""} />
      <${Field} label="Amount" name="amount" inputmode="decimal" defaultValue=${amount === null ? "" : (amount / 100).toFixed(2)} />
    </div>
    <${Names} label="Players" name="players" first=${players} ask=${askPlayer} />
    <${Names} label="Staff" name="staff" first=${staff} ask=${() => askStaff(form.staff.filter((name) => name !== me))} />`;

/** @param {Record<string, string>} values */
function readDetails({ kind, owner, rounds, seat, amount: typed, players, staff }) {
  const amount = typed.trim() ? readAmount("Amount", typed) : null;
  if (amount !== null && amount < 0) throw new Problem("Amount: write what is at stake, without a sign.");
  return { kind, owner, rounds: readRounds(rounds), seat: seat ? Number(seat) : null, amount, players: JSON.parse(players), staff: JSON.parse(staff) };
}

/** @type {(title: string, query: string, then: (form: CaseForm) => unknown) => Promise<any>} */
const withForm = (title, query, then) => attempt(title, async () => then(await get(`${CASES}/form${query}`)));

/** Goes to the new case's page. @param {Partial<Details>} known */
export const openCase = (known = {}) =>
  withForm("Open a case", known.alerts ? `?alert=${known.alerts[0]}` : "", async (form) => {
    const details = { ...form.details, ...known };
    const opened = await openDialog({
      title: "Open a case",
      confirm: "Open the case",
      body: () => html`<${NoteField} label="What happened" autofocus /><${DetailFields} details=${details} form=${form} />`,
      submit: (values, id) => postOnce(CASES, { id, note: values.note, details: { ...details, ...readDetails(values) } }),
    });
    if (opened) location.assign(caseUrl(opened.number));
  });

/** @type {(shown: Case, id: string, changes: Partial<Details>, note?: string) => Promise<unknown>} */
const change = ({ number, version }, id, changes, note) => postOnce(`${CASES}/${number}`, { id, version, changes, note });

/** @param {Case} shown */
const edit = (shown) =>
  withForm(`Case ${shown.number}`, "", (form) =>
    openDialog({
      title: `Case ${shown.number}`,
      confirm: "Save",
      body: () => html`<${DetailFields} details=${shown} form=${form} />`,
      submit: (values, id) => change(shown, id, readDetails(values)),
    }),
  );

/** @param {Case} shown */
const close = (shown) =>
  withForm(`Case ${shown.number}`, "", ({ outcomes }) =>
    openDialog({
      title: `Close case ${shown.number}`,
      confirm: "Close the case",
      body: () => html`<${Select} label="Outcome" name="outcome" options=${{ "": "Choose…", ...outcomes }} /><${NoteField} label="What was decided" />`,
      submit: ({ outcome, note }, id) => change(shown, id, { outcome }, note),
    }),
  );

/** @param {Case} shown */
const reopen = (shown) =>
  openDialog({
    title: `Open case ${shown.number} again`,
    confirm: "Open it again",
    body: () => html`<${NoteField} label="Why" autofocus />`,
    submit: ({ note }, id) => change(shown, id, { outcome: null }, note),
  });

/** @param {{shown: Case, changed: () => void}} props */
export function CaseActions({ shown, changed }) {
  /** @type {[string, (shown: Case) => Promise<unknown>][]} */
  const offered = shown.outcome ? [["Open again", reopen]] : [["Edit", edit], ["Close", close]];
  return offered.map(([label, run]) => html`<${Action} key=${label} label=${label} run=${() => run(shown).then(changed)} />`);
}
