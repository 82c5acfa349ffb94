/** Finds the program that a client's config means. */
import { homedir } from 'node:os';
import { delimiter, dirname } from 'node:path';
import { commandWords } from '../../core/formats/config/entry';
import { SERVER_NODE_OPTIONS } from '../../core/formats/config/wrap/commands';
import { type Command, whyUnstartable } from '../network/child';
import { tell } from '../terminal';

/** Where the system looks for a program if there is no PATH. */
const SYSTEM_PATH = process.platform === 'win32' ? [] : ['/usr/bin', '/bin'];

/** Takes the command for a command line, but only if it cannot be found whole, since a path may hold spaces too. */
export function withSplitCommand(given: Command): Command {
  const fromHome = (path: string): string => path.replace(/^~(?=[\\/])/, homedir);
  const whole = { ...given, command: fromHome(given.command) };
  if (!whyUnstartable(whole)) return whole;
  const [command = '', ...args] = commandWords(given.command);
  return { ...given, command: fromHome(command), args: [...args, ...given.args] };
}

/** Gives a server the NODE_OPTIONS that `wrap` has kept from its tap. */
export function withNodeOptions({
  [SERVER_NODE_OPTIONS]: options,
  ...env
}: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return options === undefined ? env : { ...env, NODE_OPTIONS: options };
}

/** A desktop client may start a tap without the shell's PATH, and so without `node` and `npx`. */
export function withUsablePath(given: Command): Command {
  if (!whyUnstartable(given)) return given;
  const { PATH: own } = process.env;
  const added = [...new Set([dirname(process.execPath), ...(own ? [] : SYSTEM_PATH)])];
  const PATH = [...(own ? [own] : []), ...added].join(delimiter);
  const command = { ...given, env: { ...given.env, PATH } };
  if (whyUnstartable(command)) return given;
  tell(
    `wirelens: “${given.command}” is not on the client’s PATH, so the tap adds ${added.join(delimiter)} to it.`,
  );
  return command;
}
