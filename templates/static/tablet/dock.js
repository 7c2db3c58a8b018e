// The bottom of the tablet: what to do now, in words, and the buttons that do it. Trouble takes the game's place.

import { post } from "../lib/api.js";
import { button, el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

function pullButton(table, label) {
  const pull = () => table.attempt(() => post(`/api/demo/tables/${encodeURIComponent(table.id)}/pull`));
  return button([el("small", {}, "Simulated shoe"), label], pull, { id: "pull", class: "primary" });
}

function nextStep(table, { prompt, actions, pull }) {
  const { fault, hold, approval, status } = table.view;
  if (fault) return { tone: "bad", title: "Nothing can be recorded", detail: fault, actions };
  const offered = [actions, pull && table.handDealt && pullButton(table, pull)];
  if (hold) return { tone: "bad", title: hold.message, detail: prompt.detail, actions: offered, held: true };
  if (status === "closed") {
    const open = table.button("set_status", "Open the table", { status: "open" }, { class: "primary" });
    return { title: "The table is closed", detail: "A supervisor opens it.", actions: open };
  }
  if (approval) {
    return {
      tone: "warn",
      title: "Wait for a supervisor before you pay",
      detail: `A large payout needs approval at seat ${approval.seats.join(", ")}.`,
      actions: [actions, table.button("approve_payout", "Approve payout", {}, { class: "primary" })],
    };
  }
  return { ...prompt, actions: offered };
}

export function dock(table, drawn) {
  const { tone, title, detail, actions, held } = nextStep(table, drawn);
  return el(
    "footer",
    { class: ["dock", tone, held && "held"] },
    held && el("strong", { class: "hold-mark" }, icon("hold"), "Held"),
    el("div", { class: "prompt", role: "status" }, el("h2", {}, title), el("p", {}, detail)),
    el("div", { class: "actions" }, actions),
  );
}
