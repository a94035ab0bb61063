import pMap from 'p-map';
import type { PageSpec, VariantSpec } from '../../../shared/plan/specs.ts';
import type { Content, TaskInput, TaskOutput } from '../../../shared/tasks.ts';
import { Allowance } from '../allowance.ts';
import { spriteFrames, toRgba } from '../atlas/cut.ts';
import { blankPage, drawCell } from '../atlas/draw.ts';
import { toContent } from '../content.ts';
import type { Made, MakeOptions } from '../encode/made.ts';
import { variantMaker } from '../encode/make-variant.ts';
import { factsOf, openSource, readAs, type OpenedSource } from '../open-source.ts';
import { channelsOf, withoutIdleAlpha } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { isLookupTable } from '../role/lookup-table.ts';

/** Every size is known beforehand, so the job's memory was set aside as a whole. */
const open = (content: Content, extension: string): Promise<OpenedSource> =>
  openSource({ name: 'sprite', extension, content }, new Allowance(Infinity));

async function framesFrom(
  content: Content,
  { extension, role, cutting }: PageSpec['readings'][number],
): Promise<Raster[]> {
  const image = await open(content, extension);
  const raster = withoutIdleAlpha(await readAs(role, image));
  const facts = factsOf(image, raster);
  if (role === 'data' && isLookupTable(raster)) facts.isLookupTable = true;
  return spriteFrames(raster, role, facts, cutting);
}

async function encodePage(raster: Raster, spec: VariantSpec, options: MakeOptions): Promise<Made> {
  if (!spec.codec) return variantMaker({ role: spec.role, raster })(spec, options);
  const { encodeTexture } = await import('../encode/texture/texture.ts');
  // PixiJS gives these to the GPU as they are flagged, and never turns light back into sRGB: they would draw too dark.
  return encodeTexture(raster, spec, { ...options, isUnflagged: spec.format === 'dds' || spec.codec === 'none' });
}

export async function page(
  { spec, originals, base, earlier, atOnce, scratch }: TaskInput<'page'>,
  onProgress: (fraction: number) => void,
): Promise<TaskOutput<'page'>> {
  const { readings, extrude, hasAlpha, ...encoding } = spec;
  const canvas = base ? toRgba(await (await open(base, spec.format)).read()) : blankPage(spec);
  const draw = async (content: Content | null, index: number): Promise<void> => {
    if (!content) return;
    const frames = await framesFrom(content, readings[index]!);
    for (const cell of readings[index]!.cells) drawCell(canvas, frames[cell[0]]!, cell, extrude);
    onProgress(0);
  };
  await pMap(originals, draw, { concurrency: atOnce });
  const raster = hasAlpha ? canvas : channelsOf(canvas, 0, 3, canvas.data);
  const { bytes, ...rest } = await encodePage(raster, { ...encoding, kind: 'variant' }, { earlier, onProgress });
  return { content: await toContent(bytes, scratch), ...rest };
}
