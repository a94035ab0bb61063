import * as v from 'valibot';
import type { TrialRequest } from '../../../../shared/media.ts';
import type { Analysis } from '../../../../shared/model.ts';
import { planOutput } from '../../../../shared/plan/outputs.ts';
import { settingsSchema } from '../../../../shared/project/schema.ts';
import type { Picture } from '../../../../shared/tasks.ts';
import { discardFiles } from '../../blobs/vault.ts';
import { LibraryError } from '../../disk/faults.ts';
import type { ProjectParts } from '../parts.ts';

/** Multiplies the watchdog's time, since the codec may be a slow one. */
const PATIENCE = 6;

/** Really builds what other settings would give, to be looked at. Nothing is kept. */
export async function trialPicture(
  { store, vault, pool, session }: ProjectParts,
  request: TrialRequest,
): Promise<Picture> {
  const { original: sha256, asset } = request;
  const settings = v.parse(settingsSchema, JSON.parse(request.settings));
  const analysis = store.builtImages.analysisOf(Number(asset), sha256, settings.role ?? null);
  const original = store.holdings.original(sha256);
  if (!analysis || !original) throw new LibraryError('That picture no longer exists.');
  const spec = planOutput(JSON.parse(analysis) as Analysis, { target: 'trial', settings });
  const options = { fileSize: original.size, urgent: true, patience: PATIENCE };
  const scratch = await session.scratchFolder();
  const { made, failed } = await vault.lend({ sha256, size: original.size }, (content) =>
    pool.run(
      'build',
      { specs: [spec], scratch, source: { name: 'original', extension: original.extension, content } },
      options,
    ),
  );
  if (!made[0]) throw new LibraryError(failed[0]!.failure.message);
  const { content } = made[0];
  const source = { name: 'trial', extension: '', content };
  return pool
    .run('preview', { source, role: spec.role, isStill: true }, options)
    .finally(() => discardFiles([content]));
}
