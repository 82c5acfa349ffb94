#!/usr/bin/env node
import { exit } from './exit';
import { run } from './program';
import { watchOutput } from './terminal';

watchOutput();
await exit(await run(process.argv.slice(2)));
