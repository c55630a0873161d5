/** The package as its users get it: packed, and installed in an empty folder outside the checkout. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { publint } from 'publint';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { devDependencies, version } from '../../package.json';

const INSTALL_MS = 600_000;
vi.setConfig({ testTimeout: INSTALL_MS, hookTimeout: INSTALL_MS });

const folder = await mkdtemp(join(tmpdir(), 'yendor-package-'));
const tarball = join(folder, `yendor-${version}.tgz`);

// Neither the checkout, which `npm run` tells its scripts about, nor the developer's own settings may help or hinder.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_package_|npm_config_local_prefix|NODE_PATH|YENDOR_|DYNAMODB_|AWS_)/.test(name),
);
const env = { ...Object.fromEntries(inherited), AWS_EC2_METADATA_DISABLED: 'true', CDK_DISABLE_CLI_TELEMETRY: 'true' };

async function run(command, args, { input = '', cwd = folder } = {}) {
  const running = promisify(execFile)(command, args, { cwd, env });
  running.child.stdin.on('error', () => {}).end(input);
  const { stdout } = await running.catch((error) => expect.unreachable(`${error.message}\n${error.stdout}`));
  return stdout;
}

const install = (...packages) => run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', ...packages]);
const YENDOR = ['--no', '--', 'yendor'];
const yendor = (call, input = '') => run('npx', [...YENDOR, ...call.split(' ')], { input });

/** Compiles one file strictly, the package's own declarations included. Returns the files that this took. */
async function compile(file, source, options) {
  await writeFile(join(folder, file), source);
  const compilerOptions = { strict: true, target: 'es2022', module: 'nodenext', types: [], ...options };
  await writeFile(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: [file] }));
  const tsc = resolve('node_modules/typescript/bin/tsc');
  await run(process.execPath, [tsc]);
  return run(process.execPath, [tsc, '--listFilesOnly']);
}

beforeAll(async () => {
  await run('npm', ['pack', '--pack-destination', folder], { cwd: process.cwd() });
  await writeFile(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await install(tarball);
});
afterAll(() => rm(folder, { recursive: true, force: true }));

test('publint finds nothing in the tarball', async () => {
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(await readFile(tarball)).buffer },
    level: 'warning',
  });
  expect(messages).toEqual([]);
});

test('the install brings no build tool and no CDK', async () => {
  const installed = await readdir(join(folder, 'node_modules'));
  expect(installed).toContain('yendor');
  expect(installed.filter((name) => /^(aws-cdk|constructs|esbuild|typescript|three|vitest)/.test(name))).toEqual([]);
});

test('the program runs offline', async () => {
  expect(await yendor('--version')).toBe(`${version}\n`);
  expect(await yendor('verify -', await yendor('challenge 12 5 3 --json'))).toMatch(/^verified/);
});

describe('npx yendor serve', () => {
  let url = '';

  beforeAll(async () => {
    // In a process group of its own, so that a signal reaches the server as Ctrl-C would, and not only `npx`.
    const server = spawn('npx', [...YENDOR, 'serve'], { cwd: folder, env: { ...env, PORT: '0' }, detached: true });
    const closed = once(server, 'close');
    url = await new Promise((resolve, reject) => {
      let printed = '';
      const read = (chunk) => {
        printed += chunk;
        const address = printed.match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);
        if (address) resolve(address[0]);
      };
      server.stdout.on('data', read);
      server.stderr.on('data', read);
      closed.then(() => reject(new Error(`The server ended:\n${printed}`)));
    });
    return async () => {
      process.kill(-server.pid, 'SIGINT');
      await closed;
    };
  });

  test('serves the playground with its scripts and styles, and the OpenAPI document', async () => {
    const page = await (await fetch(url)).text();
    const assets = [...page.matchAll(/(?:src|href)="([^"]*assets\/[^"]+)"/g)].map(([, path]) => path);
    expect(assets).toEqual(expect.arrayContaining([expect.stringMatching(/\.js/), expect.stringMatching(/\.css/)]));
    for (const path of [...assets, 'reference', 'openapi.json']) {
      const answer = await fetch(new URL(path, url));
      expect([path, answer.status, (await answer.text()).length > 0]).toEqual([path, 200, true]);
    }
  });

  test('plays all three games, and keeps them in the folder it was started in', async () => {
    expect(await yendor(`dungeon --player 0,0 --amulet 1,1 --url ${url}`, 'ds')).toContain('You found the amulet');
    expect(await yendor(`planet --url ${url}`, 'RRD')).toContain('fell at step 3');
    expect(await yendor(`challenge 12 5 3 --url ${url}`)).toMatch(/overall (success|failure)/);
    expect(await readdir(join(folder, '.data'))).not.toEqual([]);
  });

  const CONSUMER = `
    import { type ChallengeState, createClient, YendorError } from 'yendor/client';
    import { checkRoute, odds, verify } from 'yendor/engine';

    const client = createClient({ url: 'URL' });
    const ended: ChallengeState = await client.challenges.create({ ruleset: 'death-save', finish: true });
    // @ts-expect-error: the types are more than any
    const refusal = await client.planets.create({ mising: [] }).catch((error) => error instanceof YendorError && error.code);
    // @ts-expect-error
    checkRoute('RR').dead;
    console.log(verify(ended).valid, odds({ ruleset: 'death-save' }).fraction, refusal);`;

  test.each([
    ['Node', {}],
    ['a bundler', { module: 'esnext', moduleResolution: 'bundler' }],
  ])("the engine and the client type-check for %s without Node's types, and run", async (_, options) => {
    expect(await compile('consumer.ts', CONSUMER.replace('URL', url), options)).not.toContain('@types/node');
    expect(await run(process.execPath, ['consumer.js'])).toBe('true 4761/8000 invalid_request\n');
  });

  test("the bot's example runs from a copy", async () => {
    await cp('examples', join(folder, 'bot'), { recursive: true });
    expect(await run(process.execPath, ['bot/chat.js', url])).toContain('verified: ');
  });
});

test('yendor/cdk type-checks and synthesizes a stack, once the CDK is added', async () => {
  await install(...['aws-cdk-lib', 'constructs'].map((name) => `${name}@${devDependencies[name]}`));
  const app = `
    import { App, Stack } from 'aws-cdk-lib';
    import { Yendor } from 'yendor/cdk';

    const app = new App({ outdir: 'cdk.out' });
    const yendor = new Yendor(new Stack(app, 'Games'), 'Yendor', { access: 'public' });
    // @ts-expect-error: the types are more than any
    yendor.table.nothing;
    app.synth();`;
  await compile('app.ts', app, { skipLibCheck: true });
  await run(process.execPath, ['app.js']);

  const { Resources } = JSON.parse(await readFile(join(folder, 'cdk.out/Games.template.json'), 'utf8'));
  expect(Object.values(Resources).filter(({ Type }) => Type === 'AWS::Lambda::Function')).toHaveLength(5);
  const files = await readdir(join(folder, 'cdk.out'), { recursive: true });
  expect(files.filter((file) => file.endsWith('index.mjs'))).toHaveLength(5);
});
