import { DamagedBlob } from '../../blobs/blob-store.ts';
import type { TeamConnection } from '../../executors/team/connection.ts';
import type { TeamParts } from './parts.ts';
import { inBatches } from './take-results.ts';

const GIVEN_AT_ONCE = 200;

/**
 * Publishes some of what this library has built and the team has not been given, whenever that was built. Returns how
 * many the team lacked, or null once none is left.
 */
export async function giveResults(
  { store, vault }: TeamParts,
  { cache, teamId }: TeamConnection,
): Promise<number | null> {
  const [batch] = inBatches(store.teamBuilds.ungiven(GIVEN_AT_ONCE));
  if (!batch) return null;
  const held = await cache.holds(batch.map(({ key }) => key));
  const lacking = batch.filter(({ key }) => !held.has(key));

  /** A copy that is damaged here costs only itself. */
  async function publish(results: typeof lacking): Promise<number> {
    try {
      if (results.length > 0) await cache.publish(results, (sha256) => vault.read(sha256));
      return results.length;
    } catch (error) {
      if (!(error instanceof DamagedBlob)) throw error;
      let given = 0;
      if (results.length > 1) for (const result of results) given += await publish([result]);
      return given;
    }
  }

  const given = await publish(lacking);
  await store.db.write(() =>
    store.teamBuilds.markGiven(
      batch.map(({ id }) => id),
      teamId,
    ),
  );
  return given;
}
