// The bottom of the tablet: what to do now, in words, and the buttons that do it. Trouble takes the game's place.

import { approvePayout } from "../adjustments/forms.js";
import { showOpen } from "../adjustments/open.js";
import { post } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { guardArea } from "../lib/guard.js";
import { icon } from "../lib/icons.js";
import { custodyStep } from "./custody.js";
import { afterRestore, restoreQuestion } from "./restore.js";
import { MAIN } from "./table.js";

/** @import { Table } from "./table.js" */
/** @import { Drawn, Step, View } from "./types.js" */

/** @param {{table: Table, label: string}} props */
function Pull({ table, label }) {
  const pull = () => table.attempt(() => post(`/api/demo/tables/${encodeURIComponent(table.id)}/pull`));
  return html`<button type="button" id="pull" class="primary" onClick=${pull}><small>Simulated shoe</small>${label}</button>`;
}

/** @param {Table} table @param {Step} step @param {NonNullable<View["approval"]>} approval @returns {Step} */
function awaitingApproval(table, step, { seats, ruled_by }) {
  const where = `at seat${seats.length > 1 ? "s" : ""} ${seats.join(", ")}`;
  const waits = ruled_by ? `The result ${where} needs a supervisor other than ${ruled_by.join(" or ")}.` : `A large payout needs approval ${where}.`;
  if (step.asks) return { ...step, detail: [step.detail, " ", html`<b class="waits">Do not pay yet. ${waits}</b>`] };
  if (table.view.adjustments.some(({ kind, status, round }) => kind === "payout" && status === "pending" && round === table.view.round)) {
    const review = table.button("approve_adjustment", "Review the payout", () => table.attempt(() => showOpen(table.id)), MAIN);
    return { tone: "warn", title: "The payout waits for a second supervisor", detail: "One has signed. Do not pay yet.", actions: [step.actions, review] };
  }
  const approve = table.button("approve_payout", "Approve payout", () => table.attempt(() => approvePayout(table.id, table.view.round)), MAIN);
  return { tone: "warn", title: "Wait for a supervisor before you pay", detail: waits, actions: [step.actions, approve] };
}

/** @param {Table} table @param {Step} step @returns {Step} */
function withCaution(table, step) {
  if (table.voidWaits) {
    const review = table.button("approve_adjustment", "Review the void", () => table.attempt(() => showOpen(table.id)), MAIN);
    return { tone: "warn", title: "A void waits for a second supervisor", detail: "Leave the cards and the chips where they are.", actions: review };
  }
  return afterRestore(table, step);
}

/** @param {Table} table @param {Step} step @returns {Step} */
function nextStep(table, step) {
  const { fault, out_of_service, settings_at_fault, on_duty, hold, approval, status } = table.view;
  if (out_of_service) return { tone: "bad", title: settings_at_fault ? "Closed for its settings" : "Out of service", detail: fault };
  if (fault) return { tone: "bad", title: "Nothing can be recorded", detail: fault, actions: step.actions };
  if (table.isAnothers) {
    const detail = "You can watch. If you take it over, their tablet says so, and the record names you from then on.";
    return { tone: "warn", title: `${on_duty} is dealing this table`, detail, actions: table.button("take_table", "Take over", {}, MAIN) };
  }
  if (status === "closed" && !hold) {
    const open = table.button("set_status", "Open the table", { status: "open" }, MAIN);
    return { title: "The table is closed", detail: "A supervisor opens it.", actions: open };
  }
  return restoreQuestion(table) ?? withCaution(table, custodyStep(table) ?? (approval ? awaitingApproval(table, step, approval) : step));
}

/** @param {{table: Table, drawn: Drawn}} props */
export function Dock({ table, drawn }) {
  const { tone, title, detail, actions } = nextStep(table, drawn.step);
  const { hold, fault, approval, restored, stub_read } = table.view;
  const held = hold && !fault && !table.isAnothers;
  const pull = table.handDealt && drawn.pull;
  const meaning = JSON.stringify([drawn.screen, pull, !approval, stub_read === null, table.isAnothers, restored]);
  return html`<footer class=${["dock", tone, held && "held"]} ref=${(/** @type {Element | null} */ dock) => void (dock && guardArea(dock, meaning))}>
    ${held && html`<strong class="hold-mark">${icon("hold")}Held</strong>`}
    <div class="prompt" role="status"><h2>${title}</h2><p>${detail}</p></div>
    <div class="actions">${actions}${pull && html`<${Pull} table=${table} label=${pull} />`}</div>
  </footer>`;
}
