// Five-card draw on the dealer's tablet (see tablet/shell.js). Everything shown comes from the view.

import { followClock } from "./clock.js";
import { correctHand } from "./correction.js";
import { middle } from "./middle.js";
import { seats } from "./seats.js";
import { asked, entered } from "./showdown.js";
import { slipItems } from "./slips.js";
import { nextStep } from "./steps.js";
import { signedChips } from "./words.js";

export function draw(view, table) {
  followClock(view, table);
  const seat = asked(view);
  return {
    ...nextStep(view, table),
    felt: [seats(view, table), middle(view, table)],
    screen: JSON.stringify([view.turn, view.settled, seat?.seat, seat?.question, seat && entered(seat)]),
    more: slipItems(view, table),
    correct: correctHand,
    net: (amount) => signedChips(view, amount),
  };
}
