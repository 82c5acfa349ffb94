#!/usr/bin/env node
import { CommanderError } from 'commander';
import { UsageError } from '../core/net/usage-error';
import { exit, EXIT } from './exit';
import { run } from './program';
import { tell, watchOutput } from './terminal';

watchOutput();

function statusAfter(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.unusable;
  if (!(error instanceof UsageError)) throw error;
  tell(`wirelens: ${error.message.replace(/\s*\n\s*/g, ' ')}`);
  return EXIT.unusable;
}

await exit(await run(process.argv.slice(2)).catch(statusAfter));
