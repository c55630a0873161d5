import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { createClient } from 'yendor/client';
import { createBot } from '../../examples/bot.js';
import { startServer } from '../support/server.ts';
import { scratchFolder, start, yendor } from './program.ts';

const server = await startServer();
afterAll(() => server.stop());

function chat(games = new Map()) {
  const onMessage = createBot({ client: createClient(server), secret: randomUUID(), games });
  return (author, text) => onMessage({ id: randomUUID(), channel: 'tavern', author, text });
}

test('the example goes from nothing to a transcript that verifies against the commitment it posted', async () => {
  const cwd = scratchFolder();
  const { code, stdout, stderr } = await start(process.execPath, [resolve('examples/chat.js'), server.url], { cwd })
    .done;
  expect([code, stderr]).toEqual([0, '']);

  const [opening, roll, sameRoll, outOfTurn, , usedSkill] = stdout.split(/^<.*\n/m).slice(1);
  expect(opening).toContain('difficulty hidden');
  expect(sameRoll).toBe(roll);
  expect(outOfTurn).toContain('oncePerRound');
  expect(usedSkill).toContain('oncePerSkill');
  expect(stdout).toMatch(/difficulty was 13\n +verified: /);

  const commitment = opening.match(/commitment (\w+)/)[1];
  expect(await yendor(`verify challenge.json --commitment ${commitment}`, { cwd })).toMatchObject({ code: 0 });
  const { rolls } = JSON.parse(readFileSync(join(cwd, 'challenge.json'), 'utf8'));
  expect(rolls.slice(0, 2)).toMatchObject([
    { actor: 'Ana', skill: 'Athletics', modifier: 3, clientSeed: 'for the crown' },
    { actor: 'Ana', skill: 'Arcana', mode: 'advantage' },
  ]);
});

test('the bot says so when the challenge is not the one it announced', async () => {
  const games = new Map();
  const say = chat(games);
  await say('GM', '!challenge 10 1 1 Ana: Jump');
  games.get('tavern').commitment = '0'.repeat(64);
  expect((await say('Ana', '!roll Athletics')).content).toContain('NOT VERIFIED');
});

test("a name neither formats the bot's message nor pings anyone", async () => {
  const { content, allowedMentions } = await chat()('GM', '!challenge 10 1 1 **@everyone**: Jump');
  expect(content).toContain('waiting for \\*\\*@everyone\\*\\*');
  expect(allowedMentions).toEqual({ parse: [] });
});
