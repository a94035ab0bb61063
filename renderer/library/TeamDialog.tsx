import { useQuery } from '@tanstack/react-query';
import { CircleCheck, TriangleAlert } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import type { TeamState } from '../../shared/team/model.ts';
import { describeCache, describeQueue, describeWorker } from '../../shared/team/words.ts';
import { counted, formatCount } from '../../shared/words.ts';
import { call, queryFor } from '../ipc/api.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { Check } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useLooks } from '../ui/looks.ts';
import { closeDialog } from '../ui/navigation.ts';

const REFRESH_MS = 1500;

function Verdict({ isGood, children }: { isGood: boolean; children: ReactNode }): ReactNode {
  return (
    <p className={isGood ? 'team-verdict' : 'team-verdict problem'} role="status">
      {isGood ? <CircleCheck /> : <TriangleAlert />} <span>{children}</span>
    </p>
  );
}

function Joining({ onJoined }: { onJoined(): Promise<unknown> }): ReactNode {
  const [address, setAddress] = useState(useLooks.getState().lastTeam);
  const [password, setPassword] = useState('');
  const [verdict, setVerdict] = useState<{ isGood: boolean; text: string }>();

  const attempt = (action: () => Promise<unknown>) => (): Promise<unknown> => {
    setVerdict(undefined);
    return action().catch((error: unknown) => setVerdict({ isGood: false, text: messageOf(error) }));
  };
  async function test(): Promise<void> {
    const { canWrite, cache, workers } = await call('testTeam', address, password);
    const has = `${counted(cache.results, 'result')} and ${counted(workers.length, 'worker')}`;
    setVerdict({ isGood: true, text: `It answers, with ${has}.${canWrite ? '' : ' You may only read.'}` });
  }

  const footer = (
    <>
      <BusyButton disabled={!address.trim()} action={attempt(test)}>
        Test connection
      </BusyButton>
      <BusyButton
        id="join-team"
        className="primary"
        disabled={!address.trim()}
        action={attempt(() => call('joinTeam', address, password).then(onJoined))}
      >
        Join
      </BusyButton>
    </>
  );
  return (
    <Dialog
      title="Join a team"
      onClose={closeDialog}
      verdict={verdict && <Verdict isGood={verdict.isGood}>{verdict.text}</Verdict>}
      footer={footer}
    >
      <p>A team encodes each picture once for everyone, and spreads slow work over its idle machines.</p>
      <div
        className="team-facts"
        onKeyDown={({ key }) => key === 'Enter' && document.getElementById('join-team')!.click()}
      >
        <label htmlFor="team-address">Address</label>
        <input
          id="team-address"
          type="text"
          spellCheck={false}
          placeholder="postgres://user@host/database"
          value={address}
          onChange={({ target }) => setAddress(target.value)}
        />
        <label htmlFor="team-password">Password</label>
        <input
          id="team-password"
          type="password"
          value={password}
          onChange={({ target }) => setPassword(target.value)}
        />
      </div>
      <p>
        <b>Your source art will be sent to this server</b>, and so will what is built from it, from every library and
        project that you open until you leave. Everyone on the team can read it.
      </p>
    </Dialog>
  );
}

function Joined({ team, onChanged }: { team: TeamState; onChanged(): Promise<unknown> }): ReactNode {
  const { address, status, problem, isPasswordUnsaved, lending, taken, given } = team;
  useEffect(() => {
    useLooks.setState({ lastTeam: address });
  }, [address]);
  const footer = <BusyButton action={() => call('leaveTeam').then(onChanged)}>Leave team</BusyButton>;
  return (
    <Dialog title="Team" onClose={closeDialog} footer={footer}>
      <small className="path">{address}</small>
      <Verdict isGood={!problem}>
        {problem
          ? `${problem} Work goes on here, and Artkiln rejoins by itself.`
          : !status
            ? 'Connecting…'
            : `Connected.${status.canWrite ? '' : ' You may use the cache, but not add to it.'}`}
      </Verdict>
      {isPasswordUnsaved && (
        <Verdict isGood={false}>This system has no safe place for the password, so join again after you quit.</Verdict>
      )}
      <dl className="team-facts">
        <dt>This session</dt>
        <dd>
          {counted(taken, 'result')} taken from the team, {formatCount(given)} given
        </dd>
        {status && (
          <>
            <dt>Cache</dt>
            <dd>{describeCache(status)}</dd>
            <dt>Queue</dt>
            <dd>{describeQueue(status)}</dd>
            <dt>Workers</dt>
            <dd>
              {status.workers.length === 0 && 'None'}
              {status.workers.map((worker, index) => (
                <div key={index}>
                  {worker.name} <small>{describeWorker(worker)}</small>
                </div>
              ))}
            </dd>
          </>
        )}
      </dl>
      <Check
        checked={lending !== 'off'}
        disabled={lending === 'off' && status?.canWrite === false}
        onChange={(isOn) => void call('lendWhenIdle', isOn).then(onChanged)}
      >
        Lend this machine when idle
      </Check>
      <small>
        {lending === 'now'
          ? 'Building for the team now.'
          : 'After five minutes without input, while it is plugged in. It stops as soon as you are back.'}
      </small>
    </Dialog>
  );
}

export function TeamDialog(): ReactNode {
  const { data: team, refetch } = useQuery({ ...queryFor('teamState'), refetchInterval: REFRESH_MS, gcTime: 0 });
  if (team === undefined) return null;
  return team ? <Joined team={team} onChanged={refetch} /> : <Joining onJoined={refetch} />;
}
