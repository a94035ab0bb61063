import type { Rect } from '../covers/model.ts';
import type { Size } from '../model.ts';
import type { Role } from '../roles.ts';

export const atlasFormats = ['pixi', 'phaser'] as const;
export type AtlasFormat = (typeof atlasFormats)[number];

/** What is done to an image before it is packed. */
export interface Cutting {
  scale: number;
  trim: boolean;
  flipGreen?: true;
  alphaCutoff?: number;
}

/** The part of one frame that is packed. */
export interface CutFrame extends Rect {
  /** Of those pixels. */
  digest: string;
  /** In milliseconds, for an animated image. */
  duration?: number;
}

/** An image as it was cut. The size is before trimming. */
export interface Cut extends Size {
  /** The one that it got, which for pixel art is a whole factor. */
  scale: number;
  frames: CutFrame[];
}

/** All that packing needs of one good save of an image. */
export interface SpriteEntry {
  original: string;
  extension: string;
  role: Role;
  hasAlpha: boolean;
  /** Of the original, in all its frames. */
  pixels: number;
  cutting: Cutting;
  cut: Cut;
}

export interface Sprite extends SpriteEntry {
  /** Its path under the source folder. */
  name: string;
  asset: number;
}

/** A named picture on a page. `x` and `y` are where its trimmed part starts, and the size is before rotation. */
export interface Frame extends Rect {
  name: string;
  asset: number;
  isRotated: boolean;
  /** Where that part lies in the whole picture. */
  offset: { x: number; y: number };
  whole: Size;
  duration?: number;
}

export interface PageFile {
  file: string;
  sha256: string;
}

export interface Page extends Size, PageFile {
  normals?: PageFile;
  /** Identical ones have the same place. */
  frames: Frame[];
  /** The share of it that pictures cover. */
  fullness: number;
}

export interface Animation {
  name: string;
  frames: string[];
}

export interface Atlas {
  name: string;
  scale: number;
  pages: Page[];
  animations: Animation[];
}

export interface AtlasSummary {
  target: string;
  name: string;
  frames: number;
}

/** Between atlas names' slashes. Engines take a page's name for part of an address, where # and % mean something. */
export const UNFIT_IN_ATLAS_NAME = String.raw`\\:*?"<>|#%\x00-\x1f`;

/** The name of an atlas that stands in for a folder of the sources. */
export function atlasNameFor(folder: string): string {
  return folder.replace(new RegExp(`[${UNFIT_IN_ATLAS_NAME}]|[. ](?=/|$)|^ `, 'g'), '_');
}
