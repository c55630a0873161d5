import { parse } from 'node:path';
import { Duration, Validations } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { type Architecture, Code, Function as LambdaFunction, LoggingFormat, Runtime } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { environmentOf, type Settings } from '../../functions/environment.ts';
import { FUNCTIONS, type FunctionName, GAME_FUNCTIONS } from '../../shared/http/routes.ts';
import { TABLE } from '../../shared/sessions/table.ts';
import { BUNDLE_FILE, bundleFolder } from '../package-paths.ts';
import { createLogGroup } from './logs.ts';

export type Functions = Readonly<Record<FunctionName, LambdaFunction>>;

interface FunctionOptions {
  readonly table: ITable;
  readonly settings: Settings;
  readonly architecture: Architecture;
  readonly logRetentionDays: number;
}

interface Size {
  readonly megabytes: number;
  readonly seconds: number;
}

/** A game gives up on the database within 9 s (see `PATIENCE`), which leaves it time to answer 503. */
const GAME_SIZE: Size = { megabytes: 512, seconds: 10 };

const SIZES: Readonly<Record<FunctionName, Size>> = {
  dungeon: GAME_SIZE,
  planet: GAME_SIZE,
  challenge: GAME_SIZE,
  // Counting tours is all computation: 1,769 MB buys one whole processor. The gateway waits 30 s.
  analysis: { megabytes: 1_769, seconds: 25 },
  site: { megabytes: 256, seconds: 10 },
};

function createFunction(scope: Construct, name: FunctionName, options: FunctionOptions): LambdaFunction {
  const logGroup = createLogGroup(scope, `${name}Logs`, options.logRetentionDays);
  // Lambda's managed policy would let it write to every log group in the account.
  const role = new Role(scope, `${name}Role`, { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
  logGroup.grantWrite(role);
  return new LambdaFunction(scope, name, {
    description: `Yendor: ${name}`,
    runtime: Runtime.NODEJS_24_X,
    architecture: options.architecture,
    code: Code.fromAsset(bundleFolder(name)),
    handler: `${parse(BUNDLE_FILE).name}.handler`,
    memorySize: SIZES[name].megabytes,
    timeout: Duration.seconds(SIZES[name].seconds),
    environment: environmentOf(name, options.settings),
    loggingFormat: LoggingFormat.JSON,
    logGroup,
    role,
  });
}

export function createFunctions(parent: Construct, options: FunctionOptions): Functions {
  const scope = new Construct(parent, 'Functions');
  Validations.of(scope).acknowledge({
    id: 'AwsSolutions-L1',
    reason: 'Node 24 is the runtime that the tests run on, and the newest that SAM can start.',
  });
  const entries = FUNCTIONS.map((name) => [name, createFunction(scope, name, options)]);
  const functions: Functions = Object.fromEntries(entries);

  const { tableArn } = options.table;
  const allow = (name: FunctionName, actions: string[], resource: string): void =>
    functions[name].addToRolePolicy(new PolicyStatement({ actions, resources: [resource] }));
  for (const name of GAME_FUNCTIONS) allow(name, ['dynamodb:PutItem', 'dynamodb:Query'], tableArn);
  allow('challenge', ['dynamodb:Query'], `${tableArn}/index/${TABLE.index.name}`);
  return functions;
}
