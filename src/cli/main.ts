#!/usr/bin/env node
import { CommanderError } from 'commander';
import { UsageError } from '../core/net/usage-error';
import { exit, EXIT } from './exit';
import { run } from './program';
import { tell } from './terminal';

// A reader such as `head` may leave early, which is no fault of ours.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

function statusAfter(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.unusable;
  if (!(error instanceof UsageError)) throw error;
  tell(`wirelens: ${error.message.replace(/\s*\n\s*/g, ' ')}`);
  return EXIT.unusable;
}

await exit(await run(process.argv.slice(2)).catch(statusAfter));
