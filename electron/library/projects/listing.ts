import { join } from 'node:path';
import type { Matcher } from '../../../shared/project/globs.ts';
import { PROJECT_FILE } from '../../../shared/project/model.ts';
import { folderOf } from '../../../shared/words.ts';
import { isWithin } from '../disk/files.ts';
import { routeFrom } from '../sources/root-map.ts';
import { walk, type Findings, type Found } from '../sources/walk.ts';
import type { Layout } from './layout.ts';

export interface SourceFile extends Found {
  /** From the source folder, as its disk spells it. */
  route: string;
  /** The route with its accents composed, which is the same on every system. */
  name: string;
  isImage: boolean;
}

const isAtOrBelow = (route: string, top: string): boolean => !top || route === top || route.startsWith(`${top}/`);

/** The files of a project's source folder, less those that it ignores. */
export class Listing {
  /** By route. */
  readonly files = new Map<string, SourceFile>();
  /** Why each of these names could not be read. Nothing is known of what lies under one. */
  readonly unread = new Map<string, { reason: string; isFailure: boolean }>();
  /** As of the last scan of the whole. */
  folders: Findings['folders'] = new Map();
  readonly #source: string;
  readonly #isIgnored: Matcher;
  /** Only a link, or a source folder that holds the whole project, leads to these. */
  readonly #notArt: string[];

  constructor({ folder, source, outs }: Layout, isIgnored: Matcher, ownPaths: string[]) {
    this.#source = source;
    this.#isIgnored = isIgnored;
    this.#notArt = [...outs.values(), ...ownPaths, join(folder, PROJECT_FILE)];
  }

  #routeOf(path: string): string {
    const route = path.slice(this.#source.length + 1);
    return process.platform === 'win32' || this.#source.endsWith('/') ? routeFrom(this.#source, path) : route;
  }

  isUnder(name: string): boolean {
    return this.unread.keys().some((top) => isAtOrBelow(name, top));
  }

  /** Looks again at some paths in the folder, or at all of it. */
  async scan(paths = [this.#source]): Promise<Findings['links']> {
    const isIgnored = (path: string): boolean => this.#isIgnored(this.#routeOf(path).normalize());
    const isInIgnored = (path: string): boolean =>
      path.length > this.#source.length && (isIgnored(path) || isInIgnored(join(path, '..')));
    const findings = await walk(
      paths.filter((path) => !isInIgnored(path)),
      { isIgnored, areChanges: true, repeatsLinks: true },
    );
    const tops = new Set(paths.map((path) => this.#routeOf(path).normalize()));
    const isScanned = (name: string): boolean => tops.has(name) || (!!name && isScanned(folderOf(name)));
    for (const [route, { name }] of this.files) if (isScanned(name)) this.files.delete(route);
    for (const name of this.unread.keys()) if (isScanned(name)) this.unread.delete(name);
    if (tops.has('')) this.folders = findings.folders;
    this.#enter(findings);
    return findings.links;
  }

  #enter({ files, others, unread, failed, skipped, links }: Findings): void {
    const notArt = links.length > 0 ? this.#notArt : this.#notArt.filter((path) => isWithin(this.#source, path));
    for (const [list, isImage] of [
      [files, true],
      [others, false],
    ] as const) {
      for (const found of list) {
        if (notArt.some((path) => isWithin(path, found.realPath))) continue;
        // Each path is an asset of its own, wherever it leads.
        const route = this.#routeOf(found.path);
        this.files.set(route, Object.assign(found, { realPath: found.path, route, name: route.normalize(), isImage }));
      }
    }
    for (const path of unread) {
      const failure = failed.find((each) => each.path === path);
      const { reason } = failure ?? skipped.find((each) => each.path === path)!;
      this.unread.set(this.#routeOf(path).normalize(), { reason, isFailure: !!failure });
    }
  }
}
