import { codecLabel, type Codec } from '../codecs.ts';
import { roleLabels, type Role } from '../roles.ts';
import { formatLabel } from '../words.ts';
import type { SettingName, Settings } from './schema.ts';

export const settingLabels: Record<SettingName, string> = {
  format: 'Format',
  codec: 'Codec',
  quality: 'Quality',
  effort: 'Effort',
  maxSize: 'Longest side',
  scale: 'Scale',
  role: 'Role',
  mipmaps: 'Mipmaps',
  wrap: 'Seamless',
  alphaCutoff: 'Alpha cut-off',
  flipGreen: 'Flip green',
  autoSize: 'Shrink to detail',
  share: 'Share duplicates',
  atlas: 'Atlas',
  atlasFormat: 'Atlas for',
  pageSize: 'Page size',
  padding: 'Padding',
  extrude: 'Extrude',
  trim: 'Trim',
  rotate: 'Rotate',
  powerOfTwo: 'Power of two',
};

export function describeSetting(name: SettingName, value: Settings[SettingName]): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (name === 'atlas') return value as string;
  if (name === 'atlasFormat') return value === 'pixi' ? 'PixiJS' : 'Phaser';
  if (name === 'role') return roleLabels[value as Role];
  if (name === 'codec') return codecLabel(value as Codec);
  if (name === 'format') return value === 'copy' ? 'Copy as it is' : formatLabel(value as string);
  return ['maxSize', 'pageSize', 'padding', 'extrude'].includes(name)
    ? `${value} px`
    : String(value).replace(/^[a-z]/, (first) => first.toUpperCase());
}
