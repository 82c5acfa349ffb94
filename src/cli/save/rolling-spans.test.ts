import { expect, it, onTestFinished } from 'vitest';
import { collect } from '../../../e2e/fixtures/files';
import { realTraffic } from '../../../e2e/fixtures/traffic';
import { RollingSpans, SPAN_WINDOW } from './rolling-spans';

const ON_THE_WIRE = ['request', 'response', 'chunk', 'close'];

/** Each connection's traffic, as a tap would have seen it. */
async function tapsOf({ capture }) {
  const taps = new Map();
  const byExchange = new Map();
  for (const [record, bytes] of await collect(capture.replay())) {
    if (record.type === 'connection') taps.set(record.connection, [[record, bytes]]);
    if (record.type === 'request') byExchange.set(record.exchange, taps.get(record.connection));
    const seen = {
      ...record,
      protocol: undefined,
      restMethod: undefined,
      follows: undefined,
      action: undefined,
    };
    if (ON_THE_WIRE.includes(record.type)) byExchange.get(record.exchange).push([seen, bytes]);
  }
  return [...taps.values()];
}

it('follows questions and cancels on every transport across renewals of the model', async () => {
  const usual = { ...SPAN_WINDOW };
  onTestFinished(() => void Object.assign(SPAN_WINDOW, usual));
  async function spans(entries, records) {
    SPAN_WINDOW.records = records;
    const rolling = new RollingSpans(1e12);
    const texts = [];
    for (const entry of entries) texts.push(...(await rolling.add([entry])).ended);
    texts.push(...(await rolling.add([])).unfinished);
    return texts.map((text) => ({ ...JSON.parse(text), traceId: 0, spanId: 0 }));
  }
  for (const entries of await tapsOf(await realTraffic({ everyTransport: true }))) {
    const whole = await spans(entries, Infinity);
    expect(whole).not.toEqual([]);
    expect(await spans(entries, -Infinity)).toEqual(whole);
  }
}, 60_000);
