import { join } from 'node:path';
import { launchChromium } from './chromium.ts';
import { root } from './paths.ts';

/** A page with WebGL, where `/game/` is a built folder and `/modules/` the engines' own packages. Close its browser afterwards. */
export async function openGamePage(folder) {
  const browser = await launchChromium(['--use-angle=swiftshader', '--enable-unsafe-swiftshader']);
  const page = await browser.newPage();
  const imports = { three: '/modules/three/build/three.module.js', 'three/addons/': '/modules/three/examples/jsm/' };
  await page.route('http://127.0.0.1/**', (route) => {
    const [, top, path] = /^\/(\w*)\/?(.*)/.exec(decodeURIComponent(new URL(route.request().url()).pathname));
    if (!top)
      return route.fulfill({
        contentType: 'text/html',
        body: `<script type="importmap">${JSON.stringify({ imports })}</script>`,
      });
    return route
      .fulfill({ path: join(top === 'game' ? folder : join(root, 'node_modules'), path) })
      .catch(() => route.fulfill({ status: 404 }));
  });
  await page.goto('http://127.0.0.1/');
  return { page, browser };
}

// As text, so that the test runner leaves its imports for the browser.
const DRAW_MODEL = `async (url) => {
  const THREE = await import('three');
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const { KTX2Loader } = await import('three/addons/loaders/KTX2Loader.js');
  const renderer = (window.renderer ??= new THREE.WebGLRenderer({ preserveDrawingBuffer: true }));
  renderer.setSize(64, 64);
  window.ktx2 ??= new KTX2Loader().setTranscoderPath('/modules/three/examples/jsm/libs/basis/').detectSupport(renderer);
  const { scene } = await new GLTFLoader().setKTX2Loader(window.ktx2).loadAsync(url);
  const mesh = scene.getObjectByProperty('isMesh', true);
  const maps = ['map', 'normalMap', 'roughnessMap'].filter((name) => mesh.material[name]);
  mesh.material = new THREE.MeshBasicMaterial({ map: mesh.material.map });
  renderer.render(scene, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
  const gl = renderer.getContext();
  const pixels = new Uint8Array(64 * 64 * 4);
  gl.readPixels(0, 0, 64, 64, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return { maps, colour: [0, 1, 2].map((channel) => pixels.reduce((sum, value, at) => sum + (at % 4 === channel ? value : 0), 0) / 4096) };
}`;

/** Has three.js load a model. Returns the maps that it found, and the mean of its base colour as drawn. */
export const drawModel = (page, file) => page.evaluate(`(${DRAW_MODEL})(${JSON.stringify(`/game/${file}`)})`);
