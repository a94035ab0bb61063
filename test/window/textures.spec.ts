import { join } from 'node:path';
import { picture, save } from '../support/images.ts';
import { expect, expectAccessible, expectDecoded, test } from './fixtures.ts';

test('a recipe makes a texture, whose levels can be seen and compared', async ({ home, launch, cli }) => {
  const { page, drop, asset, button, count } = await launch();
  await button('Recipes').click();
  await button('KTX2').click();
  await page.getByLabel('Codec').selectOption('astc6x6');
  // DDS cannot hold it.
  await button('DDS').click();
  await expect(page.getByLabel('Codec')).toHaveValue('auto');
  await button('KTX2').click();
  await expectAccessible(page);
  await button('Apply').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await cli('recipe', 'color')).toMatchObject({ format: 'ktx2', codec: 'astc6x6' });

  await drop([save(join(home, 'wall.png'), await picture(194, 96))]);
  await expect(count('Done')).toHaveText('1');
  await asset('wall.png').click();
  await page.getByRole('button', { name: /KTX2 ASTC 6×6/ }).click();
  await expectDecoded(page.getByAltText('Variant, 192×96'), 192);
  await expect(page.getByText('GPU memory 10.7 KiB')).toBeVisible();
  await page.getByLabel('Mip level').fill('2');
  await expectDecoded(page.getByAltText('Variant, 48×24'), 48);
  await button('Compare with the original').click();
  await button('Difference').click();
  await expectDecoded(page.getByAltText('Difference, 48×24'), 48);
  await expect(page.getByText(/48 px: PSNR [23]\d\.\d dB/)).toBeVisible();
  await expectAccessible(page);
});
