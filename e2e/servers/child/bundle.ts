import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Plugin } from 'vite';

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

const FOLDER = pathOf('../../../node_modules/.cache/test-servers');
const SOURCES = {
  stdio: pathOf('../mcp/stdio/main.ts'),
  flood: pathOf('../flood/main.ts'),
  preload: pathOf('preload.ts'),
  everything: pathOf('../../../node_modules/@modelcontextprotocol/server-everything/dist/index.js'),
};

/** The reference server reads documents that lie beside its modules. */
const keepModuleUrls: Plugin = {
  name: 'keep-module-urls',
  transform: {
    filter: { id: /server-everything/, code: 'import.meta.url' },
    handler: (code, id) => code.replaceAll('import.meta.url', JSON.stringify(pathToFileURL(id))),
  },
};

export const bundleOf = (name: keyof typeof SOURCES): string => `${FOLDER}/${name}.mjs`;

/** The global setup of Vitest and Playwright. Its WIRELENS_HOME keeps every test away from the user's own. */
export default async function setUp(): Promise<() => void> {
  for (const [name, source] of Object.entries(SOURCES)) await bundle(name, source);
  const home = mkdtempSync(join(tmpdir(), 'wirelens-home-'));
  Object.assign(process.env, { WIRELENS_HOME: home, TEST_HOMES: home });
  return () => rmSync(home, { recursive: true, force: true });
}

/** A script that runs in a process of its own starts several times faster as a bundle. */
async function bundle(name: string, source: string): Promise<void> {
  const hadNodeEnv = 'NODE_ENV' in process.env;
  const { build } = await import('vite');
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [keepModuleUrls],
    ssr: { noExternal: true },
    build: {
      ssr: true,
      outDir: FOLDER,
      // Another run may be using them.
      emptyOutDir: false,
      rolldownOptions: {
        input: { [name]: source },
        output: { entryFileNames: '[name].mjs' },
      },
    },
  });
  // Vite sets it, and every process that a test starts would inherit it.
  if (!hadNodeEnv) delete process.env.NODE_ENV;
}
