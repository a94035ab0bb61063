/** A square, with a material that uses these images: `{ baseColor: 'a.png', normal: …, orm: … }`. */
export function quadModel(images, material = {}, buffer = 'quad.bin') {
  const slots = Object.keys(images);
  const slot = (name) => (images[name] ? { index: slots.indexOf(name) } : undefined);
  const floats = [
    [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0],
    [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1],
    [0, 1, 1, 1, 0, 0, 1, 0],
  ];
  const bin = Buffer.from(Float32Array.from(floats.flat()).buffer);
  const gltf = {
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, mode: 5, material: 0 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 4, type: 'VEC3', min: [-1, -1, 0], max: [1, 1, 0] },
      { bufferView: 1, componentType: 5126, count: 4, type: 'VEC3' },
      { bufferView: 2, componentType: 5126, count: 4, type: 'VEC2' },
    ],
    bufferViews: floats.map(({ length }, index) => ({
      buffer: 0,
      byteOffset: 48 * index,
      byteLength: 4 * length,
      target: 34962,
    })),
    buffers: [{ uri: buffer ?? undefined, byteLength: bin.length }],
    materials: [
      {
        pbrMetallicRoughness: { baseColorTexture: slot('baseColor'), metallicRoughnessTexture: slot('orm') },
        normalTexture: slot('normal'),
        ...material,
      },
    ],
    textures: slots.map((_, source) => ({ source })),
    images: Object.values(images).map((uri) => ({ uri })),
  };
  return { gltf, bin, text: JSON.stringify(gltf) };
}
