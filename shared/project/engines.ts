import type { Target } from './schema.ts';

export const engineIds = ['godot', 'unity', 'unreal', 'bevy', 'three', 'babylon', 'pixi', 'phaser'] as const;
export type EngineId = (typeof engineIds)[number];

export interface Start {
  label: string;
  /** Why its target is as it is. It becomes a comment. */
  note: string;
  name: string;
  target: Target;
  /** It compresses for the GPU itself, so a plain picture is no waste. */
  compresses?: true;
}

/** A glTF model and its buffers, which are copied and not built. */
export const MODEL_FILES = ['**/*.gltf', '**/*.glb', '**/*.bin'];

const textures: Target = { out: 'public/assets', format: 'ktx2', maxSize: 2048 };
const sprites: Target = { out: 'public/assets', format: 'webp' };
const SPRITES_NOTE = 'Every current browser reads WebP. Pixel art and maps stay lossless.';

export const starts: Record<EngineId | 'none', Start> = {
  godot: {
    label: 'Godot',
    note: 'Godot compresses textures for the GPU itself, so it is given lossless PNG.',
    name: 'godot',
    compresses: true,
    target: { out: 'assets', format: 'png' },
  },
  unity: {
    label: 'Unity',
    note: 'Unity compresses for the GPU as it imports, so it is given lossless PNG.',
    name: 'unity',
    compresses: true,
    target: { out: 'Assets/Art', format: 'png' },
  },
  unreal: {
    label: 'Unreal Engine',
    note: 'Unreal compresses as it imports, and wants DirectX normals: set Flip green ("flipGreen") if yours are OpenGL.',
    name: 'unreal',
    compresses: true,
    target: { out: 'Content/Art', format: 'png' },
  },
  bevy: {
    label: 'Bevy',
    note: "Bevy's default features read PNG. For a texture outside a model, they read ktx2 with the codec bc7 too.",
    name: 'bevy',
    target: { out: 'assets', format: 'png' },
  },
  three: {
    label: 'three.js',
    note: 'KTX2 stays compressed on the GPU. three.js reads it with its KTX2Loader.',
    name: 'web',
    target: textures,
  },
  babylon: {
    label: 'Babylon.js',
    note: 'KTX2 stays compressed on the GPU. Babylon.js fetches its decoder when it first needs it.',
    name: 'web',
    target: textures,
  },
  pixi: { label: 'PixiJS', note: SPRITES_NOTE, name: 'web', target: sprites },
  phaser: { label: 'Phaser', note: SPRITES_NOTE, name: 'web', target: { ...sprites, atlasFormat: 'phaser' } },
  none: {
    label: 'Something else',
    note: 'Every engine reads PNG.',
    name: 'game',
    target: { out: 'build/game', format: 'png' },
  },
};
