import { FloatType, RedFormat, RGBAFormat } from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import type { OpenedImage } from '../raster.ts';
import { readExrHeader, type ExrChannel, type ExrHeader } from './exr-header.ts';
import { unsupported } from './faults.ts';
import { floatImage } from './floats.ts';
import { ownBuffer } from './own-buffer.ts';

const [FIRST_LOSSY, FIRST_DWA, LAST_KNOWN] = [6, 8, 9];
const EXPORT_AS = 'a single-layer RGB or RGBA EXR with ZIP compression';

/** The channels that make the picture, each with the name under which the decoder looks for it. */
function pictureChannels({ channels }: ExrHeader): Map<ExrChannel, string> {
  const pick = (layer: string, names: string[], as = names): [ExrChannel, string][] =>
    channels.flatMap((channel) => {
      const known = as[names.findIndex((name) => layer + name === channel.name)];
      return known ? [[channel, known]] : [];
    });
  const layers = channels.map(({ name }) => name.slice(0, name.lastIndexOf('.') + 1));
  // Blender calls the finished render "Combined".
  for (const layer of ['', ...layers.filter((name) => name.endsWith('Combined.')), ...layers]) {
    if (pick(layer, ['R', 'G', 'B']).length === 3) return new Map(pick(layer, ['R', 'G', 'B', 'A']));
    if (pick(layer, ['Y', 'RY', 'BY']).length === 3) return new Map(pick(layer, ['Y', 'RY', 'BY']));
    if (pick(layer, ['X', 'Y', 'Z']).length === 3) return new Map(pick(layer, ['X', 'Y', 'Z'], ['R', 'G', 'B']));
    if (pick(layer, ['Y', 'A']).length === 2) break;
    if (pick(layer, ['Y']).length === 1) return new Map(pick(layer, ['Y']));
  }
  if (channels.length === 1) return new Map([[channels[0]!, 'Y']]);
  throw unsupported(
    `an EXR with the channels ${channels
      .slice(0, 6)
      .map(({ name }) => name)
      .join(', ')}`,
    EXPORT_AS,
  );
}

/** Refuses what the decoder would turn into noise without a word. */
function requireDecodable({ channels, compression, simple, tiled }: ExrHeader, picture: Map<ExrChannel, string>): void {
  const refuse = (what: string): never => {
    throw unsupported(`an EXR with ${what}`, EXPORT_AS);
  };
  const types = new Set([...picture.keys()].map(({ type }) => type));
  if (compression > LAST_KNOWN) refuse('a newer kind of compression');
  if (tiled && (!simple || compression >= FIRST_DWA)) refuse('tiles in several parts or under DWA compression');
  if (types.size > 1 || types.has(0)) refuse('whole numbers or mixed depths in its channels');
  if (channels.some(({ subsampled }) => subsampled)) refuse('subsampled colour');
  for (const [{ name }, known] of picture) {
    // DWA compresses a channel according to the end of its name.
    if (name !== known && (!simple || (compression >= FIRST_DWA && !name.endsWith(known))))
      refuse(`the channel ${name}`);
  }
}

function withKnownNames(bytes: Buffer, { channels, channelList }: ExrHeader, picture: Map<ExrChannel, string>): Buffer {
  if ([...picture].every(([{ name }, known]) => name === known)) return bytes;
  const list = Buffer.concat([
    ...channels.flatMap((channel) => [
      Buffer.from(`${picture.get(channel) ?? `_${channel.name}`}\0`, 'latin1'),
      channel.description,
    ]),
    Buffer.of(0),
  ]);
  const renamed = Buffer.concat([bytes.subarray(0, channelList.start), list, bytes.subarray(channelList.end)]);
  renamed.writeUInt32LE(list.length, channelList.start - 4);
  return renamed;
}

function flipRows(data: Float32Array, height: number): void {
  const length = data.length / height;
  const spare = new Float32Array(length);
  for (let top = 0, bottom = data.length - length; top < bottom; top += length, bottom -= length) {
    spare.set(data.subarray(top, top + length));
    data.copyWithin(top, bottom, bottom + length);
    data.set(spare, bottom);
  }
}

/** In place. The decoder gives colour a fourth channel whether or not the file has one. */
function withoutAlpha(data: Float32Array): Float32Array {
  for (let from = 0, to = 0; from < data.length; from++) if (from % 4 !== 3) data[to++] = data[from]!;
  return data.subarray(0, (data.length / 4) * 3);
}

export function openExr(bytes: Buffer): OpenedImage {
  const header = readExrHeader(bytes);
  const { width, height } = header;
  const picture = pictureChannels(header);
  requireDecodable(header, picture);
  const channels = picture.size as 1 | 3 | 4;

  return floatImage({ format: 'exr', width, height, channels: channels === 1 ? 1 : 4 }, () => {
    const loader = new EXRLoader().setDataType(FloatType).setOutputFormat(channels === 1 ? RedFormat : RGBAFormat);
    const { data } = loader.parse(ownBuffer(withKnownNames(bytes, header, picture)));
    flipRows(data, height);
    const lossy = header.compression >= FIRST_LOSSY;
    return { data: channels === 3 ? withoutAlpha(data) : data, width, height, channels, premultiplied: true, lossy };
  });
}
