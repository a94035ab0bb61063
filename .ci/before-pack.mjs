import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { Arch } from 'electron-builder';
import sharp from 'sharp';

/** Draws the icon, and gets the native modules' binaries for an architecture other than this machine's. */
export default async function beforePack({ electronPlatformName, arch }) {
  mkdirSync('.cache', { recursive: true });
  await sharp('renderer/icon.svg').toFile('.cache/icon.png');

  const target = new RegExp(`-${electronPlatformName}-${Arch[arch]}(-glibc)?$`);
  const absent = ['sharp', '@parcel/watcher']
    .flatMap((name) =>
      Object.entries(JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8')).optionalDependencies),
    )
    .filter(([name]) => target.test(name) && !existsSync(`node_modules/${name}`))
    .map(([name, version]) => `${name}@${version}`);
  if (absent.length > 0)
    execSync(`npm install --no-save --force --ignore-scripts ${absent.join(' ')}`, { stdio: 'inherit' });
}
