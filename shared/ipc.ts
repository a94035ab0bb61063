import * as v from 'valibot';
import type { Atlas, AtlasSummary } from './atlas/model.ts';
import type { CommandId } from './commands.ts';
import { gameSchema, storeIds, type CoverReport, type Game } from './covers/model.ts';
import { causes, type AssetFailure, type ErrorCode } from './errors.ts';
import { comparisonSchema, sha256Schema } from './media.ts';
import {
  sortOrders,
  statuses,
  storageModes,
  type Activity,
  type Asset,
  type AssetDetail,
  type Changes,
  type ExportSummary,
  type Fidelity,
  type FolderCount,
  type ImportSummary,
  type ListPlace,
  type RecipeImpact,
  type StorageReport,
  type Totals,
  type VerifyReport,
  type WatchedFolder,
} from './model.ts';
import { configEditSchema } from './project/config-edit.ts';
import { engineIds } from './project/engines.ts';
import type { OutputDetail, ProjectState } from './project/model.ts';
import { recipeSchema, type Recipes } from './recipe.ts';
import type { Fit, ListedFile, TargetReport } from './report/model.ts';
import { roles, type Role } from './roles.ts';
import type { Inspection } from './tasks.ts';
import type { TeamState, TeamStatus } from './team/model.ts';

export const themes = ['system', 'dark', 'light'] as const;

const id = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const ids = v.array(id);
const path = v.pipe(v.string(), v.nonEmpty());
const role = v.picklist(roles);
const cause = v.picklist(Object.keys(causes) as ErrorCode[]);
const query = v.object({
  shelf: v.optional(v.picklist([...statuses, 'trash', 'missing'])),
  role: v.optional(role),
  folder: v.optional(v.string()),
  cause: v.optional(cause),
  search: v.optional(v.pipe(v.string(), v.maxLength(500))),
  sort: v.optional(v.picklist(sortOrders)),
});
const menuItem = v.object({ label: v.string(), enabled: v.optional(v.boolean()), checked: v.optional(v.boolean()) });

export type LibraryState = { folder: string; recent: string[] } & (
  { open: true; isProject: boolean } | { open: false; problem: string }
);

interface Request<Args, Result> {
  args: v.GenericSchema<Args>;
  /** Only carries the type. */
  result?: Result;
}

/** `returns<Result>()(argument schemas)`. */
function returns<Result = void>(): <const Items extends v.TupleItems>(
  ...items: Items
) => Request<v.InferOutput<v.StrictTupleSchema<Items, undefined>>, Result> {
  return (...items) => ({ args: v.strictTuple(items) as never });
}

const projectRequests = {
  /** Null while a plain library is open. */
  projectState: returns<ProjectState | null>()(),
  outputsOf: returns<OutputDetail[]>()(id),
  targetReport: returns<(TargetReport & { files: ListedFile[] }) | null>()(path),
  /** With sources to protect, besides those in the settings. */
  fitToBudget: returns<Fit | null>()(path, v.array(path)),
  atlases: returns<AtlasSummary[]>()(),
  /** By target and name. */
  atlas: returns<Atlas | null>()(path, path),
  openProject: returns()(),
  newProject: returns()(v.nullable(v.picklist(engineIds))),
  openSampleProject: returns()(),
  closeProject: returns()(),
  allowOutside: returns()(v.array(path)),
  /** Returns the edit's number, or null if it changed nothing. */
  editProject: returns<number | null>()(v.array(configEditSchema)),
  replayEdit: returns()(id, v.picklist(['undo', 'redo'])),
  showProjectFile: returns()(),
  /** Of a target or, with null, of the sources. */
  showProjectFolder: returns()(v.nullable(path)),
};
export type ProjectRequestName = keyof typeof projectRequests;

// No further check, since a failed one is logged with the value that failed it.
const secret = v.string();
const teamRequests = {
  /** Null while no team is joined. */
  teamState: returns<TeamState | null>()(),
  /** Both take an address, and a password unless that holds one. */
  testTeam: returns<TeamStatus>()(secret, secret),
  joinTeam: returns()(secret, secret),
  leaveTeam: returns()(),
  lendWhenIdle: returns()(v.boolean()),
};
export type TeamRequestName = keyof typeof teamRequests;

/** In a project, the folder of its sources that files are copied into. */
const into = v.optional(v.string());

