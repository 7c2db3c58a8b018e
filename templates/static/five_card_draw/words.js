// Amounts and names as this table says them. Play chips are not money, so they have no currency sign.

import { money } from "../lib/money.js";

const PLAIN = new Intl.NumberFormat("en-GB", { maximumFractionDigits: 2 });
const VARIANTS = { club: "Five-card draw", showdown: "Showdown draw", jacks_or_better: "Jacks or better", lowball: "Ace-to-five lowball" };

export const SEATS = [1, 2, 3, 4, 5, 6];
export const HAND = 5;

export const chips = ({ rules }, amount) => (rules.cash ? money(amount) : PLAIN.format(amount / 100));
export const signedChips = (view, amount) => (amount > 0 ? "+" : amount < 0 ? "−" : "") + chips(view, Math.abs(amount));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const seatsNamed = (numbers) => `seat${numbers.length === 1 ? "" : "s"} ${numbers.join(", ")}`;
export const potName = (at, all) => (all.length === 1 ? "Pot" : at === 0 ? "Main pot" : `Side pot ${at}`);
export const seatIn = (view, number) => view.seats.find(({ seat }) => seat === number);
/** What a seat's `collects` has of its own bets going back. */
export const returnedTo = ({ pots }, number) =>
  pots.flatMap(({ returned }) => returned ?? []).reduce((sum, { seat, amount }) => sum + (seat === number ? amount : 0), 0);
export const variantName = ({ rules }) => VARIANTS[rules.variant];

/** What would be printed on the cloth. */
export function stakes(view) {
  const { variant, limits, rake, sevens_rule } = view.rules;
  const betting = {
    showdown: "No betting",
    club: `No limit, from ${chips(view, limits.bet)}`,
  };
  return [
    limits.ante > 0 && `Ante ${chips(view, limits.ante)}`,
    betting[variant] ?? `Limit ${chips(view, limits.bet)} and ${chips(view, limits.bet_after_draw)}`,
    variant === "lowball" && `Sevens rule ${sevens_rule ? "on" : "OFF"}`,
    rake && `Rake ${rake.percent}% up to ${chips(view, rake.cap)}`,
  ].filter(Boolean);
}
