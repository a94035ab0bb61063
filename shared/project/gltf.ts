import * as v from 'valibot';
import { clamp } from '../numbers.ts';
import type { VariantFormat } from '../recipe.ts';
import type { Role } from '../roles.ts';

const index = v.optional(v.pipe(v.number(), v.safeInteger()));
const names = v.optional(v.array(v.string()));
const linked = v.looseObject({ uri: v.optional(v.string()), mimeType: v.optional(v.string()) });
const gltfSchema = v.looseObject({
  asset: v.looseObject({ version: v.pipe(v.string(), v.startsWith('2')) }),
  extensionsUsed: names,
  extensionsRequired: names,
  buffers: v.optional(v.array(linked)),
  images: v.optional(v.array(linked)),
  samplers: v.optional(v.array(v.looseObject({ magFilter: index }))),
  textures: v.optional(
    v.array(
      v.looseObject({
        source: index,
        sampler: index,
        extensions: v.optional(v.record(v.string(), v.looseObject({ source: index }))),
      }),
    ),
  ),
  materials: v.optional(
    v.array(
      v.looseObject({
        alphaMode: v.optional(v.string()),
        alphaCutoff: v.optional(v.number()),
        pbrMetallicRoughness: v.optional(v.looseObject({ baseColorFactor: v.optional(v.array(v.number())) })),
      }),
    ),
  ),
});

export type Gltf = v.InferOutput<typeof gltfSchema>;
type Texture = NonNullable<Gltf['textures']>[number];

/** What a model's materials make of an image. */
export interface ImageUse {
  model: string;
  role: Role;
  alphaCutoff?: number;
}

/** The extension that lets a texture have an image of each format. An empty one is the texture's own `source`. */
const carriers: Partial<Record<VariantFormat | string, { extension: string; mimeType: string }>> = {
  png: { extension: '', mimeType: 'image/png' },
  jpeg: { extension: '', mimeType: 'image/jpeg' },
  webp: { extension: 'EXT_texture_webp', mimeType: 'image/webp' },
  avif: { extension: 'EXT_texture_avif', mimeType: 'image/avif' },
  ktx2: { extension: 'KHR_texture_basisu', mimeType: 'image/ktx2' },
  dds: { extension: 'MSFT_texture_dds', mimeType: 'image/vnd-ms.dds' },
};
const imageExtensions = Object.values(carriers).flatMap((carrier) => carrier!.extension || []);
const COLOUR_SLOTS = /^(baseColor|emissive|diffuse|specularGlossiness|\w+Color|shadeMultiply|matcap)Texture$/;
const NEAREST = 9728;
/** Of two uses, the one that a wrong guess would harm more wins. */
const PRECEDENCE: Role[] = ['color', 'pixel', 'data', 'normal'];

export const isModelName = (path: string): boolean => /\.(gltf|glb)$/i.test(path);
export const canCarry = (format: string): boolean => !!carriers[format];

/** Throws, with a plain sentence, for what is no glTF 2. */
export function parseGltf(text: string): Gltf {
  if (text.startsWith('version https://git-lfs')) throw new Error('It is a Git LFS pointer. Run "git lfs pull".');
  const { output: value, success } = v.safeParse(v.pipe(v.string(), v.parseJson()), text);
  if (!success) throw new Error('It is not whole JSON. Export the model again.');
  const { issues } = v.safeParse(gltfSchema, value);
  if (issues) throw new Error(`It is not valid glTF 2, at "${v.getDotPath(issues[0]) ?? 'asset'}".`);
  return value as Gltf;
}

/** The path that a URI names, relative to the model. Null for embedded data and web addresses. */
export function pathOfUri(uri: string | undefined): string | null {
  if (!uri || /^(data|https?):/i.test(uri)) return null;
  const decoded = uri.replace(/(%[0-9a-f]{2})+/gi, (run) => new URLSearchParams(`_=${run}`).get('_')!);
  return decoded.replaceAll('\\', '/').normalize();
}

export const uriOfPath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

function sourcesOf({ source, extensions }: Texture): { extension: string; image: number }[] {
  return [
    { extension: '', image: source },
    ...imageExtensions.map((name) => ({ extension: name, image: extensions?.[name]?.source })),
  ].filter((each): each is { extension: string; image: number } => each.image !== undefined);
}

