// Three Card Draw on the dealer's tablet (see tablet/shell.js). Everything shown comes from the view.

import { el } from "../lib/dom.js";
import { chipTray } from "./betting.js";
import { correctRound } from "./correction.js";
import { focus, openQuestion } from "./focus.js";
import { dealerArea, seats } from "./seats.js";
import { reminders, slipItems, tools } from "./slips.js";
import { nextStep } from "./steps.js";
import { supervisorItems } from "./supervising.js";

export function draw(view, table) {
  focus.follow(view);
  const asked = openQuestion(view);
  const tray = view.phase === "betting" && focus.seat && table.may("wager") && chipTray(view, table, focus.seat);
  return {
    ...nextStep(view, table, asked),
    felt: [
      seats(view, table, asked),
      el("div", { class: "near" }, reminders(view, table), dealerArea(view, asked, !tray), tools(view, table)),
      tray,
    ],
    screen: JSON.stringify([view.stub_read === null, asked]),
    more: [...slipItems(view, table), ...supervisorItems(view, table)],
    correct: correctRound,
  };
}
