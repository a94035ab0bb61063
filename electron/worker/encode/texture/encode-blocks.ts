import { read } from 'ktx-parse';
import { withHandle, type Basis, type Encoder } from '../../gpu/basis.ts';
import { DX10_HEADER_BYTES } from '../../gpu/dds-file.ts';
import { bytesOf, texelFormats, type BlockFormat } from '../../gpu/stored-texture.ts';
import { transcode } from '../../gpu/transcode.ts';
import { bc7WithExactAlpha, crossesCutoff } from './alpha-test.ts';
import { dropRepeats, withRepeats } from './repeats.ts';

/** With its own texels, all that shapes a block. Nothing may depend on its neighbours, or reuse would change bytes. */
export interface BlockSettings {
  format: BlockFormat;
  isSrgb: boolean;
  hasAlpha: boolean;
  isThorough: boolean;
  alphaCutoff?: number;
}

/** RGBA, as bytes or floats, one whole block after another: an image that is one block wide. */
export type Texels = Uint8Array | Float32Array;

const MODES = { uastc: 1, uastcHdr: 2, astc4x4: 19, astc6x6: 23, astc8x8: 28 };
const [BC7F, BC7E] = [0, 1];
/** UASTC carries hints for GPUs that have nothing better than ETC. A full search for them takes half of level 0. */
const QUICK_ETC_HINTS = 128;
const BLOCK_BYTES = 16;
const HEADER_ROOM = 1024;
/** Summed squared error that level 1 can be expected to remove from a block, below which it is not worth its time. */
const WORTHWHILE_GAIN = 40;
/** UASTC spends some of its bits on hints, and so stays this far behind BC7 at any level. */
const UASTC_HANDICAP = 1.15;
/** Squared error a texel. The few blocks above it give most of what ASTC's next effort would, at four times the time. */
const POOR_ASTC = 80;
const USUAL_CUTOFF = 0.5;

/** A whole file of these texels: a DDS, if `ddsFormat` is given, and otherwise a KTX2. */
function fileOf(
  basis: Basis,
  texels: Texels,
  settings: BlockSettings,
  tune: (encoder: Encoder) => void,
  ddsFormat?: string,
): Uint8Array {
  const { side } = texelFormats[settings.format];
  const height = texels.length / 4 / side;
  return withHandle(new basis.BasisEncoder(), (encoder) => {
    if (texels instanceof Uint8Array) encoder.setSliceSourceImage(0, texels, side, height, 0);
    else encoder.setSliceSourceImageHDR(0, bytesOf(texels), side, height, 1, false, 1);
    encoder.setStatusOutput(false);
    encoder.setCreateKTX2File(true);
    encoder.setKTX2UASTCSupercompression(false);
    encoder.setKTX2AndBasisSRGBTransferFunc(settings.isSrgb);
    encoder.setPerceptual(false);
    encoder.setCheckForAlpha(false);
    encoder.setForceAlpha(settings.hasAlpha);
    if (ddsFormat) encoder.setDDSFormat(ddsFormat);
    tune(encoder);
    const file = new Uint8Array((height / side) * BLOCK_BYTES + HEADER_ROOM);
    const length = ddsFormat ? encoder.encodeToDDS(file) : encoder.encode(file);
    if (length === 0) throw new Error(`The ${settings.format} encoder refused the image.`);
    return file.subarray(0, length);
  });
}

const blocksOfKtx2 = (file: Uint8Array): Uint8Array => read(file).levels[0]!.levelData;
const blocksOfDds = (file: Uint8Array): Uint8Array => file.subarray(DX10_HEADER_BYTES);
const decoded = (basis: Basis, file: Uint8Array): Uint8Array => transcode(basis, file, 'rgba8')[0]!;
const texelsOf = (texels: Uint8Array, block: number, length = 64): Uint8Array =>
  texels.subarray(block * length, (block + 1) * length);

/** Summed squares for each block, whose texels are `length` bytes. */
function errorsOf(texels: Uint8Array, result: Uint8Array, length = 64): Int32Array {
  const errors = new Int32Array(texels.length / length);
  for (let block = 0, at = 0; block < errors.length; block++) {
    let sum = 0;
    for (const end = at + length; at < end; at++) {
      const error = texels[at]! - result[at]!;
      sum += error * error;
    }
    errors[block] = sum;
  }
  return errors;
}

/** Replaces the chosen blocks with what `encode` makes of their texels. */
function redo(
  blocks: Uint8Array,
  texels: Uint8Array,
  isChosen: (block: number) => boolean,
  encode: (texels: Uint8Array) => Uint8Array,
): Uint8Array {
  const chosen: number[] = [];
  for (let block = 0; block < blocks.length / BLOCK_BYTES; block++) if (isChosen(block)) chosen.push(block);
  if (chosen.length === 0) return blocks;
  const length = (texels.length * BLOCK_BYTES) / blocks.length;
  const better = encode(Buffer.concat(chosen.map((block) => texelsOf(texels, block, length))));
  chosen.forEach((block, nth) =>
    blocks.set(better.subarray(nth * BLOCK_BYTES, (nth + 1) * BLOCK_BYTES), block * BLOCK_BYTES),
  );
  return blocks;
}