function* slotsIn(holder: object, depth = 0): Iterable<{ slot: string; texture: number }> {
  for (const [slot, value] of Object.entries(holder) as [string, { index?: unknown } | null][]) {
    if (typeof value !== 'object' || !value || slot === 'extras' || depth > 3) continue;
    if (slot.endsWith('Texture') && typeof value.index === 'number') yield { slot, texture: value.index };
    else yield* slotsIn(value, depth + 1);
  }
}

export function mergeUses(first: ImageUse | undefined, second: ImageUse): ImageUse {
  if (!first) return second;
  const winner = PRECEDENCE.indexOf(second.role) > PRECEDENCE.indexOf(first.role) ? second : first;
  return { ...winner, alphaCutoff: first.alphaCutoff ?? second.alphaCutoff };
}

/** Each use of an image, with that image's URI. */
export function* usesIn(gltf: Gltf, model: string): Iterable<[string | undefined, ImageUse]> {
  for (const material of gltf.materials ?? []) {
    const opacity = material.pbrMetallicRoughness?.baseColorFactor?.[3] || 1;
    const cutoff = material.alphaMode === 'MASK' ? clamp((material.alphaCutoff ?? 0.5) / opacity, 0, 1) : undefined;
    for (const { slot, texture: at } of slotsIn(material)) {
      const texture = gltf.textures?.[at] ?? {};
      const picture = gltf.samplers?.[texture.sampler ?? -1]?.magFilter === NEAREST ? 'pixel' : 'color';
      const role = /normal/i.test(slot) ? 'normal' : COLOUR_SLOTS.test(slot) ? picture : 'data';
      const alphaCutoff = /^(baseColor|diffuse)Texture$/.test(slot) ? cutoff : undefined;
      for (const { image } of sourcesOf(texture)) yield [gltf.images?.[image]?.uri, { model, role, alphaCutoff }];
    }
  }
}

function withNames(gltf: Gltf, list: 'extensionsUsed' | 'extensionsRequired', needed: string[]): void {
  const all = [...new Set([...(gltf[list] ?? []).filter((name) => !imageExtensions.includes(name)), ...needed])];
  gltf[list] = all.length > 0 ? all : undefined;
}

/** Where each image or buffer now is, by its index. One that was copied has no format. */
export type Links = Map<number, { uri: string; format?: string }>;

/** A copy whose images are the given outputs, under the extensions that their formats need. */
export function pointedAt(original: Gltf, outputs: Links, buffers: Links): Gltf {
  const carrierOf = (image: number): (typeof carriers)[string] => carriers[outputs.get(image)?.format ?? ''];
  const gltf: Gltf = {
    ...original,
    buffers: original.buffers?.map((buffer, at) => ({ ...buffer, uri: buffers.get(at)?.uri ?? buffer.uri })),
    images: original.images?.map((image, at) => ({
      ...image,
      uri: outputs.get(at)?.uri ?? image.uri,
      mimeType:
        carrierOf(at) && (image.mimeType || carrierOf(at)!.extension) ? carrierOf(at)!.mimeType : image.mimeType,
    })),
    textures: original.textures?.map((texture) => {
      const moved = sourcesOf(texture).map(
        ({ extension, image }) => [carrierOf(image)?.extension ?? extension, image] as const,
      );
      const slots = new Map(moved.toReversed());
      const extensions = Object.fromEntries([
        ...Object.entries(texture.extensions ?? {}).filter(([name]) => !imageExtensions.includes(name)),
        ...[...slots].flatMap(([name, source]) => (name ? [[name, { source }] as const] : [])),
      ]);
      return {
        ...texture,
        source: slots.get(''),
        extensions: Object.keys(extensions).length > 0 ? extensions : undefined,
      };
    }),
  };
  const sources = (gltf.textures ?? []).map(sourcesOf);
  withNames(
    gltf,
    'extensionsUsed',
    sources.flat().flatMap(({ extension }) => extension || []),
  );
  withNames(
    gltf,
    'extensionsRequired',
    sources.flatMap(([first]) => first?.extension || []),
  );
  return gltf;
}
