/** Runs the client scenarios that each revision requires, and counts the suite's own results. Words narrow it by name. */
import { spawnSync } from 'node:child_process';
import { globSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'vite';
import { parse } from 'yaml';

const REVISIONS = ['2025-11-25', '2026-07-28'];
const SUITE = 'e2e/conformance/node_modules/@modelcontextprotocol/conformance';
const OUTPUT = 'test-results/conformance';
const words = process.argv.slice(2);

/** One at a time, since some scenarios measure time. Alone, a scenario also fails for a warning. */
function passes(revision, scenario) {
  const folder = `${OUTPUT}/${revision}/${scenario}`;
  const options = ['--scenario', scenario, '--spec-version', revision, '--force', '--output-dir', folder];
  const { status, stderr } = spawnSync(
    process.execPath,
    [
      '--require',
      './e2e/conformance/loopback.cjs',
      `${SUITE}/dist/index.js`,
      'client',
      '--command',
      `node ${OUTPUT}/adapter/adapter.js`,
      ...options,
    ],
    { encoding: 'utf8' },
  );
  const checks = globSync(`${folder}/**/checks.json`).flatMap((file) =>
    JSON.parse(readFileSync(file, 'utf8')),
  );
  const count = (wanted) => checks.filter((check) => check.status === wanted).length;
  const hasPassed = status === 0 && count('SUCCESS') > 0 && count('FAILURE') + count('WARNING') === 0;
  console.log(`${hasPassed ? '✓' : '✗'} ${revision} ${scenario}: ${count('SUCCESS')} checks passed`);
  if (!hasPassed) console.log(stderr);
  return hasPassed;
}

rmSync(OUTPUT, { recursive: true, force: true });
await build({
  configFile: false,
  logLevel: 'warn',
  publicDir: false,
  ssr: { noExternal: true, external: ['ws', 'cross-spawn'], resolve: { mainFields: ['module', 'main'] } },
  build: { ssr: 'e2e/conformance/adapter.ts', outDir: `${OUTPUT}/adapter` },
});

const scores = REVISIONS.map((revision) => {
  const required = parse(readFileSync(`${SUITE}/requirements/${revision}.yaml`, 'utf8')).client;
  const chosen = required.filter((scenario) => words.every((word) => scenario.includes(word)));
  const passed = chosen.filter((scenario) => passes(revision, scenario));
  if (passed.length < chosen.length) process.exitCode = 1;
  return `${revision}: ${passed.length}/${required.length}`;
});
console.log(scores.join(', '));
