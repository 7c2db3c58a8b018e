// The only state that the page keeps for itself: which seat the dealer has chosen.

export const SEATS = [1, 2, 3, 4, 5, 6, 7];

export const focus = {
  seat: null,
  screen: "",
  follow({ round, phase }) {
    if (this.screen !== `${round} ${phase}`) this.seat = null;
    this.screen = `${round} ${phase}`;
  },
};

export const seatIn = (view, number) => view.seats.find(({ seat }) => seat === number);

/** The dealer's hand and each seat's, with `seat` as commands name it. */
export const hands = (view) => [{ ...view.dealer, seat: "dealer" }, ...view.seats];

export const placeName = (seat) => (seat === "dealer" ? "Dealer" : `Seat ${seat}`);

/** The hand being asked about: the chosen one, or else the first with a question. */
export function openQuestion(view) {
  const open = hands(view).filter((hand) => hand.question);
  return open.find((hand) => hand.seat === focus.seat) ?? open[0] ?? null;
}
