import { giveConsent } from './consent.ts';
import { ConsentNeeded, layoutOf } from './layout.ts';
import type { ProjectOptions } from './project.ts';
import { readProjectText } from './project-file.ts';

export { createProject, ownLibraryOf, prepareOwnLibrary } from './create.ts';
export { ConsentNeeded } from './layout.ts';
export { findProject } from './project-file.ts';
export { Project } from './project.ts';
export { createSampleProject } from './sample.ts';

/** Throws a ConfigError unless the project can be built. With `consents`, it may write outside itself from now on. */
export function checkProject({ folder, library, targets }: ProjectOptions, { consents = false } = {}): void {
  try {
    layoutOf(folder, readProjectText(folder), library, targets);
  } catch (error) {
    if (!consents || !(error instanceof ConsentNeeded)) throw error;
    for (const out of error.folders) giveConsent(folder, out);
  }
}
