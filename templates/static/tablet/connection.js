// A lost connection covers everything, open dialogs too: what the screen shows may no longer be true.

import { html, render } from "../lib/dom.js";
import { guardArea } from "../lib/guard.js";
import { icon } from "../lib/icons.js";

const cover = Object.assign(document.createElement("dialog"), { className: "offline", role: "alertdialog", ariaLabel: "No connection" });
cover.setAttribute("closedby", "none");
render(
  document.body.appendChild(cover),
  html`${icon("offline")}
    <h2>No connection</h2>
    <p>Do not take or pay from this screen. It will come back by itself.</p>
    <p>If it does not, call the supervisor and keep the round on paper.</p>`,
);

/** @param {boolean} online */
export function showConnection(online) {
  guardArea(document.body, String(online));
  if (online) cover.close();
  else if (!cover.open) cover.showModal();
}
