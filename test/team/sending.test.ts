import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Dispatcher } from '../../electron/library/builds/team/dispatcher.ts';
import { isWorthLeasing } from '../../electron/library/builds/team/jobs.ts';
import { Leases } from '../../electron/library/builds/team/leases.ts';
import { MiB } from '../../shared/numbers.ts';

const key = hash('sha256', '');
const input = { sha256: key, size: MiB, extension: '.png' };
const encoding = { kind: 'variant', role: 'color', format: 'ktx2', depth: 8, quality: 100, effort: 'fast' };
const specOf = (side, codec) => ({ ...encoding, codec, width: side, height: side });

test('builds too small to send are set aside a few at a time, and a teammate who makes one is still awaited', async () => {
  const builds = Array.from({ length: 1000 }, (_, id) => ({ id, key, spec: specOf(32, 'uastc') }));
  const teamBuilds = {
    lastInLine: (_isSlow, except, limit) => builds.filter(({ id }) => !except.includes(id)).slice(0, limit),
    pendingAmong: () => [{ isClaimed: false }],
    inputOf: () => input,
  };
  const dispatcher = new Dispatcher(
    { store: { teamBuilds }, isWorking: () => true, onFreed() {} },
    { roster: { present: async () => [{ slots: 4, isCompatible: true }] } },
  );
  await dispatcher.send(Infinity);
  expect([0, 999].map((id) => dispatcher.isLeftToThisMachine(id))).toEqual([true, false]);
  expect(dispatcher.awaitTeammate(0)).toBe(true);
});

test('leases are asked for one at a time, and one that fails holds up no other', async () => {
  let [asking, most] = [0, 0];
  async function lease(job) {
    most = Math.max(most, ++asking);
    await setImmediate();
    asking--;
    return job.key === 'refused' ? Promise.reject(new Error()) : {};
  }
  const leases = new Leases({}, { queue: async () => ({ lease }), cache: { holds: async () => new Set() } });
  const taken = await Promise.allSettled(['a', 'refused', 'c'].map((name, id) => leases.take(id, { key: name })));
  expect([most, ...taken.map(({ value }) => value)]).toEqual([1, true, undefined, true]);
});

test('a tiny file is not worth a lease, even for a slow encoder', () => {
  expect(isWorthLeasing({ key, spec: specOf(16, 'uastc'), inputs: [{ ...input, size: 800 }] }, 0)).toBe(false);
});

test.for([
  [1, [true, true, true]],
  [50, [false, true, true]],
  [500, [false, false, true]],
])('a server %i ms away is asked for a lease only where the build outlasts the asking', ([ms, expected]) => {
  const specs = [specOf(2048, 'bc7'), specOf(256, 'uastc'), specOf(2048, 'uastc')];
  expect(specs.map((spec) => isWorthLeasing({ key, spec, inputs: [input] }, ms))).toEqual(expected);
});
