import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

export const license = { fileName: 'THIRD-PARTY-LICENSES.md' };

const installed = (path: string): string => readFileSync(join('node_modules', path), 'utf8').trim();
const kept = (name: string): string => readFileSync(join('.ci/licenses', name), 'utf8').trim();
const section = (title: string, ...texts: string[]): string => `\n## ${title}\n\n${texts.join('\n\n')}\n`;

function licenseInReadme(name: string): string {
  const text = /^#+ licens(?:e|ing)\s+([^]+)/im.exec(installed(`${name}/README.md`))?.[1];
  if (!text) throw new Error(`${name} is shipped, but its licence was not found.`);
  return text;
}

/** Vite lists a package that has no licence file by its heading alone. */
function withMissingTexts(list: string): string {
  return list.replace(
    /^## (\S+) - .*\n(?=\n## |\s*(?![^]))/gm,
    (heading, name: string) => `${heading}\n${licenseInReadme(name)}\n`,
  );
}

function basisUniversal(): string {
  return (
    section('Basis Universal (basis_encoder.wasm)', installed('ktx2-encoder/THIRD_PARTY_NOTICES.md')) +
    section('Libraries inside Basis Universal', kept('inside-basis-universal.txt')) +
    section('Apache License 2.0', installed('sharp/LICENSE'))
  );
}

/** Its package has no licence file, and electron-builder drops the README that lists what is inside it. */
function libvips(): string {
  const name = readdirSync('node_modules/@img')
    .map((folder) => `@img/${folder}`)
    .find((each) => existsSync(`node_modules/${each}/versions.json`))!;
  return (
    section(
      'libvips and its libraries',
      licenseInReadme(name),
      `They are used unchanged, as shared libraries in node_modules/@img that you may replace. The scripts that fetch
their source and build them are at https://github.com/lovell/sharp-libvips. The versions are:`,
      installed(`${name}/versions.json`),
    ) + ['LGPL-3', 'GPL-3', 'MPL-1.1'].map((id) => section(id, kept(`${id}.txt`))).join('')
  );
}

/** Adds what Vite cannot see to its list of licences. The other native modules carry their own licence files. */
export const completeLicenses: Plugin = {
  name: 'complete-licenses',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      const list = bundle[license.fileName];
      if (list?.type !== 'asset') return;
      const compiled = this.environment.name === 'node' ? basisUniversal() + libvips() : '';
      list.source = withMissingTexts(String(list.source)) + compiled;
    },
  },
};
