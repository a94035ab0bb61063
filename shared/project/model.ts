import type { Size, Status, Variant } from '../model.ts';
import type { Role } from '../roles.ts';
import type { Origin } from './rules.ts';
import type { ProjectConfig, SettingName, Settings } from './schema.ts';

export const PROJECT_FILE = 'artkiln.json';
export const OWN_LIBRARY = '.artkiln';
export const TARGET_MANIFEST = 'artkiln-manifest.json';

/** What a manifest says of a picture. */
export interface PictureEntry extends Size {
  role: Role;
  format: string;
  codec?: string;
  levels: number;
  gpuBytes: number;
}

export interface ManifestEntry extends Partial<PictureEntry> {
  /** From the target's folder. */
  file: string;
  /** From the source folder. */
  sources: string[];
  bytes: number;
  sha256: string;
  format: string;
  /** The atlas that it is a page or a sheet of. */
  atlas?: string;
}

export interface BuildProblem {
  /** From the project's folder. */
  source: string;
  code: string;
  message: string;
}

export interface OverBudget {
  target: string;
  budget: number;
  gpuBytes: number;
  /** Paths are from the target's folder. */
  largest: { file: string; gpuBytes: number }[];
}

/** Paths are from the project's folder. */
export interface BuildReport {
  encoded: number;
  fromTeam: number;
  written: string[];
  removed: string[];
  errors: BuildProblem[];
  overBudget: OverBudget[];
  unchanged: number;
  /** Files that are not images, and that no rule copies. */
  leftOut: number;
  warnings: string[];
}

export interface TargetState {
  name: string;
  out: string;
  status: 'building' | 'failed' | 'up-to-date';
  files: number;
  bytes: number;
  gpuBytes: number;
  budget: number | null;
  /** Changes whenever its files may have. */
  revision: number;
  /** The first few. */
  problems: BuildProblem[];
  problemCount: number;
}

export interface ProjectState {
  folder: string;
  /** The last good settings. Null if there have been none. */
  config: ProjectConfig | null;
  /** Why the file as it is now cannot be used. */
  problem: string | null;
  /** Folders outside the project that it asks to write to, and may not yet. */
  needsConsent: string[];
  warnings: string[];
  leftOut: number;
  targets: TargetState[];
}

export interface OutputDetail {
  target: string;
  status: Status;
  message: string | null;
  /** The last good one, with its path from the project's folder. Null for a file that is copied. */
  made: (PictureEntry & { file: string; variant: Variant }) | null;
  /** In a team: the teammate's machine that made it, or null for this one. */
  builtOn?: string | null;
  settings: Settings;
  /** With the line in `artkiln.json`, and the patterns of a rule. */
  origins: Partial<Record<SettingName, Origin & { line?: number; match?: string[] }>>;
}
