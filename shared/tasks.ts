import type { CoverFile, Framing, Point, StoreId } from './covers/model.ts';
import type { Failure } from './errors.ts';
import type { Analysis, Channel, Fidelity, ImageFacts, VariantTraits } from './model.ts';
import type { Demands } from './plan/outputs.ts';
import type { AnalysisSpec, PageSpec, VariantSpec } from './plan/specs.ts';
import type { Role } from './roles.ts';

/** Small contents travel in memory, and large ones as a file, so that no message is ever huge. */
export type Content = { sha256: string; size: number } & ({ bytes: Uint8Array } | { path: string });

/** The hash is empty for a file from outside any library, which has none to be checked against. */
export interface Source {
  /** For messages only. */
  name: string;
  /** Of the file that the bytes came from. It tells formats apart where the bytes cannot. */
  extension: string;
  content: Content;
  /** The mip level to read, of a GPU texture. */
  level?: number;
}

/** Tell which parts of a GPU texture are the same in another, if both have the same `scheme`. */
export interface TileDigests {
  scheme: string;
  /** In base 64. */
  tiles: string;
}

/** What a spec gave for an earlier save of the same file. It saves time, and never changes a result. */
export interface EarlierBuild {
  spec: VariantSpec;
  content: Content;
  digests: TileDigests;
}

/**
 * Builds of one original. Where its analysis is not known yet, the worker plans for itself, and makes the cheap builds
 * that the library will want and does not `have`, so that the image is decoded once.
 */
export type BuildOrder =
  { analyse: AnalysisSpec; demands: Demands; have: string[] } | { specs: VariantSpec[]; earlier?: EarlierBuild[] };

export interface Built {
  analysis?: Analysis;
  made: { spec: VariantSpec; content: Content; traits: VariantTraits; digests?: TileDigests }[];
  failed: { spec: VariantSpec; failure: Failure }[];
}

/** In a format that a browser shows. */
export interface Picture {
  bytes: Uint8Array;
  format: string;
}

/** An original as a picture, read now rather than when its turn comes. */
export interface Inspection {
  facts: ImageFacts;
  /** A first guess at its subject. */
  focus: Point;
}

/** All that a worker can do. Every input and output is plain data. */
interface Tasks {
  build(input: BuildOrder & { source: Source; scratch: string }): Built;
  page(input: {
    spec: PageSpec;
    /** One for each of the spec's readings. Null where `base` already shows it. */
    originals: (Content | null)[];
    /** An exact, earlier page with the same layout, to paint over. */
    base?: Content;
    earlier?: EarlierBuild;
    /** How many originals there is memory to decode together. */
    atOnce: number;
    scratch: string;
  }): Omit<Built['made'][number], 'spec'>;
  preview(input: { source: Source; role: Role; channel?: Channel; isStill?: boolean }): Picture;
  difference(input: {
    original: Source;
    variant: Source;
    role: Role;
    spec?: VariantSpec;
  }): Fidelity & { picture: Picture };
  snapshot(input: { source: Source; role: Role; side: number }): Picture;
  inspect(input: { source: Source }): Inspection;
  covers(input: {
    title: string;
    framing: Framing;
    art: Map<number, Source | string>;
    stores: StoreId[];
    /** With the covers that the sheet is to show beside those made now, by slot. */
    sheet: { otherCovers: Record<string, Uint8Array> } | null;
  }): {
    covers: (CoverFile & { bytes?: Uint8Array })[];
    sheet?: Uint8Array;
  };
  samples(input: { forProject?: boolean }): { name: string; bytes: Uint8Array }[];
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

/** How many cores beyond its own a worker may use, until it is told otherwise. */
export interface CoreGrant {
  spareCores: number;
}

/** From a job that is still running. */
export interface JobProgress {
  id: number;
  fraction: number;
}

export type JobReply = { id: number } & (
  { output: unknown } | { needs: number } | { failure: Failure } | { storageFault: { code: string; message: string } }
);

/** A worker's last words on stderr when it stops itself for using far more than it was allowed. */
export const OVER_ALLOWANCE = 'worker exceeded its memory allowance';
