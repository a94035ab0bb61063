import { AssetError } from '../../../../shared/errors.ts';
import { MAX_FILE_BYTES } from '../../../../shared/limits.ts';
import { MiB, sum } from '../../../../shared/numbers.ts';
import { blocksIn, levelSizes } from '../../../../shared/plan/gpu-bytes.ts';
import { isSlow, TEXTURE_ENCODER_VERSION, type VariantSpec } from '../../../../shared/plan/specs.ts';
import { holdsNumbers } from '../../../../shared/roles.ts';
import type { EarlierBuild, TileDigests } from '../../../../shared/tasks.ts';
import { formatSize } from '../../../../shared/words.ts';
import { readContent, sha256Of } from '../../content.ts';
import { fillFromDds, writeDds } from '../../gpu/dds-file.ts';
import { fillFromKtx2, writeKtx2 } from '../../gpu/ktx2-file.ts';
import {
  texelFormats,
  type BlockFormat,
  type PlainFormat,
  type StoredTexture,
  type TexelFormat,
  type TextureHeader,
} from '../../gpu/stored-texture.ts';
import { hasAlphaChannel, to8Bits } from '../../pixels.ts';
import type { FloatImage, Raster } from '../../raster.ts';
import { isOnBlack, withEdgesBled } from '../../resize/bleed.ts';
import { floatMipmapsOf, mipmapsOf } from '../../resize/mipmaps.ts';
import type { Resizer } from '../../resize/resize.ts';
import type { Made, MakeOptions } from '../made.ts';
import { encodeLevels } from './block-levels.ts';
import { encodeEtc1s } from './etc1s.ts';
import { interleave } from './interleave.ts';
import { BRIGHTEST, floatsOf, withinHdrRange } from './light.ts';
import type { Level } from './tiles.ts';

export interface TextureOptions extends MakeOptions {
  /** The true values, where the raster was made from floats. */
  floats?: FloatImage;
  /** The raster's own, where other variants share it. */
  resize?: Resizer;
  /** Leaves sRGB unflagged, so that a GPU hands a shader the picture's numbers as they are. */
  isUnflagged?: boolean;
}

function formatOf({ codec, depth, role }: VariantSpec, raster: Raster, floats?: FloatImage): TexelFormat {
  if (codec !== 'none') return codec === 'uastc' && depth === 32 ? 'uastcHdr' : codec!;
  if (depth === 8) return 'rgba8';
  const channels = raster.channels === 1 && holdsNumbers(role) ? 'r' : 'rgba';
  return `${channels}${depth === 16 ? '16' : floats?.isHalf ? '16f' : '32f'}`;
}

function headerOf(spec: VariantSpec, raster: Raster, { floats, isUnflagged }: TextureOptions): TextureHeader {
  const { layers } = raster;
  const format = formatOf(spec, raster, floats);
  const ofPicture = spec.depth === 32 ? 'light' : texelFormats[format].srgb && !isUnflagged ? 'srgb' : 'numbers';
  return {
    format,
    width: spec.width,
    height: spec.height / (layers?.count ?? 1),
    layers,
    holds: holdsNumbers(spec.role) ? 'numbers' : ofPicture,
    alpha: !hasAlphaChannel(raster)
      ? 'opaque'
      : floats?.premultiplied && !holdsNumbers(spec.role)
        ? 'premultiplied'
        : 'straight',
  };
}

function levelsOf(
  raster: Raster,
  spec: VariantSpec,
  { floats, resize }: TextureOptions,
): { images: Promise<Level>[]; isClipped: boolean } {
  if (spec.depth === 32) {
    const values = floats ?? floatsOf(raster, !holdsNumbers(spec.role));
    const { image, isClipped } = spec.codec === 'none' ? { image: values, isClipped: false } : withinHdrRange(values);
    return { images: floatMipmapsOf(image, spec, raster.layers?.count).map(async (level) => level), isClipped };
  }
  const bleeds = spec.role === 'color' && hasAlphaChannel(raster) && isOnBlack(raster);
  const images = mipmapsOf(raster, spec, Infinity, resize).map(async (shrunk) => {
    const level = spec.depth === 16 ? await shrunk : to8Bits(await shrunk);
    return bleeds ? withEdgesBled(level) : level;
  });
  // A failure is met at the first level that it spoils.
  void Promise.allSettled(images);
  return { images, isClipped: false };
}

