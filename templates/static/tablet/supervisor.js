// A supervisor's own name and password, given on the dealer's tablet for one command and then forgotten.

import { ApiError } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { el, field } from "../lib/dom.js";

/** The tablet is shared, so the browser is asked neither to keep nor to fill in these. */
export const credentialFields = (who) =>
  el(
    "div",
    { class: "fields even" },
    field(`${who}’s name`, {
      name: "user",
      required: true,
      autofocus: true,
      autocapitalize: "none",
      spellcheck: "false",
    }),
    field("Password", { name: "password", type: "password", required: true, autocomplete: "one-time-code" }),
  );

/**
 * Calls `give({supervisor})` until the credentials are accepted. A refusal of the command itself is thrown, so that it
 * is shown where it can be put right. Gives null if the dialog is cancelled.
 */
export async function askSupervisor(what, give) {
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
    body: () => [what && el("p", { class: "notice warn" }, what), credentialFields("Supervisor")],
    submit,
  });
  if (result instanceof ApiError) throw result;
  return result;
}
