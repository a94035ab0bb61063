import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { roles } from '../../../shared/roles.ts';
import { ensureFolder } from '../disk/files.ts';

const dropSchema = v.object({ paths: v.array(v.string()), role: v.optional(v.picklist(roles)) });
const noteSchema = v.pipe(v.string(), v.parseJson(), dropSchema);
const NOTE_NAME = /^drop-[0-9a-f-]{36}\.json$/;

export type Drop = v.InferOutput<typeof dropSchema>;

/** Notes of the drops that the database cannot take yet, because another program has its write lock. */
export class WaitingDrops {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Returns what takes the note back. With the lock free, that comes before anything is written. */
  note(drop: Drop, onFault: (error: unknown) => void): () => void {
    const path = join(this.#folder, `drop-${randomUUID()}.json`);
    let isWritten = false;
    const writing = setImmediate(() => {
      try {
        ensureFolder(this.#folder);
        writeFileSync(path, JSON.stringify(drop), { flush: true });
        isWritten = true;
      } catch (error) {
        onFault(error);
      }
    });
    return () => {
      clearImmediate(writing);
      if (isWritten) rmSync(path, { force: true });
    };
  }

  /** A note that a kill cut short has no drop. */
  all(): { drop?: Drop; discard(): void }[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder).filter((name) => NOTE_NAME.test(name)) : [];
    return names.map((name) => {
      const path = join(this.#folder, name);
      const parsed = v.safeParse(noteSchema, existsSync(path) && readFileSync(path, 'utf8'));
      return { drop: parsed.success ? parsed.output : undefined, discard: () => rmSync(path, { force: true }) };
    });
  }
}
