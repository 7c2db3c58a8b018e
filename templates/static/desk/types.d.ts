// What the desk's routes give.

export type Seat = { table: string; seat: number };
export type Stamp = { by: string; time_ms: number };

export type Note = { id: number; author: string; state: "kept" | "erased" | "missing" | "permanent"; text: string; erased_ms?: number };
export type Watch = Stamp & { reason: string | null; erasable: Note | null };

export type Known = {
  player: string;
  pseudonyms: string[];
  name: string;
  seats: Seat[];
  watch: Watch | null;
};
export type Found = { exact: string | null; players: Known[]; similar: Known[]; is_card: boolean; is_swipe: boolean };

export type Repeat = {
  id: number;
  time_ms: number;
  round: number | null;
  round_over: boolean;
  session: number | null;
  seat: number | null;
  player: string | null;
  message: string;
  evidence: string | null;
};
export type Alert = Repeat & {
  kind: string;
  title: string;
  severity: "urgent" | "high" | "routine";
  table: string | null;
  mode: string | null;
  count: number;
  earlier: Repeat[];
  watched?: boolean;
  case?: number | null;
  answer?: (Stamp & { id: number; note: string; erasable: Note }) | null;
};

export type Details = {
  kind: string;
  rounds: [string, number][];
  seat: number | null;
  amount: number | null;
  players: string[];
  staff: string[];
  alerts: number[];
  owner: string;
  outcome: string | null;
};
export type Brief = Details & {
  number: number;
  title: string;
  outcome_text: string | null;
  opened_ms: number;
  opened_by: string;
  summary: string | null;
};
export type Item = Stamp & { id: number; type: string; text: string | null; sha256?: string; bytes?: number; erased?: Stamp };
export type CaseRound = {
  table: string;
  round: number;
  over: boolean;
  started_ms: number;
  ended_ms: number;
  dealer: string;
  results: string[];
  marks: string[];
  disputes: Note[];
};
export type Case = Brief & { version: number; may_change: boolean; played: CaseRound[]; raised: Alert[]; story: Item[]; largest_attachment_bytes: number };
export type CaseForm = { details: Details; staff: string[]; owners: string[]; outcomes: Record<string, string> };

export type Figures = Record<
  "hands" | "played_ms" | "win_from_players" | "house_hands" | "without_odds" | "wagered" | "win" | "expected" | "variance" | "judged" | "best" | "given_up",
  number
>;
export type Group = Figures & { name: string };
export type Sitting = Figures & {
  table: string;
  day: string;
  player: string;
  game: string;
  seats: number[];
  dealers: string[];
  first_round: number;
  last_round: number;
  started_ms: number;
  ended_ms: number;
};
export type Play = {
  mode: string | null;
  held_back: boolean;
  first_ms: number | null;
  total: Figures & { visits: number; sittings: number };
  visits: Group[];
  tables: Group[];
  dealers: Group[];
  sittings: Sitting[];
  running_win: number[][];
};
export type PlayerFile = Known & { cards: string[]; earlier_watches: Watch[]; play: Play; alerts: Alert[]; cases: Brief[] };
