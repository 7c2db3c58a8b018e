// The reason that goes on record with a supervisor's action.

import { openDialog } from "../lib/dialog.js";
import { button, el, field } from "../lib/dom.js";

/** A field named `reason`. One tap on any of `usual` fills it in. A reason is evidence, and can never be erased. */
export function reasonField(usual = []) {
  const fill = (text) => (event) => (event.target.form.elements.reason.value = text);
  return [
    field("Reason", { name: "reason", required: true, maxlength: 500, placeholder: "Name the seat, not the player" }),
    usual.length > 0 &&
      el(
        "div",
        { class: "segments" },
        usual.map((text) => button(text, fill(text))),
      ),
  ];
}

/** Asks for a reason, then gives the command with it. */
export function sendWithReason(table, type, fields, { title, detail, usual, danger }) {
  const { round } = table.view;
  return openDialog({
    title,
    danger,
    kind: "typing",
    body: () => [detail && el("p", { class: "muted" }, detail), reasonField(usual)],
    submit: ({ reason }, id) => table.submit(type, { id, round, ...fields, reason }, title),
  });
}
