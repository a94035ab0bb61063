import pMap from 'p-map';
import { isModelName } from '../../../shared/project/gltf.ts';
import { explainFileFault } from '../disk/faults.ts';
import { hashOfFile, isWithin, realPath } from '../disk/files.ts';
import { signatureOf, whileStill } from '../sources/read-source.ts';
import type { KnownFile, KnownFiles } from '../store/known-files.ts';
import type { Layout } from './layout.ts';
import type { SourceFile } from './listing.ts';
import { readModel, type ModelFacts } from './models.ts';

/** `sha256` is there for a file that is copied. A broken model keeps its last good facts, so its images keep their roles. */
export interface OtherFile {
  sha256?: string;
  model?: ModelFacts;
  problem?: string;
}

async function read(file: SourceFile, isCopied: boolean, { folder, source }: Layout): Promise<KnownFile<OtherFile>> {
  const real = realPath(file.path);
  // A stranger's repository could otherwise have any of this user's files published with the game.
  if (isCopied && !isWithin(folder, real) && !isWithin(source, real))
    throw new Error('It is behind a link that leads out of the project, so it is not copied.');
  return whileStill(file, {}, async () => ({
    sha256: isCopied ? (await hashOfFile(real))! : undefined,
    model: isModelName(file.name) ? await readModel(real, file.name) : undefined,
  }));
}

/** Reads the models, and hashes the files that are copied, where they have changed. Neither is stored in the library. */
export async function readOtherFiles(
  knownFiles: KnownFiles,
  scope: string,
  layout: Layout,
  files: { file: SourceFile; isCopied: boolean }[],
): Promise<Map<string, OtherFile>> {
  const before = knownFiles.all<OtherFile>(scope);
  const now = new Map<string, KnownFile<OtherFile>>();
  const readOne = async ({ file, isCopied }: (typeof files)[number]): Promise<void> => {
    const known = before.get(file.route);
    if (known?.signature === signatureOf(file.stats) && (known.value.sha256 || !isCopied))
      return void now.set(file.route, known);
    const broken = (error: unknown): KnownFile<OtherFile> => ({
      signature: '',
      value: { model: known?.value.model, problem: explainFileFault(error) },
    });
    now.set(file.route, await read(file, isCopied, layout).catch(broken));
  };
  await pMap(files, readOne, { concurrency: 8 });
  await knownFiles.update(scope, before, now);
  return new Map([...now].map(([route, { value }]) => [route, value]));
}
