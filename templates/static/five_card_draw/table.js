// Five-card draw on the dealer's tablet (see tablet/shell.js). Everything shown comes from the view.

import { followClock } from "./clock.js";
import { correctHand } from "./correction.js";
import { middle } from "./middle.js";
import { seats } from "./seats.js";
import { asked, entered } from "./showdown.js";
import { slipItems } from "./slips.js";
import { nextStep } from "./steps.js";
import { signedChips } from "./words.js";

/** The house has no stake in the hand, so its result is who won. */
function result({ seats: played }) {
  const winners = played.filter(({ outcome }) => outcome === "win");
  return winners.length > 1 ? `${winners.length} winners` : winners.length ? `Seat ${winners[0].seat} won` : "No winner";
}

export function draw(view, table) {
  followClock(view, table);
  const seat = asked(view);
  return {
    ...nextStep(view, table),
    felt: [seats(view, table), middle(view, table)],
    screen: JSON.stringify([view.turn, view.settled, seat?.seat, seat?.question, seat && entered(seat)]),
    more: slipItems(view, table),
    correct: correctHand,
    result,
    net: (amount) => signedChips(view, amount),
  };
}
