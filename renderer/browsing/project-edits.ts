import type { ConfigEdit } from '../../shared/project/config-edit.ts';
import { globFor } from '../../shared/project/literal-glob.ts';
import { call } from '../ipc/api.ts';
import { undoable } from './undo.ts';

export async function globsOf(ids: number[]): Promise<string[]> {
  return (await call('assets', ids)).map(({ name }) => globFor(name)).sort();
}

/** Changes `artkiln.json`, and offers to undo that. */
export function editProject(plan: () => Promise<{ text: string; edits: ConfigEdit[] }>): Promise<void> {
  return undoable(async () => {
    const { text, edits } = await plan();
    const edit = edits.length > 0 ? await call('editProject', edits) : null;
    if (edit === null) return null;
    return { text, undo: () => call('replayEdit', edit, 'undo'), redo: () => call('replayEdit', edit, 'redo') };
  });
}
