/** Calls `window.wirelens` from the test's process. */
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { expect, type Page } from '@playwright/test';
import type { Connection, Operation, State, Wirelens } from '../app/automation-types';

type Method = (...values: unknown[]) => Promise<unknown>;

export type RemoteMethods = Omit<Wirelens, 'open' | 'mock'> & {
  /** Takes a file's path, or its content. */
  open(file: string | Blob): Promise<void>;
  /** Serves a capture inside the page, and resolves to one address for each server in it. */
  mock(file: string | Blob, options?: Parameters<Wirelens['mock']>[1]): Promise<string[]>;
};

/** A Blob cannot cross to the page, but its bytes can. */
async function passFile(page: Page, method: string, file: string | Blob, options?: object): Promise<unknown> {
  const [name, bytes] =
    typeof file === 'string'
      ? [basename(file), await readFile(file)]
      : [file instanceof File ? file.name : 'capture', await file.arrayBuffer()];
  return page.evaluate(
    (sent) => (Reflect.get(wirelens, sent.method) as Method)(new File([sent.bytes], sent.name), sent.options),
    { method, name, options, bytes: new Uint8Array(bytes) },
  );
}

async function save(page: Page, asked: Parameters<Wirelens['save']>): Promise<Blob> {
  const { bytes, type } = await page.evaluate(async (values) => {
    const blob = await wirelens.save(...values);
    return { bytes: new Uint8Array(await blob.arrayBuffer()), type: blob.type };
  }, asked);
  return new Blob([bytes], { type });
}

export async function remoteMethods(page: Page): Promise<RemoteMethods> {
  const names = await page.evaluate(() => Object.keys(wirelens));
  const call = (name: string, values: unknown[]): Promise<unknown> =>
    page.evaluate((sent) => (Reflect.get(wirelens, sent.name) as Method)(...sent.values), { name, values });
  return {
    ...Object.fromEntries(names.map((name) => [name, (...values: unknown[]) => call(name, values)])),
    open: (file) => passFile(page, 'open', file),
    mock: (file, options) => passFile(page, 'mock', file, options),
    save: (...asked) => save(page, asked),
  } as RemoteMethods;
}

const INTERVALS = [20, 50, 100];

export async function waitForConnection(
  wirelens: Pick<Wirelens, 'connections'>,
  options: { timeout?: number } = {},
): Promise<Connection> {
  let connections: Connection[] = [];
  await expect
    .poll(async () => (connections = await wirelens.connections()), {
      ...options,
      intervals: INTERVALS,
      message: 'the open connections',
    })
    .not.toEqual([]);
  return connections[0]!;
}

const ENDED: State[] = ['completed', 'failed', 'canceled', 'rejected'];

export async function waitForState(
  wirelens: Pick<Wirelens, 'operations'>,
  id: string,
  wanted: State,
  options: { timeout?: number } = {},
): Promise<Operation> {
  let operation!: Operation;
  async function stateNow(): Promise<State> {
    const found = (await wirelens.operations()).find((each) => each.id === id);
    if (!found)
      throw new Error(`There is no operation “${id}”. Give the id that request() or message() resolved to.`);
    operation = found;
    return ENDED.includes(found.state) ? wanted : found.state;
  }
  await expect
    .poll(stateNow, { ...options, intervals: INTERVALS, message: `the state of ${id}` })
    .toBe(wanted);
  if (operation.state === wanted) return operation;
  const { method, states, output } = operation;
  throw new Error(
    `Expected ${method} to be ${wanted}, but it ended: ${states.join(' → ')}.\n${output.slice(0, 2000)}`,
  );
}
