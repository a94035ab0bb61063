import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { opened } from '../support/decoding.ts';
import { derive } from '../support/derive.ts';
import { paint, pixelsOf, pngOf, save } from '../support/images.ts';
import { temporaryFolder } from '../support/library.ts';

const svg = (content, size = 'width="8" height="8"') =>
  `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xi="http://www.w3.org/2001/XInclude" ${size} viewBox="0 0 8 8">${content}</svg>`;
const blue = '<rect width="8" height="8" fill="#00f"/>';

test.each([
  ['a.svg', Buffer.from(`<!-- ${'x'.repeat(999)} -->${svg(blue)}`), 8],
  ['a.svgz', gzipSync(svg(blue)), 8],
  ['a.svg', Buffer.from(`\uFEFF<?xml version="1.0" encoding="UTF-16"?>${svg(blue)}`, 'utf16le'), 8],
  ['a.png', Buffer.from(svg(blue, 'width="25.4mm" height="1in"')), 96],
])('%s is drawn at its own size: %#', async (name, bytes, side) => {
  const { width, height, data } = await (await opened(bytes, name)).read();
  expect([width, height, ...data.subarray(-4)]).toEqual([side, side, 0, 0, 255, 255]);
});

test.each([
  [svg(blue).slice(0, -9), 'incomplete'],
  [svg('<rect <'), 'corrupt'],
  [svg(blue, 'width="30000" height="30000"'), 'too-large'],
])('a bad drawing is refused: %#', (text, code) =>
  expect(opened(Buffer.from(text), 'a.svg')).rejects.toMatchObject({ code }),
);

test('no other file or address is ever read, and the asset says what it left out', async () => {
  const red = await pngOf(paint(8, 8, () => [255, 0, 0]));
  const folder = temporaryFolder();
  const [picture, drawing] = [
    save(join(folder, 'red.png'), red),
    save(join(folder, 'red.svg'), svg('<rect id="r" width="8" height="8" fill="red"/>')),
  ];
  const asked = [];
  const server = createServer(({ url }, response) => (asked.push(url), response.end(red)));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const address = `http://127.0.0.1:${server.address().port}`;
  const links = [picture, pathToFileURL(picture), `${address}/red.png`].map(
    (href) => `<image href="${href}" width="8" height="8"/>`,
  );
  const others = `<use href="${pathToFileURL(drawing)}#r"/><xi:include href="${pathToFileURL(drawing)}"><xi:fallback/></xi:include><style>@import url(${address}/a.css);</style>`;
  const { facts, variants } = await derive('a.svg', svg(blue + links.join('') + others), { role: 'pixel' });
  expect((await pixelsOf(variants[0].file)).at(4, 4)).toEqual([0, 0, 255, 255]);
  expect(facts.omitted).toMatch(/linked picture/);
  const entity = await derive(
    'b.svg',
    `<!DOCTYPE svg [<!ENTITY e SYSTEM "${pathToFileURL(drawing)}">]>${svg(`${blue}&e;`)}`,
    { role: 'pixel' },
  );
  for (const { file } of entity.variants) expect((await pixelsOf(file)).at(4, 4)).toEqual([0, 0, 255, 255]);
  expect(asked).toEqual([]);
});
