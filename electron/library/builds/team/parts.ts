import type { Vault } from '../../blobs/vault.ts';
import type { Session } from '../../store/session.ts';
import type { Store } from '../../store/store.ts';
import type { Planner } from '../planner.ts';

/** What a library lends to its team. */
export interface TeamParts {
  store: Pick<Store, 'db' | 'builds' | 'claims' | 'holdings' | 'teamBuilds'>;
  session: Session;
  vault: Vault;
  planner: Planner;
  retryDelays: number[];
  /** It encodes nothing that the team can. */
  leavesAllToTeam: boolean;
  isWorking(): boolean;
  /** Builds that were held back may be claimed now. */
  onFreed(): void;
  /** The hashes of what came from the team. */
  onTaken(hashes: string[]): void;
  /** These assets' builds failed on the team's workers. */
  onFailed(assets: number[]): void;
  onDriveFault(error: unknown): void;
  onWaitingChanged(): void;
}
