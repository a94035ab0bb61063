import { expect, test } from 'vitest';
import { editConfig } from '../../shared/project/edit-config.ts';
import { readConfig } from '../../shared/project/read-config.ts';

const textWith = (settings) => JSON.stringify({ source: 'art', targets: { pc: { out: 'out' } }, ...settings });

test.each([
  ['ignore', (globs) => ({ ignore: globs })],
  ['protect', (globs) => ({ protect: globs })],
  ['dismiss', (globs) => ({ dismiss: { flat: globs } })],
])('the patterns of %s are read as paths, not as numbers or words', (_name, settings) => {
  const { config } = readConfig(textWith(settings(['2024', 'on', 'UI\\Big  Hero.png'])));
  expect(config).toMatchObject(settings(['2024', 'on', 'UI/Big  Hero.png']));
});

test('taking back a dismissal removes the name, capitals and all', () => {
  const edit = { kind: 'dismiss', finding: 'flat', match: ['T_Wall.png'], isListed: false };
  const edited = editConfig(textWith({ dismiss: { flat: ['T_Wall.png', 'T_Floor.png'] } }), edit);
  expect(JSON.parse(edited).dismiss).toEqual({ flat: ['T_Floor.png'] });
});
