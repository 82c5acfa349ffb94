/** To add a command, write a `CliCommand` in a file of this folder, and list it here under its name. */
import type { CliCommand } from '../options';

/** A command starts faster if it loads no other's code. */
type Loader = () => Promise<CliCommand<object>>;

/** `wirelens` runs this when no command is named. */
export const DEFAULT_COMMAND: Loader = async () => (await import('./serve')).serve;

/** In the order in which `--help` lists them. */
export const COMMANDS: Record<string, Loader> = {
  list: async () => (await import('./list')).list,
  describe: async () => (await import('./describe')).describe,
  run: async () => (await import('./run')).run,
  call: async () => (await import('./call')).call,
  check: async () => (await import('./check')).check,
  test: async () => (await import('./test')).test,
  diff: async () => (await import('./diff')).diff,
  rows: async () => (await import('./rows')).rows,
  login: async () => (await import('./login')).login,
  logout: async () => (await import('./login')).logout,
  tap: async () => (await import('./tap')).tap,
  mock: async () => (await import('./mock')).mock,
  wrap: async () => (await import('./wrap')).wrap,
  unwrap: async () => (await import('./wrap')).unwrap,
  demo: async () => (await import('./demo')).demo,
};
