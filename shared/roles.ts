export const roles = ['color', 'normal', 'data', 'pixel'] as const;
export type Role = (typeof roles)[number];

export const roleLabels: Record<Role, string> = {
  color: 'Colour',
  normal: 'Normal map',
  data: 'Data map',
  pixel: 'Pixel art',
};

/** Normal and data maps hold numbers, not a picture: no profile or tone curve may touch them. */
export function holdsNumbers(role: Role): boolean {
  return role === 'normal' || role === 'data';
}
