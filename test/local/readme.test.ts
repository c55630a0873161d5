import { execSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startServer } from '../support/server.ts';

const hasCurl = spawnSync('sh', ['-c', 'curl --version']).status === 0;
const masked = (output) => output.replace(/^(id|token) \S+$/gm, '$1 …');

test.skipIf(!hasCurl)("the README's commands print what it shows", async () => {
  const blocks = readFileSync('README.md', 'utf8').matchAll(/```console\n(.*?)```/gs);
  const examples = [...blocks].flatMap(([, block]) => block.split(/^\$ /m).slice(1));
  expect(examples).toHaveLength(4);

  const server = await startServer();
  const env = { PATH: process.env.PATH };
  try {
    for (const example of examples) {
      const [command, shown] = example.split(/\n(.*)/s);
      const output = execSync(command.replace('http://127.0.0.1:3000', server.url), { env, stdio: 'pipe' }).toString();
      expect(masked(output)).toBe(masked(shown));
      for (const [, name, value] of output.matchAll(/^(id|token) (\S+)$/gm)) env[name.toUpperCase()] = value;
    }
  } finally {
    await server.stop();
  }
});
