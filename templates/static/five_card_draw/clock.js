// The clock on a move. It counts down here from the service's deadline; only the service says that time is up.

import { el } from "../lib/dom.js";

const HURRY_S = 10;
let timer;

function left_ms({ clock }, table) {
  if (clock.expired) return 0;
  return clock.paused ? clock.left_ms : Math.max(clock.deadline_ms - table.now_ms(), 0);
}

/** Draws the page again as each second passes. */
export function followClock(view, table) {
  clearTimeout(timer);
  const left = view.clock?.deadline_ms && left_ms(view, table);
  if (left) timer = setTimeout(table.redraw, (left % 1000) + 20);
}

export function clockButton(view, table) {
  if (!view.clock) return null;
  const { paused, expired } = view.clock;
  const left_s = Math.min(Math.ceil(left_ms(view, table) / 1000), view.rules.clock_s);
  const [type, verb] = expired ? ["start_clock", "More time"] : paused ? ["start_clock", "Start"] : ["pause_clock", "Pause"];
  const dial = el("b", { class: "dial", style: { "--left": left_s / view.rules.clock_s } }, left_s < 100 ? left_s : `${Math.ceil(left_s / 60)}′`);
  const tone = expired ? "bad" : paused ? "info" : left_s <= HURRY_S && "warn";
  return table.button(type, [dial, verb], {}, { class: ["clock", tone] });
}
