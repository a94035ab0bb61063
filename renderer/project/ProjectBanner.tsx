import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, useLive } from '../ipc/api.ts';

export function ProjectBanner(): ReactNode {
  const project = useLive('projectState');
  if (!project?.problem) return null;
  const { problem, config, needsConsent } = project;
  return (
    <div className="banner" role="alert">
      <TriangleAlert />
      <span className="grow path">
        <b>{config ? 'The last good settings are in use.' : 'Nothing is built yet.'}</b> {problem}
      </span>
      {needsConsent.length > 0 && <button onClick={() => call('allowOutside', needsConsent)}>Allow</button>}
      <button onClick={() => call('showProjectFile')}>Show the file</button>
    </div>
  );
}
