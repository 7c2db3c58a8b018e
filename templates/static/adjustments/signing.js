// Preview, then confirm exactly that. A supervisor's password is asked for only beside the amounts.

import { ApiError, post, postOnce, tablePath } from "../lib/api.js";
import { openDialog, Problem } from "../lib/dialog.js";
import { html } from "../lib/dom.js";
import { credentialFields } from "../tablet/supervisor.js";
import { Summary } from "./summary.js";
import { titleOf } from "./words.js";

/** @import { Fields, Preview, Values } from "./types.js" */

const { role, peopleBehind = "[]" } = document.documentElement.dataset;

/** Whether one of these could be using this login: its owner, or somebody whose change to it is unconfirmed. @param {string[]} names */
export const couldBeMe = (names) => names.some((name) => JSON.parse(peopleBehind).includes(name));

/** Nothing, if the person logged in may sign. @param {string[]} notBy */
export function signature(notBy = []) {
  if (role !== "supervisor") return credentialFields("Supervisor", false);
  return couldBeMe(notBy) && credentialFields("Another supervisor", false);
}

/** @param {Values} typed */
export const signed = ({ user: name, password }) => (name === undefined ? {} : { supervisor: { user: name.trim(), password } });

/** @param {Preview} shown */
const isWide = ({ kind }) => ["correction", "paper_round", "paper_day"].includes(kind);

/** @param {Preview} shown */
function whySecond({ kind, facts }) {
  if (kind === "payout") return "You took part in this round";
  if (facts.at_stake === null) return "Pitwatch cannot tell how much was at stake";
  return "This is more than one supervisor may move in a day";
}

/**
 * Gives the name of the preview once it is confirmed, or null. A refusal of the preview is thrown.
 * @param {string} table @param {Fields} command @returns {Promise<string | null>}
 */
export async function previewAndConfirm(table, command, path = tablePath(table)) {
  /** @type {Preview} */
  let shown = await post(`${path}/previews`, command);
  let show = () => {};

  /** @param {Values} typed @param {string} id */
  async function submit(typed, id) {
    try {
      await postOnce(`${path}/commands`, { id, ...command, preview: shown.preview, ...signed(typed) });
      return shown.preview;
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "preview_stale")) throw error;
    }
    shown = await post(`${path}/previews`, command);
    show();
    throw new Problem("This changed while you were looking, so nothing was done. These are the amounts now.");
  }

  return openDialog({
    title: `${titleOf(shown)} at ${table}`,
    kind: `signing ${isWide(shown) ? "wide" : ""}`,
    cancel: shown.kind === "payout" ? "Cancel" : "Back",
    confirm: shown.kind === "payout" ? "Approve" : "Confirm",
    danger: ["void", "paper_withdrawal", "set_aside"].includes(shown.kind),
    submit,
    body({ redraw }) {
      show = redraw;
      const second = shown.needs_second && `${whySecond(shown)}, so a second must approve it. Until then it counts nowhere, and no chips move.`;
      return html`<div class="adjusting">
          ${[second, ...shown.notes].map((note) => note && html`<p class="notice warn">${note}</p>`)}
          <${Summary} shown=${shown} />
        </div>
        ${signature(shown.not_by)}`;
    },
  });
}
