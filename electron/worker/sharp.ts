import { createRequire } from 'node:module';
import { constants } from 'node:os';
import type sharpFactory from 'sharp';

type Sharp = typeof sharpFactory;
const require = createRequire(import.meta.url);

/**
 * Electron on Linux loads the system's GLib, and sharp's addon then binds to that instead of the copy inside libvips,
 * which leaks or segfaults (electron/electron#46323). So libvips is loaded first, and the addon is bound deeply to it.
 */
function loadBesideSystemGlib(): Sharp {
  const libvips = createRequire(require.resolve('sharp')).resolve(`@img/sharp-libvips-linux-${process.arch}/binary`);
  const unpacked = (path: string): string => path.replace('/app.asar/', '/app.asar.unpacked/');
  const { dlopen, emitWarning } = process;
  try {
    dlopen({ exports: {} }, unpacked(libvips));
  } catch (error) {
    // libvips is no Node addon, so Node objects, but leaves it loaded.
    if (!String(error).includes('did not self-register')) throw error;
  }
  process.dlopen = (module, path) =>
    dlopen(module, unpacked(path), constants.dlopen.RTLD_NOW | constants.dlopen.RTLD_DEEPBIND);
  // sharp warns of the very clash that is avoided here.
  process.emitWarning = () => {};
  try {
    return require('sharp') as Sharp;
  } finally {
    Object.assign(process, { dlopen, emitWarning });
  }
}

/** Give it buffers and take buffers back: its file handling is unsafe when deeply bound, and locks files on Windows. */
export const sharp: Sharp =
  process.platform === 'linux' && process.versions.electron ? loadBesideSystemGlib() : (require('sharp') as Sharp);

sharp.cache(false);
