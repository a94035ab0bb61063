// node assetpack.mjs <folder where it is installed> <sprites> <out>
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [home, entry, output] = process.argv.slice(2);
const load = (path) => import(pathToFileURL(join(home, 'node_modules/@assetpack/core/dist', path)));
const [{ AssetPack }, { texturePacker }] = await Promise.all([load('core/index.js'), load('texture-packer/index.js')]);
const packer = texturePacker({
  texturePacker: { padding: 2, allowRotation: false },
  resolutionOptions: { resolutions: { default: 1 }, maximumTextureSize: 2048 },
});
const assetSettings = [{ files: ['sprites'], metaData: { tps: true } }];
await new AssetPack({ entry, output, cache: false, logLevel: 'error', pipes: [packer], assetSettings }).run();
