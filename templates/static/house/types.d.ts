// A house game's view. Whatever differs between games is in `layout`.

import type { Table } from "../tablet/table.js";
import type { Place, View } from "../tablet/types.js";

export interface Wager {
  name: string;
  label: string;
  placed: "required" | "equal_to_ante" | "optional";
}

export interface Decision {
  name: string;
  label: string;
  /** In Antes. A fold has 0. */
  bet: number;
  swap: boolean;
  needs: string | null;
}

export interface Bet {
  bet: string;
  label: string;
  action: "take" | "push" | "pay";
  amount: number;
}

/** The dealer's hand, or a seat's. */
export interface Hand {
  seat: Place;
  cards: string[] | null;
  hand: string | null;
  question: "cards" | "drawn" | "discard" | null;
  confirm: string[][] | null;
  camera: string[] | null;
  decision?: string | null;
  drawn?: string | null;
  discard?: string | null;
  final?: string[] | null;
  prompt?: string | null;
  choices?: string[] | null;
  any_card?: boolean | null;
}

/** It also has each wager's amount, under the wager's name. */
export interface Seat extends Hand {
  seat: number;
  ruling: "fold" | "dead" | null;
  /** The decision that the camera sees, even if the dealer has overruled it. */
  seen_decision: string | null;
  standing: string | null;
  bets: Bet[] | null;
  withheld: number | null;
  net: number;
  owed: number;
  paid: boolean;
  paid_net: number | null;
}

export interface HouseView extends View {
  layout: { wagers: Wager[]; decisions: Decision[]; dealer_cards: number; qualifies_with: string | null };
  limits: Record<string, [number, number]>;
  cap: number | null;
  next: string | null;
  revealed: boolean;
  default_decision: string | null;
  deal_size: number;
  undo: string | null;
  staked: number;
  wager_checks: { code: string; message: string; seat: number; wager: string }[];
  last_wagers: { seat: number }[];
  dealer: Omit<Hand, "seat"> & { best: string[] | null; qualifies: boolean | null };
  seats: Seat[];
}

export type HouseTable = Table<HouseView>;
