import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';

export const LEDGER_NAME = '.artkiln-export.json';

const ledgerSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ files: v.array(v.tuple([v.string(), v.array(v.string())])) }),
);

/** For each file that exports have written in a folder, the hashes that it may have if nobody else has touched it. */
export type Ledger = Map<string, string[]>;

/** A ledger that cannot be read vouches for nothing, so nothing in its folder is overwritten. */
export function readLedger(folder: string): Ledger {
  const path = join(folder, LEDGER_NAME);
  const parsed = existsSync(path) ? v.safeParse(ledgerSchema, readFileSync(path, 'utf8')) : null;
  return new Map(parsed?.success ? parsed.output.files : []);
}

export function ledgerText(ledger: Ledger): string {
  return JSON.stringify({ files: [...ledger] });
}

/** Tells whether an export wrote a path, from the ledgers in the folders above it. */
export class ExportedFiles {
  readonly #aboveFolder = new Map<string, Set<string>[]>();

  has(path: string): boolean {
    return this.#ledgersOver(dirname(path)).some((files) => files.has(path));
  }

  #ledgersOver(folder: string): Set<string>[] {
    let ledgers = this.#aboveFolder.get(folder);
    if (!ledgers) {
      const own = new Set([...readLedger(folder).keys()].map((file) => join(folder, file)));
      const inherited = dirname(folder) === folder ? [] : this.#ledgersOver(dirname(folder));
      ledgers = own.size > 0 ? [own, ...inherited] : inherited;
      this.#aboveFolder.set(folder, ledgers);
    }
    return ledgers;
  }
}
