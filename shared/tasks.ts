import type { CoverFile, Framing, Point, StoreId } from './covers/model.ts';
import type { Failure } from './errors.ts';
import type { Analysis, Channel } from './model.ts';
import type { VariantSpec } from './planner.ts';
import type { Recipes } from './recipe.ts';
import type { Role } from './roles.ts';

/** Small contents travel in memory, and large ones as a file, so that no message is ever huge. */
export type Content = { sha256: string; size: number } & ({ bytes: Uint8Array } | { path: string });

/** The hash is empty for a file from outside any library, which has none to be checked against. */
export interface Source {
  name: string;
  content: Content;
}

export interface Derived {
  analysis: Analysis;
  made: { spec: VariantSpec; content: Content }[];
  /** Set where some variant failed. Those that were made are kept for the retry. */
  failure?: Failure;
}

/** All that a worker can do. Every input and output is plain data. */
interface Tasks {
  derive(input: { source: Source; role: Role | null; recipes: Recipes; have: string[]; scratch: string }): Derived;
  preview(input: { source: Source; role: Role; channel?: Channel; longestSide: number }): Uint8Array;
  focus(input: { source: Source }): Point;
  covers(input: {
    title: string;
    framing: Framing;
    art: Map<number, Source | string>;
    stores: StoreId[];
    sheet: boolean;
  }): {
    covers: (CoverFile & { bytes?: Uint8Array })[];
    sheet?: Uint8Array;
  };
  samples(input: Record<string, never>): { name: string; bytes: Uint8Array }[];
}

export type TaskKind = keyof Tasks;
export type TaskInput<Kind extends TaskKind> = Parameters<Tasks[Kind]>[0];
export type TaskOutput<Kind extends TaskKind> = ReturnType<Tasks[Kind]>;

export interface JobRequest {
  id: number;
  kind: TaskKind;
  input: unknown;
  /** Bytes of memory that the job may use. One that needs more says how much, and is sent again. */
  allowance: number;
}

export type JobReply = { id: number } & (
  { output: unknown } | { needs: number } | { failure: Failure } | { storageFault: { code: string; message: string } }
);

/** A worker's last words on stderr when it stops itself for using far more than it was allowed. */
export const OVER_ALLOWANCE = 'worker exceeded its memory allowance';
