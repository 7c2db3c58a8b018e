// What the tablet reads of any game's view, and what a game gives the tablet to draw.

import type { Adjustment } from "../adjustments/types.js";
import type { Children } from "../lib/dom.js";

export type Place = number | "dealer";

export interface Device {
  driver: string;
  kind: string;
  status: "online" | "offline";
  /** Why it is offline. On a device that is online, a warning. */
  problem: string;
}

/** What is in question at a table after a restore. */
export interface Restored {
  round: boolean;
  result_known: boolean;
  paid_seats: number[];
  stacks: boolean;
  /** These two are by seat, and are known only where the replaced records could be read. */
  last_stacks: Record<string, number> | null;
  cashed_out: Record<string, number>;
}

export interface View {
  table: string;
  game: string;
  title: string;
  round: number;
  epoch: number;
  version: number;
  now_ms: number;
  phase: string;
  status: string;
  on_duty: string;
  call: { by: string; at_ms: number } | null;
  players: Record<number, string>;
  devices: Device[];
  fault: string | null;
  out_of_service: boolean;
  settings_at_fault: boolean;
  /** `ruled_by` names those whose rulings are past what they may move alone today. */
  approval: { seats: number[]; ruled_by?: string[] } | null;
  allowed: string[];
  allowed_supervised: string[];
  needs_preview: string[];
  /** The seats that have a hand in play. */
  dealt_in: number[];
  /** Whose hand it is, at a seat that somebody else has taken for the next round. */
  dealt_to: Record<number, string>;
  last_round: any;
  adjustments: Adjustment[];
  restored: Restored | null;
  next_limits: Record<string, number | [number, number]> | null;
  seats: { seat: number }[];

  hold: { code: string; message: string; advice: string; position: number | null } | null;
  cards_read: number;
  unverified: boolean;
  by_hand: boolean;
  by_shoe: boolean;
  positions: string[];
  out_of_turn: number;
  stub_read: number | null;
  reminders: { code: string; message: string }[];
}

/** What the dock holds: what to do now, and the buttons for it, the main one last. */
export interface Step {
  title: Children;
  detail?: Children;
  actions?: Children;
  tone?: "warn" | "bad";
  /** It is a question, which the dealer must be able to answer while a payout waits for approval. */
  asks?: boolean;
}

/** A line of the menu. It shows while its command `type` is on offer. */
export interface Item {
  type: string;
  label: string;
  run: () => unknown;
}

export interface Drawn {
  /** The playing area. It is a size container, so `cqw` and `cqh` work in it. */
  felt: Children;
  step: Step;
  more: (Item | false)[];
  /** Text that changes whenever the dock's buttons change meaning within a phase. */
  screen: string;
  /** In place of the phase, where two phases have the same buttons on the felt. */
  scene?: string;
  /** A label for the demo's button, while the table is waiting for cards. */
  pull?: string | false | null;
  /** What closing the table would do to the players' chips. */
  closing?: string | false;
  /** A seat's result as text, where it is not money. */
  net?: (amount: number) => string;
  /** A finished round in a few words, in place of the house's win. */
  result?: (round: any) => string;
}
