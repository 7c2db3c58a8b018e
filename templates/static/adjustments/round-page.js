// On the page of a finished round: what it has left to do, and a supervisor's dispute and correction forms.

import { NoteField } from "../desk/parts.js";
import { command, get, tablePath } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { html, render } from "../lib/dom.js";
import { attempt } from "../pit/parts.js";
import { correctRound } from "./forms.js";
import { OpenList } from "./open.js";
import { correctPlayer } from "./who-played.js";

/** @import { Adjustment } from "./types.js" */

const actions = /** @type {HTMLElement} */ (document.getElementById("round-actions"));
const [table, round] = [String(actions.dataset.table), Number(actions.dataset.round)];

const dispute = () =>
  openDialog({
    title: `Note a dispute on round ${round}`,
    confirm: "Note the dispute",
    body: () => html`<${NoteField} label="What is disputed" most=${500} placeholder="Which seat, what the player says, and what you decided" autofocus />`,
    submit: ({ note }, id) => command(table, { id, type: "note_dispute", target_round: round, note }),
  });

/** @param {string} label @param {() => Promise<unknown>} run */
const action = (label, run) =>
  html`<button type="button" onClick=${async () => (await attempt(`Round ${round}`, run)) && location.reload()}>${label}</button>`;

if (document.documentElement.dataset.role === "supervisor" && !("withdrawn" in actions.dataset)) {
  render(actions, action("Note a dispute", dispute), action("Change a player", () => correctPlayer(table, round)), action("Correct", () => correctRound(table, round)));
}

/** @param {Adjustment[]} open */
const standing = (open) => open.flatMap((each) => (each.round === round ? each.id + each.status : [])).sort().join();

const view = await get(tablePath(table));
if (standing(view.adjustments)) {
  const panel = Object.assign(document.createElement("section"), { className: "panel stack", id: "still-to-do" });
  actions.closest(".page-head")?.after(panel);
  /** The rest of the page is out of date once one is approved or replaced. @param {Adjustment[]} open */
  const follow = (open) => standing(open) !== standing(view.adjustments) && location.reload();
  render(panel, html`<h2>Still to do</h2><${OpenList} table=${table} first=${view} round=${round} onChange=${follow} />`);
}
