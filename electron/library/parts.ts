import type { Vault } from './blobs/vault.ts';
import type { Pipeline } from './pipeline/pipeline.ts';
import type { WorkerPool } from './pipeline/worker-pool.ts';
import type { Session } from './session.ts';
import type { Store } from './store/store.ts';

/** What the features of an open library are built from. */
export interface Parts {
  store: Store;
  session: Session;
  vault: Vault;
  pool: WorkerPool;
  pipeline: Pipeline;
  onChange(): void;
}
