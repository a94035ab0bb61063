import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { app, nativeTheme, shell } from 'electron';
import type { TeamRequestName } from '../../shared/ipc.ts';
import { asPastedFile, copiesFolder, isUntouchedCopy, startDrag } from './copies.ts';
import { askForFolder, askForImages, askForLibraryFile, showContextMenu } from './dialogs.ts';
import type { Host } from './host.ts';
import type { Handlers } from './ipc.ts';
import { log } from './log.ts';
import { savePreferences } from './preferences.ts';
import { createProjectHandlers } from './project-handlers.ts';

/** Each request, in terms of the library and the system's dialogs. */
export function createHandlers(host: Host): Omit<Handlers, TeamRequestName> {
  let lastExport: string | undefined;
  /** The only folders that the page may have opened. */
  const exported = new Set<string>();
  const copyOut = (asset: number, variant: number | null): Promise<string> =>
    host.library.pictures.copyOut(asset, variant, copiesFolder());

  async function exporting<Result extends { folder: string }>(
    title: string,
    write: (folder: string) => Promise<Result>,
  ): Promise<Result | null> {
    const folder = await askForFolder(title, 'Export', lastExport);
    if (!folder) return null;
    const result = await write((lastExport = folder));
    exported.add(result.folder);
    return result;
  }

  return {
    ...createProjectHandlers(host),
    libraryState: () => host.state(),
    async chooseLibrary(how) {
      const isNew = how !== 'open' && how !== 'openFile';
      const folder = await (how === 'openFile'
        ? askForLibraryFile()
        : askForFolder(
            isNew ? 'Choose an empty folder for the new library' : 'Choose a library folder',
            isNew ? 'Create' : 'Open',
          ));
      if (!folder) return;
      if (isNew && (await readdir(folder)).some((name) => !name.startsWith('.')))
        throw new Error('A new library needs an empty folder.');
      await host.choose({ folder, mustExist: !isNew, storage: isNew ? how : undefined });
    },
    async reopenLibrary(folder) {
      const { recent, folder: current } = host.state();
      if (folder === current) await host.open({ folder, mustExist: true });
      else if (recent.includes(folder)) await host.choose({ folder, mustExist: true });
    },
    setTheme: (theme) => savePreferences({ theme: (nativeTheme.themeSource = theme) }),
    logError: (text) => log.error(`In the window: ${text}`),
    activity: () => host.library.activity(),
    setPaused: (paused) => host.library.setPaused(paused),

    assetPage(query, offset, limit) {
      const { catalogue } = host.library;
      return { total: catalogue.count(query), assets: catalogue.byIds(catalogue.ids(query, offset, limit)) };
    },
    assetIds: (query, offset, limit) => host.library.catalogue.ids(query, offset, limit),
    placeInList: (query, id) => host.library.catalogue.placeInList(query, id),
    listedAmong: (query, ids) => host.library.catalogue.listedAmong(query, ids),
    totals: (ids) => host.library.catalogue.totals(ids),
    assets: (ids) => host.library.catalogue.byIds(ids),
    assetDetail: (id) => host.library.catalogue.detail(id),
    folders: () => host.library.catalogue.folders(),
    causes: (query) => host.library.catalogue.causes(query),
    inspect: (sha256) => host.library.pictures.inspect(sha256),
    fidelity: (comparison) => host.library.pictures.fidelity(comparison),

    // One of our own copies, dragged out and let go over the window again, is no import.
    async importPaths(paths, into) {
      const areOurs = await Promise.all(paths.map(isUntouchedCopy));
      return areOurs.every(Boolean) ? null : host.receive(paths, into);
    },
    async importChosen(what, into) {
      const paths =
        what === 'files'
          ? await askForImages('Import', { several: true })
          : [await askForFolder('Import a folder', 'Import')];
      return paths[0] ? host.receive(paths as string[], into) : null;
    },
    importPasted: (png, into) => asPastedFile(png, (path) => host.receive([path], into)),
    async importSamples() {
      const folder = join(app.getPath('userData'), 'Sample art');
      await host.library.pictures.drawSamples(folder);
      const summary = await host.library.importer.run([folder]);
      await host.library.covers.addSampleGame(summary.ids);
      return summary;
    },
    settle: (ids) => host.library.settle(ids),
    cancelImport: () => host.library.importer.cancel(),
    watchedFolders: () => host.library.watching.remembered(),
    async watchChosen() {
      const folder = await askForFolder('Watch a folder', 'Watch');
      if (folder) await host.library.watching.follow(folder, { remember: true });
    },
    async resumeWatching(folder) {
      const { watching } = host.library;
      if ((await watching.remembered()).some(({ path }) => path === folder))
        await watching.follow(folder, { remember: true });
    },
    unwatch: (folder) => host.library.watching.forget(folder),

    hurry: (ids) => host.library.edits.hurry(ids),
    retry: (filter) => host.library.edits.retry(filter),
    async setRole(ids, role) {
      const before = host.library.edits.overridesOf(ids).filter((group) => group.role !== role);
      await host.library.edits.setRole(ids, role);
      return before;
    },
    setTrashed: (ids, trashed) => host.library.edits.setTrashed(ids, trashed),
    restoreRevision: (id, sha256) => host.library.edits.restoreRevision(id, sha256),
    async replaceSource(id) {
      const [path] = await askForImages('Replace with', { several: false });
      if (path) await host.library.edits.replaceSource(id, path);
    },
    recipes: () => host.library.recipes(),
    recipeImpact: (role, recipe) => host.library.edits.recipeImpact(role, recipe),
    setRecipe: async (role, recipe) => void (await host.library.edits.setRecipe(role, recipe)),

    exportAssets: (scope, originals) =>
      exporting('Export to', (folder) => host.library.export(folder, { scope, originals })),
    dragOut: async (asset, variant) => startDrag(await copyOut(asset, variant)),
    async reveal(asset, variant) {
      if (variant !== null) return shell.showItemInFolder(await copyOut(asset, variant));
      const source = host.library.catalogue.detail(asset)?.sourcePath ?? '';
      if (!existsSync(source))
        throw new Error(`Its source is no longer at ${source}. The library's copy can be dragged out or exported.`);
      shell.showItemInFolder(source);
    },
    showExport: (folder) => void (exported.has(folder) && shell.openPath(folder)),

    storageReport: () => host.library.upkeep.report(),
    cleanUp: () => host.library.upkeep.cleanUp(),
    emptyTrash: (ids) => host.library.upkeep.emptyTrash(ids),
    pruneRevisions: () => host.library.upkeep.pruneRevisions(),
    verify: (repair) => host.library.upkeep.verify(repair),
    async backUp() {
      const folder = await askForFolder('Choose an empty folder for the backup', 'Back Up');
      return folder ? host.library.upkeep.backUp(folder) : null;
    },

    games: () => host.library.covers.games(),
    saveGame: (game) => host.library.covers.saveGame(game),
    deleteGame: (id) => host.library.covers.deleteGame(id),
    gamesUsing: (ids) => host.library.covers.gamesUsing(ids),
    exportCovers: (game, stores) =>
      exporting('Export covers to', (folder) => host.library.covers.export(game, stores, folder)),

    contextMenu: showContextMenu,
  };
}
