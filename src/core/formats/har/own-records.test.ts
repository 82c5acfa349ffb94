import { expect, it } from 'vitest';
import { opened, textOf } from '../../../../e2e/fixtures/files';
import { realTraffic } from '../../../../e2e/fixtures/traffic';
import { startSessionMcp } from '../../../../e2e/servers';
import { serve, startEngine } from '../../../../e2e/support/in-process/engine';
import { harText } from './write';

const harOf = ({ capture }) => textOf(harText({ startedAt: 1_790_000_000_000 }, capture.replay()));

async function recordsOf({ capture }) {
  const records = [];
  for await (const [{ at: _at, ...record }, bytes] of capture.replay())
    records.push([JSON.parse(JSON.stringify(record)), Buffer.from(bytes).toString('hex')]);
  return records;
}

async function audited() {
  const app = startEngine();
  const connection = await app.connect((await serve(startSessionMcp())).url);
  await app.until(await app.call(connection, 'add', { a: 1, b: 2 }), { state: 'completed' });
  await app.engine.audit(connection, {});
  return app;
}

it('keeps the audit', async () => {
  const app = await audited();
  const copy = await opened(await harOf(app));
  const records = await recordsOf(copy);
  expect(records.find(([{ type }]) => type === 'audit')[0].conclusions).not.toEqual([]);
  expect(records).toEqual((await recordsOf(app)).slice(0, records.length));
  expect(copy.engine.findings().map(({ rule }) => rule)).toEqual(
    app.engine.findings().map(({ rule }) => rule),
  );
});

it('keeps actions, notes and every other record, on every transport', async () => {
  const app = await realTraffic({ everyTransport: true });
  expect(await recordsOf(await opened(await harOf(app)))).toEqual(await recordsOf(app));
}, 60_000);

it('still shows the traffic of one that was cut off, or joined to another', async () => {
  const text = await harOf(await audited());
  const { log } = JSON.parse(text);
  const later = JSON.stringify(log.entries).replaceAll('[1790', '[1791');
  const joined = JSON.stringify({ log: { ...log, entries: [...log.entries, ...JSON.parse(later)] } });
  const states = async (file) => (await opened(file)).engine.operations().map(({ state }) => state);
  expect(await states(text.slice(0, text.lastIndexOf('\n]')))).toEqual(['completed']);
  expect(await states(joined)).toEqual(['completed', 'completed']);
});
