import { messageOf } from '../../../../shared/errors.ts';
import { codeOf, LibraryError } from '../../disk/faults.ts';
import type { TeamAddress } from './address.ts';

/** The server's or the network's, and so never a reason to pause a library. It keeps the code, which pg-boss reads. */
export class TeamFault extends LibraryError {
  readonly code: string;

  constructor(message: string, code = '') {
    super(message);
    this.code = code;
  }
}

/** Matched against the code and then the message. */
const explanations: [RegExp, string][] = [
  [/^28P01|SASL/, 'refused the user name or password.'],
  [/^28000/, 'does not let this user in from this machine.'],
  [/^3D000/, 'has no database of that name.'],
  [/^42501/, 'does not give this user the rights that Artkiln needs.'],
  [/^25006/, 'is read-only.'],
  [/^53100/, 'is out of disk space.'],
  [/^53300/, 'has too many connections.'],
  [/^(42P01|3F000)/, "has lost Artkiln's tables."],
  [/not support SSL/, 'does not offer TLS. On a network that you trust, add ?sslmode=disable to the address.'],
  [/CERT|UNABLE_TO_VERIFY/, 'has a certificate that cannot be verified. Name its authority with ?sslrootcert=<file>.'],
  [/^(57014|ETIMEDOUT)|timeout/i, 'is too slow to answer.'],
  [/^(ENOTFOUND|EAI_AGAIN)/, 'cannot be found by that name.'],
  [/^(E[A-Z]+ |57P0|08)|terminated/i, 'cannot be reached.'],
];

export function explainTeamFault(error: unknown, { password }: TeamAddress): string {
  const message = messageOf(error).split('\n')[0]!.slice(0, 300);
  const known = explanations.find(([pattern]) => pattern.test(`${codeOf(error)} ${message}`));
  if (known) return `The team's server ${known[1]}`;
  return `The team cannot be used: ${password ? message.replaceAll(password, '…') : message}`;
}

/** Its cache can still be read. */
export const refusesWrites = (error: unknown): boolean => ['53100', '25006', '42501'].includes(codeOf(error));
