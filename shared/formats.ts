// prettier-ignore
export const readableExtensions: string[] = [
  'png', 'apng', 'jpg', 'jpeg', 'jpe', 'jfif', 'webp', 'gif', 'tif', 'tiff', 'avif',
  'tga', 'targa', 'bmp', 'psd', 'psb', 'dds', 'ktx2', 'exr', 'hdr', 'svg', 'svgz',
];

interface UnreadFormat {
  /** Completes "This is …". */
  label: string;
  /** Completes "Export it as …". */
  exportAs: string;
  extensions: string[];
}

const LAYERED = 'PSD or PNG';
const unreadFormats: UnreadFormat[] = [
  { label: 'a Krita document', exportAs: LAYERED, extensions: ['kra', 'krz'] },
  { label: 'a GIMP document', exportAs: LAYERED, extensions: ['xcf'] },
  { label: 'an OpenRaster document', exportAs: LAYERED, extensions: ['ora'] },
  { label: 'a Clip Studio document', exportAs: LAYERED, extensions: ['clip'] },
  { label: 'a Procreate document', exportAs: LAYERED, extensions: ['procreate'] },
  { label: 'an Affinity document', exportAs: LAYERED, extensions: ['af', 'afphoto', 'afdesign'] },
  { label: 'a PaintTool SAI document', exportAs: LAYERED, extensions: ['sai', 'sai2'] },
  { label: 'a Paint.NET document', exportAs: 'PNG', extensions: ['pdn'] },
  { label: 'an Aseprite document', exportAs: 'PNG or GIF', extensions: ['ase', 'aseprite'] },
  { label: 'a pixel editor document', exportAs: 'PNG', extensions: ['pyxel', 'piskel', 'pxo'] },
  { label: 'a vector drawing', exportAs: 'SVG, or as PNG at the largest size you need', extensions: ['ai', 'eps'] },
  { label: 'a KTX 1 texture', exportAs: 'PNG, DDS or KTX2', extensions: ['ktx'] },
  { label: 'a GPU texture', exportAs: 'PNG, TGA or DDS', extensions: ['basis', 'astc', 'pvr', 'pkm', 'crn', 'vtf'] },
  { label: 'a HEIC photo', exportAs: 'JPEG or PNG', extensions: ['heic', 'heif'] },
  { label: 'a JPEG XL image', exportAs: 'PNG', extensions: ['jxl'] },
  { label: 'a JPEG 2000 image', exportAs: 'PNG', extensions: ['jp2', 'j2k', 'jpf', 'jpx'] },
  { label: 'a camera raw photo', exportAs: 'TIFF or JPEG', extensions: ['dng', 'cr2', 'cr3', 'nef', 'arw', 'raf'] },
  { label: 'an icon or cursor file', exportAs: 'PNG', extensions: ['ico', 'icns', 'cur'] },
  { label: 'a Netpbm image', exportAs: 'PNG or EXR', extensions: ['pbm', 'pgm', 'ppm', 'pnm', 'pam', 'pfm'] },
  { label: 'a PCX image', exportAs: 'PNG', extensions: ['pcx'] },
  { label: 'a QOI image', exportAs: 'PNG', extensions: ['qoi'] },
];

export function extensionOf(name: string): string {
  return /\.([^./\\]+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
}

export function unreadFormatOf(extension: string): UnreadFormat | undefined {
  return unreadFormats.find((format) => format.extensions.includes(extension));
}

/** True for formats that cannot be read too: they are imported, so that they end as a named error. */
export function isImageName(name: string): boolean {
  const extension = extensionOf(name);
  return readableExtensions.includes(extension) || unreadFormatOf(extension) !== undefined;
}
