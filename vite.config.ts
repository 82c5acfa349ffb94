import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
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

/** The bundler keeps its helpers in a file of their own, which would cost a worker's next chunk a round trip. */
const fetchHelpersEarly: Plugin = {
  name: 'fetch-helpers-early',
  renderChunk(code, { isEntry }, _options, { chunks }) {
    const helpers = Object.values(chunks).find(({ name }) => name === 'rolldown-runtime');
    return isEntry && helpers ? `${code}\nimport("./${basename(helpers.fileName)}").catch(() => {});` : null;
  },
};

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

/** Packs the tokenizer's vocabulary now, and not each time that it is loaded. */
const packedVocabulary: Plugin = {
  name: 'packed-vocabulary',
  apply: 'build',
  load: {
    filter: { id: /engine\/review\/vocabulary\.ts$/ },
    handler: async () =>
      Object.entries(await import('./src/core/engine/review/vocabulary.ts'))
        .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
        .join('\n'),
  },
};

/** The command's usual jobs, each with the modules that it loads. */
const JOBS = {
  start: /src\/cli\/main\.ts$/,
  call: /src\/cli\/commands\/call\.ts$/,
  mcp: /src\/core\/mcp\/protocol\.ts$/,
  a2a: /src\/core\/a2a\/protocol\.ts$/,
  tap: /src\/cli\/(commands|tap)\/tap\.ts$/,
};

/** The names of the roots that import a module, however indirectly. */
function rootsOf(id: string, roots: Record<string, RegExp>, graph: Rolldown.ChunkingContext): string[] {
  const users = new Set([id]);
  for (const user of users)
    for (const importer of graph.getModuleInfo(user)?.importers ?? []) users.add(importer);
  return Object.keys(roots).filter((name) => [...users].some((user) => roots[name]!.test(user)));
}

/** Names a module's chunk, so that each job loads a few chunks and nothing that it does not need. */
function jobsThatNeed(id: string, graph: Rolldown.ChunkingContext): string | undefined {
  const jobs = rootsOf(id, JOBS, graph);
  return jobs.includes('start') ? 'start' : jobs.join('-') || undefined;
}

/**
 * A library's chunk holds whatever any importer uses of it. This gives `importers` a copy of their own, with only what
 * they use.
 */
const ownCopy = (library: RegExp, importers: RegExp): Plugin => ({
  name: 'own-copy',
  enforce: 'pre',
  apply: 'build',
  resolveId: {
    filter: { id: [library, /^\./] },
    async handler(source, importer = '', options) {
      if (!importer.endsWith('?own') && !(library.test(source) && importers.test(importer))) return null;
      const resolved = (await this.resolve(source, importer.replace('?own', ''), options))!;
      return { ...resolved, id: `${resolved.id}?own` };
    },
  },
});

/** Has Chrome compile these chunks as they load, and not in the middle of the first call. */
const compiledAhead =
  (chunks: object) =>
  ({ name }: Rolldown.RenderedChunk): string =>
    name in chunks ? '//# allFunctionsCalledOnLoad' : '';

/**
 * The page's steps to the first result. Each is one chunk, since small files gzip badly and cost round trips. It has
 * what its module imports, less what an earlier step has.
 */
const PAGE_STEPS = {
  index: /index\.html$/,
  'server-panes': /app\/layout\/server-panes\.tsx$/,
  'draft-mask': /state\/drafts\/draft-mask\.ts$/,
  result: /features\/result\/result\.tsx$/,
  'card-list': /features\/tasks\/card-list\.tsx$/,
};

const WORKER_PARTS = {
  worker: /browser\/worker\.ts$/,
  'protocol-mcp': /core\/mcp\/protocol\.ts$/,
  'protocol-a2a': /core\/a2a\/protocol\.ts$/,
  'result-views': /core\/engine\/results\/views\.ts$/,
};

/** What two parts share goes into the first chunk, so that neither has to load the other. */
function workerPartOf(id: string, graph: Rolldown.ChunkingContext): string | undefined {
  const parts = rootsOf(id, WORKER_PARTS, graph);
  return parts.length > 1 ? 'worker' : parts[0];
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
    packedVocabulary,
    reportLostChunks("self.dispatchEvent(new Event('vite:preloadError'))"),
  ],
  // Module workers can split their code, which keeps the demo out of the first load.
  worker: {
    format: 'es',
    plugins: () => [
      reportLostChunks("self.postMessage('vite:preloadError')"),
      fetchHelpersEarly,
      packedVocabulary,
      ownCopy(/^zod\/mini$/, /core\/mcp\/checks/),
    ],
    rolldownOptions: {
      output: {
        codeSplitting: {
          includeDependenciesRecursively: false,
          groups: [{ name: workerPartOf, debugName: 'parts' }],
        },
        postBanner: compiledAhead(WORKER_PARTS),
      },
    },
  },
  builder: {},
  environments: {
    client: {
      build: {
        outDir: 'dist/web',
        assetsInlineLimit: 0,
        license: LICENSES,
        // Monaco is one large chunk, loaded on first use.
        chunkSizeWarningLimit: 4200,
        rolldownOptions: {
          transform: { inject: { Worker: [inApp('watched-worker.ts'), 'WatchedWorker'] } },
          output: {
            codeSplitting: { groups: Object.entries(PAGE_STEPS).map(([name, test]) => ({ name, test })) },
            postBanner: compiledAhead(PAGE_STEPS),
          },
        },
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
            saver: 'src/cli/save/saver/main.ts',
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
