import { statSync } from 'node:fs';
import { join } from 'node:path';
import { app, shell } from 'electron';
import type { ProjectRequestName } from '../../shared/ipc.ts';
import { PROJECT_FILE } from '../../shared/project/model.ts';
import { loadProjects, type Project } from '../library/library.ts';
import { askForFolder } from './dialogs.ts';
import type { Host } from './host.ts';
import type { Handlers } from './ipc.ts';

export function createProjectHandlers(host: Host): Pick<Handlers, ProjectRequestName> {
  /** Kept here, so that the page can undo an edit but never write the file as it likes. */
  const edits: { before: string; after: string }[] = [];

  function project(): Project {
    if (!host.library.project) throw new Error('No project is open.');
    return host.library.project;
  }

  async function open(folder: string | null): Promise<void> {
    if (!folder) throw new Error(`That folder has no ${PROJECT_FILE}. File › New Project starts one.`);
    await host.choose({ folder, mustExist: true });
  }

  return {
    projectState: () => host.library.project?.state() ?? null,
    outputsOf: (asset) => project().outputsOf(asset),
    targetReport: (target) => project().liveReport(target),
    fitToBudget: (target, spared) => project().liveFit(target, spared),
    atlases: () => project().atlases(),
    atlas: (target, name) => project().atlas(target, name),
    async openProject() {
      const folder = await askForFolder('Choose a project folder', 'Open');
      if (folder) await open((await loadProjects()).findProject(folder, { climbs: true }));
    },
    async newProject(engine) {
      const folder = await askForFolder("Choose the game's folder", 'Create');
      if (!folder) return;
      const { createProject, findProject } = await loadProjects();
      if (!findProject(folder)) await createProject(folder, { engine: engine ?? undefined });
      await open(findProject(folder));
    },
    async openSampleProject() {
      const folder = join(app.getPath('userData'), 'Sample project');
      const { createSampleProject, findProject } = await loadProjects();
      await createSampleProject(folder, (art) => host.library.pictures.drawSamples(art, { forProject: true }));
      await open(findProject(folder));
    },
    closeProject: () => host.closeProject(),
    allowOutside: (folders) => project().consent(folders),
    async editProject(asked) {
      const texts = await project().edit(asked);
      return texts.before === texts.after ? null : edits.push(texts) - 1;
    },
    async replayEdit(index, way) {
      const { before, after } = edits[index]!;
      await (way === 'undo' ? project().restore(after, before) : project().restore(before, after));
    },
    showProjectFile: () => shell.showItemInFolder(join(project().folder, PROJECT_FILE)),
    async showProjectFolder(target) {
      const folder = project().folderOf(target ?? undefined);
      // Opening a path runs it if it is a program, as a folder named Game.app is.
      if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
        throw new Error('That folder is not there yet.');
      if (/\.\w+$/.test(folder)) shell.showItemInFolder(folder);
      else await shell.openPath(folder);
    },
  };
}
