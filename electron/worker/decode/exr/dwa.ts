import { corrupt, unsupported, wrongLength } from '../faults.ts';
import { inflateAtMost, inflateExactly } from '../inflate.ts';
import { allocate, blockBytes, bytesOf, copyOf, patchBytes, sampleBytes, type Patch, type Values } from './block.ts';
import { expandRuns, unpackZip } from './byte-codecs.ts';
import { sizeAt } from './chunks.ts';
import { decodeCosines, squaresIn, type Terms } from './dwa-cosines.ts';
import { layerOf } from './header.ts';
import { decodeHuffman } from './huffman.ts';

/** Where each number lies in a chunk's header. */
const field = { version: 0, plainSize: 16, othersSize: 24, firstsSize: 32, runsSize: 40, othersCount: 64, coding: 80 };
const RULES_START = 88;
const [PLAIN, COSINES, RUNS] = [0, 1, 2];

/** Says how channels of one type, whose names end in `suffix`, are stored. */
interface Rule {
  suffix: string;
  anyCase: boolean;
  type: number;
  scheme: number;
  /** 0 to 2 for red, green and blue, and -1 for any other. */
  colour: number;
}

function readRules(list: Buffer): Rule[] {
  const rules: Rule[] = [];
  for (let from = 0; from < list.length;) {
    const at = list.indexOf(0, from) + 1;
    if (at === 0 || at + 2 > list.length) throw corrupt('its compression rules have no end');
    const flags = list[at]!;
    const suffix = list.toString('utf8', from, at - 1);
    rules.push({
      suffix,
      anyCase: !!(flags & 1),
      type: list[at + 1]!,
      scheme: (flags >> 2) & 3,
      colour: (flags >> 4) - 1,
    });
    from = at + 2;
  }
  return rules;
}

function ruleFor(patch: Patch, rules: Rule[]): Rule | undefined {
  const ending = patch.name.slice(layerOf(patch).length);
  return rules.findLast(
    ({ suffix, anyCase, type }) =>
      type === patch.type && (anyCase ? suffix.toLowerCase() === ending.toLowerCase() : suffix === ending),
  );
}

/** In stored order: the red, green and blue of each layer that has all three, then the rest one by one. */
function cosineGroups(patches: Patch[], lossy: Patch[], rules: Rule[]): Patch[][] {
  const byLayer = Map.groupBy(lossy, layerOf);
  const trios = [...new Set(patches.map(layerOf))]
    .map((layer) =>
      [0, 1, 2].map((colour) => byLayer.get(layer)?.find((patch) => ruleFor(patch, rules)!.colour === colour)),
    )
    .filter((trio): trio is Patch[] =>
      trio.every((patch) => patch && patch.xStep === trio[0]!.xStep && patch.yStep === trio[0]!.yStep),
    );
  const taken = new Set(trios.flat());
  return [...trios, ...lossy.filter((patch) => !taken.has(patch)).map((patch) => [patch])];
}

const wordsOf = (bytes: Uint8Array): Uint16Array => new Uint16Array(new Uint8Array(bytes).buffer);

function readTerms(packed: Buffer, others: Buffer, firsts: Buffer, lossy: Patch[]): Terms {
  const squares = lossy.reduce((sum, patch) => sum + squaresIn(patch), 0);
  const count = sizeAt(packed, field.othersCount);
  if (count > squares * 63) throw wrongLength();
  if (squares === 0) return { firsts: new Uint16Array(), nextFirst: 0, others: new Uint16Array(), nextOther: 0 };
  return {
    firsts: wordsOf(unpackZip(firsts, squares * 2)),
    nextFirst: 0,
    others:
      sizeAt(packed, field.coding) === 0 ? decodeHuffman(others, count) : wordsOf(inflateExactly(others, count * 2)),
    nextOther: 0,
  };
}

/** The first byte of every sample comes first, then the second, and so on. */
function joinBytes(bytes: Uint8Array, patch: Patch): Values {
  const values = allocate(patch);
  const joined = bytesOf(values);
  const step = sampleBytes(patch);
  for (let byte = 0, from = 0; byte < step; byte++) {
    for (let to = byte; to < joined.length; to += step) joined[to] = bytes[from++]!;
  }
  return values;
}

export function decodeDwa(packed: Buffer, patches: Patch[]): Values[] {
  if (sizeAt(packed, field.version) < 2)
    throw unsupported('an EXR in the first draft of DWA', 'an EXR with ZIP compression');
  let at = RULES_START + packed.readUInt16LE(RULES_START);
  const rules = readRules(packed.subarray(RULES_START + 2, at));
  const section = (size: number): Buffer => packed.subarray(at, (at += sizeAt(packed, size)));
  const [plain, others] = [section(field.plainSize), section(field.othersSize)];
  const [firsts, runs] = [section(field.firstsSize), section(field.runsSize)];
  const byScheme = Map.groupBy(patches, (patch) => ruleFor(patch, rules)?.scheme ?? PLAIN);
  if (at > packed.length || byScheme.has(RUNS + 1)) throw wrongLength();

  const values = new Map<Patch, Values>();
  const readExact = (scheme: number, unpack: (length: number) => Uint8Array, read: typeof copyOf): void => {
    const exact = byScheme.get(scheme) ?? [];
    const bytes = blockBytes(exact) > 0 ? unpack(blockBytes(exact)) : new Uint8Array();
    let from = 0;
    for (const patch of exact) values.set(patch, read(bytes.subarray(from, (from += patchBytes(patch))), patch));
  };
  readExact(PLAIN, (length) => inflateExactly(plain, length), copyOf);
  readExact(RUNS, (length) => expandRuns(inflateAtMost(runs, 2 * length), length), joinBytes);
  const lossy = byScheme.get(COSINES) ?? [];
  const terms = readTerms(packed, others, firsts, lossy);
  for (const group of cosineGroups(patches, lossy, rules)) {
    for (const [nth, plane] of decodeCosines(terms, group).entries()) values.set(group[nth]!, plane);
  }
  return patches.map((patch) => values.get(patch)!);
}
