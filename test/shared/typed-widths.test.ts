import { expect, test } from 'vitest';
import { parseWidths } from '../../shared/recipe.ts';

test.each([
  ['original,1024,512', ['original', 1024, 512]],
  ['1200, 800px; 64', [1200, 800, 64]],
  ['512,256,128', [512, 256, 128]],
  ['2,048, 1.024 512', [2048, 1024, 512]],
  ['8, 128', [8, 128]],
])('%s is read as %j', (text, widths) => expect(parseWidths(text)).toEqual({ widths }));

test.each(['1,200', '1 200', '800, 1,200', '16,384'])('%s is refused with both readings', (text) =>
  expect(parseWidths(text).problem).toMatch(/could be one width or two\. Write \d+ for one, or \d+,\d+ for two/),
);
