import { lstat, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LONGEST_JOB_SECONDS } from './roster.ts';

const PREFIX = 'artkiln-job-';

/** A worker's temporary folders, one a job. */
export class Scratch {
  readonly #folders = new Set<string>();

  async make(): Promise<string> {
    const folder = await mkdtemp(join(tmpdir(), PREFIX));
    this.#folders.add(folder);
    return folder;
  }

  async remove(folder: string): Promise<void> {
    await rm(folder, { recursive: true, force: true });
    this.#folders.delete(folder);
  }

  async removeAll(): Promise<void> {
    for (const folder of this.#folders) await this.remove(folder);
  }

  /** A worker that was killed leaves its teammates' art behind. Never rejects: a folder may be another user's. */
  async removeAbandoned(): Promise<void> {
    const names = await readdir(tmpdir()).catch(() => []);
    const folders = names.flatMap((name) => (name.startsWith(PREFIX) ? join(tmpdir(), name) : []));
    await Promise.allSettled(
      folders.map(async (folder) => {
        if (Date.now() - (await lstat(folder)).mtimeMs > LONGEST_JOB_SECONDS * 1000) await this.remove(folder);
      }),
    );
  }
}
