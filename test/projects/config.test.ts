import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { editConfig } from '../../shared/project/edit-config.ts';
import { matcherOf } from '../../shared/project/globs.ts';
import { globFor } from '../../shared/project/literal-glob.ts';
import { readConfig } from '../../shared/project/read-config.ts';
import { Rules } from '../../shared/project/rules.ts';
import { bytesOf } from '../../shared/project/schema.ts';

const withTarget = (target, rest = '') =>
  `{\n  "source": "art",\n  "targets": {\n    "pc": { "out": "out"${target} }\n  }${rest}\n}`;

describe('reading', () => {
  test('takes the file as people write it', () => {
    const text = String.raw`// ours
{ "source": "art\textures", /* here */ "ignore": "wip\\**",
  "targets": { "pc": { "out": ".\build\new", "format": "JPG", "maxSize": "512px", "quality": "90", "scale": "50%", "budget": "128mb", }, },
  "rules": [{ "match": ["ui\**", "caf\u00e9/*"], "role": "Colour", "wrap": "yes" },],
}`.replaceAll('\n', '\r\n');
    const { config } = readConfig(text);
    expect(config).toEqual({
      source: 'art/textures',
      ignore: 'wip/**',
      targets: { pc: { out: './build/new', format: 'jpeg', maxSize: 512, quality: 90, scale: 0.5, budget: '128mb' } },
      rules: [{ match: ['ui/**', 'café/*'], role: 'color', wrap: true }],
    });
    expect(['128mb', '128 MiB', '1.5GB', 4096].map(bytesOf)).toEqual([2 ** 27, 2 ** 27, 1.5 * 2 ** 30, 4096]);
  });

  test.each([
    [withTarget(', "maxsize": 512'), /line 4: A target has no "maxsize"\. Did you mean "maxSize"\?/],
    [withTarget(', "format": "ktx"'), /line 4: "format" cannot be "ktx"\. Expected one of .*Did you mean "ktx2"\?/],
    [withTarget(', "maxSize": "1,024"'), /line 4: "maxSize" cannot be "1,024"\. Expected a whole number/],
    [withTarget(', "scale": 2'), /line 4: .*above 0, up to 1/],
    [withTarget(', "budget": "lots"'), /line 4: .*"128 MiB"/],
    [withTarget(', "format": "dds", "codec": "uastc"'), /line 4: A DDS file cannot hold uastc/],
    [withTarget(', "out": "b"'), /line 4: "out" is given twice/],
    [withTarget(' "format": "png"'), /line 4: Expected a comma/],
    [withTarget(', “format”: "png"'), /line 4: .*straight double quotes/],
    [withTarget('', ',\n  "format": "png"'), /line 6: .*It belongs in a target or a rule/],
    [
      withTarget('', ',\n  "rules": [\n{ "match": "a" },\n{ "match": "b", "target": "PC" }]'),
      /line 8: .*Did you mean "pc"\?/,
    ],
    [withTarget('', ',\n  "rules": [\n{ "format": "png" }]'), /line 7: Expected "match"/],
    [withTarget('').replace('"out":', '"output":'), /line 4: .*Did you mean "out"\?/],
    [withTarget('').replace('"art"', '"caf\uFFFD"'), /line 2: .*UTF-8/],
    [withTarget('').replace('\n  "targets', '\n<<<<<<< HEAD\n  "targets'), /line 3: A merge conflict/],
    ['{ "source": "art", "targets": {} }', /at least one target/],
    ['{ "source": "art", "targets": [{ "out": "a" }] }', /targets by name/],
    ['{ "source": "art", "targets": { "__proto__": { "out": "a" } } }', /cannot be a name/],
    ['', /line 1: Expected settings/],
    ['null', /line 1: .*Expected settings/],
    ['['.repeat(100_000), /line 1/],
  ])('names the line and what was expected: %#', (text, message) => expect(() => readConfig(text)).toThrow(message));
});

describe('patterns', () => {
  test.each([
    [['ui/**'], 'UI/Menu/a.png', true],
    [['ui'], 'ui/menu/a.png', true],
    [['./ui/'], 'ui/a.png', true],
    [['ui/*'], 'ui/menu/a.png', false],
    [['*.png'], 'ui/a.png', false],
    [['**/*.{png,tga}'], 'a.TGA', true],
    [['icon (1)+.png'], 'icon (1)+.png', true],
    [['[old]/**'], '[old]/a.png', true],
    [['ui/**', '!ui/big/**'], 'ui/big/a.png', false],
    [['!ui/**'], 'props/a.png', true],
    [[], 'a.png', false],
  ])('%j on %s is %s', (globs, path, matches) => expect(matcherOf(globs)(path)).toBe(matches));

  test('any name can be matched by itself, and alone', () => {
    const name = fc
      .string({ unit: fc.constantFrom(...'ab*?[]{}(),!+@^$-|# '), minLength: 1, maxLength: 8 })
      .map((stem) => `${stem}.png`);
    const property = fc.property(name, name, (own, other) => {
      const matches = matcherOf([globFor(own)]);
      expect([matches(own), matches(other)]).toEqual([true, own === other]);
    });
    fc.assert(property, { seed: 14, numRuns: 2000 });
  });

  test("settings are the model's, then the target's, then each rule's in order", () => {
    const rules = new Rules({
      source: 'art',
      targets: { pc: { out: 'a', format: 'dds', maxSize: 4096 }, web: { out: 'b' } },
      rules: [
        { match: 'props/**', maxSize: 1024, role: 'data' },
        { match: 'props/**', target: 'web', maxSize: 256 },
        { match: 'ui/**', format: 'png' },
      ],
    });
    const { settings, origins } = rules.resolve('pc', rules.matching('props/a.png'), {
      model: 'm.gltf',
      role: 'color',
      alphaCutoff: 0.5,
    });
    expect(settings).toEqual({ format: 'dds', maxSize: 1024, role: 'data', alphaCutoff: 0.5 });
    expect(origins).toMatchObject({
      format: { kind: 'target' },
      maxSize: { index: 0 },
      alphaCutoff: { path: 'm.gltf' },
    });
    expect(rules.resolve('web', rules.matching('props/a.png')).settings.maxSize).toBe(256);
  });
});

