import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

export type Files = Readonly<Record<string, Uint8Array | string>>;

/** Each file is replaced in one step, and only if it changed, as a running server or another build may be using it. */
export async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    const bytes = Buffer.from(content);
    if ((await readFile(path).catch(() => undefined))?.equals(bytes)) continue;
    await mkdir(dirname(path), { recursive: true });
    const draft = `${path}.${process.pid}.draft`;
    await writeFile(draft, bytes, { mode: bytes.toString('latin1', 0, 2) === '#!' ? 0o755 : 0o644 });
    await rename(draft, path);
  }
}

/** Writes the files, and removes what an earlier build left beside them. */
export async function replaceFolder(folder: string, files: Files): Promise<void> {
  await writeFiles(folder, files);
  const stale = (await readdir(folder)).filter((name) => !(name in files) && !name.endsWith('.draft'));
  await Promise.all(stale.map((name) => rm(join(folder, name), { force: true })));
}