function emptyTexture(header: TextureHeader, levelCount: number): StoredTexture {
  const { side, bytes } = texelFormats[header.format];
  const lengths = levelSizes(header, levelCount).map(
    (size) => (header.layers?.count ?? 1) * blocksIn(size, side) * bytes,
  );
  if (sum(lengths) > MAX_FILE_BYTES - 4 * MiB) {
    const sentence = `Uncompressed, ${formatSize(header)} would be a file of over 2 GiB. Choose a codec, or a smaller size.`;
    throw new AssetError('unsuitable-settings', sentence);
  }
  return { ...header, levels: lengths.map((length) => new Uint8Array(length)) };
}

/** Starts a texture off as an earlier build of it, and returns that one's digests. It is only a shortcut, and may fail. */
async function startFrom(earlier: EarlierBuild | undefined, scheme: string, texture: StoredTexture): Promise<Buffer> {
  try {
    const file = earlier?.digests.scheme === scheme && readContent(earlier.content);
    if (!file || sha256Of(file) !== earlier.content.sha256) return Buffer.of();
    await (earlier.spec.format === 'dds' ? fillFromDds : fillFromKtx2)(texture, file);
    return Buffer.from(earlier.digests.tiles, 'base64');
  } catch {
    return Buffer.of();
  }
}

async function storedTexture(
  header: TextureHeader,
  images: Promise<Level>[],
  spec: VariantSpec,
  { earlier, onProgress }: MakeOptions,
): Promise<StoredTexture & { digests?: TileDigests }> {
  const isThorough = spec.effort === 'thorough';
  if (header.format === 'etc1s')
    return encodeEtc1s(header, (await Promise.all(images)) as Raster[], {
      quality: spec.quality as number,
      isThorough,
    });
  const texture = emptyTexture(header, images.length);
  if (spec.codec === 'none') {
    for (const [index, into] of texture.levels.entries())
      interleave(await images[index]!, header.format as PlainFormat, into);
    return texture;
  }
  const settings = {
    format: header.format as BlockFormat,
    isSrgb: header.holds === 'srgb',
    hasAlpha: header.alpha !== 'opaque',
    isThorough,
    alphaCutoff: spec.alphaCutoff,
  };
  const scheme = JSON.stringify([TEXTURE_ENCODER_VERSION, header, images.length, settings]);
  // A quick codec encodes a tile about as fast as its digest is taken.
  const earlierDigests = isSlow(spec) ? await startFrom(earlier, scheme, texture) : undefined;
  const tiles = await encodeLevels(texture, images, settings, { earlierDigests, onProgress });
  return { ...texture, digests: earlierDigests && { scheme, tiles: tiles.toString('base64') } };
}

/** A DDS or KTX2 file of a still, which is shrunk to the spec's size if it is larger. `flipGreen` is the caller's. */
export async function encodeTexture(raster: Raster, spec: VariantSpec, options: TextureOptions = {}): Promise<Made> {
  const { format, width, height, codec } = spec;
  // The floats may have an alpha that the raster has dropped for saying nothing.
  const floats = options.floats && { ...options.floats, planes: options.floats.planes.slice(0, raster.channels) };
  const header = headerOf(spec, raster, { ...options, floats });
  const { images, isClipped } = levelsOf(raster, spec, { ...options, floats });
  const texture = await storedTexture(header, images, spec, options);
  return {
    bytes: format === 'dds' ? writeDds(texture) : await writeKtx2(texture, spec.effort === 'thorough'),
    digests: texture.digests,
    traits: {
      format,
      width,
      height,
      depth: spec.depth === 8 ? 8 : header.format.endsWith('32f') ? 32 : 16,
      lossless: codec === 'none',
      toneMapped: false,
      codec,
      levels: images.length,
      layers: header.layers?.count,
      blockBytes: texelFormats[header.format].bytes * (codec === 'etc1s' && header.alpha !== 'opaque' ? 2 : 1),
      ...(spec.depth === 32 && { isFloat: true }),
      ...(isClipped && { clippedAt: BRIGHTEST }),
    },
  };
}
