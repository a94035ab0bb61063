// The little of three that is used. Its published types bring in several other packages.
declare module 'three' {
  export const FloatType: number;
  export const RedFormat: number;
  export const RGBAFormat: number;
}

declare module 'three/addons/loaders/EXRLoader.js' {
  export class EXRLoader {
    setDataType(type: number): this;
    setOutputFormat(format: number): this;
    /** Bottom row first. */
    parse(file: ArrayBuffer): { data: Float32Array };
  }
}