function quickBc7(basis: Basis, texels: Uint8Array, settings: BlockSettings): Uint8Array {
  return fileOf(basis, texels, settings, (encoder) => encoder.setDDSBC7FLevel(0), 'bc7');
}

function uastc(basis: Basis, texels: Uint8Array, settings: BlockSettings): Uint8Array {
  const atLevel = (flags: number, some = texels): Uint8Array =>
    fileOf(basis, some, settings, (encoder) => {
      encoder.setFormatMode(MODES.uastc);
      encoder.setPackUASTCFlags(flags);
    });
  if (settings.isThorough) return blocksOfKtx2(atLevel(3));
  // Level 1 takes seven times as long as level 0, and helps few blocks. A quick BC7, which is much alike, shows which.
  const draft = atLevel(QUICK_ETC_HINTS);
  const errors = errorsOf(texels, decoded(basis, draft));
  const attainable = errorsOf(texels, decoded(basis, quickBc7(basis, texels, settings)));
  return redo(
    blocksOfKtx2(draft),
    texels,
    (block) => errors[block]! - UASTC_HANDICAP * attainable[block]! > WORTHWHILE_GAIN,
    (hard) => blocksOfKtx2(atLevel(1 | QUICK_ETC_HINTS, hard)),
  );
}

/** For each block, the better of the module's two encoders at its best: neither wins on every kind of image. */
function bestBc7(basis: Basis, texels: Uint8Array, settings: BlockSettings): Uint8Array {
  const [file, rival] = [BC7E, BC7F].map((which) =>
    fileOf(
      basis,
      texels,
      settings,
      (encoder) => {
        encoder.setDDSBC7Encoder(which);
        encoder.setDDSBC7EScalarLevel(6);
        encoder.setDDSBC7FLevel(2);
      },
      'bc7',
    ),
  ) as [Uint8Array, Uint8Array];
  const rivalErrors = errorsOf(texels, decoded(basis, rival));
  errorsOf(texels, decoded(basis, file)).forEach((error, block) => {
    const at = DX10_HEADER_BYTES + block * BLOCK_BYTES;
    if (rivalErrors[block]! < error) file.set(rival.subarray(at, at + BLOCK_BYTES), at);
  });
  return file;
}

function bc7(basis: Basis, texels: Uint8Array, settings: BlockSettings): Uint8Array {
  const file = (settings.isThorough ? bestBc7 : quickBc7)(basis, texels, settings);
  if (!settings.hasAlpha) return blocksOfDds(file);
  const result = decoded(basis, file);
  return redo(
    blocksOfDds(file),
    texels,
    (block) => crossesCutoff(texelsOf(texels, block), texelsOf(result, block), settings.alphaCutoff ?? USUAL_CUTOFF),
    (crossing) => bc7WithExactAlpha(crossing, blocksOfDds(fileOf(basis, crossing, settings, () => {}, 'bc3'))),
  );
}

function astc(basis: Basis, texels: Uint8Array, settings: BlockSettings, mode: number): Uint8Array {
  const atEffort = (effort: number, some = texels): Uint8Array =>
    fileOf(basis, some, settings, (encoder) => {
      encoder.setFormatMode(mode);
      encoder.setASTCOrXUASTCLDREffortLevel(effort);
      encoder.setASTCOrXUASTCLDRWeights(1, 1, 1, 1);
      encoder.setXUASTCLDRDeblockingMode(0);
    });
  if (settings.isThorough) return blocksOfKtx2(atEffort(6));
  const area = texelFormats[settings.format].side ** 2;
  const draft = atEffort(0);
  const errors = errorsOf(texels, decoded(basis, draft), 4 * area);
  return redo(
    blocksOfKtx2(draft),
    texels,
    (block) => errors[block]! > POOR_ASTC * area,
    (poor) => blocksOfKtx2(atEffort(1, poor)),
  );
}

function encodeEach(basis: Basis, texels: Texels, settings: BlockSettings): Uint8Array {
  const { format, isThorough } = settings;
  switch (format) {
    case 'uastc':
      return uastc(basis, texels as Uint8Array, settings);
    case 'bc7':
      return bc7(basis, texels as Uint8Array, settings);
    case 'bc1':
    case 'bc3':
    case 'bc4':
    case 'bc5':
      return blocksOfDds(fileOf(basis, texels, settings, () => {}, format));
    case 'bc6h':
    case 'uastcHdr': {
      const file = fileOf(basis, texels, settings, (encoder) => {
        encoder.setFormatMode(MODES.uastcHdr);
        encoder.setUASTCHDRQualityLevel(isThorough ? 3 : 0);
      });
      return format === 'bc6h' ? transcode(basis, file, 'bc6h')[0]! : blocksOfKtx2(file);
    }
    default:
      return astc(basis, texels as Uint8Array, settings, MODES[format]);
  }
}

/** A block that repeats the one before it, as in the empty parts of a UV layout, is encoded once. This uses `texels` up. */
export function encodeBlocks(basis: Basis, texels: Texels, settings: BlockSettings): Uint8Array {
  const length = 4 * texelFormats[settings.format].side ** 2;
  const counts = dropRepeats(texels, length);
  return withRepeats(encodeEach(basis, texels.subarray(0, counts.length * length), settings), counts);
}
