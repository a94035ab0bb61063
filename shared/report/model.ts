import type { Analysis, Size } from '../model.ts';
import type { BuildProblem, ManifestEntry } from '../project/model.ts';
import type { Settings } from '../project/schema.ts';
import type { Role } from '../roles.ts';

export const findingKinds = ['flat', 'duplicate', 'upscaled', 'uncompressed', 'larger'] as const;
export type FindingKind = (typeof findingKinds)[number];

export interface Cost {
  bytes: number;
  gpuBytes: number;
}

/** A source image, and how a target treats it. */
export interface SourceImage {
  asset: number;
  sha256: string;
  bytes: number;
  analysis: Analysis;
  settings: Settings;
}

/** A file of a target, with all that is known of how it was made. */
export interface BuiltFile {
  entry: ManifestEntry;
  /** Of its first source, where that is an image. */
  asset?: number;
  /** Absent unless the file is one whole image, and up to date. */
  image?: SourceImage;
  /** A model that the target copies uses each of its sources, and is pointed at whatever becomes of them. */
  isLinked: boolean;
}

/** What a source would give under other settings. */
export interface Trial extends Size {
  asset: number;
  original: string;
  settings: Settings;
  gpuBytes: number;
}

export type ShownPicture = Pick<ManifestEntry, 'file' | 'sha256' | 'role' | 'width' | 'height' | 'gpuBytes'>;

export interface Mend {
  /** Sources, not patterns. */
  sources: string[];
  settings: Settings;
  before: ShownPicture;
  /** A picture that is yet to be made, or another file that takes this one's place. */
  after: Trial | ShownPicture;
  /** What the user should check in the game. */
  caution?: string;
}

export interface Finding {
  kind: FindingKind;
  sources: string[];
  savesGpuBytes: number;
  /** Of the download, where that is known beforehand. */
  savesBytes?: number;
  message: string;
  asset: number;
  /** Absent where no rule can mend it safely. `advice` then says what can. */
  mend?: Mend;
  advice?: string;
}

export interface Changes extends Cost {
  added: string[];
  changed: string[];
  removed: string[];
  /** Each of those, by how much it changes GPU memory. The costs here and above are differences. */
  files: (Cost & { file: string; change: 'added' | 'changed' | 'removed' })[];
}

export interface SizeLimit {
  sources: string[];
  maxSize: number;
  savesGpuBytes: number;
  /** The root mean squared error that it adds, in 8-bit steps. */
  loss: number;
  before: ShownPicture;
  after: Trial;
}

export interface Fit {
  /** False where even the smallest sizes are over budget. There are then no limits. */
  fits: boolean;
  /** With the limits or, where it cannot fit, the least that any limits give. */
  gpuBytes: number;
  /** The greatest loss first. */
  limits: SizeLimit[];
  /** The same, as they go into `artkiln.json`. */
  rules: { match: string[]; target: string; maxSize: number }[];
}

export interface TargetReport extends Cost {
  name: string;
  budget: number | null;
  fileCount: number;
  /** Each counts only the files directly in it. The top one is ".". */
  folders: (Cost & { path: string })[];
  roles: (Cost & { role: Role | 'other' })[];
  largest: (Cost & { file: string })[];
  /** What the figure for GPU memory rests on, where it is not exact. */
  assumptions: string[];
  findings: Finding[];
  dismissed: Finding[];
  changes?: Changes;
  fit?: Fit;
}

export interface ProjectReport {
  targets: TargetReport[];
  errors: BuildProblem[];
}

export type ListedFile = Pick<ManifestEntry, 'file' | 'format' | 'codec' | 'width' | 'height' | 'atlas'> &
  Cost & { role: Role | 'other'; asset?: number };
