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
  wrap: 'Tiles',
  alphaCutoff: 'Alpha cut-off',
  flipGreen: 'Flip green',
  autoSize: 'Shrink to its detail',
  share: 'Share duplicates',
};

export function describeSetting(name: SettingName, value: Settings[SettingName]): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (name === 'role') return roleLabels[value as Role];
  if (name === 'codec') return codecLabel(value as Codec);
  if (name === 'format') return value === 'copy' ? 'Copy as it is' : formatLabel(value as string);
  return name === 'maxSize' ? `${value} px` : String(value).replace(/^[a-z]/, (first) => first.toUpperCase());
}
