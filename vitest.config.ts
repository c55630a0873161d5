import { defineConfig } from 'vitest/config';

const project = (name: string, include: string, exclude: string[] = []) => ({
  test: { name, include: [`${include}/**/*.test.ts`], exclude, testTimeout: 120_000, hookTimeout: 120_000 },
});

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    maxWorkers: 2,
    projects: [
      project('node', 'test', ['test/browser/**', 'test/package/**']),
      project('browser', 'test/browser'),
      project('package', 'test/package'),
    ],
  },
});