/** All that the window may ask. Where a request opens a dialog, null means that the user cancelled. */
export const requests = {
  ...projectRequests,
  ...teamRequests,
  libraryState: returns<LibraryState>()(),
  chooseLibrary: returns()(v.picklist(['open', 'openFile', ...storageModes])),
  reopenLibrary: returns()(path),
  setTheme: returns()(v.picklist(themes)),
  logError: returns()(v.string()),
  activity: returns<Activity>()(),
  setPaused: returns()(v.boolean()),

  assetPage: returns<{ total: number; assets: Asset[] }>()(query, id, v.pipe(id, v.maxValue(500))),
  assetIds: returns<number[]>()(query, id, v.optional(id)),
  placeInList: returns<ListPlace | null>()(query, id),
  listedAmong: returns<number[]>()(query, ids),
  totals: returns<Totals>()(ids),
  assets: returns<Asset[]>()(ids),
  assetDetail: returns<AssetDetail | null>()(id),
  folders: returns<FolderCount[]>()(),
  causes: returns<{ code: ErrorCode; assets: number }[]>()(query),
  inspect: returns<Inspection>()(sha256Schema),
  fidelity: returns<Fidelity>()(comparisonSchema),

  importPaths: returns<ImportSummary | null>()(v.array(path), into),
  importChosen: returns<ImportSummary | null>()(v.picklist(['files', 'folder']), into),
  importPasted: returns<ImportSummary | null>()(v.instance(Uint8Array), into),
  importSamples: returns<ImportSummary>()(),
  /** Answers once none of these is pending, with those in error. */
  settle: returns<AssetFailure[]>()(ids),
  cancelImport: returns()(),
  watchedFolders: returns<WatchedFolder[]>()(),
  watchChosen: returns()(),
  resumeWatching: returns()(path),
  unwatch: returns()(path),

  hurry: returns()(ids),
  retry: returns<number[]>()(v.union([ids, query])),
  /** Returns what the changed ones were set to before. */
  setRole: returns<{ ids: number[]; role: Role | null }[]>()(ids, v.nullable(role)),
  setTrashed: returns()(ids, v.boolean()),
  restoreRevision: returns()(id, v.string()),
  replaceSource: returns()(id),
  recipes: returns<Recipes>()(),
  recipeImpact: returns<RecipeImpact>()(role, recipeSchema),
  setRecipe: returns()(role, recipeSchema),

  exportAssets: returns<ExportSummary | null>()(v.union([ids, query]), v.boolean()),
  /** An asset, and one of its variants or null for the original. */
  dragOut: returns()(id, v.nullable(id)),
  reveal: returns()(id, v.nullable(id)),
  showExport: returns()(path),

  storageReport: returns<StorageReport>()(),
  cleanUp: returns<number>()(),
  emptyTrash: returns<number>()(ids),
  pruneRevisions: returns<number>()(),
  verify: returns<VerifyReport>()(v.boolean()),
  backUp: returns<{ folder: string; damaged: number } | null>()(),

  games: returns<Game[]>()(),
  saveGame: returns()(gameSchema),
  deleteGame: returns()(id),
  gamesUsing: returns<string[]>()(ids),
  exportCovers: returns<CoverReport | null>()(gameSchema, v.array(v.picklist(storeIds))),

  /** Null items are separators. Returns the index chosen. */
  contextMenu: returns<number | null>()(v.array(v.nullable(menuItem))),
};

export type RequestName = keyof typeof requests;
export type ArgsOf<Name extends RequestName> = v.InferOutput<(typeof requests)[Name]['args']>;
export type ResultOf<Name extends RequestName> =
  (typeof requests)[Name] extends Request<infer _Args, infer Result> ? Result : never;
/** `opening` counts the libraries that the app has opened. A request made for an earlier one is not carried out. */
export type Reply<Result> = { opening: number } & ({ value: Result } | { error: string });

export type AppEvent =
  | { type: 'changed'; activity: Activity; changes: Changes | null }
  | { type: 'libraryChanged' }
  | { type: 'command'; command: CommandId }
  | { type: 'problem'; text: string }
  | { type: 'imported'; summary: ImportSummary; subject?: string };

/** What the preload puts on `window.artkiln`. */
export interface Bridge {
  request<Name extends RequestName>(name: Name, args: ArgsOf<Name>, opening?: number): Promise<Reply<ResultOf<Name>>>;
  listen(listener: (event: AppEvent) => void): () => void;
  /** Empty for a file that is not on disk. */
  pathOf(file: File): string;
}

export type IpcChannel = 'artkiln:request' | 'artkiln:event';
