import { FolderOpen } from 'lucide-react';
import prettyBytes from 'pretty-bytes';
import type { ReactNode } from 'react';
import { codecLabel } from '../../shared/codecs.ts';
import type { OutputDetail } from '../../shared/project/model.ts';
import type { SettingName } from '../../shared/project/schema.ts';
import { describeSetting, settingLabels } from '../../shared/project/setting-words.ts';
import { formatMemory } from '../../shared/report/words.ts';
import { baseName, counted, formatLabel, formatSize } from '../../shared/words.ts';
import { showAtlas } from '../browsing/atlases.ts';
import { call } from '../ipc/api.ts';
import { IconButton } from '../ui/controls.tsx';
import { StatusIcon, statusLabels } from '../ui/StatusIcon.tsx';

function describeOrigin(origin: NonNullable<OutputDetail['origins']['format']>): string {
  if (origin.kind === 'model') return baseName(origin.path);
  if (origin.kind === 'target') return 'the target';
  const match = origin.match!;
  return `${match.length > 2 ? counted(match.length, 'pattern') : match.join(', ')}, line ${origin.line}`;
}

function Output({ output, isShown, onShow }: { output: OutputDetail; isShown: boolean; onShow(): void }): ReactNode {
  const { target, status, message, made, builtOn, settings, origins } = output;
  const { atlas } = settings;
  const { codec } = made?.variant ?? {};
  return (
    <li>
      <div className="row">
        <button
          className="grow"
          aria-pressed={isShown}
          disabled={!made && !atlas}
          title={made?.file}
          onClick={atlas ? () => showAtlas({ target, name: atlas }) : onShow}
        >
          <StatusIcon status={status} />
          <b className="ellipsis">{target}</b>
          <span className="grow ellipsis">
            {status !== 'done'
              ? statusLabels[status]
              : atlas
                ? `In the atlas ${atlas}`
                : made && `${formatSize(made)} ${formatLabel(made.format)} ${codec ? codecLabel(codec) : ''}`}
          </span>
          {made && <span className="number">{prettyBytes(made.variant.bytes)}</span>}
        </button>
        <IconButton
          icon={FolderOpen}
          label={`Open the folder of ${target}`}
          onClick={() => call('showProjectFolder', target)}
        />
      </div>
      <dl>
        {made && (
          <div>
            <dt>GPU memory</dt> <dd>{formatMemory(made.gpuBytes)}</dd>
          </div>
        )}
        {builtOn !== undefined && (
          <div>
            <dt>Built on</dt>{' '}
            <dd>
              {builtOn ?? 'This machine'} {builtOn && <small>from the team</small>}
            </dd>
          </div>
        )}
        {(Object.keys(settings) as SettingName[]).map((name) => (
          <div key={name}>
            <dt>{settingLabels[name]}</dt>
            <dd>
              {describeSetting(name, settings[name])} <small>from {describeOrigin(origins[name]!)}</small>
            </dd>
          </div>
        ))}
      </dl>
      {message && made && <small>The game has the last good version.</small>}
    </li>
  );
}

export function Outputs({
  outputs,
  shown,
  onShow,
}: {
  outputs: OutputDetail[];
  shown?: string;
  onShow(target: string): void;
}): ReactNode {
  return (
    <ul className="outputs" aria-label="Outputs">
      {outputs.map((output) => (
        <Output
          key={output.target}
          output={output}
          isShown={output.target === shown}
          onShow={() => onShow(output.target)}
        />
      ))}
    </ul>
  );
}
