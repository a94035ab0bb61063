import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hashOfFile } from '../disk/files.ts';
import { signatureOf } from '../sources/read-source.ts';
import { routeFrom } from '../sources/root-map.ts';
import type { Found } from '../sources/walk.ts';
import { readRecord, RECORD_NAME, type MirrorRecord } from './mirror-record.ts';

type Records = { folder: string; record: MirrorRecord }[];

/** Tells our own exports from art, by the records in the folders above a file. One that was repainted is art again. */
export class ExportedFiles {
  /** Kept from scan to scan, so that an export inside a watched folder is not read again every time. */
  readonly #hashes = new Map<string, { signature: string; sha256: string | null }>();

  /** For one scan: it reads each record once. */
  tester(): (found: Found) => Promise<boolean> {
    const byFolder = new Map<string, Records>();
    function recordsOver(folder: string): Records {
      let records = byFolder.get(folder);
      if (!records) {
        const above = dirname(folder) === folder ? [] : recordsOver(dirname(folder));
        records = existsSync(join(folder, RECORD_NAME)) ? [{ folder, record: readRecord(folder) }, ...above] : above;
        byFolder.set(folder, records);
      }
      return records;
    }
    return async (found) => {
      const hashes = recordsOver(dirname(found.realPath)).flatMap(
        ({ folder, record }) => record.get(routeFrom(folder, found.realPath))?.hashes ?? [],
      );
      return hashes.length > 0 && hashes.includes((await this.#hashOf(found)) ?? '');
    };
  }

  async #hashOf({ realPath, stats }: Found): Promise<string | null> {
    const signature = signatureOf(stats);
    if (this.#hashes.get(realPath)?.signature !== signature)
      this.#hashes.set(realPath, { signature, sha256: await hashOfFile(realPath).catch(() => null) });
    return this.#hashes.get(realPath)!.sha256;
  }
}
