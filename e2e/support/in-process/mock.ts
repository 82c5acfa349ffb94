/** Records a session, and serves the exported file as `wirelens mock` does. */
import { expect, onTestFinished } from 'vitest';
import { clock } from '../../../src/browser/clock';
import { serveHttp } from '../../../src/cli/mock/http';
import { readRecording } from '../../../src/core/formats/read-recording';
import { createMocks } from '../../../src/core/mock';

export const fileOf = async (engine, format = 'wirelens') =>
  new Uint8Array(await new Response(await engine.exported({ format })).arrayBuffer());

export async function mockOf(file, options = {}) {
  const misses = [];
  const recording = await readRecording(ReadableStream.from([Buffer.from(file)]));
  const servers = await createMocks(recording, { clock, onMiss: (miss) => misses.push(miss), ...options });
  const served = await serveHttp(servers, undefined, []);
  onTestFinished(served.close);
  const addresses = [...served.addresses.values()];
  return { servers, addresses, url: addresses[0], misses, remarks: recording.remarks };
}

const errorsIn = (engine) =>
  engine
    .findings()
    .filter(({ level }) => level === 'error')
    .map(({ rule, message }) => ({ rule, message }));

/** The mock may repeat the faults of the server that was recorded, but must add none, not even under an audit's probes. */
export async function expectNoNewError(engine, recorded) {
  await engine.audit(engine.connections()[0].id, {});
  const known = new Set(errorsIn(recorded).map(({ rule }) => rule));
  expect(errorsIn(engine).filter(({ rule }) => !known.has(rule))).toEqual([]);
}
