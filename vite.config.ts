import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin, type Rolldown, transformWithOxc } from 'vite';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  // The sandbox of MCP apps.
  "frame-src 'self'",
  "font-src 'self'",
  "manifest-src 'self'",
  // Monaco writes style attributes and draws its underlines with data: images.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  'media-src data:',
  // The user decides what to connect to.
  'connect-src http: https: ws: wss:',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** In the page itself, so that it holds on hosts that cannot set headers. Hot reload needs an inline script. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_SECURITY_POLICY },
      injectTo: 'head-prepend',
    },
  ],
};

const inApp = (file: string): string => fileURLToPath(new URL(`src/app/${file}`, import.meta.url));

/**
 * Has every failed `import()` run the statement `report`, for src/app/lost-chunks.tsx. Vite
 * itself says nothing in a worker, nor where the importer handles the failure.
 */
const reportLostChunks = (report: string): Plugin => ({
  name: 'report-lost-chunks',
  applyToEnvironment: ({ name }) => name === 'client',
  renderChunk: (code) =>
    code.replaceAll(/\bimport\("\.\/[^"]+"\)/g, `$&.catch((error) => { ${report}; throw error; })`),
});

/** The types of `wirelens` and of `wirelens/playwright`. */
const publishedTypes: Plugin = {
  name: 'published-types',
  applyToEnvironment: ({ name }) => name === 'cli',
  async generateBundle() {
    const source = readFileSync(inApp('automation-types.ts'));
    this.emitFile({ type: 'asset', fileName: 'automation.d.ts', source });
    for (const name of ['index', 'companion', 'remote']) {
      const code = readFileSync(inApp(`../playwright/${name}.ts`), 'utf8');
      const { declaration } = await transformWithOxc(code, `${name}.ts`, { typescript: { declaration: {} } });
      // Node's module resolution wants an extension.
      const types = declaration!
        .replace('app/automation-types', 'automation')
        .replaceAll(/(from "\.[^"]+)/g, '$1.js');
      this.emitFile({ type: 'asset', fileName: `playwright/${name}.d.ts`, source: types });
    }
  },
};

/** The package's other scripts are modules. */
const commonJsFolder: Plugin = {
  name: 'common-js-folder',
  applyToEnvironment: ({ name }) => name === 'cli',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
  },
};

/** The command's usual jobs, each with the modules that it loads. */
const JOBS = {
  start: /src\/cli\/main\.ts$/,
  call: /src\/(cli\/commands\/call|core\/engine\/rows\/filtered-listings)\.ts$/,
  mcp: /src\/core\/mcp\/protocol\.ts$/,
  a2a: /src\/core\/a2a\/protocol\.ts$/,
  tap: /src\/cli\/(commands|tap)\/tap\.ts$/,
};

/** Names a module's chunk, so that each job loads a few chunks and nothing that it does not need. */
function jobsThatNeed(id: string, graph: Rolldown.ChunkingContext): string | undefined {
  const users = new Set([id]);
  for (const user of users)
    for (const importer of graph.getModuleInfo(user)?.importers ?? []) users.add(importer);
  const jobs = Object.entries(JOBS).flatMap(([job, root]) =>
    [...users].some((user) => root.test(user)) ? job : [],
  );
  return jobs.includes('start') ? 'start' : jobs.join('-') || undefined;
}

/** Of the libraries that are bundled. */
const LICENSES = { fileName: 'licenses.md' };

export default defineConfig({
  base: './',
  // So that no text on the page can hold a control character.
  oxc: { jsx: { importSource: '/src/ui/inert' } },
  plugins: [
    react(),
    contentSecurityPolicy,
    publishedTypes,
    commonJsFolder,
    reportLostChunks("self.dispatchEvent(new Event('vite:preloadError'))"),
  ],
  // Module workers can split their code, which keeps the demo out of the first load.
  worker: { format: 'es', plugins: () => [reportLostChunks("self.postMessage('vite:preloadError')")] },
  builder: {},
  environments: {
    client: {
      build: {
        outDir: 'dist/web',
        assetsInlineLimit: 0,
        license: LICENSES,
        // Monaco is one large chunk, loaded on first use.
        chunkSizeWarningLimit: 4200,
        rolldownOptions: { transform: { inject: { Worker: [inApp('watched-worker.ts'), 'WatchedWorker'] } } },
      },
    },
    // With every library inside it, the package has no dependencies to install.
    cli: {
      consumer: 'server',
      resolve: { noExternal: true, mainFields: ['module', 'main'] },
      build: {
        outDir: 'dist/cli',
        target: 'node20',
        copyPublicDir: false,
        license: LICENSES,
        rolldownOptions: {
          input: {
            wirelens: 'src/cli/start/wirelens.ts',
            main: 'src/cli/main.ts',
            'span-thread': 'src/cli/otlp/span-thread.ts',
            playwright: 'src/playwright/index.ts',
          },
          preserveEntrySignatures: 'allow-extension',
          // Native speed-ups that ws does without, and the user's own Playwright.
          external: ['bufferutil', 'utf-8-validate', '@playwright/test'],
          output: {
            // For src/cli/start, which loads the chunks. ASCII is the quickest to read.
            format: 'cjs',
            strict: true,
            dynamicImportInCjs: false,
            charset: 'ascii',
            comments: false,
            codeSplitting: {
              includeDependenciesRecursively: false,
              groups: [{ name: jobsThatNeed, debugName: 'jobs' }],
            },
            entryFileNames: '[name].js',
            chunkFileNames: '[name]-[hash].js',
          },
        },
      },
    },
  },
  // Found late, these would make the development server reload the page under the user.
  optimizeDeps: { entries: ['index.html', 'src/**/*worker.ts'] },
  server: { host: '127.0.0.1' },
});
