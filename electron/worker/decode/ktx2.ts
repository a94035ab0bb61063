import * as ktx from 'ktx-parse';
import { levelSizes } from '../../../shared/plan/gpu-bytes.ts';
import { loadBasis } from '../gpu/basis.ts';
import { levelIn } from '../gpu/ktx2-file.ts';
import { bytesOf } from '../gpu/stored-texture.ts';
import { transcode } from '../gpu/transcode.ts';
import type { OpenedImage } from '../raster.ts';
import { corrupt, requireLength, requireWithinLimits, unsupported } from './faults.ts';
import { omitting } from './omissions.ts';
import { encodings, levelBytes, stackWithinLimits, type AlphaMode, type Encoding } from './texture-encodings.ts';
import { openSlices } from './texture-slices.ts';

const HEADER_BYTES = 80;
const LEVEL_ENTRY_BYTES = 24;
const [ASTC, ETC1S, UASTC, UASTC_HDR, UASTC_HDR_6X6, XUASTC, XUBC7] = [162, 163, 166, 167, 168, 169, 170];
const FIRST_HDR_ASTC = 1000066000;
const BC1_WITHOUT_ALPHA = [131, 132];
const UNDONE_HERE: number[] = [
  ktx.KHR_SUPERCOMPRESSION_NONE,
  ktx.KHR_SUPERCOMPRESSION_ZSTD,
  ktx.KHR_SUPERCOMPRESSION_ZLIB,
];

/** The library would read past the end of a file that was cut short. */
function readContainer(bytes: Buffer): ktx.KTX2Container {
  requireLength(bytes, HEADER_BYTES);
  const levels = bytes.readUInt32LE(40) || 1;
  if (levels > 32) throw corrupt('it has too many mip levels');
  requireLength(bytes, HEADER_BYTES + levels * LEVEL_ENTRY_BYTES);
  for (let at = HEADER_BYTES; at < HEADER_BYTES + levels * LEVEL_ENTRY_BYTES; at += LEVEL_ENTRY_BYTES)
    requireLength(bytes, Number(bytes.readBigUInt64LE(at) + bytes.readBigUInt64LE(at + 8)));
  const container = ktx.read(bytes);
  if (container.dataFormatDescriptor.length === 0) throw corrupt('it does not describe its format');
  return container;
}

function isHdr({ vkFormat, dataFormatDescriptor: [descriptor] }: ktx.KTX2Container): boolean {
  return [UASTC_HDR, UASTC_HDR_6X6].includes(descriptor!.colorModel) || vkFormat >= FIRST_HDR_ASTC;
}

/** For a level whose blocks lie in rows. */
function encodingOf(container: ktx.KTX2Container): Encoding {
  const known = encodings.find(({ vulkan }) => vulkan?.includes(container.vkFormat));
  if (known) return known.encoding;
  const {
    colorModel,
    texelBlockDimension: [across, down],
  } = container.dataFormatDescriptor[0]!;
  if (![ASTC, UASTC, UASTC_HDR].includes(colorModel))
    throw unsupported(
      `a KTX2 in Vulkan format ${container.vkFormat}`,
      'PNG, EXR, or a KTX2 that is uncompressed, BC, ASTC or Basis',
    );
  const single = { ...container, pixelDepth: 0, layerCount: 0, faceCount: 1, levelCount: 1, keyValue: {} };
  return {
    kind: isHdr(container) ? 'hdrBlocks' : 'blocks',
    codec: {
      block: { width: across + 1, height: down + 1, bytes: 16 },
      channels: 4,
      fileOf: (blocks, { width, height }) =>
        ktx.write({
          ...single,
          pixelWidth: width,
          pixelHeight: height,
          supercompressionScheme: ktx.KHR_SUPERCOMPRESSION_NONE,
          levels: [{ levelData: bytesOf(blocks), uncompressedByteLength: blocks.length }],
        }),
    },
  };
}

function alphaOf({ vkFormat, keyValue, dataFormatDescriptor: [descriptor] }: ktx.KTX2Container): AlphaMode {
  if (String(keyValue.KTXswizzle)[3] === '1' || BC1_WITHOUT_ALPHA.includes(vkFormat)) return 'opaque';
  return descriptor!.flags & ktx.KHR_DF_FLAG_ALPHA_PREMULTIPLIED ? 'premultiplied' : 'straight';
}

export function openKtx2(bytes: Buffer, level = 0): OpenedImage {
  const container = readContainer(bytes);
  const { pixelWidth, pixelHeight, pixelDepth, layerCount, faceCount, keyValue } = container;
  const top = { width: pixelWidth, height: pixelHeight || 1 };
  requireWithinLimits(top.width, top.height);
  if (faceCount !== 1 && faceCount !== 6) throw corrupt(`it has ${faceCount} faces`);
  const size = levelSizes(top, level + 1)[level]!;
  const stored = (layerCount || 1) * faceCount * (pixelDepth >> level || 1);
  const { count, layers } = stackWithinLimits(top, stored, faceCount === 6);
  const common = {
    ...size,
    format: 'ktx2',
    count,
    alpha: alphaOf(container),
    isBottomUp: String(keyValue.KTXorientation)[1] === 'u',
  };
  const stacking = {
    ...(layers && { layers }),
    ...omitting(
      count < stored && `This KTX2 has ${stored} images, and one image has room for only the first ${count}.`,
    ),
  };

  if ([ETC1S, UASTC_HDR_6X6, XUASTC, XUBC7].includes(container.dataFormatDescriptor[0]!.colorModel)) {
    // These are not rows of blocks, so the module is given the whole file.
    const [target, format] = isHdr(container) ? (['rgba16f', 97] as const) : (['rgba8', 37] as const);
    const images = Array.from({ length: count }, (_, nth) => ({
      level,
      layer: Math.floor(nth / faceCount),
      face: nth % faceCount,
    }));
    const read = async (): Promise<Buffer[]> =>
      transcode(await loadBasis(), bytes, target, images).map(({ buffer }) => Buffer.from(buffer));
    return {
      ...openSlices({ ...common, encoding: encodingOf({ ...container, vkFormat: format }), read }),
      ...stacking,
    };
  }

  if (!UNDONE_HERE.includes(container.supercompressionScheme))
    throw unsupported('a KTX2 with a rare supercompression', 'PNG, EXR, or a KTX2 with Zstandard');
  const encoding = encodingOf(container);
  const length = levelBytes(encoding, size.width, size.height);
  if (container.levels[level]?.uncompressedByteLength !== length * stored)
    throw corrupt('a mip level has the wrong length');
  const read = async (): Promise<Buffer[]> => {
    const { buffer, byteOffset, byteLength } = await levelIn(container, level);
    if (byteLength !== length * stored) throw corrupt('a mip level has the wrong length');
    return Array.from({ length: count }, (_, nth) => Buffer.from(buffer, byteOffset + nth * length, length));
  };
  return { ...openSlices({ ...common, encoding, read }), ...stacking };
}
