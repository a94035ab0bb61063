import type { Vault } from '../blobs/vault.ts';
import type { Ledger } from '../builds/ledger.ts';
import type { Membership } from '../builds/team/membership.ts';
import type { WorkerPool } from '../executors/worker-pool.ts';
import type { Importer } from '../sources/importer.ts';
import type { Session } from '../store/session.ts';
import type { Store } from '../store/store.ts';

/** What a project uses of its library. */
export interface ProjectParts {
  store: Store;
  session: Session;
  vault: Vault;
  ledger: Ledger;
  pool: WorkerPool;
  importer: Importer;
  /** The library's own files and folders. */
  ownPaths: string[];
  library: {
    team?: Pick<Membership, 'obtainPage'>;
    readonly isPaused: boolean;
    start(): void;
    workThrough(ids?: number[]): Promise<void>;
    on(event: 'change', listener: () => void): unknown;
    once(event: 'change', listener: () => void): unknown;
    emit(event: 'change'): unknown;
  };
}
