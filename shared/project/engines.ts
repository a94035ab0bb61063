import type { Target } from './schema.ts';

export const engineIds = ['godot', 'unity', 'unreal', 'bevy', 'three', 'babylon', 'pixi', 'phaser'] as const;
export type EngineId = (typeof engineIds)[number];

export interface Start {
  label: string;
  /** Why its target is as it is. It becomes a comment. */
  note: string;
  name: string;
  target: Target;
}

const threeOrBabylon: Start = {
  label: 'three.js or Babylon.js',
  note: 'KTX2 stays compressed on the GPU. Babylon.js reads it as it is, and three.js needs its KTX2Loader.',
  name: 'web',
  target: { out: 'public/assets', format: 'ktx2', maxSize: 2048 },
};

const pixiOrPhaser: Start = {
  label: 'PixiJS or Phaser',
  note: 'Every current browser reads WebP. Pixel art and maps stay lossless.',
  name: 'web',
  target: { out: 'public/assets', format: 'webp' },
};

export const starts: Record<EngineId | 'none', Start> = {
  godot: {
    label: 'Godot',
    note: 'Godot compresses for the GPU as it imports, so it is given lossless PNG.',
    name: 'godot',
    target: { out: 'assets', format: 'png' },
  },
  unity: {
    label: 'Unity',
    note: 'Unity compresses for the GPU as it imports, so it is given lossless PNG.',
    name: 'unity',
    target: { out: 'Assets/Art', format: 'png' },
  },
  unreal: {
    label: 'Unreal Engine',
    note: 'Unreal compresses as it imports, and wants DirectX normals: add "flipGreen": true if yours are OpenGL.',
    name: 'unreal',
    target: { out: 'Content/Art', format: 'png' },
  },
  bevy: {
    label: 'Bevy',
    note: "Bevy's default features read PNG. For a texture outside a model, they read ktx2 with the codec bc7 too.",
    name: 'bevy',
    target: { out: 'assets', format: 'png' },
  },
  three: threeOrBabylon,
  babylon: threeOrBabylon,
  pixi: pixiOrPhaser,
  phaser: { ...pixiOrPhaser, target: { ...pixiOrPhaser.target, atlasFormat: 'phaser' } },
  none: {
    label: 'Something else',
    note: 'Every engine reads PNG.',
    name: 'game',
    target: { out: 'build/game', format: 'png' },
  },
};
