// Reading a house game's view, and the only state that the page keeps for itself: which seat the dealer has chosen.

/** @import { Place } from "../tablet/types.js" */
/** @import { Hand, HouseTable, HouseView } from "./types.js" */

export const SEATS = [1, 2, 3, 4, 5, 6, 7];

/** @type {{screen: string, seat: Place | null}} */
const focus = { screen: "", seat: null };

/** The choice lapses with the phase. @param {HouseView} view */
export function chosenSeat({ round, phase }) {
  if (focus.screen !== `${round} ${phase}`) Object.assign(focus, { screen: `${round} ${phase}`, seat: null });
  return focus.seat;
}

/** @param {HouseTable} table @param {number} seat */
export function chooseSeat(table, seat) {
  focus.seat = seat;
  table.redraw();
}

/** @param {HouseView} view @param {Place} number */
export const seatIn = (view, number) => view.seats.find(({ seat }) => seat === number);

/** @param {object | undefined} seat @param {string} wager @returns {number} */
export const stakeOf = (seat, wager) => Reflect.get(seat ?? {}, wager) ?? 0;

/** The wagers whose amounts a player chooses, the Ante first. @param {HouseView} view */
export const chosenWagers = (view) => view.layout.wagers.filter(({ placed }) => placed !== "equal_to_ante");

/** @param {HouseView} view @param {string | null} [name] */
export const decisionNamed = (view, name) => view.layout.decisions.find((decision) => decision.name === name);

/** @param {HouseView} view @returns {Hand[]} */
export const hands = (view) => [{ ...view.dealer, seat: "dealer" }, ...view.seats];

/** The hand being asked about: the chosen one, or else the first with a question. @param {HouseView} view */
export function openQuestion(view) {
  const open = hands(view).filter((hand) => hand.question);
  return open.find((hand) => hand.seat === chosenSeat(view)) ?? open.at(0);
}
