// Any house game on the dealer's tablet. Everything shown comes from the view, and the game's shape from its `layout`.

import { html } from "../lib/dom.js";
import { reminder, reportMismatch, reportProblem } from "../tablet/custody.js";
import { undoButton } from "../tablet/undo.js";
import { ChipTray } from "./betting.js";
import { DealerArea } from "./dealer.js";
import { chosenSeat, openQuestion } from "./layout.js";
import { changeAnswer } from "./questions.js";
import { Seats } from "./seats.js";
import { nextStep, pullLabel } from "./steps.js";
import { supervisorItems } from "./supervising.js";

/** @param {import("./types.js").HouseTable} table @returns {import("../tablet/types.js").Drawn} */
export function draw(table) {
  const { view } = table;
  const wagering = view.phase === "betting" && table.may("wager") && chosenSeat(view);
  const sameWagers = { type: "repeat_wagers", label: "Same wagers at the other seats", run: () => table.send("repeat_wagers") };
  return {
    felt: html`<${Seats} table=${table} />
      <div class="near">
        <div class="reminders">${reminder(table, view.wager_checks[0] ?? false)}</div>
        <${DealerArea} view=${view} covered=${Boolean(wagering)} />
        <div class="tools">
          ${undoButton(table, view.undo)}
          ${!view.revealed && table.button("stop_play", "Report a problem", () => reportProblem(table))}
          ${table.button("show", "Change cards", () => changeAnswer(table))}
          ${table.button("cards_dont_match", "Cards don’t match", () => reportMismatch(table))}
        </div>
      </div>
      ${wagering && html`<${ChipTray} table=${table} seat=${wagering} />`}`,
    step: nextStep(table),
    pull: pullLabel(view),
    scene: view.phase === "dealing" ? "deciding" : view.phase,
    screen: JSON.stringify([openQuestion(view), view.next]),
    more: [view.seats.length > 0 && sameWagers, ...supervisorItems(table)],
  };
}
