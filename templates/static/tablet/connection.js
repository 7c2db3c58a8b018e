// A lost connection covers everything, open dialogs too: what the screen shows may no longer be true.

import { el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { settle } from "./guard.js";

const cover = el(
  "dialog",
  { class: "offline", role: "alertdialog", "aria-label": "No connection", closedby: "none" },
  icon("offline"),
  el("h2", {}, "No connection"),
  el("p", {}, "Do not take or pay from this screen. It will come back by itself, in the same round."),
  el("p", {}, "If it does not, call the supervisor and keep the round on paper."),
);
document.body.append(cover);

export function showConnection(online) {
  if (online !== cover.open) return;
  if (online) cover.close();
  else cover.showModal();
  settle();
}
