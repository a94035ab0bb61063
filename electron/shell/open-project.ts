import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { OWN_LIBRARY, PROJECT_FILE } from '../../shared/project/model.ts';
import { Library, loadProjects, type LibraryOptions } from '../library/library.ts';

/** The project that a path names: by its folder, its file or its own library. */
export function projectAt(path: string): string | null {
  const folder = [PROJECT_FILE, OWN_LIBRARY].includes(basename(path)) ? dirname(path) : path;
  return existsSync(join(folder, PROJECT_FILE)) ? realpathSync(folder) : null;
}

/** What the user knows it by. */
export const shownFolderOf = (library: Library): string => library.project?.folder ?? library.folder;

export async function openForProject(given: string, options: Omit<LibraryOptions, 'folder'>): Promise<Library> {
  const { findProject, ownLibraryOf, prepareOwnLibrary } = await loadProjects();
  const folder = findProject(given)!;
  prepareOwnLibrary(folder);
  const library = await Library.open({ ...options, folder: ownLibraryOf(folder) });
  await library.openProject({ folder, library: library.folder, hasWindow: true });
  return library;
}
