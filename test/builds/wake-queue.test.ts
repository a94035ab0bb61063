import { expect, test } from 'vitest';
import { QUEUE_SLOTS, WakeQueue } from '../../electron/library/builds/wake-queue.ts';

const idsTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
const drain = (queue) => Array.from({ length: queue.length }, () => queue.take());

function queueOf(ids) {
  const queue = new WakeQueue();
  for (const id of ids) queue.wake(id);
  return queue;
}

test('keeps the first 64 in order, and counts each drop once', () => {
  const queue = queueOf(idsTo(114));
  expect([queue.takeDrops(), queue.takeDrops()]).toEqual([50, 0]);
  expect(drain(queue)).toEqual(idsTo(64));
});

test('one that goes first pushes out the last', () => {
  const queue = queueOf(idsTo(QUEUE_SLOTS));
  queue.wake(500, true);
  expect(queue.takeDrops()).toBe(1);
  expect(drain(queue)).toEqual([500, ...idsTo(QUEUE_SLOTS - 1)]);
});

test('ignores invalid ids', () => {
  expect(drain(queueOf([0, -1, 1.5, NaN, Infinity, '3', undefined, 7]))).toEqual([7]);
});

test('is empty for good once stopped', () => {
  const queue = queueOf([1]);
  queue.stop();
  for (const id of idsTo(114)) queue.wake(id);
  expect([queue.length, queue.takeDrops()]).toEqual([0, 0]);
});
