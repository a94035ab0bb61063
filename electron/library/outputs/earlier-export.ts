import type { ListedAsset } from '../store/catalogue.ts';
import type { Store } from '../store/store.ts';
import { exportNamesBehind, firstFileOf, type Entry } from './manifest.ts';
import type { MirrorRecord } from './mirror-record.ts';

type ExportStore = Pick<Store, 'catalogue' | 'settings'>;

/** Judges what a folder already holds. A name says little, since another asset may have taken it: hashes decide. */
export class EarlierExport {
  readonly #catalogue: ExportStore['catalogue'];
  readonly #record: MirrorRecord;
  readonly #libraryId: string;
  readonly #tops = new Set<string>();
  readonly #live = new Map<string, number>();
  readonly #withdrawn = new Map<string, number>();

  constructor({ catalogue, settings }: ExportStore, record: MirrorRecord) {
    this.#catalogue = catalogue;
    this.#record = record;
    this.#libraryId = settings.libraryId();
    for (const { id, exportName, isLive } of catalogue.exportNames()) {
      this.#tops.add(topOf(exportName));
      (isLive ? this.#live : this.#withdrawn).set(exportName, id);
    }
  }

  /** Without an owner on record, a file is taken for this library's if it lies in one of its folders. */
  isOurs(file: string): boolean {
    const owner = this.#record.get(file)?.owner;
    return owner ? owner === this.#libraryId : exportNamesBehind(file).some((name) => this.#tops.has(topOf(name)));
  }

  /** The live asset that a file is named for. */
  namedBy(file: string): number | undefined {
    return idBehind(file, this.#live);
  }

  /** Whether these are the art, new or old, of the live asset that the file is named for. */
  isTrueToName(file: string, hashes: string[]): boolean {
    const id = this.namedBy(file);
    return id !== undefined && hashes.every((sha256) => this.#catalogue.idsBehind(sha256).includes(id));
  }

  isSound(entry: Entry): boolean {
    return entry.variants.every(({ file, sha256 }) => this.isTrueToName(file, [sha256]));
  }

  /** The assets that lose their place in the folder when an entry goes: by its name, and by its art. */
  displacedWith(entry: Entry): number[] {
    const file = firstFileOf(entry);
    const ids = entry.variants.flatMap(({ sha256 }) => this.#catalogue.idsBehind(sha256));
    const withdrawn = idBehind(file, this.#withdrawn);
    // It is going because its asset did, which is nothing to that asset's twins.
    if (withdrawn !== undefined && ids.includes(withdrawn)) return [];
    const named = this.namedBy(file);
    return named === undefined ? ids : [named, ...ids];
  }
}

const topOf = (name: string): string => name.split('/')[0]!;

function idBehind(file: string, ids: Map<string, number>): number | undefined {
  return exportNamesBehind(file)
    .map((name) => ids.get(name))
    .find((id) => id !== undefined);
}

/** An entry that stays as it was, saying whether the asset has moved on since. */
export function withOutOfDateFlag(
  { name, role, outOfDate: _before, ...rest }: Entry,
  { status, variants }: ListedAsset,
): Entry {
  const hashesOf = (files: { sha256: string }[]): string => files.map(({ sha256 }) => sha256).join();
  const isCurrent = status === 'done' && hashesOf(variants) === hashesOf(rest.variants);
  return { name, role, outOfDate: isCurrent ? undefined : true, ...rest };
}
