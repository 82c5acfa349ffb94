import type { Transport } from '@modelcontextprotocol/server';

export const STDIO_NOISE = {
  banner: 'Noisy server 1.0.0 is starting',
  betweenFrames: '[debug] handled the first request',
  stderr: 'INFO listening on stdio',
};

/** Prints a blank line and the banner now, and a log line ahead of the second frame. */
export function makeNoise(transport: Transport): void {
  console.log(`\n${STDIO_NOISE.banner}`);
  console.error(STDIO_NOISE.stderr);
  const send = transport.send.bind(transport);
  let frames = 0;
  transport.send = (...args) => {
    if (++frames === 2) console.log(STDIO_NOISE.betweenFrames);
    return send(...args);
  };
}
