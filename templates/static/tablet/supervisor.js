// A supervisor's own name and password, given on the dealer's tablet for one command and then forgotten.

import { openDialog } from "../lib/dialog.js";
import { el, field } from "../lib/dom.js";

/** The tablet is shared, so the browser is asked neither to keep nor to fill in these. */
export const credentialFields = (who) =>
  el(
    "div",
    { class: "fields even" },
    field(`${who}’s name`, { name: "user", required: true, autofocus: true, autocapitalize: "none", spellcheck: "false" }),
    field("Password", { name: "password", type: "password", required: true, autocomplete: "one-time-code" }),
  );

/** Calls `give({supervisor})` until it succeeds. Gives null if the dialog is cancelled. */
export const askSupervisor = (what, give) =>
  openDialog({
    title: "A supervisor must approve this",
    kind: "typing",
    confirm: "Approve",
    body: () => [what && el("p", { class: "notice warn" }, what), credentialFields("Supervisor")],
    submit: ({ user, password }) => give({ supervisor: { user: user.trim(), password } }),
  });
