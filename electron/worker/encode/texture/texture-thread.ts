import { parentPort } from 'node:worker_threads';
import { loadBasis } from '../../gpu/basis.ts';
import { encodeBlocks, type BlockSettings, type Texels } from './encode-blocks.ts';

void loadBasis().then((basis) => {
  parentPort!.on('message', ([texels, settings]: [Texels, BlockSettings]) =>
    parentPort!.postMessage(encodeBlocks(basis, texels, settings)),
  );
  parentPort!.postMessage('ready');
});
