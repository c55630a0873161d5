import { expect, test } from 'vitest';
import { button, expectAccessible, expectText, figure, idOf, press, usePlayground } from './playground.ts';

const KEY = 'a-key-for-the-browser-tests';
const site = usePlayground({ YENDOR_API_KEY: KEY });

async function enter(page, key) {
  await page.getByLabel('API key', { exact: true }).fill(key);
  await press(page, 'Enter');
}

test('the page asks for the key until it has the right one, and keeps it across a reload', async () => {
  const page = await site.open('#/dungeon');
  await page.getByRole('dialog').waitFor();
  await press(page, 'Escape');
  await expectText(page.locator('.lead'), /needs an API key/);
  await button(page, 'Try again').click();
  await enter(page, 'wrong');
  await expectText(page.locator('dialog .refusal'), 'The server did not accept that key.');
  await expectAccessible(page);
  await enter(page, KEY);
  await expectText(figure(page, 'Steps'), '0');

  const id = idOf(page);
  await page.reload();
  await button(page, 'Square').click();
  await expectText(page.locator('.printout'), /^(.{9}\n){8}.{9}$/);
  expect(idOf(page)).not.toBe(id);
});

test('a watcher needs no key', async () => {
  const session = await site.api.planets.create();
  await site.api.planets.move(session, { moves: 'RR' });
  const page = await site.open(`#/planet/${session.id}/watch`);
  await expectText(figure(page, 'Tours left'), 'Needs key');
  await expectText(figure(page, 'Visited'), '3');
  expect(await page.getByRole('dialog').count()).toBe(0);
});

test('a player without the key is asked for it when they want a hint', async () => {
  const { page } = await site.play('planet', {});
  await expectText(figure(page, 'Tours left'), 'Needs key');
  await press(page, 'h');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.type(`${KEY}\n`);
  await expectText(page.locator('.hint'), /^Go /);
  await expectText(figure(page, 'Visited'), '1');
});
