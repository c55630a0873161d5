import type { Command } from 'commander';

interface Options {
  readonly port?: string;
  readonly data?: string;
}

const VARIABLES = `
Environment:
  PORT, YENDOR_DATA  as the options above, which override them
  YENDOR_API_KEY     require this key; unset, the server is open
  DYNAMODB_ENDPOINT  use this DynamoDB-compatible server, not the embedded one`;

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('run the API and the playground on this machine')
    .option('--port <number>', '3000 unless given; 0 takes a free one')
    .option('--data <folder>', 'where the embedded database is kept; .data unless given')
    .addHelpText('after', VARIABLES)
    .action(async ({ port = process.env.PORT, data = process.env.YENDOR_DATA }: Options) => {
      const { serve } = await import('../../../infra/local/serve.ts');
      await serve({ ...process.env, PORT: port, YENDOR_DATA: data });
    });
}
