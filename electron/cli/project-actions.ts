import { once } from 'node:events';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import type { EngineId } from '../../shared/project/engines.ts';
import { PROJECT_FILE, type BuildReport } from '../../shared/project/model.ts';
import { ConfigError } from '../../shared/project/read-config.ts';
import { describeStanding, formatMemory } from '../../shared/report/words.ts';
import { counted, formatCount, listCounts } from '../../shared/words.ts';
import { loadProjects, type Library, type Project } from '../library/library.ts';
import { conclude, inLibrary, UsageError, type GlobalOptions } from './context.ts';
import { keepMemoryFlat, untilInterrupted } from './long-runs.ts';
import { print, say, sayProblems, type Result } from './output.ts';
import { withProgress } from './progress.ts';

interface ProjectOptions extends GlobalOptions {
  engine?: EngineId;
  target?: string[];
  watch?: boolean;
  check?: boolean;
  allowOutside?: boolean;
}

const CONSENT_ADVICE = 'If you trust it, run "artkiln build --allow-outside" once.';

async function asUsageError(error: unknown): Promise<never> {
  if (!(error instanceof ConfigError)) throw error;
  const { ConsentNeeded } = await loadProjects();
  throw new UsageError(error instanceof ConsentNeeded ? `${error.message} ${CONSENT_ADVICE}` : error.message);
}

/** Runs a command's body in the project that the options name. Bad settings are found before any library is made. */
export async function inProject(
  command: Command,
  body: (project: Project, library: Library) => Promise<Result>,
): Promise<void> {
  const { project: named, library: other, target: targets, allowOutside } = command.optsWithGlobals<ProjectOptions>();
  const projects = await loadProjects();
  const folder = projects.findProject(named ?? '.', { climbs: !named });
  if (!folder)
    throw new UsageError(
      `There is no ${PROJECT_FILE} in ${resolve(named ?? '.')}${named ? '' : ' or above it'}. "artkiln init" writes one.`,
    );
  const run = async (): Promise<void> => {
    const place = { folder, targets, library: other ? resolve(other) : projects.ownLibraryOf(folder) };
    projects.checkProject(place, { consents: allowOutside });
    if (!other) projects.prepareOwnLibrary(folder);
    await inLibrary(command, async (library) => body(await library.openProject(place), library), {
      folder: place.library,
    });
  };
  await run().catch(asUsageError);
}

export async function init(source: string, command: Command): Promise<void> {
  const { project, engine } = command.optsWithGlobals<ProjectOptions>();
  const folder = resolve(project ?? '.');
  const config = await (await loadProjects()).createProject(folder, { source, engine }).catch(asUsageError);
  const file = join(folder, PROJECT_FILE);
  conclude(command, {
    json: { file, ...config },
    lines: [`Wrote ${file}.`, `Put art in "${config.source}", then run "artkiln build".`],
  });
}

function summaryOf({ written, removed, unchanged, encoded, fromTeam, errors, leftOut }: BuildReport): string[] {
  const counts = {
    written: written.length,
    encoded,
    'from the team': fromTeam,
    removed: removed.length,
    failed: errors.length,
  };
  const news = listCounts(counts);
  return [
    news ? `${news}, ${formatCount(unchanged)} unchanged` : `Up to date: ${counted(unchanged, 'file')}`,
    ...(leftOut > 0 ? [`Left out: ${counted(leftOut, 'file')} that no rule copies`] : []),
  ];
}

function resultOf(report: BuildReport, isCheck = false): Result {
  const { written, removed, errors, warnings, overBudget } = report;
  for (const warning of warnings) say(warning);
  sayProblems(errors.map(({ source, message }) => ({ path: source, reason: message })));
  for (const over of overBudget) {
    say(`"${over.target}" takes ${formatMemory(over.gpuBytes)} of GPU memory: ${describeStanding(over)}. The largest:`);
    for (const { file, gpuBytes } of over.largest) say(`${formatMemory(gpuBytes).padStart(10)}  ${file}`);
  }
  if (overBudget.length > 0) say('"artkiln report --fit" shows what is wasted, and sizes that would fit.');
  const stale = isCheck
    ? [...written.map((file) => `Out of date: ${file}`), ...removed.map((file) => `No longer built: ${file}`)]
    : [];
  return {
    json: report,
    lines: stale.length > 0 ? stale : summaryOf(report),
    failed: errors.length + overBudget.length + stale.length > 0,
  };
}

/** Returns whether its library was deleted, rather than the command interrupted. */
async function watch(project: Project, library: Library, asJson: boolean): Promise<boolean> {
  const interrupted = untilInterrupted(library);
  let isFirst = true;
  project.on('problem', (text) => say(project.state().needsConsent.length > 0 ? `${text} ${CONSENT_ADVICE}` : text));
  project.on('built', (report) => {
    print(resultOf(report), asJson);
    if (isFirst) say(`Watching ${project.folder}. Press Ctrl-C to stop.`);
    isFirst = false;
  });
  project.watch();
  return Promise.race([interrupted.then(() => false), once(project, 'libraryLost').then(() => true)]);
}

export async function build(command: Command): Promise<void> {
  const { watch: isWatching, check = false, json = false } = command.optsWithGlobals<ProjectOptions>();
  const onWait = (): void => say("Waiting: another program is writing to a target's folder.");
  keepMemoryFlat();
  let startsAgain = false;
  await inProject(command, async (project, library) => {
    if (!isWatching)
      return resultOf(await withProgress(library, () => project.build({ isCheck: check, onWait })), check);
    startsAgain = await watch(project, library, json);
    return { json: undefined, lines: [] };
  });
  if (startsAgain) await build(command);
}
