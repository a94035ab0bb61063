import { outputNameOf } from '../../../shared/plan/outputs.ts';
import type { OutputDetail, PictureEntry } from '../../../shared/project/model.ts';
import type { Origin } from '../../../shared/project/rules.ts';
import { listOf } from '../../../shared/project/schema.ts';
import type { Store } from '../store/store.ts';
import { inProject } from './layout.ts';
import type { ProjectSources } from './sources.ts';

/** What each target makes of an asset, and which line of the settings says so. */
export function outputDetails(
  { outputs, builds, projectRoots, teamBuilds }: Store,
  { layout, survey }: ProjectSources,
  asset: number,
): OutputDetail[] {
  const { config, lineOf } = layout;
  const name = projectRoots.nameOf(asset);
  if (!name) return [];
  const stored = outputs.ofAsset(asset);
  return layout.targets.map((target) => {
    const { settings, origins } = survey.rules.resolve(target, survey.treatmentOf(name).matching, survey.useOf(name));
    const placed = (setting: string, origin: Origin): OutputDetail['origins']['format'] =>
      origin.kind === 'rule'
        ? {
            ...origin,
            line: lineOf(['rules', origin.index, setting]),
            match: listOf(config.rules![origin.index]!.match),
          }
        : { ...origin, line: origin.kind === 'target' ? lineOf(['targets', target, setting]) : undefined };
    const output = stored.find((each) => each.target === target);
    const entry = output?.sha256 ? (JSON.parse(output.entry!) as PictureEntry) : null;
    return {
      target,
      status: output?.status ?? (settings.format === 'copy' ? 'done' : 'pending'),
      message: output?.message ?? null,
      made: entry && {
        ...entry,
        file: inProject(layout, config.targets[target]!.out, outputNameOf(name, entry.format)),
        variant: {
          ...builds.traitsOf(output!.build!),
          id: output!.build!,
          sha256: output!.sha256!,
          bytes: output!.bytes!,
        },
      },
      builtOn: output?.build ? teamBuilds.builtOn(output.build) : undefined,
      settings,
      origins: Object.fromEntries(
        Object.entries(origins).map(([setting, origin]) => [setting, placed(setting, origin)]),
      ),
    };
  });
}