describe('editing', () => {
  const text = `{
\t"source": "art", // one
\t"targets": {
\t\t/* two */ "pc": { "out": "out", "maxSize": 2048 },
\t\t"web": {
\t\t\t"out": "web" // three
\t\t}
\t},
\t"rules": [
\t\t// four
\t\t{ "match": "ui/**", "format": "png" } // five
\t]
}
`;
  const rule = (match, changes, target = null) => ({ kind: 'rule', match: [match], target, changes });

  test('changes only what it must', () => {
    const edited = [
      { kind: 'target', name: 'pc', changes: { maxSize: null, format: 'webp' } },
      { kind: 'target', name: 'web', changes: { scale: 0.5 } },
      rule('props/**', { maxSize: 512 }, 'web'),
      rule('ui/**', { format: 'webp' }),
    ].reduce(editConfig, text);
    expect(edited).toBe(
      text
        .replace('"maxSize": 2048', '"format": "webp"')
        .replace('"web" // three', '"web", // three\n\t\t\t"scale": 0.5')
        .replace('"png" } // five', '"webp" }, // five\n\t\t{ "match": "props/**", "target": "web", "maxSize": 512 }'),
    );
  });

  test('a setting that is taken away leaves no rule behind', () => {
    expect([rule('a.png', { role: 'data' }), rule('a.png', { role: null })].reduce(editConfig, text)).toBe(text);
  });

  test('a setting for several files is taken back from one, and files are left out', () => {
    const both = { ...rule('a.png', { role: 'data' }), match: ['a.png', 'b.png'] };
    const edits = [
      both,
      rule('a.png', { role: null }),
      { kind: 'ignore', match: ['c.png'] },
      { kind: 'ignore', match: ['d.png'] },
    ];
    expect(readConfig(edits.reduce(editConfig, text)).config).toMatchObject({
      ignore: ['c.png', 'd.png'],
      rules: [{}, { match: ['b.png'], role: 'data' }],
    });
  });

  test('what is asked for always takes effect, and no comment is ever lost', () => {
    const maxSize = fc.option(fc.constantFrom(64, 128));
    const edit = fc.oneof(
      fc
        .tuple(fc.constantFrom('ui/**', 'ui/a.png', '**'), maxSize, fc.constantFrom(null, 'pc'))
        .map(([match, size, target]) => rule(match, { maxSize: size }, target)),
      fc.constant(rule('ui/**', { format: null })),
      maxSize.map((size) => ({ kind: 'target', name: 'web', changes: { out: 'web', maxSize: size } })),
    );
    const starts = [
      text,
      text.replaceAll('\n', '\r\n'),
      withTarget(''),
      '{"source":"art","targets":{"pc":{"out":"o",},},}',
    ];
    const property = fc.property(fc.constantFrom(...starts), fc.array(edit, { maxLength: 8 }), (start, edits) => {
      let now = start;
      for (const each of edits) {
        now = editConfig(now, each);
        const rules = new Rules(readConfig(now).config);
        if (each.kind === 'rule' && each.changes.maxSize)
          expect(rules.resolve('pc', rules.matching('ui/a.png')).settings.maxSize).toBe(each.changes.maxSize);
      }
      expect(now.match(/\/[/*] \w+/g)).toEqual(start.match(/\/[/*] \w+/g));
      expect(start.includes('\r') && /[^\r]\n/.test(now)).toBe(false);
    });
    fc.assert(property, { seed: 14, numRuns: 300 });
  });

  test('removing a target takes its rules too, and the last one stays', () => {
    const removed = [rule('a', { scale: 0.5 }, 'web'), { kind: 'remove-target', name: 'web' }].reduce(editConfig, text);
    expect(readConfig(removed).config).toMatchObject({ targets: { pc: {} }, rules: [{ match: 'ui/**' }] });
    expect(() => editConfig(removed, { kind: 'remove-target', name: 'pc' })).toThrow(/at least one target/);
  });
});
