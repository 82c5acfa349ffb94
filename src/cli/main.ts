import { exit } from './exit';
import { run } from './program';
import { watchOutput } from './terminal';

export async function main(): Promise<void> {
  watchOutput();
  await exit(await run(process.argv.slice(2)));
}
