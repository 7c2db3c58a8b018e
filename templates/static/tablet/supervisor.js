// A supervisor's own name and password, given on the dealer's tablet for one command and then forgotten.

import { ApiError } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { Field, html } from "../lib/dom.js";

/** The tablet is shared, so the browser is asked neither to keep nor to fill in these. @param {string} who */
export const credentialFields = (who, autofocus = true) =>
  html`<div class="fields even">
    <${Field} label="${who}’s name" name="user" required autofocus=${autofocus} autocapitalize="none" spellcheck=${false} />
    <${Field} label="Password" name="password" type="password" required autocomplete="one-time-code" />
  </div>`;

/**
 * Calls `give({supervisor})` until the credentials are accepted. A refusal of the command itself is thrown, so that it
 * is shown where it can be put right. Gives null if the dialog is cancelled.
 * @template T @param {import("../lib/dom.js").Children} what @param {(signed: object) => Promise<T>} give @returns {Promise<T | null>}
 */
export async function askSupervisor(what, give) {
  /** @param {Record<string, string>} typed */
  async function submit({ user, password }) {
    try {
      return await give({ supervisor: { user: user.trim(), password } });
    } catch (error) {
      if (error instanceof ApiError && ![403, 429].includes(error.status)) return error;
      throw error;
    }
  }
  const result = await openDialog({
    title: "A supervisor must approve this",
    kind: "typing",
    confirm: "Approve",
    body: () => [what && html`<p class="notice warn">${what}</p>`, credentialFields("Supervisor")],
    submit,
  });
  if (result instanceof ApiError) throw result;
  return result;
}
