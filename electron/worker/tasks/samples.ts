import type { Sharp } from 'sharp';
import type { TaskInput, TaskOutput } from '../../../shared/tasks.ts';
import { pipelineOf } from '../pixels.ts';
import { brickMaterial } from '../samples/bricks.ts';
import { flame, keyArt, logo, pixelPotions } from '../samples/drawings.ts';
import { projectTextures, sampleModel } from '../samples/waste.ts';
import { sharp } from '../sharp.ts';

const drawn = (svg: string): Sharp => sharp(Buffer.from(svg));

/** Art for a newcomer's first click: something for every role, and all that a set of covers needs. */
export async function samples({ forProject }: TaskInput<'samples'> = {}): Promise<TaskOutput<'samples'>> {
  const { albedo, normal, orm } = brickMaterial();
  const pictures = {
    'covers/ember_key_art.png': drawn(keyArt()).removeAlpha(),
    'covers/ember_logo.png': drawn(logo()),
    'sprites/flame.png': drawn(flame()),
    'sprites/potions.png': drawn(pixelPotions()),
    'textures/brick_albedo.png': pipelineOf(albedo),
    'textures/brick_normal.png': pipelineOf(normal),
    'textures/brick_orm.png': pipelineOf(orm),
    ...(forProject && projectTextures(albedo, orm)),
  };
  const files = await Promise.all(
    Object.entries(pictures).map(async ([name, picture]) => ({
      name,
      bytes: await picture.png({ compressionLevel: 3 }).toBuffer(),
    })),
  );
  return forProject ? [...files, { name: 'models/walls.gltf', bytes: Buffer.from(sampleModel()) }] : files;
}
