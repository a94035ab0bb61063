import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { projectSchema } from '../../shared/project/schema.ts';
import { root } from '../support/paths.ts';

const shipped = join(root, 'docs/artkiln.schema.json');

// `vitest -u` writes it again.
test('the shipped JSON Schema is made from the definition that reads the file', async () => {
  const schema = {
    ...toJsonSchema(projectSchema),
    title: 'Artkiln project',
    allowComments: true,
    allowTrailingCommas: true,
  };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(shipped);
});

test('a validator that we did not write accepts good settings by it, and refuses bad ones', () => {
  const isValid = new Ajv({ strict: false }).compile(JSON.parse(readFileSync(shipped, 'utf8')));
  const config = (target, rule = {}) => ({
    source: 'art',
    targets: { pc: { out: 'out', ...target } },
    rules: [{ match: ['a'], ...rule }],
  });
  expect(
    isValid(config({ format: 'ktx2', budget: '128 MiB', scale: 0.5 }, { target: 'pc', quality: 'lossless' })),
  ).toBe(true);
  for (const bad of [config({ format: 'gif' }), config({ scale: 0 }), config({}, { maxsize: 1 }), { source: 'art' }])
    expect(isValid(bad)).toBe(false);
});
