import pMap from 'p-map';
import { AssetError } from '../../../../shared/errors.ts';
import type { TeamJob } from '../../../../shared/team/messages.ts';
import { DamagedBlob } from '../../blobs/blob-store.ts';
import type { Vault } from '../../blobs/vault.ts';
import type { TeamConnection } from '../../executors/team/connection.ts';
import { CONNECTIONS } from '../../executors/team/database.ts';

/** A job that ends this often with neither a result nor a reason is not sent again. */
export const MOST_EMPTY_ENDINGS = 3;
export const NO_RESULT = { code: 'internal', message: "The team's workers left no result that can be used." } as const;

/** Rejects with an AssetError where an original is damaged here. */
export async function uploadInputs(vault: Vault, { blobs }: TeamConnection, { inputs }: TeamJob): Promise<void> {
  try {
    await pMap(inputs, (input) => blobs.upload(input, () => vault.read(input.sha256)), {
      concurrency: CONNECTIONS - 1,
    });
  } catch (error) {
    if (!(error instanceof DamagedBlob)) throw error;
    throw new AssetError('original-damaged', 'The stored original no longer matches what was imported.');
  }
}
