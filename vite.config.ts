import react from '@vitejs/plugin-react';
import type { Plugin } from 'vite';
import { defineConfig } from 'vitest/config';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "font-src 'self'",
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

export default defineConfig({
  base: './',
  plugins: [react(), contentSecurityPolicy],
  // Module workers can split their code, which keeps the demo out of the first load.
  worker: { format: 'es' },
  build: {
    outDir: 'dist/web',
    assetsInlineLimit: 0,
    // Monaco is one large chunk, loaded on first use.
    chunkSizeWarningLimit: 4200,
  },
  server: { host: '127.0.0.1' },
  preview: { host: '127.0.0.1' },
  test: {
    include: ['src/**/*.test.ts'],
    silent: 'passed-only',
    testTimeout: 30_000,
    expect: { poll: { timeout: 10_000, interval: 10 } },
  },
});
