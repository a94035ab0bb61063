import { layOut } from '../../../shared/covers/geometry.ts';
import type { ArtInfo } from '../../../shared/covers/model.ts';
import { fileNameOf, slotsOf } from '../../../shared/covers/slots.ts';
import { AssetError } from '../../../shared/errors.ts';
import type { TaskInput, TaskOutput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { contactSheet } from '../covers/contact-sheet.ts';
import { guessFocus, readPicture } from '../covers/picture.ts';
import { renderCover, scalerFor, type Scaler } from '../covers/render-cover.ts';
import { hasAlphaChannel } from '../pixels.ts';

type Cover = TaskOutput<'covers'>['covers'][number];

/** Decodes each picture once and renders every slot from it. Broken art costs only the slots that use it. */
export async function covers(input: TaskInput<'covers'>, allowance: Allowance): Promise<TaskOutput<'covers'>> {
  const framing = structuredClone(input.framing);
  const scalers = new Map<number, Scaler>();
  const infos = new Map<number, ArtInfo>();
  const reads = [...input.art].map(async ([id, source]) => {
    if (typeof source === 'string') return void infos.set(id, { problem: source });
    try {
      const raster = await readPicture(source, allowance);
      scalers.set(id, scalerFor(raster));
      infos.set(id, { width: raster.width, height: raster.height, hasAlpha: hasAlphaChannel(raster) });
      if (id !== framing.logo) framing.focus[id] ??= await guessFocus(raster);
    } catch (error) {
      if (!(error instanceof AssetError)) throw error;
      infos.set(id, { problem: `${source.name}: ${error.message}` });
    }
  });
  await Promise.all(reads);

  // Slots that come out alike, as Steam's two headers mostly do, are rendered once.
  const renders = new Map<string, Promise<Buffer | null>>();
  const results = input.stores.flatMap(slotsOf).map(async (slot): Promise<Cover> => {
    const layout = layOut(slot, framing, (id) => infos.get(id)!);
    const { size, readiness, note } = layout;
    const cover = { store: slot.store, slot: slot.name, required: !slot.optional, size, readiness, note, file: null };
    if (!layout.canExport) return cover;
    const likeness = JSON.stringify([layout, slot.format, slot.maxBytes]);
    if (!renders.has(likeness)) renders.set(likeness, renderCover(slot, layout, scalers));
    const bytes = await renders.get(likeness);
    if (!bytes) return { ...cover, readiness: 'missing', note: "Too detailed to fit the store's limit on file size." };
    return { ...cover, bytes, file: fileNameOf(slot) };
  });
  const made = await Promise.all(results);
  return {
    covers: made,
    sheet: input.sheet ? await contactSheet(input.title, made, input.sheet.otherCovers) : undefined,
  };
}
