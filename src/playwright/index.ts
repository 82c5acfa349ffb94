/** `wirelens/playwright`: Playwright's `test`, with a `wirelens` fixture. */
import { writeFile } from 'node:fs/promises';
import {
  test as base,
  type Page,
  type PlaywrightTestArgs,
  type PlaywrightTestOptions,
  type PlaywrightWorkerArgs,
  type PlaywrightWorkerOptions,
  type TestInfo,
  type TestType,
} from '@playwright/test';
import type { Connection, Operation, State } from '../app/automation-types';
import { type CommandOptions, startCompanion } from './companion';
import { type RemoteMethods, remoteMethods, waitForConnection, waitForState } from './remote';

export { expect } from '@playwright/test';

export interface WirelensFixture extends RemoteMethods {
  /** The test's own `page`, which shows Wirelens. */
  page: Page;
  /** Start a `wirelens tap` with these variables, and it joins this page. */
  env: { WIRELENS_HOME: string };
  /** Resolves to the first connection, such as that to a server on the command line, once it is open. */
  waitForConnection(options?: { timeout?: number }): Promise<Connection>;
  /** Fails at once if the operation ends in another state. The default timeout is that of `expect`. */
  waitForState(operation: string, state: State, options?: { timeout?: number }): Promise<Operation>;
}

export interface WirelensOptions {
  wirelensCommand: CommandOptions;
}

async function attachCapture(wirelens: WirelensFixture, testInfo: TestInfo): Promise<void> {
  const path = testInfo.outputPath('capture.wirelens');
  try {
    await writeFile(path, (await wirelens.save('wirelens')).stream());
    await testInfo.attach('capture.wirelens', { path });
  } catch (error) {
    // The test's own failure is what matters.
    await testInfo.attach('no capture', { body: String(error) });
  }
}

type Fixtures = WirelensOptions & { wirelens: WirelensFixture };

export const test: TestType<
  PlaywrightTestArgs & PlaywrightTestOptions & Fixtures,
  PlaywrightWorkerArgs & PlaywrightWorkerOptions
> = base.extend<Fixtures>({
  wirelensCommand: [{}, { option: true }],

  wirelens: async ({ page, wirelensCommand }, provide, testInfo) => {
    const { url, env, stop } = await startCompanion(wirelensCommand);
    try {
      await page.goto(url);
      await page.getByRole('button', { name: 'Companion: paired' }).waitFor();
      const methods = await remoteMethods(page);
      const wirelens: WirelensFixture = {
        ...methods,
        page,
        env,
        waitForConnection: (options) => waitForConnection(methods, options),
        waitForState: (...asked) => waitForState(methods, ...asked),
      };
      await provide(wirelens);
      if (testInfo.status !== testInfo.expectedStatus) await attachCapture(wirelens, testInfo);
    } finally {
      await stop();
    }
  },
});
