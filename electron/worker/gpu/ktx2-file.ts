import { promisify } from 'node:util';
import zlib from 'node:zlib';
import * as ktx from 'ktx-parse';
import { bytesOf, texelFormats, type StoredTexture, type TexelFormat, type TextureHeader } from './stored-texture.ts';

const ALPHA = ktx.KHR_DF_CHANNEL_RGBSDA_ALPHA;
const UASTC_RGBA = 3;
const [FLOAT, SIGNED] = [ktx.KHR_DF_SAMPLE_DATATYPE_FLOAT, ktx.KHR_DF_SAMPLE_DATATYPE_SIGNED];
/** The bits of 1.0 and of -1.0. */
const [ONE, MINUS_ONE] = [0x3f800000, 0xbf800000 | 0];

/** From the Khronos Data Format specification. Every other format is RGBSDA. */
// prettier-ignore
const colourModels: Partial<Record<TexelFormat, number>> = {
  bc1: 128, bc3: 130, bc4: 131, bc5: 132, bc6h: 133, bc7: 134,
  astc4x4: 162, astc6x6: 162, astc8x8: 162, etc1s: 163, uastc: 166, uastcHdr: 167,
};

function channelsOf({ format, alpha }: TextureHeader): number[] {
  if (format.startsWith('rgba')) return [0, 1, 2, ALPHA];
  if (format === 'bc3') return [ALPHA, 0];
  if (format === 'bc5') return [0, 1];
  if (alpha === 'opaque') return [0];
  return format === 'etc1s' ? [0, ALPHA] : format === 'uastc' ? [UASTC_RGBA] : [0];
}

function descriptorOf(header: TextureHeader): ktx.KTX2DataFormatDescriptorBasicFormat {
  const { format, holds, alpha } = header;
  const { side, bytes } = texelFormats[format];
  const channels = channelsOf(header);
  const bits = format === 'etc1s' ? 64 : (8 * bytes) / channels.length;
  const isSigned = format.endsWith('f');
  const isFloat = isSigned || format === 'bc6h' || format === 'uastcHdr';
  const linearIf = (channel: number): number =>
    channel === ALPHA && holds === 'srgb' && format !== 'etc1s' ? ktx.KHR_DF_SAMPLE_DATATYPE_LINEAR : 0;
  return {
    ...ktx.createDefaultContainer().dataFormatDescriptor[0]!,
    colorModel: colourModels[format] ?? ktx.KHR_DF_MODEL_RGBSDA,
    // glTF asks that what is not colour name no primaries.
    colorPrimaries: holds === 'numbers' ? ktx.KHR_DF_PRIMARIES_UNSPECIFIED : ktx.KHR_DF_PRIMARIES_BT709,
    transferFunction: holds === 'srgb' ? ktx.KHR_DF_TRANSFER_SRGB : ktx.KHR_DF_TRANSFER_LINEAR,
    flags: alpha === 'premultiplied' ? ktx.KHR_DF_FLAG_ALPHA_PREMULTIPLIED : ktx.KHR_DF_FLAG_ALPHA_STRAIGHT,
    texelBlockDimension: [side - 1, side - 1, 0, 0],
    bytesPlane: [bytes, format === 'etc1s' && channels.length > 1 ? bytes : 0, 0, 0, 0, 0, 0, 0],
    samples: channels.map((channel, index) => ({
      bitOffset: index * bits,
      bitLength: bits - 1,
      channelType: channel | linearIf(channel) | (isFloat ? FLOAT : 0) | (isSigned ? SIGNED : 0),
      samplePosition: [0, 0, 0, 0],
      sampleLower: isSigned ? MINUS_ONE : 0,
      sampleUpper: isFloat ? ONE : 2 ** Math.min(32, bits) - 1,
    })),
  };
}

/** With no supercompression, unless it is ETC1S, which has its own. */
export function containerOf(texture: StoredTexture): ktx.KTX2Container {
  const { format, width, height, layers, holds, alpha, levels, codebook } = texture;
  const { side, bytes, vulkan, srgb } = texelFormats[format];
  const faceCount = layers?.kind === 'cube' ? 6 : 1;
  const layerCount = (layers?.count ?? 1) / faceCount;
  return {
    vkFormat: (holds === 'srgb' && srgb ? (srgb === true ? vulkan + 1 : srgb.vulkan) : vulkan) as ktx.VKFormat,
    typeSize: side === 1 ? bytes / channelsOf(texture).length : 1,
    pixelWidth: width,
    pixelHeight: height,
    pixelDepth: 0,
    layerCount: layerCount > 1 ? layerCount : 0,
    faceCount,
    levelCount: levels.length,
    supercompressionScheme: codebook ? ktx.KHR_SUPERCOMPRESSION_BASISLZ : ktx.KHR_SUPERCOMPRESSION_NONE,
    levels: levels.map((level) => ({ levelData: bytesOf(level), uncompressedByteLength: codebook ? 0 : level.length })),
    dataFormatDescriptor: [descriptorOf(texture)],
    keyValue: {
      KTXorientation: 'rd',
      KTXwriter: 'Artkiln',
      // BC7 gives some opaque texels an alpha of 254.
      ...(format === 'bc7' && alpha === 'opaque' && { KTXswizzle: 'rgb1' }),
    },
    globalData: codebook ?? null,
  };
}

export async function writeKtx2(texture: StoredTexture, isThorough: boolean): Promise<Uint8Array> {
  const container = containerOf(texture);
  if (texture.format.startsWith('uastc')) {
    container.supercompressionScheme = ktx.KHR_SUPERCOMPRESSION_ZSTD;
    const params = { [zlib.constants.ZSTD_c_compressionLevel]: isThorough ? 19 : 3 };
    const compress = async (level: ktx.KTX2Level): Promise<void> => {
      const options = { params, pledgedSrcSize: level.levelData.length, chunkSize: 2 ** 20 };
      level.levelData = await promisify(zlib.zstdCompress)(level.levelData, options);
    };
    await Promise.all(container.levels.map(compress));
  }
  return ktx.write(container, { keepWriter: true });
}

/** A level's texels, with any Zstandard or zlib undone. */
export async function levelIn(container: ktx.KTX2Container, level: number): Promise<Uint8Array> {
  const { levelData, uncompressedByteLength } = container.levels[level]!;
  const options = { maxOutputLength: uncompressedByteLength, chunkSize: 2 ** 20 };
  if (container.supercompressionScheme === ktx.KHR_SUPERCOMPRESSION_NONE) return levelData;
  const isZstd = container.supercompressionScheme === ktx.KHR_SUPERCOMPRESSION_ZSTD;
  return isZstd ? promisify(zlib.zstdDecompress)(levelData, options) : promisify(zlib.inflate)(levelData, options);
}

/** Fills a texture's levels from a file that `writeKtx2` made of one just like it. */
export async function fillFromKtx2({ levels }: StoredTexture, file: Uint8Array): Promise<void> {
  const container = ktx.read(file);
  await Promise.all(levels.map(async (into, level) => into.set(await levelIn(container, level))));
}
