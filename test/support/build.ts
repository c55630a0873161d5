import { execFileSync } from 'node:child_process';

/** Tests run what users run, so they start from a fresh build. */
export default function build() {
  execFileSync(process.execPath, ['--import', 'tsx', 'infra/build/main.ts'], { stdio: 'inherit' });
}
