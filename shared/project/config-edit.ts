import * as v from 'valibot';
import { findingKinds } from '../report/model.ts';

const name = v.pipe(v.string(), v.nonEmpty());
/** Null takes a setting away. Whether a value is right is judged by reading the file that results. */
const changes = v.record(v.string(), v.nullable(v.union([v.string(), v.number(), v.boolean()])));

export const configEditSchema = v.variant('kind', [
  v.object({ kind: v.literal('target'), name, changes }),
  v.object({ kind: v.literal('remove-target'), name }),
  v.object({ kind: v.literal('ignore'), match: v.array(name) }),
  v.object({ kind: v.literal('protect'), match: v.array(name) }),
  v.object({
    kind: v.literal('dismiss'),
    finding: v.picklist(findingKinds),
    match: v.array(name),
    isListed: v.boolean(),
  }),
  v.object({ kind: v.literal('rule'), match: v.pipe(v.array(name), v.nonEmpty()), target: v.nullable(name), changes }),
]);
export type ConfigEdit = v.InferOutput<typeof configEditSchema>;
