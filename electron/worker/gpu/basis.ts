// The package's own wrapper is too narrow, and the module itself is not among its exports.
import createModule from '../../../node_modules/ktx2-encoder/dist/basis/basis_encoder.js';

/** An object in the module's memory, which no collector frees. */
interface Handle {
  delete(): void;
}

export interface Encoder extends Handle {
  setSliceSourceImage(slice: number, rgba: Uint8Array, width: number, height: number, type: 0): boolean;
  setSliceSourceImageHDR(
    slice: number,
    floats: Uint8Array,
    width: number,
    height: number,
    type: 1,
    isSrgb: false,
    nits: 1,
  ): boolean;
  setFormatMode(format: number): void;
  setCreateKTX2File(isKtx2: boolean): void;
  setKTX2UASTCSupercompression(usesZstd: boolean): void;
  setKTX2AndBasisSRGBTransferFunc(isSrgb: boolean): void;
  setPerceptual(isPerceptual: boolean): void;
  setCheckForAlpha(checks: boolean): void;
  setForceAlpha(hasAlpha: boolean): void;
  setStatusOutput(prints: boolean): void;
  setTexType(type: 0): void;
  setPackUASTCFlags(flags: number): void;
  setUASTCHDRQualityLevel(level: number): void;
  setASTCOrXUASTCLDREffortLevel(level: number): void;
  setASTCOrXUASTCLDRWeights(red: number, green: number, blue: number, alpha: number): void;
  setXUASTCLDRDeblockingMode(mode: 0): void;
  setQualityLevel(level: number): void;
  setETC1SCompressionLevel(level: number): void;
  setNoSelectorRDO(isOff: boolean): void;
  setNoEndpointRDO(isOff: boolean): void;
  setDDSFormat(format: string): void;
  setDDSBC7Encoder(encoder: number): void;
  setDDSBC7FLevel(level: number): void;
  setDDSBC7EScalarLevel(level: number): void;
  /** Both return the length of the file, or 0. */
  encode(into: Uint8Array): number;
  encodeToDDS(into: Uint8Array): number;
}

export interface TextureFile extends Handle {
  isValid(): boolean;
  startTranscoding(): number;
  getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
  transcodeImageWithFlags(
    into: Uint8Array,
    level: number,
    layer: number,
    face: number,
    format: number,
    flags: number,
    channel0: -1,
    channel1: -1,
  ): number;
}

interface BasisFile extends Handle {
  getFileDesc(): Record<
    'numEndpoints' | 'numSelectors' | `${'endpointPalette' | 'selectorPalette' | 'tables'}${'Ofs' | 'Len'}`,
    number
  >;
  getImageLevelDesc(image: number, level: 0): Record<`${'rgb' | 'alpha'}File${'Ofs' | 'Len'}`, number>;
}

/** The part of Basis Universal that is used here. */
export interface Basis {
  initializeBasis(): void;
  BasisEncoder: new () => Encoder;
  BasisFile: new (bytes: Uint8Array) => BasisFile;
  KTX2File: new (bytes: Uint8Array) => TextureFile;
  DDSFile: new (bytes: Uint8Array) => TextureFile;
}

let loading: Promise<Basis> | undefined;

export function loadBasis(): Promise<Basis> {
  const create = createModule as (options: object) => Promise<Basis>;
  return (loading ??= create({ print() {} }).then((basis) => (basis.initializeBasis(), basis)));
}

export function withHandle<Held extends Handle, Result>(handle: Held, work: (handle: Held) => Result): Result {
  try {
    return work(handle);
  } catch (error) {
    // A trap leaves the module's memory in any state, and no later result may depend on that.
    if (error instanceof WebAssembly.RuntimeError) loading = undefined;
    throw error;
  } finally {
    handle.delete();
  }
}
