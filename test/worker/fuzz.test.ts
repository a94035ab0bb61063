import { expect, test } from 'vitest';
import { decoded } from '../support/decoding.ts';
import { seedFiles } from './fuzz-inputs.ts';
import { fuzz } from './fuzz-run.ts';

test('the files that are mutated are sound', async () => {
  for (const [name, bytes] of seedFiles()) await expect(decoded(bytes, name), name).resolves.toHaveProperty('data');
});

test('each mutation ends as a picture or a refusal', async () => {
  const { outcomes, faults } = await fuzz(0, 5000);
  expect(faults).toEqual([]);
  expect(Math.min(outcomes.picture, outcomes.corrupt, outcomes.incomplete)).toBeGreaterThan(400);
});
