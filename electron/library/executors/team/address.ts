import { readFileSync } from 'node:fs';
import type { ClientConfig } from 'pg';
import { LibraryError } from '../../disk/faults.ts';

export interface TeamAddress {
  /** The URL without its password: the only form that is shown or logged. */
  label: string;
  password: string;
  config: ClientConfig;
}

class BadAddress extends LibraryError {}

const OPTIONS = ['sslmode', 'sslrootcert', 'password'];

const isOnThisMachine = (host: string): boolean => /^(localhost$|127(\.\d+){3}$|::1$|\/)/.test(host);

/** Unlike PostgreSQL's own client, every mode that encrypts also verifies, unless it says outright not to. */
function tlsFor(host: string, options: URLSearchParams): ClientConfig['ssl'] {
  const rootFile = options.get('sslrootcert');
  const mode = options.get('sslmode') ?? (isOnThisMachine(host) && !rootFile ? 'disable' : 'verify-full');
  if (mode === 'disable') return false;
  try {
    const ca = rootFile && rootFile !== 'system' ? readFileSync(rootFile, 'utf8') : undefined;
    return { ca, rejectUnauthorized: mode !== 'no-verify' };
  } catch {
    throw new BadAddress("The certificate that the team's address names in sslrootcert cannot be read.");
  }
}

/** Its errors never quote the text, which may hold a password. */
export function parseAddress(text: string, givenPassword = ''): TeamAddress {
  try {
    const url = new URL(text.trim());
    // A password with a bare "/", "?" or "#" would be read, and shown, as part of what follows the host.
    const isSplitWrongly = (url.pathname + url.search).includes('@');
    if (!/^postgres(ql)?:$/.test(url.protocol) || !url.hostname || url.hash || isSplitWrongly) throw new TypeError();
    // Any other would be shown, secret or not, and then ignored.
    if (url.searchParams.keys().some((name) => !OPTIONS.includes(name)))
      throw new BadAddress(`A team's address takes only these options after its "?": ${OPTIONS.join(', ')}.`);
    const host = decodeURIComponent(url.hostname).replace(/^\[|\]$/g, '');
    const password = givenPassword || (url.searchParams.get('password') ?? decodeURIComponent(url.password));
    const [user, database] = [url.username, url.pathname.slice(1)].map(decodeURIComponent);
    const ssl = tlsFor(host, url.searchParams);
    url.password = '';
    url.searchParams.delete('password');
    return {
      label: url.href,
      password,
      config: { host, port: Number(url.port || 5432), user, password, database, ssl },
    };
  } catch (error) {
    if (error instanceof BadAddress) throw error;
    throw new BadAddress(
      "A team's address looks like postgres://user:password@host/database. In a password, write / ? # % as %2F %3F %23 %25.",
    );
  }
}
