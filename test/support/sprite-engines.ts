// As text, so that the test runner leaves their imports for the browser. Each draws the frames in a row, `step` apart,
// on an opaque grey, and returns the canvas and the frames of an animation.

const PIXI = `async ({ sheet, names, step, animation }) => {
  const PIXI = await import('/modules/pixi.js/dist/pixi.min.mjs');
  PIXI.extensions.add(PIXI.loadDDS);
  const { data } = await PIXI.Assets.load('/game/' + sheet);
  const app = new PIXI.Application();
  await app.init({ width: step * names.length, height: step, background: 0x808080, preference: 'webgl', preserveDrawingBuffer: true, autoStart: false });
  names.forEach((name, index) => (app.stage.addChild(PIXI.Sprite.from(name)).x = index * step));
  app.render();
  const played = PIXI.AnimatedSprite.fromFrames(data.animations[animation]).textures.map(({ label }) => label);
  return { picture: app.canvas.toDataURL(), played };
}`;

const PHASER = `async ({ sheet, names, step, animation }) => {
  const Phaser = await import('/modules/phaser/dist/phaser.esm.min.js');
  return new Promise((resolve, reject) => {
    addEventListener('error', ({ error }) => reject(error));
    function preload() {
      this.load.json('sheet', '/game/' + sheet);
      this.load.multiatlas('atlas', '/game/' + sheet, '/game/' + sheet.replace(/[^/]*$/, ''));
    }
    function create() {
      names.forEach((name, index) => this.add.image(index * step, 0, 'atlas', name).setOrigin(0));
      const frames = this.cache.json.get('sheet').animations[animation].map((frame) => ({ key: 'atlas', frame }));
      const played = this.anims.create({ key: 'run', frames }).frames.map(({ frame }) => frame.name);
      const normalMaps = this.textures.get('atlas').dataSource.length;
      this.game.events.once('postrender', () => resolve({ picture: this.game.canvas.toDataURL(), played, normalMaps }));
    }
    new Phaser.Game({ type: Phaser.WEBGL, width: step * names.length, height: step, backgroundColor: '#808080', audio: { noAudio: true }, scene: { preload, create } });
  });
}`;

/** Has a real engine load an atlas, in a page from `openGamePage`. */
export async function drawFrames(page, engine, order) {
  const { picture, ...rest } = await page.evaluate(
    `(${{ pixi: PIXI, phaser: PHASER }[engine]})(${JSON.stringify(order)})`,
  );
  return { picture: Buffer.from(picture.split(',')[1], 'base64'), ...rest };
}
