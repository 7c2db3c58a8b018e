// Puts an Erase button beside each note on the page of a finished round.

import { html, render } from "../lib/dom.js";
import { EraseButton } from "./note.js";

for (const place of document.querySelectorAll("[data-erasable]")) {
  const note = JSON.parse(String(place.getAttribute("data-erasable")));
  render(place, html`<${EraseButton} note=${note} changed=${() => location.reload()} />`);
}
