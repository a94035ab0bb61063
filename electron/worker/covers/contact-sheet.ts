import type { OverlayOptions } from 'sharp';
import type { CoverFile } from '../../../shared/covers/model.ts';
import { slots, storeLabels } from '../../../shared/covers/slots.ts';
import { formatSize } from '../../../shared/words.ts';
import { sharp } from '../sharp.ts';

const COLUMNS = 4;
const CELL = { width: 460, height: 300 };
const GAP = 32;
const CAPTION = 72;
const HEADING = 100;

/** Pango reads markup, and a title must stay text. */
const asText = (text: string): string =>
  text.replace(/\p{Cc}/gu, ' ').replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function lettering(markup: string, points: number, width: number): Promise<Buffer> {
  const text = `<span foreground="#ececec">${markup}</span>`;
  return sharp({ text: { text, font: `sans ${points}`, width, rgba: true, wrap: 'word-char' } })
    .png()
    .toBuffer();
}

/** Every slot on one picture, with what is wrong written under each. */
export async function contactSheet(
  title: string,
  made: (CoverFile & { bytes?: Uint8Array })[],
  otherCovers: Record<string, Uint8Array>,
): Promise<Buffer> {
  const covers = slots.flatMap(({ key, store, name, label }) => {
    const cover = made.find((each) => each.store === store && each.slot === name);
    const bytes = cover?.bytes ?? otherCovers[key];
    return cover || bytes ? { ...cover, store, label, bytes } : [];
  });
  const width = GAP + COLUMNS * (CELL.width + GAP);
  const rowHeight = CELL.height + CAPTION + GAP;
  const cells = covers.map(async ({ store, label, note, bytes, ...cover }, index): Promise<OverlayOptions[]> => {
    const left = GAP + (index % COLUMNS) * (CELL.width + GAP);
    const top = HEADING + Math.floor(index / COLUMNS) * rowHeight;
    const size = cover.size ?? (await sharp(bytes).metadata());
    const name = `<b>${storeLabels[store]} · ${label}</b>  ${formatSize(size)}`;
    const warning = note ? `\n<span foreground="#ffb27a">${asText(note.slice(0, 110))}</span>` : '';
    const plate = { create: { ...CELL, channels: 3 as const, background: '#2b2b2b' } };
    const picture =
      bytes &&
      (await sharp(bytes)
        .pipelineColourspace('scrgb')
        .resize({ ...CELL, fit: 'inside', withoutEnlargement: true, kernel: 'mitchell' })
        .png()
        .toBuffer({ resolveWithObject: true }));
    const centred = picture && {
      input: picture.data,
      left: left + ((CELL.width - picture.info.width) >> 1),
      top: top + ((CELL.height - picture.info.height) >> 1),
    };
    const caption = { input: await lettering(name + warning, 16, CELL.width), left, top: top + CELL.height + 10 };
    return [{ input: plate, left, top }, caption, ...(centred ? [centred] : [])];
  });
  const heading = {
    input: await lettering(`<b>${asText(title.slice(0, 60))}</b> covers`, 30, width - 2 * GAP),
    left: GAP,
    top: GAP,
  };
  const height = HEADING + Math.ceil(covers.length / COLUMNS) * rowHeight;
  return sharp({ create: { width, height, channels: 3, background: '#1c1c1c' } })
    .composite([heading, ...(await Promise.all(cells)).flat()])
    .jpeg({ quality: 90, chromaSubsampling: '4:4:4' })
    .toBuffer();
}
