// Adjustments as the service gives them.

export interface SeatChange {
  seat: number;
  was: number;
  now: number;
  move: number;
  written_off: number;
}

export interface Hand {
  place: number | "dealer";
  cards: [string, string][];
  text: string;
  wagers: [string, number][];
  net: number | null;
}

export type Kind = "correction" | "void" | "paper_round" | "paper_day" | "paper_totals" | "paper_withdrawal" | "stack" | "payout" | "set_aside";

/** What a person signs for. */
export interface Shown {
  table: string;
  kind: Kind;
  round: number | null;
  reason: string;
  mode: string;
  for_money: boolean;
  dealer: string;
  players: Record<string, string>;
  sum: number;
  seats: SeatChange[];
  before: Hand[];
  after: Hand[];
  facts: Record<string, any>;
}

export interface Preview extends Shown {
  preview: string;
  notes: string[];
  needs_second: boolean;
  not_by: string[];
}

export interface Move {
  seat: number;
  move: number;
}

export interface Adjustment extends Shown {
  id: string;
  status: "pending" | "made" | "declined";
  by: string;
  time_ms: number;
  resolved_by: string;
  to_move: Move[];
  /** In place of `to_move`, until a supervisor has said whether they moved in the time that a restore lost. */
  in_doubt: Move[];
  /** The seats in `to_move` whose players have left the table. */
  left: number[];
  /** For each of the others, the seat at which that player's stack is now. */
  stacks: Record<string, number | undefined>;
  /** Who could have asked for a pending one, and so may not approve it. */
  not_by: string[];
  lapsed: boolean;
  before_restore: boolean;
}

/** How a game's hands are written down. */
export interface Layout {
  title: string;
  had_other_games: boolean;
  seats: number;
  banked: boolean;
  wagers: [string, string][];
  decisions: [string, string][];
  swaps: string[];
  cards: number;
  dealer_cards: number;
}

export type Fields = Record<string, any>;
export type Values = Record<string, string>;

/** Where one seat of a finished round stands. Each amount is the player's gain. */
export interface SeatMoney {
  seat: number;
  due: number;
  paid: number;
}

/** A sheet, a single round or some totals that were entered from paper. */
export interface PaperEntry {
  entry: number;
  kind: "sheet" | "round" | "totals";
  mode: string;
  entered_ms: number;
  by: string;
  reason: string;
  from_ms: number;
  to_ms: number;
  dealers: string[];
  house_net: number;
  rounds: number | null;
  first_round: number | null;
  withdrawn: boolean;
}
