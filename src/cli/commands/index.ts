/** To add a command, write a `CliCommand` in a file of this folder, and list it here under its name. */
import { call } from './call';
import { check } from './check';
import { demo } from './demo';
import { describe } from './describe';
import { diff } from './diff';
import { list } from './list';
import { login, logout } from './login';
import { mock } from './mock';
import { rows } from './rows';
import { run } from './run';
import { serve } from './serve';
import { tap } from './tap';
import { test } from './test';
import { unwrap, wrap } from './wrap';

/** `wirelens` runs this when no command is named. */
export const DEFAULT_COMMAND = serve;

/** In the order in which `--help` lists them. */
export const COMMANDS = {
  list,
  describe,
  run,
  call,
  check,
  test,
  diff,
  rows,
  login,
  logout,
  tap,
  mock,
  wrap,
  unwrap,
  demo,
};
