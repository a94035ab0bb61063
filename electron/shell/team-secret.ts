import { safeStorage } from 'electron';
import type { TeamAddress } from '../library/library.ts';
import { readPreferences, savePreferences } from './preferences.ts';

/** With no keyring, Linux would encrypt with a key that is the same on every machine. */
const canKeepSecrets = (): boolean =>
  safeStorage.isEncryptionAvailable() &&
  (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text');

/** Returns false, and keeps nothing, where a password would not be safe. */
export function rememberTeam({ label, password }: TeamAddress): boolean {
  const isSafe = !password || canKeepSecrets();
  const sealed = password && isSafe ? safeStorage.encryptString(password).toString('base64') : undefined;
  savePreferences({ team: isSafe ? { address: label, sealedPassword: sealed } : undefined });
  return isSafe;
}

export function forgetTeam(): void {
  savePreferences({ team: undefined, lendsWhenIdle: undefined });
}

/** Call once the app is ready. Throws if the system will not give the password back. */
export function rememberedTeam(): { address: string; password: string } | undefined {
  const { team } = readPreferences();
  if (!team) return undefined;
  const { address, sealedPassword } = team;
  return { address, password: sealedPassword ? safeStorage.decryptString(Buffer.from(sealedPassword, 'base64')) : '' };
}
