import type { Cut } from './atlas/model.ts';
import type { Codec } from './codecs.ts';
import type { ErrorCode, Failure } from './errors.ts';
import type { VariantFormat } from './recipe.ts';
import type { Measures } from './report/measures.ts';
import type { Role } from './roles.ts';

export const statuses = ['pending', 'done', 'error'] as const;
export type Status = (typeof statuses)[number];
export const storageModes = ['fs', 'db'] as const;
export type StorageMode = (typeof storageModes)[number];
export const sortOrders = ['name', 'newest', 'largest'] as const;
export const channels = ['r', 'g', 'b', 'a'] as const;
export type Channel = (typeof channels)[number];

export interface Size {
  width: number;
  height: number;
}

export interface ValueRange {
  low: number;
  high: number;
}

export interface Layers {
  kind: 'cube' | 'array';
  /** Six for each cube. */
  count: number;
}

export interface ImageFacts extends Size {
  format: string;
  frames: number;
  depth: 8 | 16;
  /** Some pixel is not fully opaque. */
  hasAlpha: boolean;
  hdr: boolean;
  layers?: Layers;
  /** A sentence on what the file holds beyond what is read. */
  omitted?: string;
  isLookupTable?: true;
}

/** What a worker learns by decoding an original. */
export interface Analysis {
  facts: ImageFacts;
  role: Role;
  reason: string;
  /** In a project only. */
  measures?: Measures;
  /** Where it was read for an atlas, and one can hold it. */
  cut?: Cut;
}

export interface VariantTraits extends Size {
  format: VariantFormat;
  depth: 8 | 16 | 32;
  lossless: boolean;
  toneMapped: boolean;
  /** Where floats were rescaled to fit: the values that 0 and full scale stand for. */
  range?: ValueRange;
  /** This and the rest are of GPU textures only. */
  codec?: Codec;
  levels?: number;
  /** Faces or slices, where there are several. `height` is that of them all. */
  layers?: number;
  /** What one block takes on a GPU, or one texel where there is no compression. */
  blockBytes?: number;
  isFloat?: true;
  /** The most that its codec holds, where the original has more. */
  clippedAt?: number;
}

export interface Variant extends VariantTraits {
  id: number;
  bytes: number;
  sha256: string;
}

export interface Asset {
  id: number;
  name: string;
  /** Its place in the folder tree. */
  folder: string;
  status: Status;
  running: boolean;
  trashed: boolean;
  /** Its file was deleted from a watched folder. */
  sourceMissing: boolean;
  role: Role | null;
  facts: ImageFacts | null;
  sha256: string;
  bytes: number;
  /** Of the variants in use. */
  variantBytes: number;
  error: Failure | null;
  thumbnail: Pick<Variant, 'sha256'> | null;
}

export type Totals = Record<Status | 'bytes' | 'variantBytes', number>;

/** Where an asset stands in a list or, if it has left, where it stood. */
export interface ListPlace {
  index: number;
  isListed: boolean;
}

/** How far a variant is from its original, brought to the same size. */
export interface Fidelity {
  /** In dB. Null where they are identical. */
  psnr: number | null;
  /** Of 255. */
  largestError: number;
  /** In degrees, for a normal map. */
  meanAngle: number | null;
}

/** What a change of recipe touches. */
export interface RecipeImpact {
  rebuilds: number;
  /** Pending assets whose role is not known yet. */
  undecided: number;
}

export interface Revision {
  id: number;
  sha256: string;
  bytes: number;
  importedAt: number;
}

export interface Attempt {
  number: number;
  startedAt: number;
  /** Null while it runs. `interrupted` is no fault of the asset: the program stopped, or the work was overtaken. */
  outcome: 'done' | 'failed' | 'interrupted' | null;
  message: string | null;
}

export interface AssetDetail extends Asset {
  sourcePath: string;
  roleReason: string | null;
  roleOverride: Role | null;
  /** Those of the last finished revision, until new ones are ready. */
  variants: Variant[];
  revisions: Revision[];
  attempts: Attempt[];
}

export interface AssetQuery {
  shelf?: Status | 'trash' | 'missing';
  role?: Role;
  folder?: string;
  cause?: ErrorCode;
  search?: string;
  sort?: (typeof sortOrders)[number];
}

export interface Counts extends Record<Status | 'trash' | 'missing', number> {
  queueDrops: number;
  oldestPendingSeconds: number | null;
  originalBytes: number;
  variantBytes: number;
}

export interface ImportProgress {
  handled: number;
  /** Null while folders are still being listed. */
  total: number | null;
}

/** What has been written to a library. */
export interface Changes {
  assets: number[];
  /** An asset came, went or changed its place. One whose status or role alone has changed does not count. */
  lists: boolean;
  /** Recipes, games or watched folders. */
  settings: boolean;
}

export interface Activity extends Counts {
  paused: boolean;
  /** Why all work has stopped, until that clears. */
  stall: string | null;
  /** What another program is holding up, if anything. */
  waitingFor: string | null;
  importing: ImportProgress | null;
  /** How far the long encodes have come, from 0 to 1, by asset. */
  encoding: Record<number, number>;
  /** The run of work since nothing was last pending. */
  batch: { fraction: number; secondsLeft: number | null } | null;
}

export interface PathProblem {
  path: string;
  reason: string;
}

/** `inTrash` is a watched save of an asset that stays in the trash. */
export type ImportOutcome = 'added' | 'updated' | 'moved' | 'putBack' | 'inTrash' | 'unchanged';

export interface ImportSummary extends Record<ImportOutcome, number> {
  /** The names of assets whose files a scan of a watched folder no longer found. */
  missing: string[];
  skipped: PathProblem[];
  failed: PathProblem[];
  cancelled: boolean;
  /** Of every file that is now in the library, in the order found. */
  ids: number[];
  /** One for each of `ids`. */
  outcomes: ImportOutcome[];
}

export interface ExportSummary {
  folder: string;
  written: number;
  unchanged: number;
  /** Files of an earlier export that nothing wants now. */
  removed: number;
  /** Left out, because they are pending or in error and have never been done. */
  notDone: number;
  /** The names of assets that are pending or in error, and were exported as they last were. */
  outOfDate: string[];
  /** Files that are stale but were left: edited since, or another library's. */
  left: PathProblem[];
  failed: PathProblem[];
}

export interface Damage {
  kind: 'original' | 'variant';
  name: string;
  fault: 'missing' | 'altered';
  repaired: boolean;
}

export interface VerifyReport {
  checked: number;
  damage: Damage[];
}

export interface StorageReport {
  mode: StorageMode;
  originalBytes: number;
  variantBytes: number;
  thumbnailBytes: number;
  /** Stale variants, and orphaned or temporary files. */
  reclaimableBytes: number;
  oldRevisions: { count: number; bytes: number };
}

export interface FolderCount {
  path: string;
  assets: number;
}

export interface WatchedFolder {
  path: string;
  /** Its place in the folder tree. */
  folder: string;
  /** `paused` is how a backup opens. `polled` is compared every few seconds, because it cannot be watched. */
  state: 'watched' | 'polled' | 'paused' | 'away';
  problem: string | null;
}
