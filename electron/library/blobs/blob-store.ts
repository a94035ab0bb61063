import { MiB } from '../../../shared/numbers.ts';
import type { Content } from '../../../shared/tasks.ts';

/** Small enough that hashing or storing one never holds up the event loop. */
export const CHUNK_BYTES = MiB;

export interface BlobRef {
  sha256: string;
  size: number;
}

export class DamagedBlob extends Error {
  readonly fault: 'missing' | 'altered';

  constructor(fault: DamagedBlob['fault']) {
    super(`Its stored bytes are ${fault}.`);
    this.fault = fault;
  }
}

/** Bytes by their SHA-256. */
export interface BlobStore {
  /** No later commit is durable without them. Overwrites, which heals a damaged copy, and may use up contents given as files. */
  write(contents: Content[]): Promise<void>;
  /** Ends in DamagedBlob where they are missing or cannot be read. It does not check their hash. */
  read(sha256: string): AsyncIterable<Uint8Array>;
  /** Where a worker can read them for itself, if anywhere. */
  pathOf(sha256: string): string | null;
  hashes(): Promise<string[]>;
  sizeOf(sha256: string): number;
  /** Synchronous, because it runs under the write lock. */
  remove(sha256: string): void;
}
