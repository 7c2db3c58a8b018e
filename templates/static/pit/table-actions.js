// What a supervisor does to a table from the pit. Repairs within a round are made on the tablet, beside the cards.

import { voidRound } from "../adjustments/forms.js";
import { fromPaper } from "../adjustments/paper.js";
import { command } from "../lib/api.js";
import { openDialog, Problem } from "../lib/dialog.js";
import { button, el, field } from "../lib/dom.js";
import { readAmount } from "../lib/money.js";
import { attempt, capital } from "./parts.js";

const STATUSES = ["open", "idle", "practice", "closed"];

function setStatus({ table, status: was, banked, for_money, seats }, status) {
  const submit = () => command(table, { type: "set_status", status });
  if (status !== "closed") return attempt(`${table} stays ${was}`, submit);
  const cashing = for_money && !banked && seats.length > 0;
  const body = () => el("p", {}, "It takes no bets until it is opened again. Its dealer and its seats are cleared. Players stay on the watchlist.", cashing && " Every player is cashed out with the stack on the tablet.");
  return openDialog({ title: `Close ${table}`, confirm: "Close the table", body, submit });
}

/** Only what was changed here is sent, so that another supervisor's change to the rest stands. */
function setLimits({ table, wagers, limits: inForce, next_limits }) {
  const limits = next_limits ?? inForce;
  const ends = (name) => (Array.isArray(limits[name]) ? [`${wagers[name]}, least`, `${wagers[name]}, most`] : [wagers[name]]);
  const input = (name) => (label, end) => field(label, { name: label, required: true, inputmode: "decimal", value: [limits[name]].flat()[end] / 100 });
  function submit(values) {
    const read = (name) => {
      const amounts = ends(name).map((label) => readAmount(label, values[label]));
      if (amounts[0] > amounts[1]) throw new Problem(`${wagers[name]}: the least is above the most.`);
      return [name, amounts.length > 1 ? amounts : amounts[0]];
    };
    const changed = Object.keys(limits).map(read).filter(([name, limit]) => String(limit) !== String(limits[name]));
    return changed.length === 0 || command(table, { type: "set_limits", limits: Object.fromEntries(changed) });
  }
  return openDialog({
    title: `Limits at ${table}`,
    confirm: "Set the limits",
    body: () => [
      next_limits && el("p", { class: "notice info" }, "These are the limits already set for the next round."),
      Object.keys(limits).map((name) => el("div", { class: "fields even" }, ends(name).map(input(name)))),
      el("p", { class: "muted" }, "A round in play keeps its limits. The new ones start with the next."),
    ],
    submit,
  });
}

export function tableActions(tile, allowed) {
  const status = (each) => button(capital(each), () => each !== tile.status && setStatus(tile, each), { "aria-pressed": each === tile.status });
  const offer = (type, label, run, wanted = true) => button(label, run, { disabled: !(wanted && allowed.includes(type)) });
  return [
    el("div", { class: "segments", role: "group", "aria-label": "Status" }, STATUSES.map(status)),
    el(
      "div",
      { class: "segments" },
      tile.limits && offer("set_limits", "Limits", () => setLimits(tile)),
      tile.for_money && button("Paper", () => attempt(tile.table, () => fromPaper(tile.table, tile.banked))),
      tile.devices.some(({ driver }) => driver === "camera") && button("Camera", () => location.assign(`/cameras/${encodeURIComponent(tile.table)}`)),
      offer("void", "Void", () => attempt(tile.table, () => voidRound(tile.table)), tile.in_play),
    ),
  ];
}
