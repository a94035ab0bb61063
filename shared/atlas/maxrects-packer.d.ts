// The package's main file does not load as a module in Node, and its types leave out the class for a single bin.
declare module 'maxrects-packer/dist/maxrects-packer.mjs' {
  export { MaxRectsBin } from 'maxrects-packer/dist/maxrects-bin.js';
}
