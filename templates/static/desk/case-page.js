// One case: its details, its rounds with their times for CCTV, its alerts, and its story.

import { get, newId, postOnce, upload } from "../lib/api.js";
import { openDialog, Problem } from "../lib/dialog.js";
import { html, useState } from "../lib/dom.js";
import { Form } from "../lib/form.js";
import { money } from "../lib/money.js";
import { clock, dateTime } from "../lib/time.js";
import { AlertCard } from "../pit/alert.js";
import { keepFresh } from "../pit/feed.js";
import { badge, facts, grid, isSupervisor, isWatcher, me, plural, roundUrl } from "../pit/parts.js";
import { CaseActions, CASES } from "./case-form.js";
import { EraseButton } from "./note.js";
import { Action, caseUrl, NoteField, Panel, PlayerLink, show, statusBadge } from "./parts.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Case, CaseRound, Item } from "./types.js" */

const number = Number(location.pathname.split("/").at(-1));
const PATH = `${CASES}/${number}`;
const RELOAD_MS = 10_000;

/** @param {number} bytes */
const size = (bytes) => (bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${Number((bytes / 2 ** 20).toFixed(1))} MB`);

/** @param {Item} item */
const erase = ({ id: item, type }) =>
  openDialog({
    title: type === "noted" ? "Erase the note" : "Erase the attachment",
    confirm: "Erase for good",
    danger: true,
    body: () => html`<p>It cannot be brought back. Its hash stays on record, with who erased it and when.</p>`,
    submit: (_, id) => postOnce(`${PATH}/erasures`, { id, item }),
  }).then(refresh);

/** @param {Item} item */
function content({ id, type, text, sha256, bytes, erased }) {
  if (text === null) {
    const fate = erased ? `erased by ${erased.by}, ${dateTime(erased.time_ms)}` : "missing from the personal file";
    return html`<p class="muted">${type === "noted" ? "A note" : "An attachment"}, ${fate}. <small>SHA-256 <code>${sha256}</code></small></p>`;
  }
  if (!bytes) return html`<p class=${type === "noted" ? "typed" : "muted"}>${text}</p>`;
  return html`<p><a href=${`${caseUrl(number)}/attachments/${id}`} download>${text}</a> <small>${size(bytes)}</small></p>`;
}

/** @param {{item: Item}} props */
function Entry({ item }) {
  const mayErase = isWatcher && item.sha256 && !item.erased && (!isSupervisor || item.by === me);
  return html`<div class="entry">
    <small class="row spread">${item.by}, ${dateTime(item.time_ms)}${mayErase && html`<${Action} label="Erase" kind="small quiet" run=${() => erase(item)} />`}</small>
    ${content(item)}
  </div>`;
}

/** @param {number} largest */
const attach = (largest) =>
  openDialog({
    title: "Attach a file",
    confirm: "Attach",
    body: () => html`<label class="field">A file of up to ${size(largest)}<input type="file" name="file" required /></label>`,
    submit: (values, id) => {
      const file = /** @type {File} */ (/** @type {unknown} */ (values.file));
      if (file.size > largest) throw new Problem(`${file.name} is larger than ${size(largest)}. For a video, note where it is kept instead.`);
      return upload(`${PATH}/attachments`, id, file);
    },
  }).then(refresh);

/** @param {{largest: number}} props */
function Composer({ largest }) {
  const [blank, setBlank] = useState(newId);
  function done() {
    setBlank(newId());
    refresh();
  }
  /** @type {import("../lib/form.js").Submit} */
  const submit = ({ note }, id) => postOnce(`${PATH}/notes`, { id, note });
  return html`<${Form} key=${blank} class="stack composer no-print" confirm="Add the note" submit=${submit} onDone=${done}
    buttons=${html`<${Action} label="Attach a file" run=${() => attach(largest)} />`}><${NoteField} label="Note" /><//>`;
}

/** @type {[string, (round: CaseRound) => Children, string?][]} */
const ROUND_COLUMNS = [
  ["Round", ({ table, round, over }) => (over ? html`<a href=${roundUrl(table, round)}>${table} ${round}</a>` : `${table} ${round}`), "nowrap"],
  ["Began", ({ over, started_ms }) => (over ? dateTime(started_ms) : "In play"), "nowrap"],
  ["Ended", ({ over, ended_ms }) => over && clock(ended_ms)],
  ["Dealer", ({ dealer }) => dealer],
  [
    "Result for the player",
    ({ over, results, marks, disputes }) =>
      over && html`${results.join("; ")} ${marks.map((mark) => badge("warn", mark))}${disputes.map((note) => html`<small class="summary">Dispute: ${note.text}</small><${EraseButton} note=${note} changed=${refresh} />`)}`,
  ],
];

/** @param {{shown: Case}} props */
function Page({ shown }) {
  const { title, owner, players, staff, seat, amount, played, raised, story, outcome } = shown;
  const details = facts([
    ["Owner", owner],
    players.length && ["Players", html`<span class="row">${players.map((player) => html`<${PlayerLink} player=${player} />`)}</span>`],
    staff.length && ["Staff", staff.join(", ")],
    seat && ["Seat", seat],
    amount !== null && ["Amount", money(amount, { exact: true })],
    ["Opened", `${dateTime(shown.opened_ms)} by ${shown.opened_by}`],
  ]);
  return html`<div class="page-head">
      <h1>Case ${number}: ${title}</h1>
      ${statusBadge(shown)}
      <div class="actions no-print">
        ${shown.may_change && html`<${CaseActions} shown=${shown} changed=${refresh} />`}
        <a class="button primary" href=${`${caseUrl(number)}/download`} title="The story as a PDF, with its stills, attachments and signed rounds">Download</a>
      </div>
    </div>
    <div class="columns">
      <div class="stack">
        <${Panel} title="Details" id="details">${details}<//>
        <${Panel} title="Story" id="story">
          ${story.map((item) => html`<${Entry} key=${item.id} item=${item} />`)}
          ${isWatcher && !outcome && html`<${Composer} largest=${shown.largest_attachment_bytes} />`}
        <//>
      </div>
      <div class="stack">
        ${raised.map((alert) => html`<${AlertCard} key=${alert.id} alert=${alert} erased=${refresh} />`)}
        <${Panel} title=${`${plural(played.length, "round")}, with times for CCTV`} id="rounds">${played.length > 0 && grid(ROUND_COLUMNS, played)}<//>
      </div>
    </div>`;
}

const refresh = keepFresh(async () => show(`Case ${number}`, html`<${Page} shown=${await get(PATH)} />`), RELOAD_MS);
