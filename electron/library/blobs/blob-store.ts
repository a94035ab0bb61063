import { MiB } from '../../../shared/numbers.ts';
import type { Content } from '../../../shared/tasks.ts';

/** Small enough that hashing or storing one never holds up the event loop. */
export const CHUNK_BYTES = MiB;

export interface BlobRef {
  sha256: string;
  size: number;
}

/** Bytes by their SHA-256. */
export interface BlobStore {
  /** Durable on return. Overwrites, which also heals a damaged copy. Contents given as files are used up. */
  write(contents: Content[]): Promise<void>;
  /** Fails with ENOENT where there are none. */
  read(sha256: string): AsyncIterable<Uint8Array>;
  /** Where a worker can read them for itself, if anywhere. */
  pathOf(sha256: string): string | null;
  hashes(): Promise<string[]>;
  sizeOf(sha256: string): number;
  /** Synchronous, because it runs under the write lock. */
  remove(sha256: string): void;
}
