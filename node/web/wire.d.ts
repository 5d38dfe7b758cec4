// The parts of node/wire's JSON shapes that the dashboard reads.

interface Figure {
  country: string;
  name: string;
  value: number;
  year: number | null;
  projected: boolean;
  source: string | null;
  publisher: string | null;
  as_of: string | null;
  ingestion: string;
}

interface Row extends Figure {
  /** A group has none. */
  rank: number;
  of?: number;
  hidden?: boolean;
  spliced?: boolean;
  share?: number;
  members?: number;
  part_of_name?: string;
  unit?: string;
  previous?: Previous;
}

interface Previous {
  rank: number;
  of: number;
  move: number;
  value: number;
  change?: number;
  projected: boolean;
  source: string | null;
  publisher?: string;
  spliced: boolean;
}

interface Board {
  id: string;
  title: string;
  unit: string;
  sums?: boolean;
  countries: number;
}

interface Sources {
  publishers: string[];
  sources: { source: string; publisher: string | null }[];
}

interface Group {
  name: string;
  countries: string[];
}

interface SourceCount {
  source: string | null;
  publisher: string | null;
  countries: number;
}

interface Ranking {
  board: string;
  title: string;
  unit: string;
  units?: string[];
  year: number | null;
  countries: number;
  ranking: Row[];
  reference_year?: number;
  stale?: { name: string; year: number }[];
  group?: string;
  source?: string;
  members_as_of?: string;
  unplaced?: string[];
  total?: number;
  since?: number;
  compared?: number;
  change_in: string;
  sources: SourceCount[];
  years: { year: number | null; countries: number }[];
  mixed?: boolean;
  sparse?: boolean;
  absent?: string[];
}

interface Revision extends Figure {
  stamp: string;
  retracted: boolean;
}

interface Country {
  country: string;
  name: string;
  title: string;
  unit: string;
  board: string;
  units?: string[];
  members?: number;
  members_as_of?: string;
  current: Row | null;
  years: Row[];
  revisions?: Revision[];
  next?: string;
}

interface Ingestion {
  id: string;
  accepted: number;
  retracted: boolean;
  stamp: string | null;
  board?: string;
  note?: string;
  withdrawn?: number;
  as_of: string | null;
  first_year: number | null;
  last_year: number | null;
  first: Figure | null;
}

interface Difference extends Change {
  country: string;
  from_ingestion?: string;
  uncovered?: boolean;
}

interface Diff {
  id: string;
  against: string | null;
  board: string;
  year: number | null;
  revised: number;
  superseded: number;
  added: number;
  dropped: number;
  unchanged: number;
  moves: Move[];
  changes: Difference[];
  dropped_from?: { why_not?: string }[];
}

interface BadRow {
  line: number;
  value: string;
  message: string;
}

interface Reading {
  format: string;
  shape?: string;
  country_column?: string;
  year_column?: string;
  value_column?: string;
  series?: string;
  unit?: string;
  source?: string;
  first_year?: number;
  last_year?: number;
  as_of?: string;
  notes?: string[];
}

interface Change {
  name: string;
  year: number | null;
  from: number | null;
  to: number | null;
  /** Only a diff has these, and nulls above. */
  from_undone?: boolean;
  to_undone?: boolean;
}

interface Move {
  name: string;
  from: number | null;
  to: number | null;
}

interface Comparison {
  name: string;
  year: number | null;
  sent: number;
  held: number;
  held_year: number | null;
  ingestion: string;
}

interface Receipt {
  id: string;
  replaced: number;
  changes: Change[];
  moves?: Move[];
  corrections?: Change[];
  unchanged?: boolean;
  dry_run?: boolean;
  accepted: number;
  superseded: number;
  projected: number;
  withdrawn?: number;
  skipped: { aggregates: number; blank: number; other_series: number; invalid: number };
  errors?: BadRow[];
  read?: Reading;
  preview?: Row[];
}

interface Successor {
  ingestion: string;
  source: string | null;
  as_of: string | null;
  figures: number;
  same: number;
}

/** The reply to a retraction or a withdrawal. */
interface Undone {
  twins?: string[];
  in_place?: Successor[];
  vacant?: number;
  moves?: Move[];
  stands?: Figure | null;
}

interface Problem {
  status: number;
  detail: string;
  errors?: BadRow[];
  needs?: string[];
  columns?: string[];
  boards?: string[];
  compared?: Comparison[];
  held_as?: string;
  retracted_as?: string;
}

interface Member {
  name: string;
  address: string;
  state: "alive" | "failed" | "left";
  self: boolean;
  agrees: boolean | null;
  behind: number;
  ahead: number;
  clock_offset_seconds: number | null;
}

interface Status {
  name: string;
  cluster: string;
  version: string;
  digest: string;
  figures: number;
  members: Member[];
  out_of_touch?: string;
  mirror?: { upstreams: string[]; boards?: string[] };
  warnings: string[];
}
