import { html } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

/** It names the step that it takes back. @param {import("./table.js").Table} table @param {string | null} step */
export const undoButton = (table, step) =>
  table.button(
    "undo",
    html`${icon("undo")}<span class="lines">Undo<small class="clip">${step}</small></span>`,
    () => table.send("undo", {}, `Undo: ${step}`),
    { class: "undo", "aria-label": "Undo", "aria-description": step },
  );
