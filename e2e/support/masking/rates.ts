/** Prints both error rates of masking: `npx tsx e2e/support/masking/rates.ts`, with `--list` for each error. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { Secrets } from '../../../src/core/capture/masking/secrets';
import { FOURTH_INNOCENT, FOURTH_SECRETS } from './everyday-corpus';
import { SECOND_INNOCENT, SECOND_SECRETS, THIRD_INNOCENT, THIRD_SECRETS } from './later-corpora';
import { CARRIERS, INNOCENT, SECRETS } from './secret-corpus';
import { leaks } from './stored-body';

const [write, read] = CARRIERS['a JSON string'];
const masked = (text) => read(new Secrets().text(write(text)));

function print(what, errors, total) {
  console.log(`${what}: ${errors.length} of ${total} (${((100 * errors.length) / total).toFixed(1)}%)`);
  if (process.argv.includes('--list'))
    for (const text of errors) console.log(`  ${JSON.stringify(masked(text))}`);
}

function printMissed(what, samples) {
  const missed = samples.filter(([text, ...secrets]) =>
    secrets.some((secret) => leaks(masked(text), text, secret)),
  );
  print(
    `${what}, secrets missed`,
    missed.map(([text]) => text),
    samples.length,
  );
}

const printChanged = (what, texts) =>
  print(
    `${what}, innocent texts changed`,
    texts.filter((text) => masked(text) !== text),
    texts.length,
  );

/** The distinct lines that speak of a secret. Some are examples of one, so the rate is an upper bound. */
function linesOfPackages() {
  const files = readdirSync('node_modules', { recursive: true, encoding: 'utf8' })
    .map((path) => `node_modules/${path}`)
    .filter(
      (path) =>
        /\.(js|ts|md|json|ya?ml)$/.test(path) && statSync(path).isFile() && statSync(path).size < 300_000,
    );
  const lines = files.flatMap((path) =>
    readFileSync(path, 'utf8')
      .split('\n')
      .filter(
        (line) => line.length < 200 && /passw|secret|token|api_?key|credential|authorization/i.test(line),
      ),
  );
  return [...new Set(lines.map((line) => line.trim()))];
}

printMissed('First corpus', SECRETS);
printChanged('First corpus', INNOCENT);
printMissed('Second corpus', SECOND_SECRETS);
printChanged('Second corpus', SECOND_INNOCENT);
printMissed('Third corpus', THIRD_SECRETS);
printChanged('Third corpus', THIRD_INNOCENT);
printMissed('Fourth corpus', FOURTH_SECRETS);
printChanged('Fourth corpus', FOURTH_INNOCENT);
printChanged('Lines of node_modules', linesOfPackages());
