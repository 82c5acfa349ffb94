// Apart from vite.config.ts, whose `noExternal` for the command would have Vitest transform every library too.
import { availableParallelism } from 'node:os';
import { defineConfig, type Plugin } from 'vitest/config';
import { NODE_FLAGS } from './e2e/support/node-flags.ts';

const NAMED_IMPORT = /^import (\{[^}]*\}) from (["']\.[^"']*["']);/gm;

/**
 * Vitest reads an imported name through a getter at each use, which V8 cannot inline. This reads it once. The value
 * is the same, since no import is in a cycle and no export changes after its module has loaded.
 */
const bindImports: Plugin = {
  name: 'bind-imports',
  transform: {
    // A test's imports stay as they are, so that `vi.mock` is hoisted above them.
    filter: { id: { include: /\.tsx?$/, exclude: [/\.test\.ts$/, /node_modules/] } },
    handler: (code) => ({
      code: code.replace(
        NAMED_IMPORT,
        (_line, names: string, source: string, at: number) =>
          `import * as module$${at} from ${source}; const ${names.replaceAll(' as ', ': ')} = module$${at};`,
      ),
      // Every line stays where it was.
      map: null,
    }),
  },
};

export default defineConfig({
  // As in the page.
  oxc: { jsx: { importSource: '/src/ui/inert' } },
  plugins: [bindImports],
  test: {
    include: ['src/**/*.test.ts'],
    globalSetup: 'e2e/servers/child/bundle.ts',
    setupFiles: 'e2e/support/in-process/home.ts',
    // Tests spend part of their time waiting for sockets and processes, which one more worker fills.
    maxWorkers: availableParallelism() + 1,
    // Importing the engine and the SDKs anew for each file would take as long as the tests.
    isolate: false,
    execArgv: NODE_FLAGS,
    // Node reads these certificates as it starts, which slows every process that a test spawns.
    env: { NODE_EXTRA_CA_CERTS: '' },
    // Libraries load as they do in Node, with no proxy around their exports.
    deps: { interopDefault: false },
    experimental: { fsModuleCache: true },
    silent: 'passed-only',
    testTimeout: 30_000,
    expect: { poll: { timeout: 10_000, interval: 10 } },
  },
});
