import { findViolations } from './find-violations';

export interface Check {
  schema: unknown;
  value: string;
}

/** `started` lets the page time the check alone, without the worker's download. */
export type Report = 'started' | string[];

const report = (message: Report): void => postMessage(message);

addEventListener('message', ({ data }: MessageEvent<Check>) => {
  report('started');
  report(findViolations(data.schema, data.value));
});
addEventListener('messageerror', () => report(['Not checked, as the schema is nested too deeply.']));
